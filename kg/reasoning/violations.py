"""The conflicts that either reasoner can find with a change, in the same words. Each explains them in its own way."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kg.model.proposal import Verdict
from kg.model.vocabulary import NOTHING
from kg.reasoning.formulas import SUBCLASS, Formula
from kg.reasoning.verbaliser import Verbaliser

ALREADY_INCONSISTENT = "The ontology is already inconsistent, which hides what this would break."
BECOMING_INCONSISTENT = "The ontology would become inconsistent"
_MOST_EXPLAINED = 3


class Violation(NamedTuple):
    """Something that a change would break, before it is explained."""

    text: str
    conclusions: Sequence[Formula] = ()  # to be explained below the text


def already_unsatisfiable(say: Verbaliser, iri: str) -> Verdict:
    return Verdict.warning(f"{say.name(iri)} is already unsatisfiable, which hides what this would break.")


def unsatisfiable_parent(say: Verbaliser, iri: str) -> Violation:
    return Violation(f"{say.name(iri)} is unsatisfiable, so the new concept would be too", [(SUBCLASS, iri, NOTHING)])


def new_unsatisfiable_classes(say: Verbaliser, causes: Mapping[str, list[str]]) -> Iterator[Violation]:
    roots = list(causes.items())
    for root, derived in roots[:_MOST_EXPLAINED]:
        reach = f", and with it {say.names(derived)}" * bool(derived)
        yield Violation(f"{say.name(root)} would become unsatisfiable{reach}", [(SUBCLASS, root, NOTHING)])
    if rest := [iri for root, derived in roots[_MOST_EXPLAINED:] for iri in (root, *derived)]:
        yield Violation(f"{say.names(rest)} would become unsatisfiable too")


def new_equivalences(say: Verbaliser, pairs: Sequence[tuple[str, str]]) -> Iterator[Violation]:
    for one, other in pairs[:_MOST_EXPLAINED]:
        text = f"{say.name(one)} and {say.name(other)} would become equivalent"
        yield Violation(text, [(SUBCLASS, one, other), (SUBCLASS, other, one)])
