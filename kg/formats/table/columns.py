"""A term table's columns, and the cells that hold several values."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, unquote

from kg.formats.repairs import escape_iri
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Some, Text
from kg.model.names import normalise
from kg.model.prefixes import Prefixes
from kg.tables.table import is_placeholder

NAMESPACE = "https://example.org/terms/"  # for IDs that are neither IRIs nor CURIEs
# The first heading is the one that is written.
HEADINGS = {
    headings.partition(",")[0]: headings.split(", ")
    for headings in (
        "id, identifier, iri, uri, curie, code, term id, concept id, class id",
        "label, name, term, concept, preferred label, preflabel, pref label, preferred term, term name",
        "parent, parents, parent s, parent id, parent ids, parent term, is a, isa, broader, subclass of, subclassof",
        "part of, partof, is part of",
        "synonyms, synonym, synonym s, exact synonyms, alternative labels, alt labels, altlabel",
        "definition, definitions, def, description",
        "related to, related",
        "exact matches, exact match, exactmatch",
        "change notes, change note",
        "obsolete, deprecated, retired, is obsolete",
    )
}
TEXTS = {"label": v.LABEL, "definition": v.OBO_DEFINITION, "synonyms": v.EXACT_SYNONYM, "change notes": v.CHANGE_NOTE}
REFERENCES = ("parent", "part of", "related to")
MATCHES = "exact matches"  # IRIs or CURIEs of other ontologies
STATING = (*TEXTS, *REFERENCES, MATCHES)
SINGLE = ("id", "label", "definition", "obsolete")
NO_LABEL_COLUMN = "a term table needs a column “label”"
_PREFIXES = Prefixes({})
# With the truth values of spreadsheets in other languages.
_TRUE = (
    "true t yes y 1 x ✓ ✔ obsolete deprecated retired wahr ja vrai oui verdadero verdadeiro vero si sí sim waar sant"
)
_TRUE += " sann sand tosi prawda pravda igaz истина да 是 はい"
_FALSE = (
    "false f no n 0 active current valid falsch nein faux non falso não onwaar nee falskt usann falsk epätosi fałsz"
)
_FALSE += " nepravda hamis ложь нет 否 いいえ"
_TRUTH = {"": False} | dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)


def column_of(heading: str) -> str | None:
    """“Synonym 2” is a column of synonyms too."""
    name = re.sub(r" ?\d+$", "", normalise(heading))
    return next((column for column, headings in HEADINGS.items() if name in headings), None)


def suits_as_header(cells: list[str]) -> int:
    labelled = any(normalise(cell) in HEADINGS["label"] for cell in cells)
    return len(set(filter(None, map(column_of, cells)))) if labelled else 0


def truth_of(cell: str) -> bool | None:
    """None if it is neither."""
    return False if is_placeholder(cell) else _TRUTH.get(cell.lower().removesuffix(".0"))


def iri_of(identifier: str) -> str:
    """Raises ValueError when the ID gives no valid IRI."""
    if re.match(r"[A-Za-z][\w.+-]*:\S", identifier):
        return escape_iri(_PREFIXES.expand(identifier))
    return NAMESPACE + quote(identifier, safe="")


def identifier_of(iri: str) -> str:
    return unquote(iri.removeprefix(NAMESPACE)) if iri.startswith(NAMESPACE) else _PREFIXES.shorten(iri)


def is_match(reference: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][\w.+-]*:\S+", reference))


def match_of(iri: str) -> str:
    """Unlike an ID, it always has a prefix."""
    return _PREFIXES.shorten(iri)


def axiom_of(subject: str, column: str, value: str) -> Axiom:
    """`value` is a text or, in a column of references or matches, an IRI."""
    if column in TEXTS:
        return Axiom(subject, TEXTS[column], Text(value))
    if column in ("related to", MATCHES):
        return Axiom(subject, v.EXACT_MATCH if column == MATCHES else v.RELATED, value)
    return Axiom(subject, v.SUBCLASS_OF, Some(v.BFO_PART_OF, value) if column == "part of" else value)


def cell_of(axiom: Axiom) -> tuple[str, str] | None:
    """The column and the value that state the axiom, if any do."""
    if axiom.statement[1:] == (v.DEPRECATED, TRUE):
        return "obsolete", "true"
    value = axiom.value.filler if isinstance(axiom.value, Some) else axiom.value
    text = value.value if isinstance(value, Text) else str(value)
    columns = (c for c in STATING if axiom_of(str(axiom.subject), c, text).statement == axiom.statement)
    return next(((column, text) for column in columns), None)


@dataclass(frozen=True)
class Lists:
    """A column separates values by bars if any of its cells does, else by semicolons. A line break always does."""

    separator: str
    is_na_a_name: bool = False

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Lists":
        counts = Counter(cells)
        has_bars = any(re.search(r"(?<!\\)\|", cell) for cell in counts)
        # R writes "NA" in every empty cell. One beside empty cells is noradrenaline or North America.
        return cls("|" if has_bars else ";", counts["NA"] == 1 and "" in counts)

    def is_blank(self, cell: str) -> bool:
        return is_placeholder(cell) and not (self.is_na_a_name and cell == "NA")

    def split(self, cell: str) -> list[str]:
        values = re.split(rf"(?<!\\)[{self.separator}]|[\r\n]", cell)
        return [re.sub(r"\\([|;])", r"\1", value.strip()) for value in values if value.strip()]

    def join(self, values: Iterable[str], cell: str = "") -> str:
        """Adds the values to the cell."""
        escaped = [re.sub(r"[|;]", r"\\\g<0>", " ".join(value.split())) for value in values]
        gap = "; " if self.separator == ";" else "|"
        # A space keeps a closing backslash from escaping the separator.
        parts = ("" if self.is_blank(cell) else cell, *escaped)
        joined = gap.join(part + " " * part.endswith("\\") for part in parts if part).strip()
        return joined + self.separator * is_placeholder(joined)  # "NA" alone would read as no value
