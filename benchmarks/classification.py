"""Classification over 5 folds, with copies of a text in one fold. A document that is left unassigned counts as wrong.

Disaster tweets by each model. Medical abstracts with HPO beside TF-IDF with a linear SVM, by rules, and for speed.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from labelled_texts import abstracts, hpo, texts_of, tweets
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from workspaces import documents_for

from consumers.classification.ensemble import folds_of
from consumers.classification.models import ModelKind
from consumers.classification.rule_tables import read_rules
from consumers.classification.service import Classifier
from consumers.classification.texts import AnalysedText
from kg.storage.journal.schemes import Example, Scheme

Predictor = Callable[[tuple[Example, ...], Sequence[Example]], Sequence[str | None]]


def report(name: str, examples: Sequence[Example], predict: Predictor) -> None:
    folds, shares, unassigned = folds_of([one.text for one in examples], 5), [], 0
    for fold in range(5):
        training, test = (
            [one for one, own in zip(examples, folds, strict=True) if (own == fold) == is_test]
            for is_test in (False, True)
        )
        labels = predict(tuple(training), test)
        shares.append(np.mean([label == one.label for label, one in zip(labels, test, strict=True)]))
        unassigned += sum(label is None for label in labels)
    spread = f"{min(shares):.1%} to {max(shares):.1%}"
    print(
        f"  {name:<34} {np.mean(shares):.1%} (folds {spread}), unassigned {unassigned / len(examples):.1%}", flush=True
    )


def by(classifier: Classifier, scheme_of: Callable[[tuple[Example, ...]], Scheme]) -> Predictor:
    return lambda training, test: [
        one["class"] for one in classifier.classify(classifier.batch(texts_of(test)), scheme_of(training))
    ]


def svm(training: Sequence[Example], *, tuned: bool) -> object:
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, stop_words="english"), LinearSVC())
    texts, labels = [one.text for one in training], [one.label for one in training]
    if not tuned:
        return model.fit(texts, labels)
    search = GridSearchCV(model, {"linearsvc__C": [0.03, 0.1, 0.3, 1]}, cv=GroupKFold(4))
    return search.fit(texts, labels, groups=folds_of(texts, 4, seed=1))


def speed(classifier: Classifier, examples: Sequence[Example]) -> None:
    """Each gives a class to every abstract with a model that is already trained."""
    texts, peer = texts_of(examples), svm(examples, tuned=False)
    by_index, by_terms = (
        classifier.trained(Scheme("", one, examples=tuple(examples)))[0] for one in (ModelKind.INDEX, ModelKind.TFIDF)
    )
    batch, vectors = classifier.batch(texts), peer[0].transform([one.text for one in examples])
    runs = {
        "stored indexes, read from disk": lambda: by_index.predict(replace(batch)),
        "term vectors, by scikit-learn": lambda: peer.predict([one.text for one in examples]),
        "term vectors, by --model tfidf": lambda: by_terms.predict(replace(batch)),
        "term vectors already in memory": lambda: peer[1].predict(vectors),
        "indexes that are not stored yet": lambda: by_index.predict(replace(batch, cache=None)),
    }
    seconds = {}
    for name, run in runs.items():
        times = []
        for _ in range(5):
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
        seconds[name] = median(times)
        ratio = seconds[name] / next(iter(seconds.values()))
        print(f"  {name:<34} {seconds[name] * 1000:7.1f} ms, {ratio:.1f} times the first")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--keep", type=Path, help="a folder in which the workspace outlasts the run")
    options.add_argument("--only", choices=["tweets", "abstracts", "strangers", "speed"])
    given = options.parse_args()
    with hpo(given.data, given.keep) as workspace:
        classifier = Classifier(workspace)
        for name, read in (("tweets", tweets), ("abstracts", abstracts)):
            if given.only not in (None, name):
                continue
            examples = read(given.data)
            print(f"{len(examples):,} {name}")
            for tuned in (False, True):
                title = "TF-IDF, linear SVM" + ", C tuned" * tuned
                report(
                    title,
                    examples,
                    lambda training, test, tuned=tuned: svm(training, tuned=tuned).predict([one.text for one in test]),
                )
            for model in ModelKind:
                if model is not ModelKind.INDEX or name == "abstracts":
                    report(
                        model,
                        examples,
                        by(classifier, lambda training, model=model: Scheme("", model, examples=training)),
                    )
        examples = abstracts(given.data)
        if given.only in (None, "abstracts"):
            rules = read_rules(Path(__file__).with_name("disease_rules.csv"), workspace.concepts)
            report("rules, with no training", examples, by(classifier, lambda _: Scheme("", rules=rules)))
            derive = classifier.rules_of
            report(
                "rules derived from the examples",
                examples,
                by(classifier, lambda training: Scheme("", rules=derive(Scheme("", examples=training)))),
            )
        if given.only in (None, "strangers"):
            strangers = [AnalysedText.of(document) for document in documents_for("aio", given.data)[::2]]
            for model in ModelKind:
                answers = classifier.classify(classifier.batch(strangers), Scheme("", model, examples=tuple(examples)))
                share = np.mean([one["class"] is None for one in answers])
                print(f"  {model} leaves {share:.0%} of {len(answers)} abstracts on computing unassigned")
        if given.only in (None, "speed"):
            speed(classifier, examples)


if __name__ == "__main__":
    main()
