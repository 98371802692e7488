"""Why an individual contradicts the ontology: a minimal set of stated triples and axioms."""

from collections.abc import Iterator, Sequence

from kg.model import vocabulary as v
from kg.model.data import Triple
from kg.reasoning.el import atoms
from kg.reasoning.el.explaining import explain
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import SUBCLASS, Formula, parts_of
from kg.reasoning.individuals.properties import PropertyRules, assertion_of, is_auxiliary
from kg.reasoning.individuals.realisation import realised
from kg.reasoning.justification import minimal
from kg.storage.derived.individuals.tables import IndividualTables

_MOST_TRIPLES = 3000  # that are searched


def explain_contradiction(
    individual: str, tables: IndividualTables, reasoner: Reasoner, on_properties: Sequence[Formula]
) -> list[Formula]:
    """Empty if the triples behind it lie too far away."""

    def clashes(reasoner: Reasoner, rules: PropertyRules, triples: Sequence[Triple]) -> bool:
        facts, classes = realised(reasoner, rules, triples)
        return v.NOTHING in classes.classes(facts.typing(individual).full)

    rules = PropertyRules(on_properties)
    if not (near := next((some for some in _around(individual, tables) if clashes(reasoner, rules, some)), None)):
        return []
    stated = minimal(near, lambda some: clashes(reasoner, rules, some))
    # The EL reasoner finds the class axioms, once it is told what the links' own rules have given.
    facts, _ = realised(reasoner, rules, stated)
    links = [link for link in facts.links() if not is_auxiliary(link[1])]
    given = [
        (one, v.TYPE, kind) for one, typing in facts.typings.items() for kind in atoms.classes_among(typing.direct)
    ]
    with reasoner.supposing(supposed := list(map(assertion_of, sorted([*links, *given], key=repr)))):
        proof = explain(reasoner, (SUBCLASS, atoms.INDIVIDUAL + individual, v.NOTHING))
    roles = {role for _, role, _ in links}
    axioms = [
        *(f for f in on_properties if not roles.isdisjoint(parts_of(f))),
        *(f for f in proof if f not in supposed),
    ]

    def suffice(some: list[Formula]) -> bool:
        (trial := Reasoner(reasoner.state.part_of)).add(some)
        return clashes(trial, PropertyRules(some), stated)

    axioms = list(dict.fromkeys(axioms))
    return list(
        dict.fromkeys(
            [
                *(assertion_of(one) for one in stated if one[2] != v.THING),
                *(minimal(axioms, suffice) if suffice(axioms) else axioms),
            ]
        )
    )


def _around(individual: str, tables: IndividualTables) -> Iterator[list[Triple]]:
    """Ever more of the stated triples, the nearest first."""
    for alike in (1, 10, _MOST_TRIPLES):
        found: dict[Triple, None] = {}
        seen = ring = {individual}
        while ring and len(found) < _MOST_TRIPLES:
            more = [triple for one in sorted(ring)[:_MOST_TRIPLES] for triple in tables.sample_around(one, alike)]
            found |= dict.fromkeys(more[:_MOST_TRIPLES])
            yield list(found)
            ring = {end for s, p, o in more for end in (s, o) if p != v.TYPE and isinstance(end, str)} - seen
            seen = seen | ring
