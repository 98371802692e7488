"""Teaches a workspace's reader more sentences, and measures how well it learns them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.sentences.extractor import StatementReader, encoder_for
from learners.extraction.sentences.pairs import READINGS, Example, Reading
from learners.extraction.sentences.store import LabelledSentences, Sources, merged

FEWEST_TO_MEASURE = 25  # sentences
_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Figures:
    examples: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Training:
    examples: int  # that the workspace now holds
    encoder: str | None
    held_out: dict[str, Figures]  # by relation


def train(workspace: Workspace, sources: Sources, progress: Progress = SILENT) -> Training:
    labelled = LabelledSentences(workspace.path)
    examples = merged(labelled.sources(), sources)
    encoder = encoder_for(workspace, len(examples))
    held_out = _held_out(examples, encoder, progress)  # first, so that a missing encoder leaves nothing stored
    labelled.add(sources)
    StatementReader.of(workspace, progress)
    return Training(len(examples), encoder, held_out)


def figures(relation: str, answers: Sequence[Reading], truths: Sequence[Reading]) -> Figures:
    """An answer is right only if its direction is."""
    right = sum(a == truth for a, truth in zip(answers, truths, strict=True) if truth.relation == relation)
    given, wanted = (sum(reading.relation == relation for reading in side) for side in (answers, truths))
    return Figures(wanted, right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1))


def _held_out(examples: list[Example], encoder: str | None, progress: Progress) -> dict[str, Figures]:
    sentences = sorted({pair.text for pair, _ in examples})
    if len(sentences) < FEWEST_TO_MEASURE:
        return {}
    held = set(Random(0).sample(sentences, round(_HELD_OUT_SHARE * len(sentences))))
    reader = StatementReader.trained([e for e in examples if e.pair.text not in held], encoder, progress=progress)
    pairs, truths = zip(*(example for example in examples if example.pair.text in held), strict=True)
    answers = [READINGS[best] for best in reader.read(pairs, progress, running_text=False).argmax(1)]
    return {relation: figures(relation, answers, truths) for relation in sorted({truth.relation for truth in truths})}
