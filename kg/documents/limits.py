"""What no reader of documents goes past."""

from io import BytesIO
from zipfile import ZipFile

from kg.errors import ContentError

MAX_CHARACTERS = 5_000_000
MAX_PAGES = 5000
MAX_UNPACKED_BYTES = 2**29
MAX_MARKUP_BYTES = 2**27  # of what is parsed as a whole, since a tree takes many times the size of its markup
TOO_LONG = f"a document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it."
TOO_DEEP = "it is nested deeper than the limit of 256 levels."  # libxml2's own
TOO_MUCH_MARKUP = "it holds more than the limit of 128 MiB of markup. Split it."


def check_archive(data: bytes) -> None:
    """The stated sizes can be trusted: `zipfile` unpacks no part beyond its own."""
    parts = ZipFile(BytesIO(data)).infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise ContentError("the file unpacks to more than the limit of 0.5 GiB.")
    if sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels"))) > MAX_MARKUP_BYTES:
        raise ContentError(TOO_MUCH_MARKUP)
