"""Sheets of cases for a labeller, and the labeller's answers as verdicts for training the shipped model.

A sheet has an item for each term, with its numbered options below it. An answer is a line with the item's number, the
term's grade, and the numbers of the good options: "17 K 1 4". An item that is no term has no grade.
"""

import json
from collections import defaultdict
from math import prod
from pathlib import Path
from random import Random

from worth_cases import LABELLED_AS, VERDICTS, Cases, Run, verdicts

from learners.worth.model import Case, Question, WorthModel

_OPTIONS = {
    Question.PARENT: "parent",
    Question.PARENT_BY_WORDING: "parent",
    Question.NESTING: "new parent",
    Question.SYNONYM: "same as the concept",
    Question.SYNONYM_BY_WORDING: "same as the concept",
    Question.VARIANT: "same as the new term",
    Question.DEFINITION: "definition",
}
_MOST_OPTIONS = 5  # of one question
_ALONE = (Question.EDGE, Question.ASSOCIATION, Question.ABBREVIATION)
# For each variant of a run, how many of the likeliest cases a sheet has, and how many of the others.
_SIZES = {
    "all": (
        (150, 150, 20),
        {
            Question.DEFINITION: (50, 40),
            Question.SYNONYM: (70, 30),
            Question.VARIANT: (20, 30),
            Question.EDGE: (120, 60),
            Question.ASSOCIATION: (60, 30),
            Question.ABBREVIATION: (15, 15),
        },
    ),
    "few": ((40, 30, 0), {Question.EDGE: (15, 5), Question.ASSOCIATION: (10, 5)}),
    "empty": ((100, 50, 0), {Question.NESTING: (60, 20)}),
}


class Sheet:
    """Cases that have no verdict yet: the likeliest ones, and a random sample of the rest."""

    def __init__(self, run: Run, cases: Cases, model: WorthModel, seed: int = 0) -> None:
        self._cases, self._random, self._done = cases, Random(seed), verdicts(run)
        self._scores = {
            question: dict(zip(own, model.probabilities(question, list(own.values())), strict=True))
            for question, own in cases.items()
        }
        self._options: dict[str, list[tuple[Question, Case]]] = defaultdict(list)
        for question in _OPTIONS:
            for case in self._ranked(question):
                if sum(own is question for own, _ in self._options[case.subject]) < _MOST_OPTIONS:
                    self._options[case.subject].append((question, case))
        self.lines: list[str] = []
        self.items: list[list[tuple[str, str, str]]] = []  # the term first, if there is one

    @classmethod
    def sampled(cls, run: Run, cases: Cases, model: WorthModel, seed: int = 0) -> "Sheet":
        sheet, (terms, options) = cls(run, cases, model, seed), _SIZES[run.variant]
        sheet.add_terms(*terms)
        for question, sizes in options.items():
            sheet.add_options(question, *sizes)
        return sheet

    def add_terms(self, likeliest: int, placed: int, others: int) -> None:
        asked = [
            self._scores.get(question, {})
            for question in (Question.TERM, Question.TERM_BY_NAMES, Question.KEY, Question.SCOPE)
        ]
        last = Question.NEW if self._cases.get(Question.NEW) else Question.TERM
        ranked = sorted(self._ranked(last), key=lambda case: -prod(scores.get(case[:2], 1) for scores in asked))
        chosen = self._pick(ranked, likeliest, placed)
        seen = {case.subject for case in ranked}
        unplaced = [case for case in self._ranked(Question.PHRASE) if case.subject not in seen]
        for case in self._shuffled([*chosen, *self._pick(unplaced, 0, others)]):
            self._add(f"{case.subject}", [(Question.TERM, case), *self._options[case.subject]])

    def add_options(self, question: Question, likeliest: int, others: int) -> None:
        """With the term to grade, unless it has been, or is a concept already."""
        for case in self._shuffled(self._pick(self._ranked(question), likeliest, others)):
            if (key := _key(question, case)) not in self._done:
                self._add("" if question in _ALONE else f"({case.subject})", [(question, case)])
                self._done[key] = ""

    def write(self, path: Path) -> None:
        path.with_suffix(".txt").write_text("\n".join(self.lines) + "\n", "utf-8")
        path.with_suffix(".json").write_text(json.dumps(self.items), "utf-8")

    def _add(self, title: str, asked: list[tuple[Question, Case]]) -> None:
        self.items.append([_key(*one) for one in asked])
        self._done |= dict.fromkeys(self.items[-1], "")
        options = [(question, case) for question, case in asked if question is not Question.TERM]
        self.lines.append(f"#{len(self.items)} {title}")
        for number, (question, case) in enumerate(options, 1):
            if question in _ALONE:
                self.lines.append(
                    f"  {number} {case.subject} | {'abbreviates: ' * (question is Question.ABBREVIATION)}{case.object}"
                )
            else:
                is_draft = question is Question.DEFINITION
                self.lines.append(f"  {number} {_OPTIONS[question]}: {case.context if is_draft else case.object}")

    def _ranked(self, question: Question) -> list[Case]:
        own = (case for case in self._cases.get(question, {}).values() if _key(question, case) not in self._done)
        return sorted(own, key=lambda case: -self._scores[question][case[:2]])

    def _pick(self, ranked: list[Case], first: int, others: int) -> list[Case]:
        """Of the others, the likelier are drawn more often."""
        rest = sorted(enumerate(ranked[first:]), key=lambda one: self._random.expovariate(1) * (one[0] + 200))
        return [*ranked[:first], *(case for _, case in rest[:others])]

    def _shuffled(self, cases: list[Case]) -> list[Case]:
        return self._random.sample(cases, len(cases))


def _key(question: Question, case: Case) -> tuple[str, str, str]:
    return LABELLED_AS.get(question, question).value, case.subject, case.object


def add_answers(run: Run, sheet: Path, answers: Path) -> None:
    items, found = json.loads(sheet.with_suffix(".json").read_text("utf-8")), verdicts(run)
    for number, *marks in filter(None, map(str.split, answers.read_text("utf-8").splitlines())):
        asked = list(map(tuple, items[int(number.lstrip("#")) - 1]))
        grade = marks[0] if asked[0][0] == Question.TERM else ""
        if grade:
            found[asked.pop(0)] = grade
        for option, key in enumerate(asked, 1):
            # Where a phrase is no term, only its synonyms are judged.
            if (
                grade in ("", "K", "A")
                or key[0] in (Question.SYNONYM, Question.VARIANT)
                or (grade != "N" and key[0] == Question.DEFINITION)
            ):
                found[key] = "yes" if str(option) in marks else "no"
    rows = ["question\tsubject\tobject\tverdict", *sorted("\t".join((*key, verdict)) for key, verdict in found.items())]
    (VERDICTS / f"{run}.tsv").write_text("\n".join(rows) + "\n", "utf-8")
