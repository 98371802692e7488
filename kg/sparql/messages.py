"""What the pool and its workers send each other."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from kg.model.axioms import Delta
    from kg.model.data import GraphChange

JSON_RESULTS = "application/sparql-results+json"
TABLE_TYPES = (JSON_RESULTS, "application/sparql-results+xml", "text/csv", "text/tab-separated-values")
GRAPH_TYPES = ("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json")


class WorkerContext(NamedTuple):
    """All that stays the same from one request to the next."""

    snapshot: str
    name: str | None  # the ontology's IRI, which stands for the default graph
    base: str
    prefixes: dict[str, str]
    remote_hosts: list[str]
    seconds: float
    result_bytes: int
    update_triples: int


class Dataset(NamedTuple):
    """The graphs that the protocol's parameters choose. They win over those in the text."""

    default: tuple[str, ...] = ()
    named: tuple[str, ...] = ()


class Query(NamedTuple):
    """A SPARQL query, with the media types that its client accepts."""

    text: str
    table_type: str | None = JSON_RESULTS  # None if the client takes no table
    graph_type: str | None = GRAPH_TYPES[0]
    dataset: Dataset | None = None


class Dump(NamedTuple):
    """A request to write a whole graph to a file."""

    graph: str | None  # None for the default graph
    media_type: str
    file: str


class Update(NamedTuple):
    """A request to try a SPARQL update on a copy of the store."""

    text: str
    dataset: Dataset | None
    scratch: str  # a folder to try it in
    ontology: str  # the snapshot without the data
    data_graphs: frozenset[str]


class UpdateEffect(NamedTuple):
    """What an update would do."""

    axioms: "Delta"
    data: "list[GraphChange]"
    dropped: frozenset[str] = frozenset()  # graphs of data that go whole, whatever their size


class Trial(NamedTuple):
    """A request for the rows that some queries would gain by a change, or without one for all that they have."""

    queries: dict[str, str]
    delta: "Delta | None"
    scratch: str


Row = tuple[str, ...]  # an IRI in angle brackets, a text in quotes, or "[]"
Request = Query | Dump | Update | Trial


class QueryResult(NamedTuple):
    """A serialised answer, with its media type."""

    media_type: str
    body: bytes
