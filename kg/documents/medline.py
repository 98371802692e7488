"""MEDLINE records, which PubMed saves as .nbib and .txt."""

import re
from collections.abc import Iterator

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.prose import Paragraph, compose, legible, one_line

_RECORD = re.compile(r"^(?=PMID- )", re.MULTILINE)
_FIELD = re.compile(r"^([A-Z]{2,4}) {0,2}- (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def is_medline(text: str) -> bool:
    return bool(re.match(r"\s*PMID- \d+\s+[A-Z]{2,4} {0,2}- ", text))


def read_medline(text: str, name: str) -> Iterator[Document]:
    for number, record in enumerate(_RECORD.split(legible(text))[1:], 1):
        fields = [(tag, one_line(value)) for tag, value in _FIELD.findall(record)]
        dois = (value.removesuffix("[doi]") for tag, value in fields if tag in ("AID", "LID"))
        yield compose(
            f"{name}, article {number}",
            [Paragraph(value) for tag, value in fields if tag == "AB"],
            next((value for wanted in ("TI", "BTI") for tag, value in fields if tag == wanted), ""),
            [citation_of("pmid", dict(fields).get("PMID", "")), *(citation_of("doi", doi) for doi in dois)],
        )
