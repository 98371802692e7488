"""From Oxigraph's parsers to a Parsed."""

from collections.abc import Iterable

from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from kg.errors import ContentError
from kg.formats.parsed import Parsed
from kg.formats.rdf.triples import text_of
from kg.formats.repairs import Repairs
from kg.model.axioms import Text
from kg.model.data import Triple

TRIPLE_TERMS = "it holds RDF 1.2 triple terms, which OWL and SKOS do not have."


class TripleCollector:
    """Gathers a parser's quads by graph, and repairs their IRIs and language tags."""

    def __init__(self, *, keep_labels: bool = False) -> None:
        """Blank nodes are numbered, as a parser names them at random."""
        self.repairs = Repairs()
        self._graphs: dict[str, dict[Triple, None]] = {}
        self._blanks: dict[str, str] = {}
        self._keep_labels = keep_labels

    def add(self, quads: Iterable[Quad]) -> list[Triple]:
        triples, iri, name = [], self.repairs.iri, self._name
        for quad in quads:
            node, graph = quad.object, quad.graph_name
            value = self._text(node) if isinstance(node, Literal) else name(node)
            triples.append((name(quad.subject), iri(quad.predicate.value), value))
            self._graphs.setdefault("" if isinstance(graph, DefaultGraph) else name(graph), {})[triples[-1]] = None
        return triples

    def graph(self, name: str) -> list[Triple]:
        return list(self._graphs.get(name, ()))

    def parsed(self, prefixes: dict[str, str]) -> Parsed:
        """Without axioms, which instance data has no need of."""
        graphs = {name: list(triples) for name, triples in self._graphs.items()}
        return Parsed([], prefixes, self.repairs.warnings, graphs, spellings=self.repairs.spellings)

    def _name(self, node: object) -> str:
        if isinstance(node, NamedNode):
            return self.repairs.iri(node.value)
        if not isinstance(node, BlankNode):
            raise ContentError(TRIPLE_TERMS)
        return str(node) if self._keep_labels else self._blanks.setdefault(node.value, f"_:b{len(self._blanks)}")

    def _text(self, literal: Literal) -> Text:
        value, language, datatype = text_of(literal)
        return Text(value, self.repairs.language(language), datatype and self.repairs.iri(datatype))
