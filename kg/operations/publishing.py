"""Sending the asserted and the reasoned graph to another store."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pyoxigraph import DefaultGraph, NamedNode, RdfFormat, Store

from kg.errors import InputError, RemoteError
from kg.operations.graph_store_client import DEFAULT, GraphStoreClient
from kg.operations.journal_copy import working_copy
from kg.operations.scratch import scratch
from kg.progress import SILENT, Progress
from kg.reasoning.individuals.index import IndividualIndex
from kg.sparql.reasoned import ReasonedView
from kg.storage.derived.snapshot import Snapshot
from kg.storage.folder import Folder


class PublishStatus(StrEnum):
    """How far one graph got into the other store."""

    PUBLISHED = "published"  # and read back with as many triples, or more
    UNCONFIRMED = "unconfirmed"  # the store said yes, and does not show it
    FAILED = "failed"
    NOT_SENT = "not-sent"


@dataclass(frozen=True)
class PublishedGraph:
    """The outcome of sending one view."""

    view: str
    graph: str
    state: PublishStatus
    triples: int = 0
    problem: str = ""


@dataclass(frozen=True)
class Publication:
    """The outcome of sending both views of a revision."""

    url: str
    revision: int
    graphs: list[PublishedGraph]


def graph_names(ontology: str | None, asserted: str | None, reasoned: str | None) -> dict[str, str]:
    """By default they are the ontology's own, so that no one else's graph is replaced."""
    asserted = asserted or ontology
    stem = ontology if asserted == DEFAULT else asserted
    reasoned = reasoned or (stem and f"{stem.rstrip('/#')}/reasoned")
    if not asserted or not reasoned:
        option = "--reasoned-graph" if asserted else "--graph"
        raise InputError(f"The ontology has no IRI to name a graph after. Give one with {option}.")
    if asserted == reasoned:
        raise InputError("The asserted and the reasoned graph need different names.")
    for name in {asserted, reasoned} - {DEFAULT}:
        try:
            NamedNode(name)
        except ValueError:
            raise InputError(f"A graph is named by a whole IRI or as “{DEFAULT}”, and “{name}” is neither.") from None
    return {"asserted": asserted, "reasoned": reasoned}


def publish(folder: Folder, to: GraphStoreClient, names: dict[str, str], progress: Progress = SILENT) -> Publication:
    """Both are of one revision, and without the instance data. It stops at the first failure."""
    with scratch(folder.derived, "publish") as temporary:
        if folder.journal.data_revision:
            folder = working_copy(folder, temporary)
            folder.data.erase()
        view, sent = ReasonedView(folder, IndividualIndex(folder)), list[PublishedGraph]()
        while (asserted := folder.snapshot()).revision != (reasoned := view.snapshot()).revision:
            pass
        for name, snapshot in progress.track([("asserted", asserted), ("reasoned", reasoned)], "Publishing"):
            if sent and sent[-1].state is PublishStatus.FAILED:
                sent.append(PublishedGraph(name, names[name], PublishStatus.NOT_SENT))
            else:
                sent.append(_send(name, names[name], snapshot, to, temporary / "graph.nt"))
    return Publication(to.name, asserted.revision, sent)


def _send(view: str, graph: str, snapshot: Snapshot, to: GraphStoreClient, file: Path) -> PublishedGraph:
    Store.read_only(str(snapshot.path)).dump(file, RdfFormat.N_TRIPLES, from_graph=DefaultGraph())
    with file.open("rb") as lines:
        triples = sum(1 for _ in lines)
    try:
        to.put(graph, file)
    except RemoteError as error:
        return PublishedGraph(view, graph, PublishStatus.FAILED, triples, str(error))
    try:
        held = to.count(graph)
    except RemoteError as error:
        return PublishedGraph(view, graph, PublishStatus.UNCONFIRMED, triples, f"It cannot be read back. {error}")
    if held < triples:  # a store that reasons may show more
        return PublishedGraph(
            view, graph, PublishStatus.UNCONFIRMED, triples, f"The store shows only {held:,} of its triples."
        )
    return PublishedGraph(view, graph, PublishStatus.PUBLISHED, triples)
