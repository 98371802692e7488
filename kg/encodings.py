"""Turning the bytes of users' documents and tables into text."""

import codecs
from typing import NamedTuple

from kg.errors import ContentError, Hint, InputError
from kg.progress import SILENT, Progress

BOM = "\ufeff"
ZIP_MAGIC = b"PK\x03\x04"
# These codecs keep the mark as a character, so that a text encodes back to its bytes.
_MARKED = {BOM.encode(codec): codec for codec in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")}
_PRIORS: dict[str | None, float] = {"cp1252": 1.15}  # one accent in English fits several code pages about as well


class Decoded(NamedTuple):
    """A text, with the encoding that it was read in."""

    text: str  # without a byte order mark
    encoding: str

    def warning(self, advice: str) -> str:
        """Empty for UTF-8. `advice` follows an encoding that may be the wrong one."""
        question = "" if self.encoding.startswith("utf") else f" Do its letters look wrong? {advice}"
        return "" if self.encoding == "utf-8" else f"it is read in the encoding {self.encoding}.{question}"


def checked_encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")  # `lookup` alone would also take base64 and its like
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding “{name}”. Give one such as windows-1252, gbk or shift_jis.") from None
    return codecs.lookup(name).name if name else None


def marked_codec(data: bytes) -> str | None:
    """That of a byte order mark."""
    return next((codec for mark, codec in _MARKED.items() if data.startswith(mark)), None)


def decode_text(data: bytes, encoding: str | None = None) -> Decoded:
    """Unicode tells itself apart, so `encoding` is for all else, and may be given for a folder that has both."""
    import chardet  # slow to load

    era = chardet.EncodingEra.MODERN_WEB  # with the ISO, DOS and Mac code pages, it misreads many a short Western text
    guesses = chardet.detect_all(data, True, encoding_era=era, max_bytes=len(data) + 1, compat_names=False)
    best = max(guesses, key=lambda guess: guess["confidence"] * _PRIORS.get(guess["encoding"], 1))
    found = best["encoding"] or "ascii"
    codec = found if found.startswith("utf") else checked_encoding(encoding) or found.replace("ascii", "utf-8")
    try:
        text = data.decode(codec := marked_codec(data) or codec)
    except UnicodeError as error:
        raise ContentError(f"this is not text, or its encoding is not {codec}.", hint=Hint.ENCODING) from error
    if "\0" in text:
        raise ContentError("this is not text. Save it as UTF-8.")
    return Decoded(text.removeprefix(BOM), codecs.lookup(codec).name)


def text_of(data: bytes, name: object, encoding: str | None = None, progress: Progress = SILENT) -> str:
    """Says which encoding it took, unless that is UTF-8."""
    decoded = decode_text(data, encoding)
    if warning := decoded.warning(Hint.ENCODING.worded(progress.hints)):
        progress.warn(f"{name}: {warning}")
    return decoded.text


def sheet_of(data: bytes, name: object, kind: str, encoding: str | None, progress: Progress) -> bytes | str:
    """A workbook as it is, and any other table as text. `kind` is its extension."""
    return data if is_workbook(data, kind) else text_of(data, name, encoding, progress)


def is_workbook(data: bytes, extension: str) -> bool:
    return extension == ".xlsx" or data.startswith(ZIP_MAGIC)
