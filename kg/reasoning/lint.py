"""Faults of a whole ontology that take no reasoning. Those that lie within an import are not the user's to fix."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from kg.lookup.concepts import Concepts
from kg.model.axioms import Axiom, Text
from kg.model.concept import Edge, Name
from kg.model.names import normalise
from kg.model.profile import Dialect
from kg.model.reading import edges_in
from kg.reasoning.hierarchy import HierarchyGraph
from kg.reasoning.report import Check, Fault
from kg.reasoning.verbaliser import Verbaliser
from kg.storage.derived.axiom_index import Axioms


def lint(concepts: Concepts, edges: Sequence[Edge], say: Verbaliser) -> Iterator[Fault]:
    own, retired = set(concepts.own_iris()), set(concepts.iris(retired=True))
    for cycle in HierarchyGraph(edges).cycles():
        lines = ["There is a cycle:", *(f"{say.edge(edge)}." for edge in cycle)]
        yield Fault(Check.CYCLE, "\n".join(lines), [edge.subject for edge in cycle])
    for edge in edges:
        if edge.object in retired and edge.subject in own:
            advice = _replacement(edge.object, concepts, say)
            yield Fault(Check.RETIRED_TARGET, f"{say.edge(edge)}, which is retired{advice}.", edge.ends)
    yield from _names(concepts, own, say)
    for iri in sorted(own.intersection(concepts.unlabelled())):
        yield Fault(Check.MISSING_LABEL, f"{concepts.prefixes.shorten(iri)} has no label.", [iri])
    for iri in sorted(own - {found.concept for found in concepts.all_definitions() if found.text.strip()}):
        yield Fault(Check.MISSING_DEFINITION, f"{say.identified(iri)} has no definition.", [iri])


def _names(concepts: Concepts, own: set[str], say: Verbaliser) -> Iterator[Fault]:
    uses: dict[tuple[str, str], list[Name]] = defaultdict(list)
    # A hidden label is there to lead a search to a concept whose name it is not.
    for name in (name for name in concepts.live_names() if name.scope != "hidden"):
        uses[normalise(name.text), concepts.profile.language_of(name.language)].append(name)
    for _, names in sorted(use for use in uses.items() if len(use[1]) > 1):
        concepts_named = sorted({name.concept for name in names})
        # A broad or related synonym is meant to fit several concepts.
        if (
            len(concepts_named) > 1
            and own.intersection(concepts_named)
            and {"label", "exact"} & {name.scope for name in names}
        ):
            reason = f"“{names[0].text}” is a name of {say.names(concepts_named, identified=True)}."
            yield Fault(Check.SHARED_NAME, reason, concepts_named)
        for iri in filter(own.__contains__, concepts_named):
            if len(scopes := sorted({name.scope for name in names if name.concept == iri} - {"label"})) > 1:
                reason = f"“{names[0].text}” is a synonym of {say.identified(iri)} as {' and as '.join(scopes)}."
                yield Fault(Check.SYNONYM_SCOPES, reason, [iri])


def lint_axioms(
    concepts: Concepts, read: Callable[[], Axioms], say: Verbaliser, verbalise: Callable[[Axiom], str]
) -> Iterator[Fault]:
    """What the concepts' facts do not show. The axioms are read only if there is reason to."""
    axioms = cache(read)
    for iri in concepts.iris(retired=True):
        for axiom in axioms().referring(iri, concepts.prefixes):
            subject = axiom.subject if isinstance(axiom.subject, str) else ""
            is_an_edge = subject in concepts and any(iri in e.ends for e in edges_in(axiom, concepts.profile))
            if not (is_an_edge or concepts.is_retired(subject) or concepts.is_imported(subject)):
                reason = (
                    f"{verbalise(axiom)}, though {say.identified(iri)} is retired{_replacement(iri, concepts, say)}."
                )
                yield Fault(Check.RETIRED_TARGET, reason, [subject, iri] if subject in concepts else [iri])
    if concepts.profile.dialect is Dialect.OBO:
        for iri in concepts.with_several_labels():
            labels = defaultdict(set)
            for owner, predicate, text, _ in axioms().own(iri):
                if (owner, predicate) == (iri, concepts.profile.label) and isinstance(text, Text):
                    labels[text.language or concepts.profile.language].add(f"“{text.value}”")
            for texts in (texts for texts in labels.values() if len(texts) > 1):
                reason = (
                    f"{concepts.prefixes.shorten(iri)} has the names {' and '.join(sorted(texts))}. A term has one."
                )
                yield Fault(Check.SEVERAL_LABELS, reason, [iri])


def _replacement(iri: str, concepts: Concepts, say: Verbaliser) -> str:
    replacement = concepts.get(iri).replaced_by
    return f" and replaced by {say.identified(replacement)}" if replacement else ""
