"""What every reader and every writer returns."""

from dataclasses import dataclass, field
from functools import cached_property

from kg.formats.rdf.triples import to_triples
from kg.formats.repairs import is_iri
from kg.model.axioms import Axiom
from kg.model.data import Triple

# Relative IRIs resolve against this, so that they do not depend on where the file lies.
BASE = "file:///ontology/"


@dataclass
class Parsed:
    """A file's axioms and prefixes, with what else its reader found."""

    axioms: list[Axiom]
    prefixes: dict[str, str]
    warnings: list[str] = field(default_factory=list)
    graphs: dict[str, list[Triple]] | None = None  # an RDF file's own triples, by graph name
    implied: list[Axiom] = field(default_factory=list)  # declarations of what an OBO file only refers to
    assumed: list[Axiom] = field(default_factory=list)  # declarations among `axioms` that the file leaves out
    gaps: list[str] = field(default_factory=list)  # sentences on axioms that the file holds, and that are not loaded
    spellings: dict[str, str] = field(default_factory=dict)  # from a repaired IRI to the file's own
    complete: bool = True  # whether the axioms hold all of the file's content
    conventions: dict[str, str] = field(default_factory=dict)  # fields of Profile that the layout decides
    encoding: str | None = None  # of a table
    ambiguity: str = ""  # why it is not imported. What has been imported before is still read as it was.

    def __post_init__(self) -> None:
        # A prefix that is declared wrongly and never used must not break queries and conversions.
        self.prefixes = {prefix: namespace for prefix, namespace in self.prefixes.items() if is_iri(namespace)}

    def with_implied(self) -> list[Axiom]:
        return [*self.axioms, *self.implied]

    @cached_property
    def triples(self) -> list[Triple]:
        if self.graphs is None:
            return to_triples(self.with_implied())
        return list(dict.fromkeys(triple for graph in self.graphs.values() for triple in graph))

    @property
    def main_graph(self) -> str:
        """The graph that additions join."""
        graphs = self.graphs or {}
        return max(graphs, key=lambda name: len(graphs[name]), default="")


@dataclass
class Written:
    """A file's bytes, with what its syntax could not express."""

    data: bytes
    inexpressible: list[Axiom] = field(default_factory=list)  # additions and removals that the syntax cannot state
    warnings: list[str] = field(default_factory=list)
