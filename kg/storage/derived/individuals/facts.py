"""What the reasoner for individuals reads and writes, and the same in memory."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

from kg.model.data import Term, Triple
from kg.model.vocabulary import TYPE

Premises = frozenset[str]  # atoms of the EL reasoner, from which an individual's classes follow


class Typing(NamedTuple):
    """An individual's premises, without and with those that the classes of other individuals give it."""

    direct: Premises = frozenset()
    full: Premises = frozenset()


UNTYPED = Typing()


class IndividualFacts(Protocol):
    """Links, and each individual's typing. A stated class is a link too, though only from its subject's side."""

    def has(self, link: Triple) -> bool: ...
    def add(self, link: Triple) -> bool:
        """Returns whether it is new."""

    def objects(self, subject: Term, role: str) -> Iterable[Term]: ...
    def subjects(self, role: str, value: str) -> Iterable[str]: ...
    def roles_from(self, subject: str) -> Iterable[str]: ...
    def roles_to(self, value: str) -> Iterable[str]: ...
    def typing(self, individual: str) -> Typing: ...
    def set_typing(self, individual: str, typing: Typing) -> None: ...
    def neighbours(self, subject: str) -> Iterable[tuple[str, Typing]]:
        """The distinct roles and typings at the other ends of its links."""


_NONE: dict[str, Any] = {}


class MemoryFacts:
    """For reasoning from scratch."""

    def __init__(self) -> None:
        self.typings: dict[str, Typing] = {}
        self._from: dict[Term, dict[str, set[Term]]] = {}
        self._to: dict[str, dict[str, set[str]]] = {}
        self._shared: dict[Typing, Typing] = {}

    def links(self) -> Iterator[Triple]:
        return ((str(s), role, o) for s, roles in self._from.items() for role, values in roles.items() for o in values)

    def individuals(self) -> list[str]:
        return list(map(str, self._from | self._to))

    def has(self, link: Triple) -> bool:
        return link[2] in self._from.get(link[0], _NONE).get(link[1], ())

    def add(self, link: Triple) -> bool:
        subject, role, value = link
        if value in (values := self._from.setdefault(subject, {}).setdefault(role, set())):
            return False
        values.add(value)
        if isinstance(value, str) and role != TYPE:
            self._to.setdefault(value, {}).setdefault(role, set()).add(subject)
        return True

    def objects(self, subject: Term, role: str) -> Iterable[Term]:
        return self._from.get(subject, _NONE).get(role, ())

    def subjects(self, role: str, value: str) -> Iterable[str]:
        return self._to.get(value, _NONE).get(role, ())

    def roles_from(self, subject: str) -> Iterable[str]:
        return self._from.get(subject, _NONE)

    def roles_to(self, value: str) -> Iterable[str]:
        return self._to.get(value, _NONE)

    def typing(self, individual: str) -> Typing:
        return self.typings.get(individual, UNTYPED)

    def set_typing(self, individual: str, typing: Typing) -> None:
        self.typings[individual] = self._shared.setdefault(typing, typing)

    def neighbours(self, subject: str) -> Iterable[tuple[str, Typing]]:
        roles, typings = self._from.get(subject, _NONE), self.typings
        return {(role, typings[end]) for role in roles if role != TYPE for end in roles[role] if end in typings}
