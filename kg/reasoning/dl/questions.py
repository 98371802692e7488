"""What HermiT must be asked about a change or a whole ontology, and how little of the ontology that takes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import networkx as nx

from kg.model.vocabulary import NOTHING
from kg.reasoning.dl.hermit import Hermit, HermitFailedError
from kg.reasoning.dl.locality import INDIVIDUALS, implications, is_class, may_negate
from kg.reasoning.dl.modules import Modules
from kg.reasoning.el.atoms import must_have_members
from kg.reasoning.formulas import SUBCLASS, UNREADABLE, Formula
from kg.reasoning.justification import minimal
from kg.reasoning.logic import Logic

_ANY = "∅"  # what a formula needs that needs nothing
# Outside EL, and yet used in full on the links between named individuals.
_FOLLOWED_IN_DATA = {"InverseObjectProperties", "SymmetricObjectProperty", "DataPropertyDomain", "SubDataPropertyOf"}
_FOLLOWED_IN_DATA |= {"DataPropertyAssertion"}


@dataclass(frozen=True)
class DlQuestion:
    """A module and the classes to test in it. It is self-contained, so HermiT runs without a lock."""

    module: list[Formula]
    outside: int  # how many formulas lie outside EL
    unreadable: list[Formula]  # these are not in the module
    classes: dict[str, set[str]]  # to probe, the most specific first, each with others that have members if it has
    about_individuals: bool
    equivalence_candidates: list[
        list[str]
    ]  # groups of classes of which two may come to be equivalent, the most specific first

    def unsatisfiable(self, hermit: Hermit, among: Iterable[str] | None = None) -> set[str]:
        """Under what HermiT now assumes."""
        satisfiable: set[str] = set()
        wanted = set(self.classes if among is None else among)
        for iri, implied in self.classes.items():
            if iri in wanted and iri not in satisfiable and hermit.is_satisfiable(iri):
                satisfiable |= implied
        return wanted - satisfiable

    def faults(self, hermit: Hermit) -> tuple[set[str], list[tuple[str, str]]]:
        """The unsatisfiable classes and the equivalent pairs. One model's member parts its classes from all others."""
        if not self.equivalence_candidates:
            return self.unsatisfiable(hermit), []
        probed: dict[str, bool] = {}
        members: dict[str, list[str]] = defaultdict(list)  # of each class, by the class that each was made for

        def probe(iri: str) -> None:
            if iri not in probed:
                probed[iri] = (found := hermit.classes_of_a_member(iri)) is not None
                for kind in found or ():
                    members[kind].append(iri)

        def parted(groups: list[list[str]]) -> list[list[str]]:
            parts = defaultdict(list)
            for number, group in enumerate(groups):
                for iri in (iri for iri in group if probed.get(iri, True)):
                    parts[number, *members[iri]].append(iri)
            return [part for part in parts.values() if len(part) > 1]

        for iri in (iri for iri in self.classes if not members[iri]):
            probe(iri)
        groups = parted(self.equivalence_candidates)
        for iri in (iri for group in groups for iri in group):
            probe(iri)
        pairs = (pair for group in parted(groups) for pair in combinations(group, 2))
        equivalent = [pair for pair in pairs if hermit.are_equivalent(*pair)]
        return {iri for iri, is_satisfiable in probed.items() if not is_satisfiable}, equivalent

    def explain(self, hermit: Hermit, conclusions: Sequence[Formula], change: Sequence[Formula] = ()) -> list[Formula]:
        """Each conclusion puts one named class under another. None is given for an inconsistency."""
        modules = Modules()
        modules.add(everything := [*change, *self.module])
        seeds = [conclusion[1] for conclusion in conclusions] or [INDIVIDUALS]

        def suffice(some: list[Formula]) -> bool:
            if not hermit.assume(some):
                return True
            return bool(conclusions) and all(hermit.is_below(*conclusion[1:]) for conclusion in conclusions)

        nearby = modules.module(seeds)
        return minimal(nearby if suffice(nearby) else everything, suffice)

    def explain_if_possible(
        self, hermit: Hermit, conclusions: Sequence[Formula], change: Sequence[Formula] = ()
    ) -> tuple[list[Formula], str]:
        """A conflict stands even without its explanation. Then the second value is a sentence on why not."""
        try:
            return self.explain(hermit, conclusions, change), ""
        except HermitFailedError as error:
            return [], f" The axioms behind this were not found. {error}."


def about_change(logic: Logic, change: Sequence[Formula], parents: Sequence[str] = ()) -> DlQuestion | None:
    """None if EL decides it. `parents` are those of new concepts, which change nothing but must be satisfiable."""
    if not (modules := logic.modules):
        return None
    general = [formula for formula in change if formula[0] != SUBCLASS or not isinstance(formula[1], str)]
    subjects = list(dict.fromkeys(formula[1] for formula in change if formula not in general))
    needs = [needed for formula in general for needed, _ in implications(formula)]
    affected = modules.affected([*subjects, *map(min, needs)]) if all(needs) else None
    affected = {INDIVIDUALS, *modules.classes(), *subjects} if affected is None else affected
    seeds = {*parents, *(symbol for symbol in affected if is_class(symbol) or symbol == INDIVIDUALS)}
    module = modules.module(seeds, change)
    # The change itself may be what lies outside EL.
    if not logic.outside_el(formulas := [*module, *change]):
        return None
    question = _question(logic, formulas, seeds, _equivalence_candidates(logic, formulas, affected) if change else [])
    return question and replace(question, module=[formula for formula in module if formula[0] != UNREADABLE])


def about_ontology(logic: Logic, change: Sequence[Formula] = (), *, classes: bool = True) -> DlQuestion | None:
    """Whether it is consistent and, with `classes`, which classes are satisfiable."""
    if not (modules := logic.modules):
        return None
    seeds = {INDIVIDUALS, *(modules.classes() if classes else ())}
    return _question(logic, modules.module(seeds, change), seeds, [])


def about_data(logic: Logic, assertions: Sequence[Formula]) -> DlQuestion | None:
    """Whether the assertions contradict axioms that only HermiT knows. The module is without them."""
    module = logic.modules.module([INDIVIDUALS], assertions) if logic.modules else []
    question = _question(logic, module, set(), [])
    beyond = [one for one in logic.outside_el(module) if one[0] not in _FOLLOWED_IN_DATA]
    return replace(question, outside=len(beyond)) if question and beyond else None


def about_members(logic: Logic, atoms: Iterable[str], pairs: Sequence[tuple[str, str]]) -> DlQuestion | None:
    """Whether these classes and individuals of the EL reasoner can exist, and these pairs are equivalent."""
    seeds = {INDIVIDUALS if must_have_members(atom) else atom for atom in atoms}.union(*pairs)
    return (
        _question(logic, logic.modules.module(seeds), seeds, list(map(list, pairs)))
        if logic.modules and seeds
        else None
    )


def about_conclusions(logic: Logic, subjects: Sequence[str], extra: Sequence[Formula]) -> DlQuestion | None:
    """For what lies above these classes, when there are extra formulas that define names to ask by."""
    module = logic.modules.module(subjects) if logic.modules else []
    return _question(logic, [*module, *extra], set(), [list(subjects)])


def _equivalence_candidates(logic: Logic, formulas: Sequence[Formula], affected: set[str]) -> list[list[str]]:
    """Two classes can only be equivalent if each is in the other's module."""
    if sum(map(is_class, affected)) < 2:
        return []
    activates: nx.DiGraph[str] = nx.DiGraph()
    for needs, gives in (implication for formula in formulas for implication in implications(formula)):
        activates.add_edges_from(product(needs or [_ANY], gives))
    if _ANY in activates:
        activates.add_edges_from((symbol, _ANY) for symbol in affected)
    groups = (filter(is_class, affected & component) for component in nx.strongly_connected_components(activates))
    ordered = (sorted(group, key=lambda iri: (-len(logic.reasoner.kinds(iri)), iri)) for group in groups)
    return sorted(group for group in ordered if len(group) > 1)


def _question(
    logic: Logic, module: list[Formula], seeds: set[str], equivalence_candidates: list[list[str]]
) -> DlQuestion | None:
    outside, reasoner = logic.outside_el(module), logic.reasoner
    may_clash = any(map(may_negate, module))
    if not outside or not (may_clash or equivalence_candidates):
        return None
    probed = [iri for iri in seeds if may_clash and is_class(iri) and NOTHING not in reasoner.state.of(iri)]
    implied = {iri: reasoner.kinds_and_wholes(iri) for iri in probed}
    return DlQuestion(
        module=[formula for formula in module if formula[0] != UNREADABLE],
        outside=len(outside),
        unreadable=[formula for formula in outside if formula[0] == UNREADABLE],
        classes=dict(sorted(implied.items(), key=lambda probe: (-len(probe[1]), probe[0]))),
        about_individuals=INDIVIDUALS in seeds,
        equivalence_candidates=equivalence_candidates,
    )
