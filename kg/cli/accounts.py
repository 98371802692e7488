"""Commands on accounts and API tokens."""

import sys
from typing import Annotated

import typer

from kg.cli.common import JsonOption, WorkspaceOption, answer, note
from kg.storage.journal.accounts import Role
from kg.workspace import Workspace

user = typer.Typer(help="Manage the accounts of the server.", no_args_is_help=True)
token = typer.Typer(help="Manage API tokens.", no_args_is_help=True)


@user.command("add")
def add_user(
    name: str,
    workspace: WorkspaceOption,
    role: Annotated[
        Role | None, typer.Option(case_sensitive=False, help="Else curator, or admin for the first.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    account = Workspace.create(workspace).accounts.add(name, _password(), role)
    answer(as_json, account._asdict(), [f"Added the {account.role} {account.name}."])


@user.command("list")
def list_users(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the accounts."""
    accounts = Workspace(workspace).accounts.all()
    if not accounts:
        note("There are no accounts. `ontograft user add NAME` makes one.")
    answer(as_json, [account._asdict() for account in accounts], (f"{role:<8} {name}" for name, role in accounts))


@user.command("role")
def set_role(
    name: str,
    role: Annotated[Role, typer.Argument(case_sensitive=False)],
    workspace: WorkspaceOption,
    as_json: JsonOption = False,
) -> None:
    """Give an account another role."""
    (accounts := Workspace(workspace).accounts).set_role(name, role)
    answer(as_json, accounts.get(name)._asdict(), [f"{name} now has the role {role}."])


@user.command("password")
def set_password(name: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Set an account's password, and end its sessions."""
    accounts = Workspace(workspace).accounts
    accounts.set_password(accounts.get(name).name, _password())
    answer(as_json, accounts.get(name)._asdict(), [f"{name} has a new password."])


@user.command("remove")
def remove_user(name: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Remove an account with its tokens. The history keeps its name."""
    Workspace(workspace).accounts.remove(name)
    answer(as_json, {"name": name}, [f"Removed {name}."])


@token.command("add")
def add_token(name: str, purpose: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Print a new token with the role of the account NAME."""
    number, secret = Workspace(workspace).accounts.add_token(name, purpose)
    note(f"This is token {number}. It is shown only now.")
    answer(as_json, {"id": number, "token": secret}, [secret])


@token.command("list")
def list_tokens(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """List the tokens, without their secrets."""
    tokens = Workspace(workspace).accounts.tokens()
    if not tokens:
        note("There are no tokens. `ontograft token add NAME PURPOSE` makes one.")
    answer(
        as_json, [one._asdict() for one in tokens], (f"{t.id:>4}  {t.time}  {t.account}  {t.purpose}" for t in tokens)
    )


@token.command("revoke")
def revoke_token(
    number: Annotated[int, typer.Argument(metavar="ID")], workspace: WorkspaceOption, as_json: JsonOption = False
) -> None:
    """Revoke a token."""
    Workspace(workspace).accounts.revoke(number)
    answer(as_json, {"id": number}, [f"Revoked token {number}."])


def _password() -> str:
    """Never an argument, which other users of the machine could read."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
