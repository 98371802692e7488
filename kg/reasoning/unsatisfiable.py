"""The classes that are known to be unsatisfiable: those that the EL reasoner finds, and those of the last check."""

import json
from collections.abc import Iterable
from contextlib import suppress

from kg.errors import LimitError
from kg.files import write_atomically
from kg.reasoning.el import atoms
from kg.reasoning.state import State

_FILE = "unsatisfiable.json"


def remember(iris: Iterable[str], state: State) -> None:
    write_atomically(state.folder.derived / _FILE, json.dumps([state.revision, sorted(iris)]).encode())


def unsatisfiable(state: State) -> set[str]:
    """What HermiT has found holds until an import, or until a logical axiom goes."""
    found: set[str] = set()
    with suppress(LimitError), state.logic() as logic:
        found = atoms.classes_among(logic.reasoner.empty())
    with suppress(FileNotFoundError):
        revision, iris = json.loads((state.folder.derived / _FILE).read_bytes())
        later = state.folder.journal.changes(revision) if iris else []
        is_void = any(
            entry.is_import or (entry.delta.removed and state.formulas(entry.delta.removed)) for entry in later
        )
        found.update(() if is_void or revision > state.revision else iris)
    return found
