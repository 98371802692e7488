"""The labelled sentences that users have given a workspace. They cannot be made again, unlike the model."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from kg.errors import FileError
from kg.files import read_bytes, replacing
from learners.extraction.sentences.pairs import RELATION_LABELS, LabelledPair, PhrasePair, RelationLabel

Sources = Mapping[str, Sequence[LabelledPair]]  # by the name of the file that they came from


class LabelledSentences:
    """Reads and updates a workspace's sentences.json."""

    def __init__(self, workspace: Path) -> None:
        self._file = workspace / "sentences.json"
        self._lock = FileLock(workspace / "sentences.lock")

    def sources(self) -> Sources:
        if not self._file.exists():
            return {}
        try:
            return {name: [_example(*row) for row in rows] for name, rows in json.loads(read_bytes(self._file)).items()}
        except (ValueError, TypeError, AttributeError) as error:
            problem = "the file is damaged. Restore it, or start again with `ontograft train --forget`."
            raise FileError(self._file, problem) from error

    def examples(self) -> list[LabelledPair]:
        return merged(self.sources(), {})

    def add(self, sources: Sources) -> None:
        with self._lock:
            rows = {
                name: [(pair.text, pair.first, pair.second, *label) for pair, label in examples]
                for name, examples in _updated(self.sources(), sources).items()
            }
            with replacing(self._file) as stream:
                os.fchmod(stream.fileno(), 0o600)  # the sentences come from users' documents
                stream.write(json.dumps(rows).encode())

    def forget(self) -> None:
        with self._lock:
            self._file.unlink(missing_ok=True)


def merged(old: Sources, new: Sources) -> list[LabelledPair]:
    """Where two sources label one pair, the later wins."""
    labels = {pair: label for examples in _updated(old, new).values() for pair, label in examples}
    return [LabelledPair(*item) for item in labels.items()]


def _updated(old: Sources, new: Sources) -> Sources:
    """A source takes the place of an earlier one of its name, and counts as the latest."""
    return {name: examples for name, examples in old.items() if name not in new} | dict(new)


def _example(text: str, first: list[int], second: list[int], relation: str, reverse: bool) -> LabelledPair:
    (a, b), (c, d) = first, second
    return LabelledPair(
        PhrasePair(text, (a, b), (c, d)), RELATION_LABELS[RELATION_LABELS.index(RelationLabel(relation, reverse))]
    )
