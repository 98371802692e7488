"""What the routes share."""

from dataclasses import dataclass, field

from flask import current_app, g, request

from kg.concurrency import ConcurrencyLimit
from kg.lookup.concepts import Concepts
from kg.lookup.resources import Resources
from kg.model.names import primary_language
from kg.reasoning.state import State
from kg.workspace import Workspace
from web.consumers import Consumers
from web.jobs.runner import Jobs
from web.server.commit_worker import CommitWorker
from web.server.metrics import Metrics
from web.server.site import Site

LANGUAGE_COOKIE = "ontograft-language"
_MOST_EXPLANATIONS = 2
_WAIT_SECONDS = 1


@dataclass(frozen=True)
class AppState:
    """The workspace and the services that all requests share."""

    workspace: Workspace
    site: Site
    jobs: Jobs
    commit_worker: CommitWorker
    consumers: Consumers
    metrics: Metrics
    link_sessions: set[str] = field(default_factory=set)  # the secrets of those who came by the login link
    # An explanation may start Java, and any visitor may ask for one.
    explaining: ConcurrencyLimit = field(
        default_factory=lambda: ConcurrencyLimit(
            _MOST_EXPLANATIONS, _WAIT_SECONDS, "Other explanations are being worked out."
        )
    )


def state() -> AppState:
    return current_app.extensions["ontograft"]  # type: ignore[no-any-return]


def workspace() -> Workspace:
    return state().workspace


def reading() -> State:
    """The latest revision in the reader's language. It is found once a request, as a page has many labels."""
    if "reading" not in g:
        latest = workspace().state
        g.reading = latest.speaking(_chosen(latest.concepts.label_languages()))
    return g.reading  # type: ignore[no-any-return]


def concepts() -> Concepts:
    return reading().concepts


def resources() -> Resources:
    if not (found := reading().resources).is_data_indexed:
        reading().individuals.tables()
    return found


def language() -> str:
    """The reader's. Empty for the ontology's own."""
    return concepts().language


def _chosen(languages: list[str]) -> str:
    """The reader's own choice, or else the first of the browser's in which the ontology has labels."""
    accepted = (primary_language(tag) for tag, quality in request.accept_languages if quality)
    return next((tag for tag in (request.cookies.get(LANGUAGE_COOKIE), *accepted) if tag in languages), "")
