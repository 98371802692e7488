"""Why a class is unsatisfiable, or why an edge or an equivalence follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kg.errors import InputError
from kg.model.concept import IS_A, Edge
from kg.model.profile import Profile
from kg.model.vocabulary import NOTHING
from kg.reasoning.dl.hermit import Hermit, HermitFailedError, functional
from kg.reasoning.dl.questions import DlQuestion
from kg.reasoning.dl.verdicts import unchecked
from kg.reasoning.formulas import SUBCLASS, Formula, formula_of
from kg.reasoning.verbaliser import Verbaliser

EQUIVALENT_TO = "equivalent-to"
_GOAL = "urn:ontograft:goal"


@dataclass(frozen=True)
class Explanation:
    """Whether a statement follows, with its justification in sentences."""

    statement: str
    follows: bool | None  # None when nothing could tell
    formulas: Sequence[Formula] = ()
    sentences: Sequence[str] = ()
    caveat: str = ""

    def as_json(self) -> dict[str, Any]:
        pairs = zip(self.sentences, self.formulas, strict=True)
        axioms = [{"sentence": sentence, "functional": functional(formula)} for sentence, formula in pairs]
        return {"statement": self.statement, "follows": self.follows, "axioms": axioms, "caveat": self.caveat or None}


class EntailmentQuery:
    """Whether an edge follows. An is-a edge to owl:Nothing asks whether its subject is unsatisfiable."""

    def __init__(self, edge: Edge, profile: Profile, say: Verbaliser) -> None:
        subject, relation, target = edge
        self._say = say
        if relation == EQUIVALENT_TO:
            self.conclusions: list[Formula] = [(SUBCLASS, subject, target), (SUBCLASS, target, subject)]
            self._statement = f"{say.name(subject)} is equivalent to {say.name(target)}"
        elif formula := formula_of(edge, profile):
            self.conclusions = [formula]
            self._statement = f"{say.name(subject)} is unsatisfiable" if target == NOTHING else say.edge(edge)
        else:
            raise InputError(f"Nothing is inferred about {relation}. Ask about is-a, part-of or {EQUIVALENT_TO}.")
        # HermiT is asked about named classes, so an existential gets a name.
        self.naming = [] if relation in (IS_A, EQUIVALENT_TO) else [(SUBCLASS, self.conclusions[0][2], _GOAL)]

    def justified_by(self, formulas: Sequence[Formula], caveat: str = "") -> Explanation:
        return Explanation(self._statement, True, formulas, [f"{self._say.formula(f)}." for f in formulas], caveat)

    def ask_hermit(self, hermit: Hermit, question: DlQuestion | None) -> Explanation:
        """For what does not follow in EL."""
        if not question:
            return Explanation(self._statement, False)
        goals = [(SUBCLASS, self.conclusions[0][1], _GOAL)] if self.naming else self.conclusions
        try:
            if hermit.assume(question.module) and not all(hermit.is_below(*goal[1:]) for goal in goals):
                return Explanation(self._statement, False)
        except HermitFailedError as error:
            return Explanation(self._statement, None, caveat=unchecked(error, question.outside).reasons[0])
        formulas, note = question.explain_if_possible(hermit, goals)
        return self.justified_by([formula for formula in formulas if formula not in self.naming], note.strip())
