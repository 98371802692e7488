import json

import pytest
from typer.testing import CliRunner

from kg import Workspace
from kg.cli.main import app
from kg.errors import LoginError

PASSWORD = "correct horse ☂"


def with_password(*arguments, password=PASSWORD):
    return CliRunner().invoke(app, arguments, input=f"{password}\r\n", catch_exceptions=False)


def test_accounts_and_tokens_are_stored_as_hashes(cli):
    assert with_password("user", "add", "ada").stdout == "Added the admin ada.\n"
    assert with_password("user", "add", "bo").stdout == "Added the curator bo.\n"
    token = json.loads(cli("token", "add", "bo", "nightly", "--json").stdout)
    workspace = Workspace()
    accounts, stored = workspace.accounts, "".join(workspace._folder.database.connection.iterdump())
    assert (stored.count("$argon2id$"), PASSWORD in stored, token["token"] in stored) == (2, False, False)
    assert accounts.verify("BO", PASSWORD, "here") == accounts.of_token(token["token"]) == ("bo", "curator")
    assert accounts.of_session(token["token"]) is accounts.of_token(accounts.open_session("bo")) is None
    cli("user", "role", "bo", "Reader"), with_password("user", "password", "bo", password="another password")
    assert accounts.of_token(token["token"]).role == "reader"
    for name in ("bo", "nobody"):
        with pytest.raises(LoginError):
            accounts.verify(name, PASSWORD, "here")
    assert "nightly" in cli("token", "list").stdout
    cli("token", "revoke", token["id"]), cli("user", "remove", "bo")
    assert (accounts.of_token(token["token"]), cli("user", "list").stdout.split()) == (None, ["admin", "ada"])


@pytest.mark.parametrize(
    ("arguments", "password", "problem"),
    [
        (("add", "ADA"), PASSWORD, "“ada” already"),
        (("add", "a b"), PASSWORD, "A name has"),
        (("add", "cy"), "short", "10 to 1,000"),
        (("remove", "ada"), "", "must be an admin"),
        (("role", "ada", "reader"), "", "must be an admin"),
        (("password", "cy"), PASSWORD, "no account"),
    ],
)
def test_what_is_refused_changes_nothing(cli, arguments, password, problem):
    with_password("user", "add", "ada"), with_password("user", "add", "bo")
    result = with_password("user", *arguments, password=password)
    assert (result.exit_code, problem in result.stderr) == (2, True)
    assert Workspace().accounts.all() == [("ada", "admin"), ("bo", "curator")]


def test_a_session_ends_after_two_weeks(zoo, monkeypatch):
    zoo.accounts.add("ada", PASSWORD)
    fresh = zoo.accounts.open_session("ada")
    monkeypatch.setattr("kg.storage.journal.accounts.now", lambda: "2020-01-01T00:00:00+00:00")
    assert (zoo.accounts.of_session(zoo.accounts.open_session("ada")), zoo.accounts.of_session(fresh).name) == (
        None,
        "ada",
    )
