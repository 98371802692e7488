"""The classes of each individual, kept up to date as links and class axioms come and go.

An individual's direct premises come from its stated classes and from the roles of its links. Its full premises add
what the classes of its links' other ends give it. The EL reasoner does the rest.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from kg.model import vocabulary as v
from kg.model.data import Triple
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.individuals.classes import ClassRules
from kg.reasoning.individuals.links import add_links
from kg.reasoning.individuals.properties import PropertyRules, is_class
from kg.storage.derived.individuals.facts import IndividualFacts, MemoryFacts, Premises, Typing


def realised(reasoner: Reasoner, rules: PropertyRules, triples: Sequence[Triple]) -> tuple[MemoryFacts, ClassRules]:
    """All that follows from the triples, from scratch."""
    facts, classes = MemoryFacts(), ClassRules(reasoner, rules)
    add_links(facts, rules, triples)
    Realisation(facts, classes).start(facts.individuals())
    return facts, classes


class Realisation:
    """One update of the individuals' premises."""

    def __init__(self, facts: IndividualFacts, classes: ClassRules) -> None:
        self.before: dict[str, Premises] = {}  # the full ones of each individual whose classes may have changed
        self._facts, self._classes = facts, classes
        self._gains: dict[str, set[str]] = defaultdict(set)

    def start(self, individuals: Collection[str]) -> None:
        for individual in individuals:
            self._facts.set_typing(individual, Typing(direct := self._direct(individual), direct))
        self._raise(individuals)

    def follow(
        self, added: Sequence[Triple], removed: Sequence[Triple], reached: Collection[str], *, may_lose: bool
    ) -> None:
        """The links have changed already. `reached` are those whose premises now mean more or, if `may_lose`, less."""
        facts, through, doubtful = self._facts, self._classes.through, list(reached) * may_lose
        self.before |= {individual: facts.typing(individual).full for individual in reached}
        doubtful += [
            subject
            for subject, role, end in _links(removed)
            if end in self.before or through(role, facts.typing(end).full)
        ]
        for individual in reached if may_lose else ():
            doubtful += [one for role in facts.roles_to(individual) for one in facts.subjects(role, individual)]
        changed = (*added, *removed)
        for individual in dict.fromkeys([*reached, *(one[0] for one in changed), *(one[2] for one in _links(changed))]):
            old, direct = facts.typing(individual), self._direct(individual)
            if direct != old.direct:
                self.before.setdefault(individual, old.full)
                facts.set_typing(individual, Typing(direct, old.full))
                self._gains[individual] |= direct
                doubtful += [individual] * bool(old.direct - direct)
        lowered = self._lower(doubtful)
        for subject, role, end in _links(added):
            self._gains[subject] |= through(role, facts.typing(end).full)
        for individual in () if may_lose else reached:
            self._pass_on(individual, frozenset(), facts.typing(individual).full)
        self._raise(lowered)

    def _direct(self, individual: str) -> Premises:
        facts, classes = self._facts, self._classes
        stated = [kind for kind in facts.objects(individual, v.TYPE) if isinstance(kind, str) and is_class(kind)]
        return frozenset(stated).union(
            classes.of_name(individual),
            *map(classes.of_subjects, facts.roles_from(individual)),
            *map(classes.of_objects, facts.roles_to(individual)),
        )

    def _lower(self, doubtful: list[str]) -> Collection[str]:
        """Each keeps what rests on direct premises alone, so that no cycle of links can support itself."""
        facts, through, lowered = self._facts, self._classes.through, set[str]()
        for individual in doubtful:
            if individual not in lowered:
                lowered.add(individual)
                direct, old = facts.typing(individual)
                new = direct.union(*(through(role, end.direct) for role, end in facts.neighbours(individual)))
                if new != old:
                    self.before.setdefault(individual, old)
                    facts.set_typing(individual, Typing(direct, new))
                    self._pass_on(individual, old, new)
                    for role in facts.roles_to(individual):
                        if through(role, old) - through(role, new):
                            doubtful += facts.subjects(role, individual)
        return lowered

    def _raise(self, incomplete: Iterable[str]) -> None:
        facts, through = self._facts, self._classes.through
        for individual in incomplete:
            if more := [premise for role, end in facts.neighbours(individual) for premise in through(role, end.full)]:
                self._gains[individual].update(more)
        while gains := self._gains:
            self._gains = defaultdict(set)
            for individual, gained in gains.items():
                direct, old = facts.typing(individual)
                if not gained <= old:
                    self.before.setdefault(individual, old)
                    facts.set_typing(individual, Typing(direct, new := old | gained))
                    self._pass_on(individual, old, new)

    def _pass_on(self, individual: str, old: Premises, new: Premises) -> None:
        facts, through = self._facts, self._classes.through
        for role in facts.roles_to(individual):
            if more := through(role, new) - through(role, old):
                for subject in facts.subjects(role, individual):
                    self._gains[subject] |= more


def _links(triples: Iterable[Triple]) -> Iterator[tuple[str, str, str]]:
    """Those between two individuals."""
    return ((subject, role, end) for subject, role, end in triples if isinstance(end, str) and role != v.TYPE)
