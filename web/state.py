"""What the routes share."""

from dataclasses import dataclass, field

from flask import current_app, g

from kg.concurrency import ConcurrencyLimit
from kg.lookup.concepts import Concepts
from kg.workspace import Workspace
from web.consumers import Consumers
from web.jobs.runner import Jobs
from web.server.commit_worker import CommitWorker
from web.server.metrics import Metrics
from web.server.site import Site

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


def concepts() -> Concepts:
    """Looked up once a request, since a page asks for hundreds of labels."""
    if "concepts" not in g:
        g.concepts = workspace().concepts
    return g.concepts  # type: ignore[no-any-return]
