"""The concepts in a text, each with its label in the other language."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby

from consumers.translation.languages import LanguagePair, is_same_language
from consumers.translation.literals import literals_in
from consumers.translation.sentences import parts_of_speech
from kg.lookup.annotation.matching import MatchType
from kg.lookup.annotation.recogniser import Mention
from kg.model.concept import EXACT, IS_A, PART_OF
from kg.model.names import primary_language, unqualified
from kg.workspace import Workspace

# In any other kind of match a name may be an adjective, or lie scattered, and a label cannot take its place.
_REPLACEABLE = (MatchType.EXACT, MatchType.INFLECTED, MatchType.RESPELT)
_CAPITALISING_NOUNS = ("de", "lb")
_DIVIDING = re.compile(r"\s[^\w\s]|[^\w\s]\s")
_PRIORS = {"label": 0.03, EXACT: 0.02}
_NEIGHBOURS = 40  # mentions on each side that have a say in what a name means


@dataclass(frozen=True)
class Sense:
    """One concept that a term may mean, with its labels in the target language."""

    iri: str
    label: str  # in the source language
    targets: tuple[str, ...]  # its labels in the target language, as they would stand in the sentence
    prior: float  # how plainly the name is its own, which decides when the text does not


@dataclass(frozen=True)
class SourceTerm:
    """A name in the source text, with the concepts that it may mean."""

    start: int
    end: int
    text: str
    is_inflected: bool
    senses: tuple[Sense, ...]  # several if nothing tells them apart. Those with a target come first.

    @property
    def target(self) -> str | None:
        return next(iter(self.senses[0].targets), None)


class Terminology:
    """The ontology's names for a pair of languages, at one revision."""

    def __init__(self, workspace: Workspace, pair: LanguagePair) -> None:
        self._workspace = workspace
        self._concepts = workspace.concepts
        self.pair = pair
        self.names = cache(self._names)
        self._surroundings = cache(self._surroundings_of)

    @cached_property
    def has_names(self) -> bool:
        """Whether the ontology has any in the source language."""
        return primary_language(self.pair.source) in self._workspace.languages

    def terms_in(self, sentences: Sequence[str]) -> list[list[SourceTerm]]:
        """The sentences make up one text, whose other concepts decide what an ambiguous name means."""
        found = [(number, term) for number, sentence in enumerate(sentences) for term in self._terms(sentence)]
        terms: list[list[SourceTerm]] = [[] for _ in sentences]
        for place, (number, term) in enumerate(found):
            near = found[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1] if len(term.senses) > 1 else []
            terms[number].append(self._disambiguated(term, [(abs(number - other), one) for other, one in near]))
        return terms

    def _terms(self, sentence: str) -> Iterable[SourceTerm]:
        mentions = self._workspace.annotate(sentence, self.pair.source, rivals=True) if self.has_names else []
        literal = {at for match in literals_in(sentence) for at in range(*match.span())} if mentions else set()
        mentions = [mention for mention in mentions if _is_replaceable(mention)]
        tags = parts_of_speech(sentence, self.pair.source) if any(map(_is_plain_word, mentions)) else {}
        mentions = [m for m in mentions if not (_is_plain_word(m) and _is_another_word(m, tags.get(m.start, "")))]
        end = 0
        for span, group in groupby(mentions, lambda mention: (mention.start, mention.end)):
            if span[0] >= end and literal.isdisjoint(range(*span)):
                end, rivals = span[1], list(group)
                senses = sorted((self._sense(mention, sentence) for mention in rivals), key=lambda s: not s.targets)
                yield SourceTerm(*span, rivals[0].text, rivals[0].wording == MatchType.INFLECTED, tuple(senses))

    def _sense(self, mention: Mention, sentence: str) -> Sense:
        labels = [unqualified(text) for text, is_label in self.names(mention.iri) if is_label]
        is_first = not any(map(str.isalnum, sentence[: mention.start]))
        if is_first and not mention.text[0].islower():
            labels = [label[0].upper() + label[1:] if label.split()[0].islower() else label for label in labels]
        elif mention.text[0].islower() and mention.matched[0].isupper():  # the ontology's style, and no proper name
            keeps_case = primary_language(self.pair.target) in _CAPITALISING_NOUNS
            labels = [one if keeps_case or not one.split()[0].istitle() else one[0].lower() + one[1:] for one in labels]
        prior = _PRIORS.get(mention.scope, 0) / (1 if unqualified(mention.matched) == mention.matched else 3)
        return Sense(mention.iri, mention.label, tuple(dict.fromkeys(labels)), prior)

    def _names(self, iri: str) -> list[tuple[str, bool]]:
        """In the target language, each with whether it is a preferred label. A region's own label is the only one."""
        main, wanted = self._concepts.profile.language, self.pair.target
        names = [name for name in self._concepts.names_of(iri) if is_same_language(name.language or main, wanted)]
        tags = {name.language or main for name in names if name.scope == "label"}
        best = min(tags, key=lambda tag: (tag != wanted, len(tag), tag), default=None)
        return [(n.text, n.scope == "label" and (n.language or main) == best) for n in names if n.text.strip()]

    def _disambiguated(self, term: SourceTerm, others: list[tuple[int, SourceTerm]]) -> SourceTerm:
        own = {sense.iri for sense in term.senses}
        support = [
            sense.prior
            + sum(
                self._closeness(sense.iri, context_sense.iri) / len(other.senses) / (1 + distance) ** 2
                for distance, other in others
                for context_sense in other.senses
                if own != {one.iri for one in other.senses}
            )
            for sense in term.senses
        ]
        best = max(support) - 1e-9
        return replace(term, senses=tuple(s for s, score in zip(term.senses, support, strict=True) if score >= best))

    def _closeness(self, one: str, other: str) -> float:
        """By the nearest concept that both lead to."""
        first, second = self._surroundings(one), self._surroundings(other)
        return max((first[iri] * second[iri] for iri in first.keys() & second.keys()), default=0.0)

    def _surroundings_of(self, iri: str) -> dict[str, float]:
        """The concepts above it and beside it. Each step halves the weight."""
        hierarchy = self._concepts.hierarchy
        weights, level = {iri: 1.0}, [iri]
        for steps in range(1, 5):
            level = [up for one in level for way in (IS_A, PART_OF) for up in hierarchy.parents(one, way)]
            level = [up for up in dict.fromkeys(level) if up not in weights]
            weights |= dict.fromkeys(level, 0.5**steps)
        for edge in hierarchy.edges_around([iri]):
            if edge.relation not in (IS_A, PART_OF):
                weights.setdefault(edge.object if edge.subject == iri else edge.subject, 0.5)
        return weights


def _is_replaceable(mention: Mention) -> bool:
    """Not across a quotation mark or a dash, which would be lost with it: "the loan 'bank'"."""
    return mention.wording in _REPLACEABLE and bool(
        not _DIVIDING.search(mention.text) or _DIVIDING.search(mention.matched)
    )


def _is_plain_word(mention: Mention) -> bool:
    return mention.text.isalpha() and mention.text.islower()


def _is_another_word(mention: Mention, part_of_speech: str) -> bool:
    """As in "they sign it", or "good" beside the name "goods". A name that is a participle was meant as one."""
    if mention.wording == MatchType.INFLECTED:
        return part_of_speech not in ("NOUN", "PROPN", "")
    return part_of_speech in ("VERB", "AUX") and not mention.matched.endswith("ed")
