"""Names as search compares them. It is more lenient than `normalise`, which says when two names are one."""

import re
import unicodedata
from functools import lru_cache

from kg.model.greek import is_short_greek, spelt_out
from kg.model.names import normalise, words_of_identifier

# As FTS5's `ascii` tokenizer sees words. Unlike `\w`, it keeps the vowel signs of Indic scripts.
KEY_WORD = re.compile("[0-9a-z\x80-\U0010ffff]+")
# Thai and Lao, Burmese, Khmer, kana, Han and Hangul, whose compounds have no spaces to split them at.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
_OPTIONAL_MARKS = re.compile("[\u0591-\u05c7\u0640\u064b-\u065f\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # and selectors
_CAMEL_CASE = re.compile("[a-z]{2}[A-Z][a-z]")
_CLOSING_LONG_VOWEL = re.compile("(?<=[ァ-ヺーぁ-ゖ]{3})ー(?![ァ-ヺぁ-ゖ])")
_PLAIN_LETTERS = {
    "æ": "ae",
    "œ": "oe",
    **dict(zip("øłđħı", "oldhi", strict=True)),
    **dict(zip("ぁぃぅぇぉっゃゅょゎゕゖ", "あいうえおつやゆよわかけ", strict=True)),
}
_KATAKANA_TO_HIRAGANA = ord("あ") - ord("ア")


def search_key(text: str) -> str:
    """Without case, accents, width, the kind of kana and punctuation. An unspaced character is a word of its own."""
    return loosened(normalise(text))


def loosened(key: str) -> str:
    """The search key of a name that is already normalised."""
    if not is_short_greek(key):
        key = spelt_out(key)
    if key.isascii():
        return key
    composed = _CLOSING_LONG_VOWEL.sub("", unicodedata.normalize("NFC", key))
    return " ".join("".join(map(_plain, composed)).split())


def search_terms(text: str) -> list[str]:
    """What may come in any order: words, and the runs of unspaced characters, each as its key."""
    terms: list[str] = []
    for typed in (key if is_short_greek(key := normalise(text)) else spelt_out(key)).split():
        is_in_run = False
        for word in KEY_WORD.findall(search_key(typed)):
            is_unspaced = bool(UNSPACED.match(word))
            terms.append(f"{terms.pop()} {word}" if is_in_run and is_unspaced else word)
            is_in_run = is_unspaced
    return terms


def hidden_words(name: str) -> str:
    """The key of a name in CamelCase, word by word. Empty for any other."""
    return search_key(words_of_identifier(name)) if _CAMEL_CASE.search(name) else ""


@lru_cache(maxsize=50_000)
def _plain(character: str) -> str:
    if character.isascii():
        return character
    category = unicodedata.category(character)
    if category == "Cf" or _OPTIONAL_MARKS.match(character):
        return ""
    if category[0] in "PZC":
        return " "
    if "ァ" <= character <= "ヶ":
        character = chr(ord(character) + _KATAKANA_TO_HIRAGANA)
    character = _PLAIN_LETTERS.get(character, character)
    return f" {character} " if category[0] == "S" or UNSPACED.match(character) else character
