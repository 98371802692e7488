"""Everything that is trained on one ontology and its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor

from kg.model.concept import SYNONYM
from kg.model.proposal import Claim
from kg.progress import SILENT, Progress
from learners.extraction.candidates import Candidate, KnownNames
from learners.extraction.corpus import Corpus
from learners.features.heads import Heads
from learners.features.index import Lexicon
from learners.features.similarity import Nearness, Query
from learners.ml.encoder import Encoder
from learners.ml.saving import State, joined, within
from learners.models.dataset import Rehearsal
from learners.models.evidence import USUAL_TRUST, Trust, fitted_trust, with_statements
from learners.models.placement import Placement, placements
from learners.models.termhood import Sight, Termhood
from learners.names import key_of
from learners.ontology import Ontology
from learners.relations.features import relation_pairs
from learners.relations.learner import FEWEST_EDGES, RelationLearner
from learners.synonyms.features import synonym_pairs
from learners.synonyms.learner import FEWEST_SYNONYMS, SynonymLearner

_MOST_BELOW = 5
_RECURRING = 3  # documents, from which a named kind of a concept is placed however it looks


@dataclass(frozen=True)
class Material:
    ontology: Ontology
    encoder: Encoder
    corpus: Corpus
    candidates: list[Candidate]
    known: KnownNames  # with the retired ones
    progress: Progress = SILENT

    @cached_property
    def unknown(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.text not in self.known]


@dataclass
class Models:
    material: Material
    lexicon: Lexicon
    relations: RelationLearner | None
    synonyms: SynonymLearner | None
    termhood: Termhood
    trust: dict[str, Trust]
    _placed: dict[tuple[str, str | None], Placement] = field(default_factory=dict)

    @classmethod
    def trained(cls, material: Material, rejected: Sequence[Claim] = (), seed: int = 0) -> "Models":
        lexicon, company_of = Lexicon(material.ontology, material.encoder, seed), material.corpus.company_of
        strangers = [candidate.text for candidate in material.unknown]
        rehearsal = Rehearsal.held(lexicon, material.encoder, company_of, strangers, rejected, seed, material.progress)
        return cls.taught(material, lexicon, rehearsal, seed)

    @classmethod
    def taught(cls, material: Material, lexicon: Lexicon, rehearsal: Rehearsal | None, seed: int) -> "Models":
        progress = material.progress
        relations = rehearsal.relation_learner(seed, progress) if rehearsal else None
        synonyms = rehearsal.synonym_learner(seed, progress) if rehearsal else None
        if not relations:
            progress.warn(f"Re-DDBN needs about {FEWEST_EDGES} edges to learn from. Relations rest on sentences alone.")
        if not synonyms:
            progress.warn(
                f"ABI needs about {FEWEST_SYNONYMS} synonyms to learn from. Synonyms rest on sentences alone."
            )
        models = cls(material, lexicon, relations, synonyms, Termhood(lexicon.meanings.shape[1]), dict(USUAL_TRUST))
        models._learn_from_documents(rehearsal, seed)
        return models

    @classmethod
    def loaded(cls, material: Material, state: State) -> "Models":
        relations, synonyms = within(state, "relations"), within(state, "synonyms")
        return cls(
            material,
            Lexicon(material.ontology, material.encoder, lenses=within(state, "lenses")),
            RelationLearner.loaded(relations) if relations else None,
            SynonymLearner.loaded(synonyms) if synonyms else None,
            Termhood.loaded(within(state, "termhood")),
            {relation: Trust(*weights.tolist()) for relation, weights in within(state, "trust").items()},
        )

    def state(self) -> dict[str, Tensor]:
        return joined(
            lenses=self.lexicon.lenses.state_dict(),
            relations=self.relations.state_dict() if self.relations else {},
            synonyms=self.synonyms.state_dict() if self.synonyms else {},
            termhood=self.termhood.state_dict(),
            trust={relation: torch.tensor(trust, dtype=torch.double) for relation, trust in self.trust.items()},
        )

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.material.corpus, self.lexicon, self.material.encoder)

    @cached_property
    def heads(self) -> Heads:
        return Heads(self.material.ontology)

    def place_terms(self, texts: Sequence[str]) -> list[Placement]:
        stated = self.material.corpus.about_terms
        return [
            with_statements(placement, stated.get(key_of(text), {}), self.trust, self.lexicon.graph)
            for text, placement in zip(texts, self.place([(text, None) for text in texts]), strict=True)
        ]

    def place(self, asked: Sequence[tuple[str, str | None]]) -> list[Placement]:
        """The networks' own opinion on each text, which may be the label of a concept."""
        company_of, progress = self.material.corpus.company_of, self.material.progress
        if new := [one for one in dict.fromkeys(asked) if one not in self._placed]:
            found = self._placements([Query(text, concept, company_of(text)) for text, concept in new])
            self._placed.update(zip(new, progress.track(found, "Placing terms", len(new)), strict=True))
        return [self._placed[one] for one in asked]

    def promising(self, candidates: Sequence[Candidate]) -> list[tuple[Candidate, float]]:
        """Those worth placing, with their plausibility."""
        scored = zip(candidates, self.termhood.plausibility(candidates, self.sight).tolist(), strict=True)
        return [
            (candidate, score)
            for candidate, score in scored
            if self.termhood.is_promising(candidate, score)
            or (candidate.term.support.documents >= _RECURRING and self.heads.ending(candidate.text))
        ]

    def _placements(self, queries: Sequence[Query]) -> Iterator[Placement]:
        for near in Nearness.in_batches(self.lexicon, queries):
            yield from placements(relation_pairs(near), synonym_pairs(near), self.relations, self.synonyms)

    def _learn_from_documents(self, rehearsal: Rehearsal | None, seed: int) -> None:
        material, graph = self.material, self.lexicon.graph
        # What is missing is mostly specific, so the names of broad concepts would mislead.
        specific = graph.descendants <= max(_MOST_BELOW, graph.size / 1000)
        live = {key_of(name.text) for name in material.ontology.names if specific[graph.numbers[name.concept]]}
        known = [candidate for candidate in material.candidates if candidate.key in live]
        self.termhood.learn_usage(known, material.unknown, self.sight, seed)
        if not rehearsal or not material.candidates:
            return
        used = rehearsal.where(lambda question: not (question.refused or question.is_stray))
        found = placements(used.relations, used.synonyms, self.relations, self.synonyms)
        cases = [(q, key_of(q.query.text), placement) for q, placement in zip(used.questions, found, strict=True)]
        stated = material.corpus.about_terms
        for relation in self.trust:
            answers = [
                (placement, stated[key], question.answers(relation))
                for question, key, placement in cases
                if key in stated and question.bears_on(relation)
            ]
            if relation == SYNONYM or (self.relations and self.relations.knows(relation)):
                self.trust[relation] = fitted_trust(relation, answers, graph)

        scores = {candidate.key: score for candidate, score in self.promising(known)}
        hidden = [(scores[key], placement) for q, key, placement in cases if key in scores and not q.query.concept]
        unused = [placement for q, _, placement in cases if not q.query.company and not q.query.concept]
        promising = self.promising(material.unknown)
        placed = self.place([(candidate.text, None) for candidate, _ in promising])
        others = [(score, placement) for (_, score), placement in zip(promising, placed, strict=True)]
        self.termhood.learn_fit(hidden, unused, others, seed)
