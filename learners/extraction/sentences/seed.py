"""The model-labelled sentences that every workspace starts from.

Each phrase stands in square brackets, and the statements number them: "2,3 is-a 1; 4 part-of 1". Every other pair of a
sentence's phrases is an example of stating nothing.
"""

import re
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

from kg.model.concept import SYNONYM
from learners.extraction.sentences.pairs import NONE, Example, Pair, Reading

SEED = Path(__file__).with_name("seed.tsv")


def seed_examples() -> list[Example]:
    _, *rows = SEED.read_text("utf-8").splitlines()
    return [example for row in rows for example in examples_of(*row.split("\t"))]


def examples_of(marked: str, statements: str) -> Iterator[Example]:
    text = marked.replace("[", "").replace("]", "")
    phrases = enumerate(re.finditer(r"\[.*?\]", marked))
    spans = [(phrase.start() - 2 * earlier, phrase.end() - 2 * earlier - 2) for earlier, phrase in phrases]
    readings = {}
    for subjects, relation, objects in map(str.split, statements.split(";")) if statements != NONE else ():
        for subject, target in product(map(int, subjects.split(",")), map(int, objects.split(","))):
            reading = Reading(relation, target < subject and relation != SYNONYM)
            readings[min(subject, target), max(subject, target)] = reading
    for (one, first), (other, second) in combinations(enumerate(spans, 1), 2):
        yield Example(Pair(text, first, second), readings.get((one, other), Reading(NONE)))
