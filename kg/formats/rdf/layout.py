"""Triples arranged as people write them: by subject, with blank nodes and lists in place."""

import re
import string
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from kg.formats.rdf.triples import is_blank
from kg.model import vocabulary as v
from kg.model.data import Term, Triple

_DEEPEST = 40  # Below this a blank node gets a label, so that the output stays within the readers' limits.
_NAME_START, _NAME_REST = string.ascii_letters + "_", string.digits + ".-"
_LOCAL_NAME = re.compile(r"\w([\w.-]*[\w-])?", re.ASCII)


@dataclass
class Description:
    """A subject with its statements, in which other descriptions may be nested."""

    subject: str | None  # None for a blank node that nothing else refers to
    statements: list[tuple[str, "Object"]]


Object = Term | Description | list["Object"]


def describe(triples: Sequence[Triple], shared: Container[Term] = (), *, any_list: bool = True) -> list[Description]:
    """`shared` are blank nodes that keep their labels, as something else refers to them.

    Without `any_list`, a list that holds a literal or another list is spelt out cell by cell.
    """
    about: dict[Term, list[tuple[str, Term]]] = {}
    for subject, predicate, value in triples:
        about.setdefault(subject, []).append((predicate, value))
    uses = Counter(value for _, _, value in triples if is_blank(value))

    def is_private(term: Term) -> bool:
        return uses[term] == 1 and term not in shared

    def list_cells(cell: Term) -> list[Term]:
        cells: dict[Term, None] = {}
        while is_private(cell) and cell not in cells and sorted(p for p, _ in about.get(cell, ())) == [v.FIRST, v.REST]:
            member = dict(about[cell])[v.FIRST]
            if not any_list and (not isinstance(member, str) or v.FIRST in dict(about.get(member, ()))):
                return []
            cells[cell] = None
            cell = dict(about[cell])[v.REST]
        return list(cells) if cell == v.NIL else []

    def nested(term: Term, depth: int) -> Object:
        if not is_private(term) or term not in about or depth > _DEEPEST:
            return term
        if cells := list_cells(term):
            members = [dict(about.pop(cell))[v.FIRST] for cell in cells]
            return [nested(member, depth + 1) for member in members]
        return Description(None, statements(term, depth + 1))

    def statements(subject: Term, depth: int) -> list[tuple[str, Object]]:
        return [(p, nested(value, depth)) for p, value in sorted(about.pop(subject), key=lambda s: s[0] != v.TYPE)]

    descriptions = []
    for node in sorted(about, key=is_private):
        if node in about:
            unused = is_blank(node) and not uses[node] and node not in shared
            descriptions.append(Description(None if unused else str(node), statements(node, 0)))
    return descriptions


def shared_blanks(graphs: Mapping[str, list[Triple]]) -> set[Term]:
    """Among several graphs, any blank node may span them, and so keeps its label."""
    triples = (triple for graph in graphs.values() for triple in graph) if len(graphs) > 1 else ()
    return {term for triple in triples for term in triple if is_blank(term)}


def namespace_of(iri: str) -> str:
    """The IRI without the longest XML name at its end."""
    start = len(iri.rstrip(_NAME_START + _NAME_REST))
    return iri[: len(iri) - len(iri[start:].lstrip(_NAME_REST))]


class Abbreviations:
    """Prefixed names that Turtle, functional syntax and JSON-LD all accept."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._longest_first = sorted(prefixes.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        self._known: dict[str, str | None] = {}

    def get(self, iri: str) -> str | None:
        if iri not in self._known:
            fitting = (
                f"{prefix}:{iri[len(namespace) :]}"
                for prefix, namespace in self._longest_first
                if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace))
            )
            self._known[iri] = next(fitting, None)
        return self._known[iri]


def output_prefixes(own: Mapping[str, str], triples: Iterable[Triple]) -> dict[str, str]:
    """A file's own prefixes, and the usual ones for the vocabularies that it uses without."""
    iris = {term if isinstance(term, str) else term.datatype for triple in triples for term in triple}
    usual = {
        prefix: namespace
        for prefix, namespace in (v.STANDARD_PREFIXES | {"obo": v.OBO}).items()
        if namespace not in own.values() and any(iri.startswith(namespace) for iri in (v.XSD, *iris))
    }
    return {p: ns for p, ns in sorted((usual | dict(own)).items()) if re.fullmatch(r"([^\W\d_]([\w.-]*[\w-])?)?", p)}
