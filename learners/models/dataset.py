"""The networks' training data: held-out parts of the ontology, each with features from the remainder alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from kg.model.concept import SYNONYM
from kg.progress import SILENT, Progress
from learners.features.index import OntologyIndex
from learners.features.pairs import CandidatePairs
from learners.features.similarity import Similarities, TermQuery
from learners.genus import genus_of
from learners.ml.arrays import Flags
from learners.ml.encoder import Encoder
from learners.models.holdout import RejectedPair, TrainingExample, fragments, holdout_rounds
from learners.ontology import RELATIONS, OntologyView
from learners.relations.features import relation_pairs
from learners.synonyms.features import synonym_pairs

QueryFor = Callable[[str], TermQuery]  # with what the documents say of a name, if they use it
_DEFINED_SHARE = 0.5  # of the examples that get their concept's definition, so that a label alone is learnt too
_MAX_NEGATIVES = 1200


@dataclass(frozen=True)
class PairDataset:
    """Training examples, each with its candidate concepts and their features for Re-DDBN and for ABI."""

    examples: list[TrainingExample]
    relations: CandidatePairs
    synonyms: CandidatePairs

    @classmethod
    def of(cls, index: OntologyIndex, examples: Sequence[TrainingExample]) -> "PairDataset":
        batches = Similarities.in_batches(index, [example.query for example in examples])
        relations, synonyms = zip(*((relation_pairs(batch), synonym_pairs(batch)) for batch in batches), strict=True)
        return cls(list(examples), CandidatePairs.joined(relations), CandidatePairs.joined(synonyms))

    @classmethod
    def held_out(
        cls,
        index: OntologyIndex,
        encoder: Encoder,
        query_for: QueryFor = TermQuery,
        negatives: Sequence[str] = (),
        rejected: Sequence[RejectedPair] = (),
        seed: int = 0,
        progress: Progress = SILENT,
    ) -> "PairDataset | None":
        """None if the ontology has nothing to hold out.

        `negatives` are phrases of the documents. So few of them are synonyms that they serve as negative examples.
        """
        ontology, parts, rng = index.ontology, [], Random(seed)

        def is_in_use(text: str) -> bool:
            return bool(query_for(text).cooccurrences)

        rounds = list(holdout_rounds(ontology, is_in_use, seed))
        for holdout in progress.track(rounds, "Building training examples"):
            examples = holdout.examples(ontology, lambda n: n.scope == "exact" and is_in_use(n.text))
            if examples and (rest := holdout.remainder(ontology)).names:
                examples += fragments(ontology, len(holdout.concepts) // 4, rng)
                examples = [_with_definition(one, ontology, rng) for one in _in_context(examples, query_for)]
                # These get no co-occurrences, or ABI would learn that no phrase of the documents is a synonym.
                sample = rng.sample(negatives, min(len(negatives), _MAX_NEGATIVES // len(rounds)))
                examples += [TrainingExample(TermQuery(text), is_negative=True) for text in sample]
                parts.append(cls.of(OntologyIndex(rest, encoder, seed), examples))
        if not parts:
            return None
        if rejections := _examples_from(rejected, ontology):
            parts.append(cls.of(index, _in_context(rejections, query_for)))
        return cls(
            [example for part in parts for example in part.examples],
            CandidatePairs.joined([part.relations for part in parts]),
            CandidatePairs.joined([part.synonyms for part in parts]),
        )

    def where(self, test: Callable[[TrainingExample], object]) -> "PairDataset":
        chosen = np.array([bool(test(example)) for example in self.examples])
        examples = [example for example, kept in zip(self.examples, chosen, strict=True) if kept]
        return PairDataset(examples, self.relations[chosen], self.synonyms[chosen])

    def true_relations(self) -> Flags:
        return np.stack([self.relations.among([e.answers(r) for e in self.examples]) for r in RELATIONS], -1)

    def true_synonyms(self) -> Flags:
        return self.synonyms.among([example.answers(SYNONYM) for example in self.examples])

    def labelled(self, pairs: CandidatePairs) -> Flags:
        """Which pairs have a known label. A rejection says nothing about a term's other candidates."""
        rejected = pairs.among([{e.rejected.target} if e.rejected else set() for e in self.examples])
        return pairs.usable & (rejected | np.array([not e.rejected for e in self.examples], bool)[:, None])


def _in_context(examples: Sequence[TrainingExample], query_for: QueryFor) -> list[TrainingExample]:
    return [replace(e, query=query_for(e.query.text).of_concept(e.query.concept)) for e in examples]


def _with_definition(example: TrainingExample, ontology: OntologyView, rng: Random) -> TrainingExample:
    """The ontology's, for some of those that no document defines."""
    definition = ontology.definitions.get(example.meaning or "", "")
    if example.query.definition or not definition or rng.random() > _DEFINED_SHARE:
        return example
    if example.synonym:  # Its concept keeps the definition, and nobody else would word it in just that way.
        kept, words = rng.uniform(0.2, 0.8), definition.split()
        opening = len(genus_of(definition).split()) + 2
        definition = " ".join([*words[:opening], *(word for word in words[opening:] if rng.random() < kept)])
    return replace(example, query=replace(example.query, definition=definition))


def _examples_from(rejected: Sequence[RejectedPair], ontology: OntologyView) -> list[TrainingExample]:
    return [
        TrainingExample(TermQuery(pair.text or ontology.label(pair.subject or ""), pair.subject), rejected=pair)
        for pair in rejected
        if pair.target in ontology.names_of and (pair.text or pair.subject in ontology.names_of)
    ]
