"""The `ontograft` command."""

import atexit
import gc
import sqlite3
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kg.cli import accounts, annotating, checking, ontology, querying, reading, review
from kg.cli.common import ANSWER_IS_NO, BAD_INPUT, note, say
from kg.errors import OntograftError, RefusedError

_PLUGINS = "ontograft.commands"


class _Commands(TyperGroup):
    """Adds the outer packages' commands, each imported only when used, and turns errors into messages."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [*super().list_commands(ctx), *sorted(entry_points(group=_PLUGINS).names)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if command := super().get_command(ctx, cmd_name):
            return command
        for entry in entry_points(group=_PLUGINS, name=cmd_name):
            single = typer.Typer(add_completion=False)
            single.command(cmd_name)(entry.load())
            return typer.main.get_command(single)
        return None

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (OntograftError, OSError, sqlite3.OperationalError, UnicodeEncodeError) as error:
            note(f"Error: {error}")
            raise typer.Exit(ANSWER_IS_NO if isinstance(error, RefusedError) else BAD_INPUT) from error


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"ontograft {version('ontograft')}")
        raise typer.Exit


@app.callback()
def ontograft(
    workspace: Annotated[Path | None, typer.Option("--workspace", "-w", metavar="DIR", help="The workspace.")] = None,
    _: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Grow an ontology from documents. Learners propose, a reasoner checks, you decide."""
    atexit.register(gc.freeze)  # or Python spends seconds on a last look for garbage


app.command("import")(ontology.import_file)
for _command in (
    *(ontology.export, checking.check, checking.explain, ontology.history, ontology.undo),
    *(review.proposals, review.propose, review.accept, review.reject, review.reopen),
    *(reading.lookup, reading.show, annotating.annotate, querying.query),
):
    app.command()(_command)
app.add_typer(accounts.user, name="user")
app.add_typer(accounts.token, name="token")
