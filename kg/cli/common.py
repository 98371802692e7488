"""Options and output that every command shares."""

import codecs
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TextIO, TypeVar

import typer
from typer.core import TyperGroup

from kg.cli.hints import COMMAND_LINE
from kg.progress import Progress

T = TypeVar("T")
ANSWER_IS_NO = 1
BAD_INPUT = 2
INTERRUPTED = 130
_PLAINER = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "→": "->", "–": "-", "—": "-"})
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _workspace_path(context: typer.Context, given: Path | None) -> Path:
    """--workspace may stand before or after the command."""
    before = context.find_root().params.get("workspace")
    return Path(given or before or os.environ.get("ONTOGRAFT_WORKSPACE") or "workspace")


WorkspaceOption = Annotated[
    Path,
    typer.Option(
        "--workspace",
        "-w",
        metavar="DIR",
        help="The workspace. Else $ONTOGRAFT_WORKSPACE, else ./workspace.",
        default_factory=lambda: None,
        callback=_workspace_path,
        show_default=False,
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
ConfirmOption = Annotated[bool, typer.Option("--confirm-unchecked", help="Go ahead even if HermiT cannot finish.")]
LanguageOption = Annotated[str | None, typer.Option("--lang", metavar="TAG", help="A language tag, such as de.")]
BranchOption = Annotated[str, typer.Option(metavar="CONCEPT", help="Only this concept, its kinds and its parts.")]
TextColumnOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of a table that holds the text.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of text that is not Unicode, such as windows-1251. Else detected.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that would otherwise be left alone.")]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]


def say(text: str = "") -> None:
    _print(text, sys.stdout)


def note(text: str) -> None:
    _print(text, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    """Labels and quotes come from users' files, and must neither drive the terminal nor fail in its encoding."""
    text = _CONTROLS.sub("\ufffd", text if _is_unicode(stream) else text.translate(_PLAINER))
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def _is_unicode(stream: TextIO) -> bool:
    return codecs.lookup(stream.encoding or "utf-8").name.startswith("utf")


def print_result(text: str) -> None:
    """A result, such as a table. A pipe or a file gets it whole, as UTF-8."""
    if sys.stdout.isatty():
        say(text)
    else:
        sys.stdout.buffer.write(text.encode() + b"\n")
        sys.stdout.flush()


def answer(as_json: bool, value: object, lines: Iterable[str]) -> None:
    if as_json:
        print(json.dumps(value, indent=2, ensure_ascii=not _is_unicode(sys.stdout)), flush=True)
    else:
        for line in lines:
            say(line)


class TerminalProgress(Progress):
    """Shows progress bars and warnings on standard error."""

    hints = COMMAND_LINE

    def __init__(self) -> None:
        self._steps: list[str] = []

    def track(self, items: Iterable[T], step: str, total: int | None = None) -> Iterator[T]:
        is_new = step not in self._steps
        self._steps.append(step)
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            yield from track(items, f"{step:<28}", total, console=Console(stderr=True), transient=not is_new)
        else:
            if is_new:
                note(f"{step}…")
            yield from items

    def warn(self, message: str) -> None:
        note(f"Warning: {message}")


class DefaultCommandGroup(TyperGroup):
    """The first subcommand is the default: `translate FILE` stands for `translate run FILE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        default, *others = self.commands
        helps = (f"{ctx.info_name} {name}: {self.commands[name].help}" for name in others)
        self.commands[default].epilog = "\n\n".join(helps)
        if not (args and args[0] in self.commands):
            args = [default, *args]
        return super().parse_args(ctx, args)
