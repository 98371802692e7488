"""What classification and clustering give, as JSON and as tables."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from consumers.classification.index import DegreeLevel, Index, Indexer
from consumers.classification.texts import AnalysedText, Span
from kg.tables.table import Row

_LONGEST_CELL = 30_000  # Excel's limit is a little more


class Degree(TypedDict):
    """How far a document is about one concept, from 0 to 1."""

    iri: str
    label: str
    degree: float
    level: str
    mention: str | None  # the words by which it occurs, if it does


class Quote(TypedDict):
    """A passage of a document, with its offsets."""

    start: int
    end: int
    page: int | None
    text: str


Answer = TypedDict(
    "Answer",
    {
        "document": str,
        "class": str | None,  # None for a document that fits none
        "score": float,  # by rules the number of pairs that hold, and by examples a probability
        "scores": dict[str, float],
        "concepts": list[Degree],
        "passages": list[Quote],
    },
)


class Cluster(TypedDict):
    """A group of documents, named by the concepts that set it apart."""

    name: str
    concepts: list[Degree]  # with their mean degrees
    documents: list[str]  # the most typical first


class Merged(TypedDict):
    """A phrase that was counted as a synonym of a concept."""

    text: str
    iri: str
    label: str


class Clustering(TypedDict):
    """The clusters of some documents, and those that fit none."""

    clusters: list[Cluster]  # the largest first
    unassigned: list[str]  # documents in which no concept is found
    merged: list[Merged]  # the terms and concepts that ABI took for a concept's synonyms


def degrees_in(entries: Index, text: AnalysedText, indexer: Indexer) -> list[Degree]:
    """The highest first."""
    return [
        degree_of(indexer.iris[concept], degree, text.text[start:end] or None, indexer)
        for concept, degree, start, end in sorted(entries.tolist(), key=lambda entry: -entry[1])
    ]


def degree_of(iri: str, degree: float, mention: str | None, indexer: Indexer) -> Degree:
    label = indexer.concepts.label(iri)
    return Degree(iri=iri, label=label, degree=round(degree, 3), level=str(DegreeLevel.of(degree)), mention=mention)


def quotes_at(spans: Sequence[Span], text: AnalysedText) -> list[Quote]:
    """One that lies within an earlier one is left out."""
    kept: list[Span] = []
    for start, end in spans:
        kept += [(start, end)] * (not any(first <= start and end <= last for first, last in kept))
    return [
        Quote(start=start, end=end, page=text.document.page_at(start), text=text.text[start:end]) for start, end in kept
    ]


def named(degrees: Sequence[Degree]) -> str:
    return "; ".join(f"{one['label']} ({one['level']}, {one['degree']:.2f})" for one in degrees)


def table_of_answers(answers: Sequence[Answer]) -> list[Row]:
    rows = [["document", "class", "score", "concepts", "passages"]]
    for one in answers:
        passages = " … ".join(" ".join(quote["text"].split()) for quote in one["passages"])
        rows.append([one["document"], one["class"] or "", f"{one['score']:g}", named(one["concepts"]), passages])
    return [[cell[:_LONGEST_CELL] for cell in row] for row in rows]


def table_of_clusters(found: Clustering) -> list[Row]:
    numbered = enumerate(found["clusters"], 1)
    rows = [[document, str(number), one["name"]] for number, one in numbered for document in one["documents"]]
    return [["document", "cluster", "name"], *rows, *([document, "", ""] for document in found["unassigned"])]
