"""The public sets of labelled sentences, as the sentence benchmarks read them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, combinations
from pathlib import Path

from kg.model.concept import IS_A, PART_OF
from learners.extraction.sentences.files import read_examples
from learners.extraction.sentences.pairs import NONE, LabelledPair, PhrasePair, RelationLabel

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


def semeval_2018(data: Path, text: str, relations: str) -> list[LabelledPair]:
    """The task gives each pair's direction, and asks for the relation."""
    folder = data / "text/semeval2018_task7"
    examples = read_examples([folder / text, folder / relations])[folder / relations]
    return [
        LabelledPair(replace(pair, subject_last=reverse), RelationLabel(label)) for pair, (label, reverse) in examples
    ]


def semeval_2010(data: Path, name: str) -> list[LabelledPair]:
    """Every label but Component-Whole counts as none."""
    path = data / "text/semeval2010_task8" / name
    return [
        LabelledPair(pair, RelationLabel(PART_OF, reverse) if label == "Component-Whole" else RelationLabel(NONE))
        for pair, (label, reverse) in read_examples([path])[path]
    ]


def scierc(data: Path, name: str) -> Iterator[LabelledPair]:
    """Every two gold entities that stand apart in a sentence. With another relation, or without one, they are none."""
    relations = {"HYPONYM-OF": IS_A, "PART-OF": PART_OF}
    for abstract in map(json.loads, (data / "text/scierc" / name).read_text("utf-8").splitlines()):
        offset = 0
        for tokens, entities, edges in zip(abstract["sentences"], abstract["ner"], abstract["relations"], strict=True):
            words = [_BRACKETS.get(token, token) for token in tokens]
            starts = dict(enumerate(accumulate((len(word) + 1 for word in words), initial=0), offset))
            stated = {tuple(edge[:4]): relations[edge[4]] for edge in edges if edge[4] in relations}
            for one, two in combinations(sorted({tuple(entity[:2]) for entity in entities}), 2):
                if one[1] < two[0]:
                    first, second = ((starts[start], starts[last + 1] - 1) for start, last in (one, two))
                    reading = RelationLabel(stated.get(one + two) or stated.get(two + one, NONE), two + one in stated)
                    yield LabelledPair(PhrasePair(" ".join(words), first, second), reading)
            offset += len(tokens)
