import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from kg import InputError
from kg.errors import BusyError, LimitError
from kg.sparql import pool
from tests.support import CROSS_PRODUCT, ask, set_setting

ENDLESS = f"SELECT (COUNT(*) AS ?n) {{ {CROSS_PRODUCT} }}"


@pytest.mark.parametrize(
    ("limit", "query", "message"),
    [
        ({"query_seconds": 0.5}, ENDLESS, "limit of 0.5 s"),
        ({"result_mb": 0.1}, f"SELECT * {{ {CROSS_PRODUCT} }}", "larger than the limit"),
        ({"query_memory_mb": 300}, f"SELECT * {{ {CROSS_PRODUCT} }} ORDER BY ?o7", "300 MB of memory"),
        ({}, "ASK " + "{" * 5000 + "}" * 5000, "limit of 200 brackets"),
        ({}, "ASK { FILTER(" + "!" * 90_000 + "true) }", "crashed its worker"),
    ],
    ids=["time", "result", "memory", "nesting", "crash"],
)
def test_a_query_past_a_limit_fails_alone(zoo, limit, query, message):
    assert ask(zoo, ":Dog a owl:Class")  # a worker that was started under other limits
    set_setting(zoo, "limits", **limit)
    with pytest.raises(LimitError, match=message):
        zoo.query(query)
    assert ask(zoo, ":Dog a owl:Class")


def test_brackets_count_only_where_they_nest(zoo):
    assert ask(zoo, "{}" * 201 + f'FILTER("{"(" * 300}" != "") # {"[" * 300}\n')


def test_updates_and_long_queries_are_bad_input(zoo):
    for query in ("DELETE WHERE { ?s ?p ?o }", "ASK {}" + " " * 100_000):
        with pytest.raises(InputError):
            zoo.query(query)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("PREFIX a: <urn:x:> SELECT * { _:b a:p 'x:y', ex:Dog }", "the prefix “ex:” is not declared.$"),
        ("SELECT *\n{ ?s ?p }", r"line 2, column \d+, in “{ \?s \?p }”.$"),
        ("SELECT ?x { ?s ?p ?o } GROUP BY ?s", "The SELECT contains a variable that is unbound"),
    ],
)
def test_a_syntax_error_names_its_cause(zoo, query, message):
    with pytest.raises(InputError, match=message):
        zoo.query(query)


def test_a_full_pool_refuses_and_a_killed_worker_is_named_and_replaced(zoo, monkeypatch):
    started, busy, receive = threading.Semaphore(0), [], pool._Worker.receive

    def noting(worker):
        busy.append(worker.process.pid)
        started.release()
        return receive(worker)

    monkeypatch.setattr(pool, "WAIT_SECONDS", 0.1)
    monkeypatch.setattr(pool._Worker, "receive", noting)
    with ThreadPoolExecutor(pool.WORKERS) as clients:
        running = [clients.submit(zoo.query, ENDLESS) for _ in range(pool.WORKERS)]
        assert all(started.acquire(timeout=60) for _ in running)
        with pytest.raises(BusyError, match="workers are busy"):
            zoo.query("ASK {}")
        for process in busy:
            os.kill(process, signal.SIGKILL)
    assert {str(query.exception()) for query in running} == {
        "The worker that ran the query ended with signal 9. Try again."
    }
    assert ask(zoo, ":Dog a owl:Class")


def test_the_command_has_the_same_protection(cli, zoo):
    set_setting(zoo, "limits", query_seconds=0.5)
    result = cli("query", ENDLESS, "--reasoned", "-w", zoo.path)
    assert (result.exit_code, result.stdout, "limit of 0.5 s" in result.stderr) == (2, "", True)
