"""Training a workspace's relation extractor on more sentences, and measuring it on a held-out share of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.sentences.extractor import RelationExtractor, encoder_for
from learners.extraction.sentences.pairs import RELATION_LABELS, LabelledPair, RelationLabel
from learners.extraction.sentences.store import LabelledSentences, Sources, merged

MIN_TO_MEASURE = 25  # sentences
_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class RelationMetrics:
    """How well one relation is extracted from held-out sentences."""

    examples: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class ExtractorReport:
    """What the `train` command reports."""

    examples: int  # that the workspace now holds
    encoder: str | None
    held_out: dict[str, RelationMetrics]  # by relation


def train(workspace: Workspace, sources: Sources, progress: Progress = SILENT) -> ExtractorReport:
    labelled = LabelledSentences(workspace.path)
    examples = merged(labelled.sources(), sources)
    encoder = encoder_for(workspace, len(examples))
    held_out = _held_out(examples, encoder, progress)  # first, so that a missing encoder leaves nothing stored
    labelled.add(sources)
    RelationExtractor.of(workspace, progress)
    return ExtractorReport(len(examples), encoder, held_out)


def relation_metrics(
    relation: str, predictions: Sequence[RelationLabel], truths: Sequence[RelationLabel]
) -> RelationMetrics:
    """A prediction is right only if its direction is."""
    right = sum(a == truth for a, truth in zip(predictions, truths, strict=True) if truth.relation == relation)
    given, wanted = (sum(label.relation == relation for label in side) for side in (predictions, truths))
    return RelationMetrics(wanted, right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1))


def _held_out(examples: list[LabelledPair], encoder: str | None, progress: Progress) -> dict[str, RelationMetrics]:
    sentences = sorted({pair.text for pair, _ in examples})
    if len(sentences) < MIN_TO_MEASURE:
        return {}
    held = set(Random(0).sample(sentences, round(_HELD_OUT_SHARE * len(sentences))))
    extractor = RelationExtractor.trained([e for e in examples if e.pair.text not in held], encoder, progress=progress)
    pairs, truths = zip(*(example for example in examples if example.pair.text in held), strict=True)
    predictions = [RELATION_LABELS[best] for best in extractor.predict(pairs, progress, running_text=False).argmax(1)]
    return {
        relation: relation_metrics(relation, predictions, truths)
        for relation in sorted({truth.relation for truth in truths})
    }
