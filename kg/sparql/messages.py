"""What the pool and its workers send each other."""

from dataclasses import dataclass

JSON_RESULTS = "application/sparql-results+json"
TABLE_TYPES = (JSON_RESULTS, "application/sparql-results+xml", "text/csv", "text/tab-separated-values")
GRAPH_TYPES = ("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json")


@dataclass(frozen=True)
class Request:
    snapshot: str
    query: str
    prefixes: dict[str, str]
    table_type: str
    graph_type: str
    max_bytes: int


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes
