"""Descriptions as Turtle."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Self

from kg.formats.rdf.layout import Abbreviations, Description, Object
from kg.formats.rdf.triples import is_blank, quoted
from kg.formats.spelling import Spelling
from kg.model import vocabulary as v
from kg.model.axioms import Text

_SAMPLE = 200_000  # the characters that tell a file's layout
_SECOND_LINE = re.compile(r"^([^\s#@\[]\S*) [^\r\n]*;[ \t]*\r?\n([ \t]+)\S", re.MULTILINE)


class TurtleWriter:
    """Without an `indent`, properties line up behind their subject, as the OWL API has them."""

    def __init__(
        self, prefixes: Mapping[str, str], spelling: Spelling, indent: str = "    ", typing: str = "a"
    ) -> None:
        self._short = Abbreviations(prefixes)
        self._spelling = spelling
        self._indent = indent
        self._typing = typing

    @classmethod
    def for_file(cls, text: str, prefixes: Mapping[str, str], spelling: Spelling) -> Self:
        start = text[:_SAMPLE]
        pairs = _SECOND_LINE.findall(start)
        [(indent, count)] = Counter(indent for _, indent in pairs).most_common(1) or [("    ", 0)]
        is_aligned = sum(len(indent) == len(subject) + 1 for subject, indent in pairs) > count
        is_spelt_out = prefixes.get("rdf") == v.RDF and start.count("rdf:type ") > len(re.findall(r"\sa \S*:", start))
        return cls(prefixes, spelling, "" if is_aligned else indent, "rdf:type" if is_spelt_out else "a")

    def graph(self, name: str, descriptions: list[Description]) -> str:
        body = self.statements(descriptions)
        return f"\n{self.term(name)} {{{body}}}\n" if name else body

    def statements(self, descriptions: list[Description]) -> str:
        return "".join(f"\n{self.statement(about)}\n" for about in descriptions)

    def statement(self, about: Description) -> str:
        subject = self.term(about.subject) if about.subject else "[]"
        return f"{subject} {self._properties(about, self._indent or ' ' * (len(subject) + 1))} ."

    def predicate(self, iri: str) -> str:
        return self._typing if iri == v.TYPE else self.term(iri)

    def term(self, value: Object, indent: str = "") -> str:
        if isinstance(value, Text):
            value = self._spelling.text(value)
            suffix = f"@{value.language}" if value.language else value.datatype and "^^" + self.term(value.datatype)
            return quoted(value.value) + suffix
        if isinstance(value, str):
            if is_blank(value):
                return self._spelling.blank_node(value)
            return self._short.get(value) or f"<{self._spelling.iri(value)}>"
        if isinstance(value, list):
            return f"( {' '.join(self.term(member, indent) for member in value)} )"
        flat = all(isinstance(part, str | Text) for _, part in value.statements)
        return f"[ {self._properties(value, indent + (self._indent or '    '), ' ; ' if flat else '')} ]"

    def _properties(self, about: Description, indent: str, separator: str = "") -> str:
        return (separator or f" ;\n{indent}").join(
            f"{self.predicate(predicate)} {self.term(value, indent)}" for predicate, value in about.statements
        )
