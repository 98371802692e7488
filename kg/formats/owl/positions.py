"""Where a new axiom goes among those of its kind, in a file that lists axioms one by one."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from kg.formats.order import Ancestry, FileOrder, Neighbour
from kg.formats.owl.reader import LocatedAxiom
from kg.formats.owl.structure import Form
from kg.formats.owl.writer import iri_of, order, subject_of, without_annotations


def kind_of(form: Form) -> tuple[str, str]:
    """Declarations are listed by the kind of their entity."""
    first = without_annotations(form)[:1]
    return form.name, first[0].name if form.name == "Declaration" and isinstance(first[0], Form) else ""


def _about(form: Form) -> str:
    return (iri_of(without_annotations(form)[0]) if form.name == "Declaration" else subject_of(form)) or ""


class Section:
    """The axioms of one kind."""

    def __init__(self, entries: Iterable[LocatedAxiom], ancestry: Ancestry) -> None:
        self._entries = list(entries)
        self._ancestry = ancestry

    def beside(self, form: Form) -> tuple[LocatedAxiom, bool] | None:
        """The entry that it goes next to, and whether it goes above that."""
        iri, key = _about(form), order(form)
        if own := self._by_entity.get(iri):
            earlier = [entry for entry in own if order(entry.form) <= key]
            return (earlier[-1], False) if earlier else (own[0], True)
        if not self._entries:
            return None
        other, is_next = (iri and self._order.neighbour(iri, self._ancestry.above(iri))) or Neighbour("")
        return (self._by_entity[other] if other else self._entries)[0 if is_next else -1], is_next

    @cached_property
    def _by_entity(self) -> dict[str, list[LocatedAxiom]]:
        found = defaultdict(list)
        for entry in self._entries:
            found[_about(entry.form)].append(entry)
        return dict(found)

    @cached_property
    def _order(self) -> FileOrder:
        return FileOrder(filter(None, self._by_entity), {})


def sections(entries: Iterable[LocatedAxiom], ancestry: Ancestry) -> dict[tuple[str, str], Section]:
    by_kind = defaultdict(list)
    for entry in entries:
        by_kind[kind_of(entry.form)].append(entry)
    return {kind: Section(found, ancestry) for kind, found in by_kind.items()}


def in_file_order(forms: Iterable[Form]) -> list[Form]:
    return sorted(forms, key=lambda form: (order(_about(form) or "~"), order(form)))
