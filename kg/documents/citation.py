"""A document's own PMID or DOI, as opposed to those that it cites."""

import re

_OPENING_CHARACTERS = 5000
_PMID = r"(?P<PMID>[1-9][0-9]{0,8})(?![0-9])"
_DOI = r"(?P<DOI>10\.[0-9]{4,9}/[^\s\"]*[^\s\".,;)\]])"
_DOI_MARK = r"(?:doi\s*:?\s*)?(?:https?://(?:dx\.)?doi\.org/|doi\s*:?\s*)"
# On a line of its own or at the end of a citation line, and so not in the brackets of a running text.
_OWN = [
    re.compile(rf"(?:^|[.;|]\s)\s*{pattern}", re.IGNORECASE | re.MULTILINE)
    for pattern in (rf"PMID\s*[:-]?\s*{_PMID}", _DOI_MARK + _DOI)
]
_REFERENCES = re.compile(r"^[#\s\d.]*(references|bibliography|literature cited)\W*$", re.IGNORECASE | re.MULTILINE)


def citation_in(file_name: str, text: str) -> str:
    """From the file's name, or from its opening if that names just one."""
    if named := re.match(rf"(?:pmid|pubmed)[ _-]?{_PMID}", file_name, re.IGNORECASE):
        return _spelt(named)
    opening = _REFERENCES.split(text[:_OPENING_CHARACTERS])[0]
    found = ({_spelt(match) for match in pattern.finditer(opening)} for pattern in _OWN)
    return next((citations.pop() for citations in found if len(citations) == 1), "")


def citation_of(heading: str, cell: str) -> str:
    """From a table's column of DOIs or PMIDs."""
    pattern = rf"(?:{_DOI_MARK})?{_DOI}" if heading == "doi" else rf"(?:PMID\s*:?\s*)?{_PMID}(?:\.0)?"
    match = re.fullmatch(pattern, cell, re.IGNORECASE)
    return _spelt(match) if match else ""


def _spelt(match: re.Match[str]) -> str:
    return f"{match.lastgroup}:{match[str(match.lastgroup)]}"
