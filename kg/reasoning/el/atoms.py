"""Atoms: the names under which the reasoner knows classes and class expressions.

They are strings, which hash and sort quickly and need no table. A named class is its IRI, and any other atom starts
with a sign that no IRI starts with.
"""

from collections.abc import Iterable

from kg.model.vocabulary import THING

EXISTS = "∃"
INDIVIDUAL = "●"
NARROWED = "↓"
CHAINED = "∘"  # between the roles at the start of a long chain, which count as one
_INTERSECTION = "⊓"
_RANGE = "→"
_OPAQUE = "≈"


def is_named(atom: str) -> bool:
    return atom[0].isascii()


def must_have_members(atom: str) -> bool:
    return atom == THING or atom[0] == INDIVIDUAL


def is_entity(atom: str) -> bool:
    """A named class or an individual, and no expression."""
    return is_named(atom) or atom[0] == INDIVIDUAL


def classes_among(atoms: Iterable[str]) -> set[str]:
    return set(filter(is_named, atoms)) - {THING}


def exists(role: str, filler: str) -> str:
    return f"{EXISTS}{role} {filler}"


def split_exists(atom: str) -> tuple[str, str]:
    role, _, filler = atom[1:].partition(" ")
    return role, filler


def intersection(one: str, other: str) -> str:
    return f"{_INTERSECTION}({one})({other})"


def range_of(role: str) -> str:
    """Whatever something has this role to."""
    return _RANGE + role


def opaque(expression: object) -> str:
    """An expression outside EL, which equals itself at least."""
    return f"{_OPAQUE}{expression!r}"


def narrowed(atom: str, roles: Iterable[str]) -> str:
    """The atom's members that lie in the ranges of these roles."""
    return f"{NARROWED}{' '.join(names)}\t{atom}" if (names := sorted(roles)) else atom


def split_narrowed(atom: str) -> tuple[str, set[str]]:
    if atom[0] != NARROWED:
        return atom, set()
    roles, _, core = atom[1:].partition("\t")
    return core, set(roles.split(" "))
