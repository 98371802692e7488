"""Ontograft's core: a workspace that holds an ontology and checks every change to it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kg.errors import InputError, NotFoundError, OntograftError

if TYPE_CHECKING:
    from kg.lookup.annotation.recogniser import Mention
    from kg.lookup.search.names import Match
    from kg.model.concept import Concept
    from kg.navigation.batches import Result, batch
    from kg.navigation.ontology import Ontology
    from kg.navigation.results import Page, Route, Similarity, Statement, Term
    from kg.workspace import Workspace

__all__ = [
    "Concept",
    "InputError",
    "Match",
    "Mention",
    "NotFoundError",
    "OntograftError",
    "Ontology",
    "Page",
    "Result",
    "Route",
    "Similarity",
    "Statement",
    "Term",
    "Workspace",
    "batch",
]
_MODULES = {
    "lookup.annotation.recogniser": ["Mention"],
    "lookup.search.names": ["Match"],
    "model.concept": ["Concept"],
    "navigation.results": ["Page", "Route", "Similarity", "Statement", "Term"],
    "navigation.batches": ["Result", "batch"],
    "navigation.ontology": ["Ontology"],
    "workspace": ["Workspace"],
}


def __getattr__(name: str) -> Any:
    # Loaded on use, so that a query worker starts without the rest of the core.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"kg.{module}"), name)
    raise AttributeError(f"module 'kg' has no attribute {name!r}")
