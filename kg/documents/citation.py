"""A document's own PMID or DOI, as opposed to those that it cites."""

import re
from collections.abc import Iterable

_PMID = r"(?P<PMID>[1-9][0-9]{0,8})(?![0-9])"
_DOI = r"(?P<DOI>10\.[0-9]{4,9}/[^\s\"]*[^\s\".,;)\]])"
_DOI_MARK = r"(?:doi ?:? *)?(?:(?:https?://)?(?:dx\.)?doi\.org/|doi ?:? *)"
# On a line of its own or at the end of a citation line, and so not in the brackets of a running text.
_OWN = [
    re.compile(rf"(?:^|[.;|]\s)[ \t]*{pattern}", re.IGNORECASE | re.MULTILINE)
    for pattern in (rf"PMID ?[:-]? *{_PMID}", _DOI_MARK + _DOI)
]


def citations_in(opening: str) -> list[str]:
    """The PMID and the DOI, each if the opening names just one."""
    found = ({_spelt(match) for match in pattern.finditer(opening)} for pattern in _OWN)
    return [citations.pop() for citations in found if len(citations) == 1]


def doi_in(imprint: str) -> str:
    """From text that can only be about the document itself, such as a running head."""
    found = {_spelt(match) for match in re.finditer(_DOI, imprint)}
    return found.pop() if len(found) == 1 else ""


def citation_in_name(file_name: str) -> str:
    named = re.match(rf"(?:pmid|pubmed)[ _-]?{_PMID}", file_name, re.IGNORECASE)
    return _spelt(named) if named else ""


def citation_of(kind: str, value: str) -> str:
    """From a field for a "doi" or else a PMID."""
    pattern = rf"(?:{_DOI_MARK})?{_DOI}" if kind == "doi" else rf"(?:PMID ?:? *)?{_PMID}(?:\.0)?"
    if re.fullmatch(r"\d{1,3}([,.'\s])\d{3}(?:\1\d{3})?", value := value.strip()):  # formatted as a number
        value = re.sub(r"\D", "", value)
    match = re.fullmatch(pattern, value, re.IGNORECASE)
    return _spelt(match) if match else ""


def one_of_each(citations: Iterable[str]) -> list[str]:
    """The first PMID, and then the first DOI."""
    given = list(citations)
    return list(filter(None, (next((c for c in given if c.startswith(kind)), "") for kind in ("PMID:", "DOI:"))))


def _spelt(match: re.Match[str]) -> str:
    return f"{match.lastgroup}:{match[str(match.lastgroup)]}"
