"""Instance data: triples in named graphs, beside the ontology."""

from dataclasses import dataclass
from typing import NamedTuple

from kg.model.axioms import Text

Term = str | Text  # a str is an IRI, or a blank node if it starts with "_:"
Triple = tuple[str, str, Term]
# Triples with their literals as the store spells them. Each leads to the user's own spelling, if that is another.
DataTriples = dict[Triple, Text | None]


class GraphChange(NamedTuple):
    """What goes from one graph, and what then comes."""

    graph: str
    removed: DataTriples
    added: DataTriples

    @classmethod
    def between(cls, graph: str, old: DataTriples, new: DataTriples) -> "GraphChange":
        removed, added = (
            {triple: spelt for triple, spelt in one.items() if other.get(triple, "") != spelt} if other else one
            for one, other in ((old, new), (new, old))
        )
        return cls(graph, removed, added)


@dataclass(frozen=True)
class DataGraph:
    """A named graph of instance data."""

    graph: str
    triples: int
    revision: int  # of its last change
    time: str
