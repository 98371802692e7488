"""How an ontology writes its labels and definitions, so that new ones are written alike."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from kg.lookup.annotation.words import FUNCTION_WORDS, TOKEN, stem
from kg.model.profile import Dialect, Profile
from learners.extraction.corpus import TermStatistics
from learners.extraction.phrases import PhraseUsage
from learners.names import head_and_modifier, head_of
from learners.ontology import OntologyView

_ARTICLE = re.compile(r"^(?:an?|the|any) ", re.IGNORECASE)
_MANY_PLURALS = 0.25  # of the labels. Even where things that can be counted are plurals, the others are not.
_OFTEN_PLURAL = 0.25  # of a term's uses, which shows that it can be counted
_ENOUGH = 5  # texts to tell a style from


@dataclass(frozen=True)
class WritingStyle:
    """The case and number of the labels, and the form of the definitions."""

    language: str
    is_thesaurus: bool = False
    capitalised: bool = False
    title_case: bool = False
    plural: bool = False
    plural_heads: Counter[tuple[str, bool]] = field(default_factory=Counter)  # labels by head, and if that is a plural
    definition_capital: bool = True
    definition_article: bool = True
    definition_stop: bool = True

    @classmethod
    def of(
        cls, ontology: OntologyView, profile: Profile, language: str, is_imported: Callable[[str], bool]
    ) -> "WritingStyle":
        own = [iri for iri in ontology.names_of if not is_imported(iri)]
        labels, definitions = list(map(ontology.label, own)), list(filter(None, map(ontology.definitions.get, own)))
        heads = Counter((head_of(label), _is_plural(label)) for label in labels)
        later_words = [word for label in labels for word in label.split()[1:] if len(word) > 3]
        return cls(
            language,
            profile.dialect is Dialect.SKOS,
            profile.capitalised,
            profile.capitalised and _mostly(later_words, lambda word: word[0].isupper(), share=0.7),
            _mostly(labels, _is_plural, share=_MANY_PLURALS),
            heads,
            not _mostly(definitions, lambda text: text[0].islower()),
            not _mostly(definitions, lambda text: not _ARTICLE.match(text), share=0.7),
            not _mostly(definitions, lambda text: text.rstrip()[-1:].isalnum()),
        )

    def name(self, text: str) -> str:
        text = text[0].upper() + text[1:] if self.capitalised and text.split()[0].islower() else text
        if self.title_case:
            text = TOKEN.sub(
                lambda word: word[0] if word[0] in FUNCTION_WORDS or not word[0].islower() else word[0].capitalize(),
                text,
            )
        return text

    def in_number(self, text: str, term: TermStatistics) -> str:
        """In the plural if the ontology would have it so, and a document spells that."""
        plurals = Counter({spelling: count for (spelling, singular), count in term.spellings.items() if singular})
        if not self.plural or not plurals:
            return text
        alike, unlike = (self.plural_heads[head_of(text), is_plural] for is_plural in (True, False))
        if not (alike > unlike if alike != unlike else term.times(PhraseUsage.PLURAL) >= _OFTEN_PLURAL * term.count):
            return text
        head, plural = (head_and_modifier(own)[0] for own in (text, plurals.most_common(1)[0][0]))
        if stem(head) != stem(plural):
            return text
        return re.sub(
            rf"\b{re.escape(head)}\b", lambda word: word[0][0] + plural[1:], text, count=1, flags=re.IGNORECASE
        )

    def definition(self, draft: str) -> str:
        text = draft if self.definition_article else _ARTICLE.sub("", draft)
        first = text[0].upper() if self.definition_capital and text.split()[0].islower() else text[0]
        return first + text[1:] + "." * self.definition_stop


def _is_plural(label: str) -> bool:
    head = head_and_modifier(label)[0]
    return head.endswith("s") and stem(head) != head and not head.endswith(("ics", "is", "us", "ss"))


def _mostly(texts: Collection[str], holds: Callable[[str], bool], share: float = 0.5) -> bool:
    return len(texts) >= _ENOUGH and sum(map(holds, texts)) > share * len(texts)
