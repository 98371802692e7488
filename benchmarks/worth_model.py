"""Rebuild the weights of the shipped model from the model-labelled verdicts in benchmarks/verdicts/training.

It runs the learners on the five fields to get each labelled case's signals. For each question it prints how well a
model ranks the cases of a field that it was not trained on.
"""

import json
import pickle
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from workspaces import FIELDS, parser
from worth_cases import LABELLED_AS, RUNS, Cases, Run, record, verdicts
from worth_sheets import Sheet, add_answers

from kg.memory import without_rescanning
from kg.model.concept import SYNONYM
from learners.worth.model import WEIGHTS, Case, Question, WorthModel

# For each question, the grades that answer it with yes, and with no. Other grades say nothing about it.
_GRADES = dict.fromkeys((Question.PHRASE, Question.TERM, Question.TERM_BY_NAMES), ("KASO", "N")) | {
    Question.KEY: ("K", "A"),
    Question.SCOPE: ("KAS", "O"),
    Question.NEW: ("KA", "S"),
}
# These are trained on the cases of another question, without the signals that they would lack.
_WITHOUT_NETWORKS = {Question.PARENT_BY_WORDING: Question.PARENT, Question.SYNONYM_BY_WORDING: Question.SYNONYM}
_WORDED = ("ending", "genus", "stated", "alias")
_INVERSE_PENALTY, _MIN_CASES = 0.03, 5


class Example(NamedTuple):
    field: str
    case: Case
    target: bool


def examples(question: Question, recorded: Mapping[Run, Cases]) -> list[Example]:
    found, (yes, no) = [], _GRADES.get(question, (["yes"], ["no"]))
    for run, cases in recorded.items():
        known, own = verdicts(run), list(cases.get(question, {}).values())
        if question is Question.TERM:  # those of the other runs are of use too, with the signals that an empty one has
            own += [case for case in cases.get(Question.KEY, {}).values() if run.variant != "empty"]
        if question in _WITHOUT_NETWORKS:
            others = (
                one for one in cases.get(_WITHOUT_NETWORKS[question], {}).values() if any(map(one.signals.get, _WORDED))
            )
            own += [_without(case, ("Re-DDBN", "ABI")) for case in others]
        for case in own:
            if question is Question.ACCEPTED:
                known[question, *case[:2]] = _as_it_stands(case, known)
            if (verdict := known.get((LABELLED_AS.get(question, question), *case[:2]), "?")) in (*yes, *no):
                found.append(Example(run.field, case, verdict in yes))
    return found


def _as_it_stands(case: Case, known: Mapping[tuple[str, str, str], str]) -> str:
    """The verdict on a term together with its place, if both have one."""
    if case.context == SYNONYM:
        return known.get((Question.SYNONYM, *case[:2]), "?")
    if (grade := known.get((Question.TERM, case.subject, ""), "?")) not in ("K", "A"):
        return grade if grade == "?" else "no"
    places = (known.get((question, *case[:2])) for question in (Question.PARENT, Question.NESTING))
    return next(filter(None, places), "?") if case.object else "yes"


def _without(case: Case, prefixes: tuple[str, ...]) -> Case:
    return case._replace(signals={name: value for name, value in case.signals.items() if not name.startswith(prefixes)})


def fitted(found: list[Example]) -> dict[str, list[float]]:
    """A logistic regression on standardised signals. The bias is a signal whose range is just 1."""
    vectoriser = DictVectorizer(sparse=False)
    rows = vectoriser.fit_transform([{name: float(value) for name, value in one.case.signals.items()} for one in found])
    kept = (rows != np.median(rows, 0)).sum(0) >= _MIN_CASES
    rows, names, targets = (
        rows[:, kept],
        vectoriser.get_feature_names_out()[kept],
        np.array([one.target for one in found]),
    )
    # A rare flag has a tiny deviation, and must not be shrunk less for that.
    mean, scale = rows.mean(0), np.maximum(rows.std(0), np.ptp(rows, axis=0) / 4)
    standard, regression = (
        (rows - mean) / scale,
        LogisticRegression(C=_INVERSE_PENALTY * (4000 / len(rows)) ** 0.5, max_iter=500),
    )
    # One more case of each answer keeps a question with few verdicts from certainty.
    regression.fit(np.vstack([standard, np.zeros((2, len(names)))]), [*targets, True, False])
    weights = regression.coef_[0] / scale
    columns = np.column_stack([weights, rows.min(0), rows.max(0)]).round(3).tolist()
    return {
        "bias": [round(float(regression.intercept_[0] - weights @ mean), 3), 1, 1],
        **dict(zip(names, columns, strict=True)),
    }


def trained(by_question: Mapping[Question, list[Example]], without: str = "") -> WorthModel:
    return WorthModel(
        {question: fitted([one for one in own if one.field != without]) for question, own in by_question.items()}
    )


def save(model: WorthModel, path: Path) -> None:
    """With a line for each signal, so that a rebuild shows well in a diff."""
    parts = (
        f'  "{question}": {{\n'
        + ",\n".join(f"    {json.dumps(name)}: {json.dumps(row)}" for name, row in own.items())
        + "\n  }"
        for question, own in model.weights.items()
    )
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


def recorded_cases(run: Run, data: Path, keep: Path) -> Cases:
    if not (path := keep / f"cases-{run}.pickle").exists():
        with without_rescanning():
            path.write_bytes(pickle.dumps(record(run, WorthModel.load(), data, keep)))
    return pickle.loads(path.read_bytes())


def report(question: Question, found: list[Example], models: Mapping[str, WorthModel]) -> str:
    areas = {}
    for name, model in models.items():
        own = [one for one in found if one.field == name]
        if 5 <= sum(truth := [one.target for one in own]) <= len(own) - 5:
            areas[name] = roc_auc_score(truth, model.probabilities(question, [one.case for one in own]))
    each = ", ".join(f"{name} {area:.2f}" for name, area in areas.items())
    return f"{question:<20}{len(found):>6} cases, AUC {fmean(areas.values() or [np.nan]):.3f}: {each}"


def main() -> None:
    options = parser(__doc__, needs_keep=True)
    options.add_argument(
        "--sheets", type=Path, help="write sheets of cases without a verdict here, and take in the answers"
    )
    given = options.parse_args()
    given.keep.mkdir(parents=True, exist_ok=True)
    recorded = {run: recorded_cases(run, given.data, given.keep) for run in RUNS}
    for run in RUNS if given.sheets else ():
        if (answers := (sheet := given.sheets / str(run)).with_suffix(".ans")).exists():
            add_answers(run, sheet, answers)
        else:
            Sheet.sampled(run, recorded[run], WorthModel.load()).write(sheet)
    by_question = {question: examples(question, recorded) for question in Question}
    models = {name: trained(by_question, without=name) for name in FIELDS}
    for name, model in models.items():
        save(model, given.keep / f"without-{name}.json")
    print(*(report(question, found, models) for question, found in by_question.items()), sep="\n")
    save(trained(by_question), WEIGHTS)


if __name__ == "__main__":
    main()
