import pytest

from kg import InputError, Workspace
from tests.support import import_again
from tests.zoo import ZOO


def test_the_environment_wins_over_the_file_and_never_gets_into_it(zoo, monkeypatch):
    file = zoo.path / "settings.toml"
    file.write_text(before := file.read_text() + "\n[limits]  # ours\nquery_seconds = 5  # agreed\nresult_mb = 9\n")
    variables = {
        "LIMITS_QUERY_SECONDS": "7",
        "LIMITS_RESULT_MB": "",  # as a compose file gives one that is not set
        "SERVER_PUBLIC_READ": "Yes",
        "SERVER_LOG_LEVEL": "DEBUG",
        "NETWORK_CORS_ORIGINS": "https://a.example, https://b.example",
        "CURATION_ID_RANGE": "[10, 19]",
        "CURATION_CURATORS": '{ ada = "Ada" }',
        "PORT": "tcp://10.0.0.1:7300",  # Kubernetes sets this for a service
    }
    for name, text in variables.items():
        monkeypatch.setenv(f"ONTOGRAFT_{name}", text)
    import_again(zoo, ZOO + ":Cat a owl:Class .")
    settings = Workspace(zoo.path).settings
    assert (settings.limits.query_seconds, settings.limits.result_mb) == (7, 9)
    assert (settings.server.public_read, settings.server.log_level) == (True, "debug")
    assert settings.network.cors_origins == ["https://a.example", "https://b.example"]
    assert (settings.curation.id_range, settings.curation.curators) == ([10, 19], {"ada": "Ada"})
    assert file.read_text() == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("LIMITS_QUERY_SECS", "7", "no such setting"),
        ("LIMITS_QUERY_SECONDS", "inf", "less than or equal"),
        ("SERVER_PORT", "70000", "65535"),
        ("SERVER_HOST", "example.org", "give an address"),
        ("SERVER_URL", "example.org/ontology", "as in https://"),
        ("SERVER_URL", "https://example.org/a/../b", "as in https://"),
        ("CURATION_CURATORS", "ada", "as in TOML"),
    ],
)
def test_a_bad_variable_is_named(zoo, monkeypatch, name, text, message):
    monkeypatch.setenv(f"ONTOGRAFT_{name}", text)
    with pytest.raises(InputError, match=rf"^\$ONTOGRAFT_{name}: .*{message}"):
        Workspace(zoo.path).lookup("dog")


@pytest.mark.parametrize("text", ["", "ontology = { language = 'de' }\n", "ontology.language = 'de'\r\n[limits]\r\n"])
def test_an_import_writes_into_the_table_however_it_is_spelt(zoo, text):
    (zoo.path / "settings.toml").write_text(text, "utf-8-sig")
    import_again(zoo, ZOO + ":Cat a owl:Class .")
    assert (zoo.settings.ontology["language"], zoo.settings.ontology["dialect"]) == ("de" if text else "en", "owl")
