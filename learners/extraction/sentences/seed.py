"""The model-labelled sentences that every workspace starts from.

Each phrase stands in square brackets, and the relations number them: "2,3 is-a 1; 4 part-of 1". Every other pair of a
sentence's phrases is an example of stating nothing.
"""

import re
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

from kg.model.concept import SYNONYM
from learners.extraction.sentences.pairs import NONE, LabelledPair, PhrasePair, RelationLabel

SEED = Path(__file__).with_name("seed.tsv")


def seed_examples() -> list[LabelledPair]:
    _, *rows = SEED.read_text("utf-8").splitlines()
    return [example for row in rows for example in examples_of(*row.split("\t"))]


def examples_of(marked: str, relations: str) -> Iterator[LabelledPair]:
    text = marked.replace("[", "").replace("]", "")
    phrases = enumerate(re.finditer(r"\[.*?\]", marked))
    spans = [(phrase.start() - 2 * earlier, phrase.end() - 2 * earlier - 2) for earlier, phrase in phrases]
    labels = {}
    for subjects, relation, objects in map(str.split, relations.split(";")) if relations != NONE else ():
        for subject, target in product(map(int, subjects.split(",")), map(int, objects.split(","))):
            label = RelationLabel(relation, target < subject and relation != SYNONYM)
            labels[min(subject, target), max(subject, target)] = label
    for (one, first), (other, second) in combinations(enumerate(spans, 1), 2):
        yield LabelledPair(PhrasePair(text, first, second), labels.get((one, other), RelationLabel(NONE)))
