"""What HermiT must be asked about a change or a whole ontology, and how little of the ontology that takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kg.model.vocabulary import NOTHING
from kg.reasoning.dl.hermit import Hermit, HermitFailedError
from kg.reasoning.dl.locality import INDIVIDUALS, classes_in, implications, is_class, may_negate
from kg.reasoning.dl.modules import Modules
from kg.reasoning.el.atoms import must_have_members
from kg.reasoning.formulas import SUBCLASS, UNREADABLE, Formula
from kg.reasoning.logic import Logic
from kg.reasoning.minimal import minimal


@dataclass(frozen=True)
class Question:
    """It holds all that asking takes, so no lock is needed meanwhile."""

    module: list[Formula]
    outside: int  # how many formulas lie outside EL
    unreadable: list[Formula]  # these are not in the module
    classes: dict[str, set[str]]  # to probe, the most specific first, each with others that have members if it has
    about_individuals: bool
    twins: dict[str, dict[str, set[str]]]  # what a class may come to equal, each with its kinds

    def unsatisfiable(self, hermit: Hermit, among: Iterable[str] | None = None) -> set[str]:
        """Under what HermiT now assumes."""
        satisfiable: set[str] = set()
        wanted = set(self.classes if among is None else among)
        for iri, vouched in self.classes.items():
            if iri in wanted and iri not in satisfiable and hermit.is_satisfiable(iri):
                satisfiable |= vouched
        return wanted - satisfiable

    def equivalents(self, hermit: Hermit, iri: str) -> list[str]:
        not_above: set[str] = set()
        for other, kinds in self.twins[iri].items():
            if not not_above.isdisjoint(kinds) or not hermit.is_below(iri, other):
                not_above.add(other)
        return [other for other in self.twins[iri] if other not in not_above and hermit.is_below(other, iri)]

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


def about_change(logic: Logic, change: Sequence[Formula], parents: Sequence[str] = ()) -> Question | None:
    """None if EL decides it. `parents` are those of new concepts, which change nothing but must be satisfiable."""
    if not (modules := logic.modules):
        return None
    general = [formula for formula in change if formula[0] != SUBCLASS or not isinstance(formula[1], str)]
    subjects = list(dict.fromkeys(formula[1] for formula in change if formula not in general))
    needs = [needed for formula in general for needed, _ in implications(formula)]
    affected = modules.affected([*subjects, *map(min, needs)]) if all(needs) else None
    affected = {INDIVIDUALS, *modules.classes(), *subjects} if affected is None else affected
    twins = {}
    for subject in subjects:  # two classes can only be equivalent if each is in the other's module
        own = modules.module([subject], change)
        mutual = affected.intersection(iri for f in (*own, *change) for iri in classes_in(f)) - {subject}
        if mutual and logic.outside_el(own):
            kinds = {iri: logic.reasoner.kinds(iri) for iri in sorted(mutual)}
            twins[subject] = dict(sorted(kinds.items(), key=lambda twin: len(twin[1])))
    seeds = {*parents, *(symbol for symbol in affected if is_class(symbol) or symbol == INDIVIDUALS)}
    module = modules.module(seeds, change)
    # The change itself may be what lies outside EL.
    question = _question(logic, [*module, *change], seeds, twins)
    return question and replace(question, module=[formula for formula in module if formula[0] != UNREADABLE])


def about_ontology(logic: Logic, change: Sequence[Formula] = (), *, classes: bool = True) -> Question | None:
    """Whether it is consistent and, with `classes`, which classes are satisfiable."""
    if not (modules := logic.modules):
        return None
    seeds = {INDIVIDUALS, *(modules.classes() if classes else ())}
    return _question(logic, modules.module(seeds, change), seeds, {})


def about_members(logic: Logic, atoms: Iterable[str]) -> Question | None:
    """Whether these classes and individuals of the EL reasoner can exist."""
    seeds = {INDIVIDUALS if must_have_members(atom) else atom for atom in atoms}
    return _question(logic, logic.modules.module(seeds), seeds, {}) if logic.modules and seeds else None


def about_conclusions(logic: Logic, subjects: Sequence[str], extra: Sequence[Formula]) -> Question | None:
    """For what lies above these classes, when there are extra formulas that define names to ask by."""
    module = logic.modules.module(subjects) if logic.modules else []
    return _question(logic, [*module, *extra], set(), {subject: {} for subject in subjects})


def _question(
    logic: Logic, module: list[Formula], seeds: set[str], twins: dict[str, dict[str, set[str]]]
) -> Question | None:
    outside, reasoner = logic.outside_el(module), logic.reasoner
    may_clash = any(map(may_negate, module))
    if not outside or not (may_clash or twins):
        return None
    probed = [iri for iri in seeds if may_clash and is_class(iri) and NOTHING not in reasoner.state.of(iri)]
    vouched = {iri: reasoner.kinds_and_wholes(iri) for iri in probed}
    return Question(
        module=[formula for formula in module if formula[0] != UNREADABLE],
        outside=len(outside),
        unreadable=[formula for formula in outside if formula[0] == UNREADABLE],
        classes=dict(sorted(vouched.items(), key=lambda probe: (-len(probe[1]), probe[0]))),
        about_individuals=INDIVIDUALS in seeds,
        twins=twins,
    )
