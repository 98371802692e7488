import socket

import pytest

from kg import InputError
from kg.errors import LimitError
from tests.support import ask

CROSS_PRODUCT = " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(8))


@pytest.mark.parametrize(
    "clause",
    [
        "SERVICE <{url}> {{ ?s ?p ?o }}",
        "sErViCeSILENT<{url}>{{ ?s ?p ?o }}",
        "?a ?b 1SERVICE#comment\n<{url}>{{ ?s ?p ?o }}",
        "SERVICE:x {{ ?s ?p ?o }}",
        "\\u0053ERVICE <{url}> {{ ?s ?p ?o }}",
        "FILTER NOT EXISTS {{ SERVICE <{url}> {{ ?s ?p ?o }} }}",
    ],
)
def test_service_is_refused_in_every_spelling(zoo, clause):
    (zoo.path / "settings.toml").write_text("[limits]\nquery_seconds = 3\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        with pytest.raises(InputError):
            zoo.query(f"PREFIX : <{url}> ASK {{ {clause.format(url=url)} }}")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_word_service_is_allowed_elsewhere(zoo):
    assert ask(zoo, '?service rdfs:label ?l FILTER(?l != "SERVICE <x> {}" && ?service != :Service) # service\n')


@pytest.mark.parametrize(
    ("setting", "query", "message"),
    [
        ("query_seconds = 0.5", f"SELECT (COUNT(*) AS ?n) {{ {CROSS_PRODUCT} }}", "limit of 0.5 s"),
        ("result_mb = 0.1", f"SELECT * {{ {CROSS_PRODUCT} }}", "larger than the limit"),
        ("query_memory_mb = 300", f"SELECT * {{ {CROSS_PRODUCT} }} ORDER BY ?o7", "300 MB"),
        ("", "ASK " + "{" * 20_000 + "}" * 20_000, "nested too deeply"),
    ],
    ids=["time", "result", "memory", "nesting"],
)
def test_a_query_past_a_limit_fails_alone(zoo, setting, query, message):
    (zoo.path / "settings.toml").write_text(f"[limits]\n{setting}\n")
    with pytest.raises(LimitError, match=message):
        zoo.query(query)
    assert ask(zoo, ":Dog a owl:Class")


def test_updates_and_long_queries_are_bad_input(zoo):
    for query in ("DELETE WHERE { ?s ?p ?o }", "ASK {}" + " " * 100_000):
        with pytest.raises(InputError):
            zoo.query(query)
