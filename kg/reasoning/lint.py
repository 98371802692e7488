"""Faults of a whole ontology that take no reasoning. Those that lie within an import are not the user's to mend."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.lookup.concepts import Concepts
from kg.model.concept import Edge, Name
from kg.model.names import normalise
from kg.reasoning.hierarchy import Hierarchy
from kg.reasoning.report import Check, Fault
from kg.reasoning.sentences import Sentences


def lint(concepts: Concepts, edges: Sequence[Edge], say: Sentences) -> Iterator[Fault]:
    own, retired = set(concepts.own_iris()), set(concepts.iris(retired=True))
    for cycle in Hierarchy(edges).cycles():
        lines = ["There is a cycle:", *(f"{say.edge(edge)}." for edge in cycle)]
        yield Fault(Check.CYCLE, "\n".join(lines), [edge.subject for edge in cycle])
    for edge in edges:
        if edge.object in retired and edge.subject in own:
            replacement = concepts.get(edge.object).replaced_by
            advice = f" and replaced by {say.identified(replacement)}" if replacement else ""
            yield Fault(Check.RETIRED_TARGET, f"{say.edge(edge)}, which is retired{advice}.", edge.ends)
    yield from _names(concepts, own, say)
    for iri in sorted(own.intersection(concepts.unlabelled())):
        yield Fault(Check.MISSING_LABEL, f"{concepts.prefixes.shorten(iri)} has no label.", [iri])
    for iri in sorted(own - {found.concept for found in concepts.all_definitions() if found.text.strip()}):
        yield Fault(Check.MISSING_DEFINITION, f"{say.identified(iri)} has no definition.", [iri])


def _names(concepts: Concepts, own: set[str], say: Sentences) -> Iterator[Fault]:
    uses: dict[tuple[str, str], list[Name]] = defaultdict(list)
    for name in concepts.live_names():
        uses[normalise(name.text), concepts.profile.language_of(name.language)].append(name)
    for _, names in sorted(use for use in uses.items() if len(use[1]) > 1):
        bearers = sorted({name.concept for name in names})
        # A broad or related synonym is meant to fit several concepts.
        if len(bearers) > 1 and own.intersection(bearers) and {"label", "exact"} & {name.scope for name in names}:
            reason = f"“{names[0].text}” is a name of {say.names(bearers, identified=True)}."
            yield Fault(Check.SHARED_NAME, reason, bearers)
        for iri in filter(own.__contains__, bearers):
            if len(scopes := sorted({name.scope for name in names if name.concept == iri} - {"label"})) > 1:
                reason = f"“{names[0].text}” is a synonym of {say.identified(iri)} as {' and as '.join(scopes)}."
                yield Fault(Check.SYNONYM_SCOPES, reason, [iri])
