"""Ontograft's core: a workspace that holds an ontology and checks every change to it."""

from typing import TYPE_CHECKING, Any

from kg.errors import InputError, OntograftError

if TYPE_CHECKING:
    from kg.workspace import Workspace

__all__ = ["InputError", "OntograftError", "Workspace"]


def __getattr__(name: str) -> Any:
    # Loaded on use, so that a query worker starts without the rest of the core.
    if name == "Workspace":
        from kg.workspace import Workspace

        return Workspace
    raise AttributeError(name)
