"""What the recogniser knows of each language: its stopwords and its endings."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.lookup.annotation.passage import without_breaks
from kg.lookup.annotation.words import FUNCTION_WORDS, stem
from kg.model.greek import with_letter_names
from kg.model.names import fold

LONGEST_WORD = 100
# A quick test before the patterns.
_RESPELT_ENDINGS = ("re", "i", "um", "on", "ata", "ice", "ex", "nge", "feet", "race", "itide")
_NUMERALS = {
    **dict(zip("II III IV VI VII VIII IX XI XII".split(), "2 3 4 6 7 8 9 11 12".split(), strict=True)),
    **dict(zip("1st 2nd 3rd 4th 5th 6th".split(), "first second third fourth fifth sixth".split(), strict=True)),
}  # I, V and X are letters too


class Word(NamedTuple):
    """A word's normal forms, from the strictest to the loosest."""

    stem: str  # the same for its cases, accents and plural
    form: str  # and for British and American spelling, and Latin plurals
    root: str  # and for "hypoplasia" and "hypoplastic". Empty for a link, such as "of the".
    is_stopword: bool


class Language:
    """The stopwords and the stemming rules of one language."""

    def __init__(self, links: str = "", stopword: str = "", *endings: tuple[str, str]) -> None:
        """Links may come and go when a name is reworded. They and the other stopwords name nothing."""
        self._links = frozenset(links.split())
        self.stopword = self._links.union(stopword.split())
        self._endings = [(re.compile(pattern), replacement) for pattern, replacement in endings]
        self._cached = lru_cache(maxsize=200_000)(self._word)

    def words(self, spellings: Sequence[str]) -> list[Word]:
        if max(map(len, spellings), default=0) <= LONGEST_WORD:
            return list(map(self._cached, spellings))
        return list(map(self.word, spellings))

    def word(self, spelling: str) -> Word:
        return self._cached(spelling) if len(spelling) <= LONGEST_WORD else Word(spelling, spelling, spelling, False)

    def _word(self, spelling: str) -> Word:
        spelling = spelling if spelling.isalnum() else without_breaks("", spelling)
        lower = spelling.lower()
        if lower in self.stopword:
            # The letter in "vitamin A" is no article, and the form of "to" is not that of "toes".
            return Word(lower, f" {lower} ", "" if lower in self._links and spelling != "A" else lower, True)
        word = self._analysed(spelling)
        return (
            word
            if (named := with_letter_names(spelling)) == spelling
            else self._analysed(named)._replace(stem=word.stem)
        )

    def _analysed(self, spelling: str) -> Word:
        plain = self._without_ending(fold(spelling)) if self._endings else stem(spelling)
        return Word(plain, plain, plain, False)

    def _without_ending(self, word: str) -> str:
        for ending, replacement in self._endings:
            if ending.search(word):
                return ending.sub(replacement, word, 1)
        return word


class _English(Language):
    _DIGRAPH = re.compile(r"(?<!p)[ao](?=e\w\w)|(?<=\w\w\w)o(?=ea$)")
    # Stenotic goes with stenosis, hypoplastic with hypoplasia, mandibular with mandible, absence with absent.
    _DERIVED = re.compile(r"(?<=\w\w[oy])tic$|(?<=\w{3}s)tic$|(?<=[bc])ular$|(?<=\w{3})enc[ey]$")
    _SUFFIXES = re.compile(
        r"(?:at(?:ion|ed?|ing)|(?<=[eo]m)atous|ion|ment|ness|ity|(?:en)?(?:ing|ed)|al|ar|ary|ic|e?ous|ive|ism|ia|um|us|is|[aeiy]){1,2}$"
    )
    _ADJECTIVE = re.compile(r"\w{3}(?:al|ar|ary|ic|iac|ous|ive|ed|ile|ent|oid)$")

    def is_adjective(self, spelling: str) -> bool:
        return bool(self._ADJECTIVE.search(spelling[-8:].lower()))

    def _analysed(self, spelling: str) -> Word:
        plain = stem(spelling)
        if number := _NUMERALS.get(spelling):
            return self._analysed(number)._replace(stem=plain)
        form = self._DIGRAPH.sub("", plain) if "ae" in plain or "oe" in plain else plain
        if "our" in form or "is" in form or "sulph" in form or form.endswith(_RESPELT_ENDINGS):
            form = self._without_ending(form)
        root = self._DERIVED.sub(self._regular, form) if form.endswith(("tic", "ular", "ence", "ency")) else form
        suffix = self._SUFFIXES.search(root, max(4, len(root) - 10))
        return Word(plain, form, root[: suffix.start()] if suffix else root, False)

    @staticmethod
    def _regular(ending: re.Match[str]) -> str:
        if ending[0] != "tic":
            return "le" if ending[0] == "ular" else "ent"
        return "ia" if ending.string[ending.start() - 1] == "s" else "se"


ENGLISH = _English(
    "a an the of in within",
    " ".join(FUNCTION_WORDS),
    (r"(?:(?<=[aeiouy][^aeiou])|(?<=vi))our(?=(?:ed|al|ing|ation|abl[ey]|less|ful|hood)?$)", "or"),
    (r"(?<=\w{3})is(?=(?:ation|e[dr]?|ing|able)$)", "iz"),
    (r"sulph", "sulf"),
    (r"(?<=phalan|.menin)ge$", "x"),
    (r"feet$", "foot"),
    (r"(?<=thora)ce$", "x"),
    (r"itide$", "itis"),
    (r"(?<=\w\w[bt])re$", "er"),
    (r"(?<=\w{3})i$", "us"),
    (r"(?<=\w{4})um$|(?<=\w{4})(?<![stx]i)on$|(?<=\w\wom)ata$", "a"),
    (r"(?<=\w{3}[dtr])(?:ice|ex)$", "ix"),
)
_PARTICLES = fold("은|는|이|가|을|를|의|에|에서|에게|와|과|도|로|으로|들")
_LANGUAGES = {
    "en": ENGLISH,
    "de": Language(
        "der die das des dem den ein eine einer eines einem einen von vom im",
        "und oder aber ist sind war hat wird nicht mit zu zum zur auf für in an am als auch es er sie wir sich bei aus",
        (r"(?<=\w{3})(?:e[rn]?|s|(?<=[rl])n)+$", ""),
    ),
    "nl": Language(
        "de het een van", "en of is zijn was niet met op voor in aan dat die te", (r"(?<=\w{3})(?:en|e|'?s)+$", "")
    ),
    "fr": Language(
        "le la les l de du des d un une",
        "et ou est sont dans en au aux à avec pour par sur que qui ne pas il elle ce se",
        (r"(?<=\w[^e])aux$", "al"),
        (r"(?<=\w{3})[sx]$", ""),
    ),
    "es": Language(
        "el la los las de del un una",
        "y o es son en con por para que no se al su como",
        (r"(?<=\w\w)ces?$", "z"),
        (r"(?<=\w{3})(?:e|s)+$", ""),
    ),
    "pt": Language(
        "o a os as de do da dos das um uma",
        "e ou é são em no na com por para que não se ao",
        (r"(?<=\w)[ao]es$", "ao"),
        (r"(?<=\w\w[aeo])is$", "l"),
        (r"(?<=\w\w)ns$", "m"),
        (r"(?<=\w{3})(?:e|s)+$", ""),
    ),
    "it": Language(
        "il lo la i gli le l di del dello della dei degli delle dell un una",
        "e o è sono in nel nella con per che non si da al",
        (r"(?<=\w{3})h?[aeio]+$", ""),
    ),
    "ko": Language("", "", (rf"(?<=\w\w)(?:{_PARTICLES})+$", "")),
}
_OTHER = Language()


def language_of(tag: str) -> Language:
    return _LANGUAGES.get(tag, _OTHER)


def evident_languages(words: Sequence[str]) -> set[str]:
    """Those whose stopwords fill the text most, if they fill it as they do prose."""
    lower = [word.lower() for word in words]
    counts = {tag: sum(map(language.stopword.__contains__, lower)) for tag, language in _LANGUAGES.items()}
    most = max(counts.values())
    return {tag for tag, count in counts.items() if count == most >= max(2, len(words) / 5)}
