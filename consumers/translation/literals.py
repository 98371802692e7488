"""What a translation must carry over: numbers, addresses and placeholders."""

import re
from collections.abc import Iterator

STAND_IN = re.compile(r"X(\d+)")  # what a model reads in place of text that it must not touch
_END = r"""(?<![.,;:!?'"’”)\]])"""
_IN_URL = r"[^\s<>\"\u3000-\u9fff\uff00-\uffef]"
_EXTENSIONS = "csv|docx?|html?|jpe?g|json|md|obo|owl|pdf|png|py|svg|tsv|ttl|txt|xlsx?|xml|ya?ml|zip"
_LITERAL = re.compile(
    "|".join(
        (
            rf"(?<![A-Za-z])(?:(?:https?|s?ftp|file)://|www\.|doi:|mailto:)(?:\({_IN_URL}{{0,200}}?\)|{_IN_URL})*"
            rf"(?:\([^\s()]{{0,200}}\)|{_IN_URL}{_END})",
            r"(?<![\w.+-])[A-Za-z0-9][A-Za-z0-9._+-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
            r"`[^`]{1,200}`",
            r"</?[A-Za-z][^<>]{0,500}>|&(?:[a-z]{2,8}|#\d{1,6});",
            r"\{\{[^{}]{0,100}\}\}|[$%#]?\{[^{}]{0,100}\}|\$\([\w.]{1,50}\)|\$[A-Za-z_][A-Za-z0-9_]{0,50}\$?",
            r"%[A-Z_]{2,50}[0-9]?%?|%(?:\(\w{1,50}\)|\d{1,2}\$)?[-+#0']?[\d*]{0,3}(?:\.[\d*]{1,2})?[hlz]{0,2}[sdiufgxXcp@]",
            r"(?<![\w/.~])(?:~|\.{1,2})?(?:/[A-Za-z0-9_.-]{0,100}[A-Za-z0-9]){2,}",  # a path
            r"(?<![A-Za-z0-9_.-])[A-Za-z0-9]{1,50}(?:_[A-Za-z0-9]{1,50})+(?:\.[a-z]{1,4}\b)?",  # a name in code
            rf"(?<![A-Za-z0-9_.-])[A-Za-z0-9-]{{1,50}}\.(?:{_EXTENSIONS})\b",
            r"(?<!\d)%\d{1,2}(?!\d)|\\[nt]",
            r"(?<![A-Za-z0-9])(?:[A-Z][A-Za-z]{1,15}:\d{4,}|[A-Za-z0-9]{0,50}X\d[A-Za-z0-9]*)",  # a CURIE; no stand-in
        )
    )
)
_NUMBER = re.compile(r"(?:(?<![^\s(])[-−+])?(?<![A-Za-z\d])(?!\d{3}0s\b)\d+(?:[.,:]\d+)*")  # "1990s" may become "90er"
_SEPARATOR = r"[.,'’ \xa0\u202f]"


def literals_in(text: str) -> Iterator[re.Match[str]]:
    return _LITERAL.finditer(text)


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    return _NUMBER.finditer(text)


def pattern_of_number(number: str) -> re.Pattern[str]:
    """With any language's separators: 25,000 may become 25.000 or 25 000, but 2.5 never 25."""
    first, *groups = re.split(r"([.,])", number)
    is_grouped = bool(re.fullmatch(r"\D?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", number))
    pattern = re.escape(first)
    for separator, digits in zip(groups[::2], groups[1::2], strict=True):
        is_thousands = separator == "," and is_grouped
        pattern += (f"{_SEPARATOR}?" if is_thousands else "[.,]") + re.escape(digits)
    return re.compile(rf"(?<!\d)(?<!\d[.,]){pattern}(?![.,]?\d)")
