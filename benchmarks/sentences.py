"""The sentence classifier on SemEval-2018 task 7, SciERC and SemEval-2010 task 8, beside baselines."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import harmonic_mean, mean

import numpy as np
from sentence_data import scierc, semeval_2010, semeval_2018
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from kg.model.concept import IS_A, PART_OF
from learners.extraction.sentences.classifier import PairClassifier, PairFeatures
from learners.extraction.sentences.extractor import RelationExtractor
from learners.extraction.sentences.pairs import RELATION_LABELS, LabelledPair, PhrasePair, RelationLabel
from learners.extraction.sentences.training import relation_metrics
from learners.ml.encoder import default_encoder

Scores = dict[str, float]


@dataclass(frozen=True)
class Task:
    training: list[LabelledPair]
    test: list[LabelledPair]
    score: Callable[[Sequence[RelationLabel], Sequence[RelationLabel]], Scores]  # of the answers and the truths
    in_readings: bool = True  # whether its labels are those of the seed set


def official_macro_f1(answers: Sequence[RelationLabel], truths: Sequence[RelationLabel]) -> Scores:
    """SemEval-2018 takes the harmonic mean of macro precision and macro recall."""
    each = [relation_metrics(relation, answers, truths) for relation in {truth.relation for truth in truths}]
    return {
        "macro-F1": harmonic_mean([mean(f.precision for f in each), mean(f.recall for f in each)]),
        "accuracy": mean(answer == truth for answer, truth in zip(answers, truths, strict=True)),
    }


def scores_of(*relations: str) -> Callable[[Sequence[RelationLabel], Sequence[RelationLabel]], Scores]:
    return lambda answers, truths: {
        f"{relation} {measure}": getattr(relation_metrics(relation, answers, truths), measure.lower())
        for relation in relations
        for measure in ("precision", "recall", "F1")
    }


def load_semeval_2018(data: Path, validate: bool) -> Task:
    clean, noisy = (semeval_2018(data, f"{part}.text.xml", f"{part}.relations.txt") for part in ("1.1", "1.2"))
    if validate:
        return Task(clean[: len(clean) // 2] + noisy, clean[len(clean) // 2 :], official_macro_f1, False)
    return Task(clean + noisy, semeval_2018(data, "1.1.test.text.xml", "keys.test.1.1.txt"), official_macro_f1, False)


def load_scierc(data: Path, validate: bool) -> Task:
    test = scierc(data, "dev.json" if validate else "test.json")
    return Task(list(scierc(data, "train.json")), list(test), scores_of(IS_A, PART_OF))


def load_semeval_2010(data: Path, validate: bool) -> Task:
    training = semeval_2010(data, "TRAIN_FILE.TXT")
    if validate:
        return Task(training[:6000], training[6000:], scores_of(PART_OF))
    return Task(training, semeval_2010(data, "TEST_FILE_FULL.TXT"), scores_of(PART_OF))


TASKS = {"semeval-2018": load_semeval_2018, "scierc": load_scierc, "semeval-2010": load_semeval_2010}


def tfidf_svm(pairs: Sequence[PhrasePair], labels: list[str], test: Sequence[PhrasePair]) -> list[str]:
    views = [
        TfidfVectorizer(preprocessor=text, ngram_range=(1, 2), token_pattern=r"\w+|\S", sublinear_tf=True)
        for text in (
            lambda pair: f"{pair.subject_last} {pair.pieces[2]} {pair.subject_last}".lower(),
            lambda pair: pair.pieces[3 if pair.subject_last else 1].lower(),
            lambda pair: pair.pieces[1 if pair.subject_last else 3].lower(),
        )
    ]
    model = make_pipeline(make_union(*views), LinearSVC(class_weight="balanced", random_state=0))
    return model.fit(pairs, labels).predict(test).tolist()


def answers_by_method(task: Task, encoder: str | None, seed: int) -> Iterator[tuple[str, list[RelationLabel]]]:
    pairs, test = ([pair for pair, _ in examples] for examples in (task.training, task.test))
    labels = [str(reading) for _, reading in task.training]
    named = {str(reading): reading for _, reading in task.training}
    yield "majority", [named[Counter(labels).most_common(1)[0][0]]] * len(test)
    yield "TF-IDF linear SVM", [named[label] for label in tfidf_svm(pairs, labels, test)]

    features, rows = PairFeatures.trained(pairs, np.unique(labels, return_inverse=True)[1], len(named), encoder, seed)
    linear = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(rows, labels)
    yield "logistic regression", [named[label] for label in linear.predict(features.rows(test))]
    classifier = PairClassifier.from_features(features, rows, labels, seed)
    yield "Re-DDBN", [named[classifier.labels[best]] for best in classifier.probabilities(test).argmax(1)]
    if task.in_readings:
        probabilities = RelationExtractor.trained(seed=seed).predict(test, running_text=False)
        yield "seed set only", [RELATION_LABELS[best] for best in probabilities.argmax(1)]


def report(task: Task, encoder: str | None, seeds: list[int]) -> Iterator[str]:
    runs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed in seeds:
        for method, answers in answers_by_method(task, encoder, seed):
            for measure, value in task.score(answers, [truth for _, truth in task.test]).items():
                runs[method][measure].append(100 * value)
    for method, measures in runs.items():
        cells = (f"{name} {mean(v):.1f} ({min(v):.1f} to {max(v):.1f})" for name, v in measures.items())
        yield f"  {method:<20} {', '.join(cells)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds text/")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument(
        "--encoder", default=default_encoder("en", to_fine_tune=True), help="empty for the wording alone"
    )
    parser.add_argument("--validate", action="store_true", help="leave the test sets alone, to choose settings")
    arguments = parser.parse_args()
    for name in arguments.tasks:
        task = TASKS[name](arguments.data, arguments.validate)
        print(f"{name}: {len(task.training):,} pairs to train on, {len(task.test):,} to score", flush=True)
        print(*report(task, arguments.encoder or None, arguments.seeds), sep="\n", flush=True)
