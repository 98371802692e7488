"""Five clusters of the medical abstracts, by NMI with their classes: TF-IDF with k-means, and the index with HPO.

Each distinct abstract counts once, with its first class. Those without a concept count as a cluster of their own.
"""

import numpy as np
from labelled_texts import abstracts, hpo, texts_of
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize
from workspaces import parser

from consumers.classification import clustering
from consumers.classification.service import Classifier


def main() -> None:
    given = parser(__doc__).parse_args()
    examples = list({one.text: one for one in reversed(abstracts(given.data))}.values())
    vectors, damped = (
        TfidfVectorizer(sublinear_tf=is_damped, stop_words="english").fit_transform([one.text for one in examples])
        for is_damped in (False, True)
    )
    reduced = normalize(TruncatedSVD(50, random_state=0).fit_transform(vectors))
    with hpo(given.data, given.keep) as workspace:
        plain = Classifier(workspace).batch(texts_of(examples))
        merging, merged = clustering.with_synonyms(workspace, plain)
        print(f"{len(examples):,} abstracts. ABI merged {len(merged):,} synonyms:")
        print("  " + "; ".join(f"{one['text']} as {one['label']}" for one in merged))
        for name, group in {
            "TF-IDF, k-means": lambda seed: KMeans(5, n_init=10, random_state=seed).fit_predict(vectors),
            "log TF-IDF, k-means": lambda seed: KMeans(5, n_init=10, random_state=seed).fit_predict(damped),
            "TF-IDF, LSA, k-means": lambda seed: KMeans(5, n_init=10, random_state=seed).fit_predict(reduced),
            "index, without ABI": lambda seed: clustering.grouped(plain, 5, seed)[0],
            "index, with ABI": lambda seed: clustering.grouped(merging, 5, seed)[0],
        }.items():
            scores = [normalized_mutual_info_score([e.label for e in examples], group(s)) for s in range(given.seeds)]
            print(f"  {name:<22} NMI {np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})")


if __name__ == "__main__":
    main()
