"""The comparison of Al-Aswadi et al.: 3-fold accuracy on 800 and on 1,800 of SemEval-2018 task 7's training pairs."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean, stdev

import numpy as np
from sentence_data import semeval_2018
from sentences import tfidf_svm
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC

from learners.extraction.sentences.classifier import PairFeatures
from learners.extraction.sentences.pairs import LabelledPair
from learners.relations.network import Hyperparameters, ReDDBN

NETWORKS = {
    "Re-DDBN": Hyperparameters(),
    "Re-DBN": Hyperparameters(dropout=0),
    "Sig-DDBN": Hyperparameters(relu=False),
    "DBN": Hyperparameters(relu=False, dropout=0),
    **{f"Re-DDBN, dropout {share}": Hyperparameters(dropout=share) for share in (0.2, 0.6, 0.8)},
}
OTHERS = {
    "linear SVM": make_pipeline(StandardScaler(), LinearSVC(random_state=0)),
    "naive Bayes": make_pipeline(MinMaxScaler(clip=True), MultinomialNB()),
    "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "majority": DummyClassifier(),
}


def accuracies(sample: list[LabelledPair], seed: int) -> Iterator[tuple[str, float]]:
    """One for each method and fold. A sentence's pairs share a fold."""
    labels, targets = np.unique([reading.relation for _, reading in sample], return_inverse=True)
    for kept, held in GroupKFold(3).split(sample, groups=[pair.text for pair, _ in sample]):
        pairs, test = ([sample[row].pair for row in rows] for rows in (kept, held))
        features, rows = PairFeatures.trained(pairs, targets[kept], len(labels), seed=seed)
        test_rows = features.rows(test)
        for name, hyperparameters in NETWORKS.items():
            network = ReDDBN.trained(rows, targets[kept], len(labels), seed, hyperparameters)
            yield name, np.mean(network.logits(test_rows).argmax(1) == targets[held])
        for name, model in OTHERS.items():
            yield name, model.fit(rows, targets[kept]).score(test_rows, targets[held])
        yield "TF-IDF linear SVM", np.mean(tfidf_svm(pairs, list(labels[targets[kept]]), test) == labels[targets[held]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds text/")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    examples = [
        example
        for part in ("1.1", "1.2")
        for example in semeval_2018(arguments.data, f"{part}.text.xml", f"{part}.relations.txt")
    ]
    for size in (800, 1800):
        runs = defaultdict(list)
        for seed in arguments.seeds:
            for name, accuracy in accuracies(Random(seed).sample(examples, size), seed):
                runs[name].append(100 * float(accuracy))
        print(f"{size:,} samples: mean accuracy and standard deviation over folds and seeds")
        print(*(f"  {name:<24} {mean(v):.1f} ± {stdev(v):.1f}" for name, v in runs.items()), sep="\n", flush=True)
