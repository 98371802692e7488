"""When a match is safe to take without a person looking at it."""

import re
import unicodedata
from collections.abc import Sequence

from kg.lookup.annotation.words import is_acronym
from kg.lookup.search.names import SYNONYM_SCORE, Match

_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\W\d_])[-_](?=[^\W\d_])")
_LONGEST_SHOUTED_ACRONYM = 3  # A longer text in capitals is more likely a word: SEIZURE, but ALL.


def certain(text: str, matches: Sequence[Match]) -> str | None:
    """The one concept that has the text as its identifier, label or exact synonym, if it is also spelt alike."""
    exact = [match for match in matches if match.score >= SYNONYM_SCORE]
    if len(exact) != 1:
        return None
    (match,) = exact
    is_identifier = ":" in text and match.matched == match.curie
    return match.iri if is_identifier or _is_spelt_alike(text, match.matched) else None


def _is_spelt_alike(text: str, name: str) -> bool:
    """Search also ignores accents and punctuation, which can tell things apart: CD4- is not CD4."""
    text, name = (_BETWEEN_WORDS.sub(" ", unicodedata.normalize("NFKC", one).strip()) for one in (text, name))
    has_telling_case = is_acronym(name) or (text.isupper() and len(text) <= _LONGEST_SHOUTED_ACRONYM)
    return text == name if has_telling_case and ":" not in name else text.casefold() == name.casefold()
