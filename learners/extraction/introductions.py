"""Where an English sentence introduces or defines a term. The dependency parser runs only on sentences with a cue."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from learners.extraction.drafts import as_relative, as_situation, draft_of, opening_noun
from learners.extraction.phrases import Phrase

_LONGEST_NAME = 5  # words of a term that is no noun phrase: "this is called crowding out"
_ARTICLES = ("a", "an", "the")
_QUOTES = "“”\"‘’'"
_HEDGE = r"(?:(?:also|often|sometimes|commonly|usually|simply|collectively|otherwise|\w+ly) )*"
_NAMING = re.compile(
    rf"\b{_HEDGE}(?:(?<!so-)called(?! (?:for|to|on|upon|in|into|by|out)\b)|termed|dubbed|named(?! (?:after|for|by)\b)"
    r"|known as|referred to as|(?P<active>calls?|refers? to (?:\w+ ){1,4}as)(?! (?:for|to|on|upon|in|into)\b)) "
)
_ASIDE = r"(?: \([^()]{1,80}\)|,[^,;]{3,80},|—[^—]{3,80}—)?[”\"]?"
_CLAIMS = r"(?:state[sd]|holds|held|assert(?:s|ed)|argue[sd]|says|suggests|posits|proposes|maintains|predicts)"
_STIPULATING = re.compile(
    rf"{_ASIDE}(?P<relative>,? which)? {_HEDGE}"
    rf"(?:(?:refers?|referring) {_HEDGE}to|(?:is|are|can be|may be|was|has been) {_HEDGE}"
    r"(?:defined|understood|described) as|means?|denotes?|describes?|(?P<copula>is|are)(?= )"
    rf"|(?P<loose>measures?(?! of)|represents?|involves?|consists? of|{_CLAIMS} (?=that))"
    rf"|(?P<clause>(?:occurs?|arises?|happens?|exists?|results?) (?=when|where|if))) ?{_HEDGE}"
)
_DEFINE_AS = re.compile(r"\bdefine[sd]? ")
_APPOSITION = re.compile(r"[”\"]?(?: \([^()]{1,12}\))?(?:, (?:that is, |i\.e\.,? )?|\s?[—–]\s?| \(|: )")
_BEFORE_VERB = re.compile(rf"{_ASIDE} (?:also )?")
_WHEREIN = re.compile(r"[”\"]?(?: \([^()]{1,30}\))?(?:, |—)(?:in which|wherein|whereby|where|by which) ")
_RESTRICTED = re.compile(r" (?:that|who|which|whose|in which|\w+ed) ")
_OPENS = re.compile(r"(?:[\w ]{2,25}, )?(?:(?:an?|the|each) )?", re.IGNORECASE)
_AFTER_COMMA = re.compile(r"\w, (?:and |or )?(?:an? |the )?$")
_LIST_GOES_ON = re.compile(r"(?:[\w’-]+ ){0,3}[\w’-]+(?:, (?:and )?| and )(?:an?|the) ")
_ALIAS = re.compile(r"(?:, | \(|—)or ")
_ENTRY = re.compile(r"(?: \([^()]{1,40}\))?(?::| [-–—]|—|\.) ")
_ANNOUNCED = re.compile(r"\b(?:so-called|the (?:term|concept of|notion of)) $", re.IGNORECASE)
HAS_CUE = re.compile(
    r"\b(?:called|calls?|termed|dubbed|named|known as|refer\w* to|defin\w+|means?|denotes?|describes?|the term"
    rf"|measures?|represents?|involves?|consists? of|{_CLAIMS} that"
    r"|(?:occur|arise|happen|exist|result)s? (?:when|where|if)|(?:is|are) (?:\w+ly )?(?:an?|the|any|one|when)"
    r"|are (?:[\w-]+,? ){0,4}(?:\w+s|people|those) (?:that|which|who|whose|with|of|in|for|to|\w+e[dn]|\w+ing))\b"
    r"|, (?:in which|where|by which|that is)|s, (?:[\w-]+ ){0,3}\w+s (?:that|who|which|whose)"
    r"|(?:, |[—–] ?|\(|: )(?:an?|the|or) |[“\"]|^[^.:]{3,60}(?::| [-–—]) "
)


def has_naming_verb(sentence: str) -> bool:
    """Whether it says "also called" or the like. A mere "Y, or X" may give an alternative, and no other name."""
    return bool(_NAMING.search(sentence))


class Cue(StrEnum):
    """How a sentence introduces a term, from the surest way to define it to the least sure."""

    STIPULATED = "stipulated"  # "X refers to …", or a glossary's entry
    COPULA = "copula"  # "X is a … that …"
    NAMED = "named"  # "… is called X"
    CLAUSE = "clause"  # "X occurs when …"
    APPOSITION = "apposition"  # "X, a … that …,"
    DESCRIBED = "described"  # "X measures …", "X involves …"
    PREDICATE = "predicate"  # "Xs live in …", which may say what marks them out, and may say anything
    ENTRY = "entry"  # "X: a … that …", with no other entry near it
    ALIAS = "alias"  # "Y, also called X"
    QUOTED = "quoted"  # in quotation marks, or "so-called"


class Introduction(NamedTuple):
    """One place where a term is introduced."""

    start: int
    end: int
    cue: str
    definition: str = ""  # a noun phrase, which may be no more than the genus
    alias: str = ""  # another name that the sentence gives
    is_main: bool = False  # the main clause says it, and no subordinate one
    article: str = ""  # before the term


class IntroductionFinder:
    """Reads one parsed sentence. Offsets are those of its text."""

    def __init__(self, sentence: Doc, phrases: Sequence[Phrase]) -> None:
        self._doc, self._text = sentence, sentence.text
        spans = (sentence.char_span(phrase.start, phrase.end) for phrase in phrases)
        by_length = sorted(filter(None, spans), key=len)
        self._starting = {span.start: span for span in by_length}
        self._ending = {span.end: span for span in by_length}

    def introductions(self) -> list[Introduction]:
        found = [*self._named(), *self._defined_as()]
        for term in self._ending.values():
            if self._ending.get(self._starting[term.start].end) == term:
                found += self._after(term)
        return list({(one.start, one.end, one.cue): one for one in reversed(found)}.values())

    def draft_from(self, word: int) -> str:
        """The clause that starts with the token of that number, as a definition."""
        return draft_of(self._rest(self._doc[word]))

    def _after(self, term: Span) -> Iterator[Introduction]:
        """What follows a whole noun phrase."""
        if term[0].lower_ == "term" and len(term) > 1:
            term = term[1:]
        text, end, before = self._text, term.end_char, self._text[: term.start_char]
        if _ANNOUNCED.search(before) or (before[-1:] in ("“", '"') and text[end:].lstrip(",.")[:1] in ("”", '"')):
            yield self._introduction(term, Cue.QUOTED)
        mark = None if term.start else _ENTRY.match(text, end)
        if mark and (first := self._at(mark.end())) and is_entry(self._doc[first.i :]):
            yield self._introduction(term, Cue.ENTRY, draft_of(self._rest(first)), is_main=True)
            return
        link = _STIPULATING.match(text, end)
        if (
            stipulated := list(self._stipulated(term, link))
            if link and (link["relative"] or self._is_subject(term))
            else []
        ):
            yield from stipulated
        elif (head := _counted_head(term)) and self._is_subject(term) and (verb := self._verb_after(term)):
            yield self._introduction(term, Cue.PREDICATE, as_relative(head, self._rest(verb)), is_main=term.start <= 1)
        # After "the idea of X" it is mostly X that is explained.
        inner = next((self._name_from(token.nbor()) for token in term[:-1] if token.lower_ == "of"), None)
        for one in filter(None, (term, inner if inner and inner.end == term.end else None)):
            yield from self._explained(one)
        if (mark := _ALIAS.match(text, end)) and (first := self._at(mark.end())):
            other, is_listed = self._name_from(first), before.rstrip().endswith(",") and term.root.dep_ == "conj"
            if other and not is_listed and text[other.end_char :][:1] in (",", ")", "—"):
                yield from self._aliases(term, other)
            elif not is_listed and first.lower_ in _ARTICLES:
                yield self._introduction(
                    term, Cue.APPOSITION, draft_of(self._apposition(first, closed="," not in mark[0]))
                )

    def _verb_after(self, term: Span) -> Token | None:
        """The start of its predicate, if that is in the present tense."""
        link = _BEFORE_VERB.match(self._text, term.end_char)
        first = self._at(link.end()) if link else None
        verb = next((token for token in self._doc[first.i :] if token.pos_ != "ADV"), None) if first else None
        return first if verb is not None and verb.tag_ in ("VBZ", "VBP") else None

    def _stipulated(self, term: Span, link: re.Match[str]) -> Iterator[Introduction]:
        if not (first := self._at(link.end())):
            return
        is_main = (term.root.head.dep_ == "ROOT" or term.start <= 1) and not link["relative"]
        if link["loose"] and first.lower_ == "that":
            yield self._introduction(term, Cue.DESCRIBED, f"the view {draft_of(self._rest(first))}", is_main=is_main)
        elif link["loose"] and (draft := draft_of(self._rest(first))):
            opening = "a measure of " * link["loose"].startswith("measure")
            yield self._introduction(term, Cue.DESCRIBED, opening + draft, is_main=is_main)
        elif link["clause"] or first.lower_ == "when" or (first.lower_ == "that" and not link["copula"]):
            if self._doc[first.i + 1 :]:
                yield self._introduction(term, Cue.CLAUSE, as_situation(self._rest(first.nbor())), is_main=is_main)
        elif _opens_noun_phrase(first, is_bare_plural=link["copula"] != "is"):
            cue = Cue.APPOSITION if link["relative"] else Cue.COPULA if link["copula"] else Cue.STIPULATED
            rest, head = self._rest(first), _counted_head(term)
            is_elided = (
                head
                and first.lower_ in ("those", "one")
                and len(rest) > 2
                and rest[1].lower_ in ("that", "which", "who")
            )
            draft = as_relative(head, rest[2:]) if head and is_elided else draft_of(rest)
            yield self._introduction(term, cue, draft, is_main=is_main)

    def _explained(self, term: Span) -> Iterator[Introduction]:
        """By an apposition, or by a clause such as ", in which …"."""
        text, is_last = self._text, term.end >= len(self._doc) - 1
        if (mark := _WHEREIN.match(text, term.end_char)) and (first := self._at(mark.end())):
            genus = _counted_head(term) or "situation"
            yield self._introduction(term, Cue.CLAUSE, as_situation(self._rest(first), genus))
        elif not is_last and (mark := _APPOSITION.match(text, term.end_char)) and (first := self._at(mark.end())):
            noun = opening_noun(self._doc[first.i + (first.lower_ in (*_ARTICLES, "those")) :])
            is_parsed = "," not in mark[0] or any(t.dep_ == "appos" for t in (first.head, noun or first))
            # The parser takes many an apposition for a member of a list, but seldom for a subject.
            is_loose = noun is not None and not noun.dep_.startswith("nsubj") and not self._is_listed(term, first)
            is_plural = (
                noun is not None
                and noun.tag_ == term[-1].tag_ == "NNS"
                and _RESTRICTED.match(text, noun.idx + len(noun))
            )
            description = (
                self._rest(first)
                if not is_parsed or mark[0].endswith(("(", "—"))
                else self._apposition(first, closed=False)
            )
            opens = first.lower_ in _ARTICLES or (is_plural and is_loose)
            if (
                opens
                and (is_parsed or is_loose)
                and not _LIST_GOES_ON.match(text, first.idx)
                and not _NAMING.search(description.text)
            ):
                yield self._introduction(term, Cue.APPOSITION, draft_of(description), is_main=is_parsed)

    def _is_listed(self, term: Span, following: Token) -> bool:
        before = self._text[: term.start_char]
        is_opening = self._doc[0].pos_ in ("SCONJ", "ADP") and "," not in before  # "When it rains, the …"
        return bool(is_opening or _AFTER_COMMA.search(before) or _LIST_GOES_ON.match(self._text, following.idx))

    def _named(self) -> Iterator[Introduction]:
        for link in _NAMING.finditer(self._text):
            if not (opening := self._at(link.start())) or not (first := self._at(link.end())):
                continue
            verb = next((t for t in self._doc[opening.i : first.i] if t.pos_ == "VERB"), opening)
            if link["active"]:
                yield from self._called_by(verb, first)
            elif term := self._name_from(first):
                yield from self._called(term, opening, verb)

    def _called(self, term: Span, opening: Token, verb: Token) -> Iterator[Introduction]:
        doc, end = self._doc, opening.i
        while end and (doc[end - 1].pos_ in ("AUX", "PUNCT", "ADV") or doc[end - 1].lower_ in ("which", "that")):
            end -= 1
        subject = next((child for child in verb.children if child.dep_ in ("nsubjpass", "nsubj")), None)
        other = self._ending.get(end)
        if other and (opening.lower_ in ("also", "otherwise") or doc[opening.i - 1].text == "("):
            yield from self._aliases(other, term)
        description = ""
        if subject is not None and subject.lower_ not in ("which", "that"):
            whole = doc[subject.left_edge.i : max(end, subject.i + 1)]
            is_vague = subject.pos_ in ("PRON", "DET") or whole[0].lower_ in ("this", "these")
            description = self._condition(verb) if is_vague else ""
            description = description or ("" if subject.pos_ in ("PRON", "DET") else draft_of(whole))
        elif end:
            noun = verb.head if verb.head.i < end and verb.head.pos_ == "NOUN" else doc[end - 1]
            noun = (
                noun.head.head
                if noun.head.lower_ == "of" and noun.head.head.pos_ == "NOUN" and end - noun.left_edge.i < 4
                else noun
            )
            described = doc[noun.left_edge.i : end]
            if 0 < len(described) <= 2 and described.start > 3 and doc[described.start - 1].text in (",", "—"):
                description = as_situation(doc[: described.start - 1], noun.lower_)  # "…, a process called X"
            elif noun.pos_ == "NOUN" and not noun.is_stop:
                goes_on = term.end < len(doc) - 1 and doc[term.end].lower_ in ("that", "in", "where")
                description = draft_of(described, self._rest(doc[term.end]) if goes_on else None)
        mark = _APPOSITION.match(self._text, term.end_char) if len(description.split()) < 4 else None
        if mark and (first := self._at(mark.end())) and first.lower_ in _ARTICLES:
            description = draft_of(self._apposition(first, closed=False))
        yield self._introduction(term, Cue.NAMED, description, is_main=verb.dep_ == "ROOT")

    def _called_by(self, verb: Token, first: Token) -> Iterator[Introduction]:
        """As in "economists call this X" and "what we call X"."""
        if verb.pos_ != "VERB":
            return
        named = next((child for child in verb.rights if child.dep_ == "oprd"), None)
        described = next((child for child in verb.rights if child.dep_ == "dobj"), None)
        if first.nbor(-1).lower_ == "as" or (named is None and first.lower_ not in ("this", "these", "it")):
            start = first
        elif named is not None:
            start = named.left_edge
        elif not (later := [span for span in self._ending.values() if span.start > first.i]):
            return
        else:
            start = min(later, key=lambda span: span.start)[0]
        if term := self._name_from(start):
            is_phrase = described is not None and described.pos_ == "NOUN" and described.right_edge.i < start.i
            whole = self._doc[described.left_edge.i : start.i] if described is not None and is_phrase else None
            description = self._condition(verb) or (draft_of(whole) if whole else "")
            yield self._introduction(term, Cue.NAMED, description, is_main=verb.dep_ == "ROOT")

    def _defined_as(self) -> Iterator[Introduction]:
        for link in _DEFINE_AS.finditer(self._text):
            term = self._name_from(first) if (first := self._at(link.end())) else None
            if term and term.end + 1 < len(self._doc) and self._doc[term.end].lower_ == "as":
                draft = draft_of(self._rest(self._doc[term.end + 1]))
                yield self._introduction(term, Cue.STIPULATED, draft, is_main=True)

    def _aliases(self, one: Span, other: Span) -> Iterator[Introduction]:
        yield self._introduction(one, Cue.ALIAS)._replace(alias=other.text)
        yield self._introduction(other, Cue.ALIAS)._replace(alias=one.text)

    def _condition(self, verb: Token) -> str:
        """Of "When …, it is called X"."""
        if self._doc[0].lower_ not in ("when", "if") or not (clause := self._doc[0].head).i < verb.i:
            return ""
        return as_situation(self._doc[1 : clause.right_edge.i + 1])

    def _name_from(self, first: Token) -> Span | None:
        doc, start = self._doc, first.i
        while start < len(doc) - 1 and (
            doc[start].lower_ in (*_ARTICLES, "its", "their") or doc[start].text in _QUOTES
        ):
            start += 1
        end = next((t.i for t in doc[start:] if t.is_punct and t.text != "-"), len(doc))
        name, phrase = doc[start:end], self._starting.get(start)
        is_name = 0 < len(name) <= _LONGEST_NAME and name[0].pos_ in ("NOUN", "PROPN", "ADJ", "VERB")
        is_name = is_name and all(t.pos_ not in ("CCONJ", "SCONJ", "AUX", "PRON", "NUM", "ADV") for t in name)
        # A preposition after a noun phrase mostly starts another part of the sentence.
        goes_on = phrase is not None and phrase.end < end and doc[phrase.end].pos_ in ("ADP", "VERB", "PART")
        return name if is_name and not goes_on and name[0].is_alpha and not name[0].is_stop else phrase

    def _is_subject(self, term: Span) -> bool:
        """And of the whole of its clause: not as in "the aim of X is …" or "this X is …"."""
        before = [t for t in self._doc[: term.start] if t.text not in _QUOTES]
        before = before[:-1] if before and before[-1].lower_ in (*_ARTICLES, "term", "each") else before
        before = before[:-1] if before and before[-1].lower_ == "the" else before
        if not before or (before[-1].tag_ == "POS" and len(before) <= 3 and before[0].lower_ in ("a", "an")):
            return True
        opens = before[-1].text in (",", ":", ";", "—") or before[-1].pos_ in ("SCONJ", "CCONJ")
        return opens and term.root.dep_ in ("nsubj", "nsubjpass")

    def _rest(self, first: Token) -> Span:
        """Up to the end of its clause."""
        doc, depth = self._doc, 0
        for token in doc[first.i + 1 :]:
            depth += (token.text == "(") - (token.text == ")")
            following = doc[token.i + 1].lower_ if token.i + 1 < len(doc) else ""
            is_break = token.text == "," and following in ("but", "while", "whereas", "so", "although", "because")
            is_break |= token.text == "," and following == "and" and token.nbor().head.i < first.i
            is_break |= token.text == "," and bool(following) and _resumes(token.nbor(), first)
            if depth < 0 or (not depth and (token.text in (";", ":", "—") or is_break)):
                return doc[first.i : token.i]
        return doc[first.i :]

    def _apposition(self, first: Token, *, closed: bool) -> Span:
        rest = self._rest(first)
        return rest if closed else self._doc[first.i : max(first.i + 1, min(rest.end, first.head.right_edge.i + 1))]

    def _at(self, offset: int) -> Token | None:
        return next((token for token in self._doc if token.idx >= offset), None)

    def _introduction(self, term: Span, cue: Cue, definition: str = "", *, is_main: bool = False) -> Introduction:
        before = self._doc[term.start - 1].lower_ if term.start else ""
        article = {"a": "a", "an": "a", "the": "the"}.get(before, "")
        return Introduction(term.start_char, term.end_char, cue, definition, "", is_main, article)


def _counted_head(term: Span) -> str:
    """The singular of the last word of a compound that can be counted, which is then its genus."""
    before = term.doc[term.start - 1].lower_ if term.start else ""
    is_counted = term[-1].tag_ == "NNS" or (term[-1].tag_ == "NN" and before in (*_ARTICLES, "each"))
    is_compound = len(term) > 1 and all(token.lower_ != "of" for token in term) and term[-2].text != "-"
    return term[-1].lemma_.lower() if is_counted and is_compound else ""


def states_something(sentence: Span, phrases: Sequence[Phrase]) -> bool:
    """Whether it opens with a compound and a verb in the present tense. The tags alone tell that."""
    text, base = sentence.text, sentence.start_char
    openings = (
        phrase
        for phrase in phrases
        if " " in text[phrase.start : phrase.end] and _OPENS.fullmatch(text, 0, phrase.start)
    )
    ends = {base + link.end() for phrase in openings if (link := _BEFORE_VERB.match(text, phrase.end))}
    return any(token.idx in ends and token.tag_ in ("VBZ", "VBP", "RB") for token in sentence)


def _resumes(token: Token, first: Token) -> bool:
    """Whether the main clause starts with it, or it is the verb of a subject that stands before `first`."""
    verb = token.head if token.dep_.startswith("aux") else token
    subject = next((one for one in (token, *token.ancestors) if one.dep_.startswith("nsubj")), None)
    if subject is not None and subject.left_edge == token and subject.head.dep_ == "ROOT":
        return True
    is_finite = token.tag_ in ("VBZ", "VBP", "VBD", "MD")
    return is_finite and (
        verb.dep_ == "ROOT" or any(one.dep_.startswith("nsubj") and one.i < first.i for one in verb.lefts)
    )


def is_entry(words: Span) -> bool:
    """Whether they are a noun phrase, as a glossary's definitions are, and no sentence or heading."""
    if len(words) < 4 or not _opens_noun_phrase(words[0], is_bare_plural=True):
        return False
    main = takewhile(lambda t: t.tag_ not in ("WDT", "WP", "WP$", "WRB") and t.lower_ not in ("that", "."), words)
    is_heading = 2 * sum(token.is_title for token in words) > len(words)
    is_prose = words[0].is_lower or words[0].lower_ in (*_ARTICLES, "any") or words[-1].text == "."
    return is_prose and not is_heading and all(token.tag_ not in ("VBZ", "VBP", "VBD", "MD") for token in main)


def _opens_noun_phrase(first: Token, *, is_bare_plural: bool) -> bool:
    if first.lower_ in (*_ARTICLES, "any", "one") or (is_bare_plural and first.lower_ == "those"):
        return True
    return is_bare_plural and opening_noun(first.doc[first.i :]) is not None
