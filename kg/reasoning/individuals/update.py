"""One change to the triples or the class axioms, followed through the file of individuals."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from kg.formats.rdf.triples import is_blank
from kg.model.data import Triple
from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import Formula
from kg.reasoning.individuals.classes import ClassRules
from kg.reasoning.individuals.links import add_links, remove_links
from kg.reasoning.individuals.properties import PropertyRules
from kg.reasoning.individuals.realisation import Realisation
from kg.storage.derived.individuals.stored_facts import StoredFacts, TooManyStepsError
from kg.storage.derived.individuals.tables import IndividualTables


class IndividualsUpdate:
    """Inside a transaction. The reasoner has the change already."""

    def __init__(self, tables: IndividualTables, reasoner: Reasoner, properties: PropertyRules, steps: float) -> None:
        self.facts, self.classes = StoredFacts(tables.db, steps), ClassRules(reasoner, properties)
        self.realisation = Realisation(self.facts, self.classes)
        self.is_partial = False
        self._tables, self._reasoner, self._properties = tables, reasoner, properties
        self._links: list[Triple] = []
        self._reached: list[int] = []

    def run(
        self, counts: Mapping[Triple, int], came: Sequence[Formula], went: Sequence[Formula], most: int = -1
    ) -> None:
        """`counts` say how much more often each triple is stated. The formulas reach at `most` so many individuals."""
        facts, rules = self.facts, self._properties
        fewer, more = ({one: count for one, count in counts.items() if count * sign > 0} for sign in (-1, 1))
        for triple, count in fewer.items():
            facts.count(triple, count)
        removed, added = remove_links(facts, rules, fewer), add_links(facts, rules, list(more))
        for triple, count in more.items():
            facts.count(triple, count)
        self._links = [*removed, *added]
        reached = self._reasoner.reached_by([*came, *went])
        if THING in reached:  # every individual is, even one of which nothing has followed so far
            raise TooManyStepsError
        self._reached = self._tables.depending_on(reached)
        individuals = self._tables.having(self._reached, most)
        individuals += [atom[1:] for atom in reached if atom[0] == atoms.INDIVIDUAL and not is_blank(atom[1:])]
        self.is_partial = 0 <= most <= len(individuals)
        self.realisation.follow(added, removed, dict.fromkeys(individuals), may_lose=bool(went))

    def class_changes(self) -> Iterator[tuple[str, set[str], set[str]]]:
        """Each individual with the classes that it has gained and lost, before they are saved."""
        self.facts.steps = math.inf
        for individual, premises in self.realisation.before.items():
            old = set(self._tables.classes_under(self.facts.number_of(premises)))
            if old != (new := self.classes.classes(self.facts.typing(individual).full)):
                yield individual, new - old, old - new - {NOTHING}

    def save(self, revision: int, stated: Iterable[Triple]) -> None:
        facts, changed = self.facts, self.realisation.before
        premises = {*map(facts.premises, self._reached), *(facts.typing(individual).full for individual in changed)}
        facts.describe(premises, self.classes.described)
        self._tables.note_changes(revision, [*stated, *self._links], changed)
