"""The `ontograft` command."""

import atexit
import gc
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points, version
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kg.cli.common import ANSWER_IS_NO, BAD_INPUT, INTERRUPTED, note, say
from kg.cli.hints import COMMAND_LINE
from kg.errors import InputError, Interrupted, RefusedError
from kg.storage.failures import explained

_PLUGINS = "ontograft.commands"
_CORE = {
    "init": "kg.cli.ontology:init",
    "import": "kg.cli.ontology:import_file",
    "export": "kg.cli.ontology:export",
    **{name: f"kg.cli.checks:{name}" for name in ("check", "explain")},
    **{name: f"kg.cli.ontology:{name}" for name in ("history", "undo")},
    **{name: f"kg.cli.terms:{name}" for name in "add suggest define rename move edit retire merge".split()},
    **{name: f"kg.cli.review:{name}" for name in ("proposals", "propose", "accept", "reject", "reopen")},
    **{name: f"kg.cli.lookup:{name}" for name in ("lookup", "show")},
    "annotate": "kg.cli.annotation:annotate",
    "data": "kg.cli.data:data",
    "documents": "kg.cli.documents:documents",
    **{name: f"kg.cli.sparql:{name}" for name in ("query", "update")},
    **{name: f"kg.cli.maintenance:{name}" for name in ("backup", "restore", "verify", "publish")},
    **{name: f"kg.cli.accounts:{name}" for name in ("user", "token")},
}


class _LazyCommands(Mapping[str, Any]):
    """The commands by name. Each is imported when it is asked for, so none waits for what another needs."""

    def __getitem__(self, name: str) -> Any:
        command, holder = resolve_name(_CORE.get(name) or _plugins()[name]), typer.Typer(add_completion=False)
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=name)
        else:
            holder.command(name, cls=vars(command).get("command_class"))(command)
        return typer.main.get_group(holder).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*_CORE, *sorted(_plugins())])

    def __len__(self) -> int:
        return len(_CORE) + len(_plugins())


def _plugins() -> dict[str, str]:
    return {entry.name: entry.value for entry in entry_points(group=_PLUGINS)}


class _Commands(TyperGroup):
    """Turns errors into messages."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = _LazyCommands()  # type: ignore[assignment]

    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except Interrupted as interrupt:
            note(f"Interrupted. {interrupt}")
            raise typer.Exit(INTERRUPTED) from interrupt
        except Exception as error:
            if not (known := InputError(str(error)) if isinstance(error, UnicodeEncodeError) else explained(error)):
                raise
            note(f"Error: {known.worded(COMMAND_LINE)}")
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
