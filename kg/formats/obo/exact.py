"""Clauses for a file that will be imported again. One that read back as another axiom would then be there twice."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from kg.formats.obo import syntax
from kg.formats.obo.clauses import Clauses
from kg.formats.obo.header import header_lines
from kg.formats.obo.translation import Translation
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, canonical, gist


class ExactClauses(Clauses):
    def __init__(self, translation: Translation, labels: Mapping[str, str], default_namespace: str) -> None:
        super().__init__(translation.ids, labels, default_namespace)
        self._translation = translation

    def header(self, axioms: Iterable[Axiom]) -> Iterator[str]:
        for axiom in axioms:
            lines = list(header_lines(axiom, self))
            clauses = syntax.parse(lines)[0][0].clauses
            if self._is_among(axiom, [read for one in clauses for read in self._translation.header_clause(one)]):
                yield from lines
            else:
                self.unheld.append(axiom)

    def _lines(self, kind: str, axiom: Axiom) -> Iterator[str]:
        lines = list(self.property_value(axiom) if axiom.predicate == v.ALT_LABEL else super()._lines(kind, axiom))
        stanza = syntax.parse([f"[{kind}]", f"id: {self._id(str(axiom.subject))}", *lines])[0][1]
        read = [read for _, axioms in self._translation.stanza(stanza) for read in axioms]
        return iter(lines if self._is_among(axiom, read) else ())

    def _is_among(self, axiom: Axiom, read: Sequence[Axiom]) -> bool:
        """With other annotations it is written, and counts as unheld too."""
        same = [other for other in read if gist(other) == gist(axiom)]
        if same and canonical(axiom) not in map(canonical, same):
            self.unheld.append(axiom)
        return bool(same)
