"""Operations, and the planner that turns them into axioms."""

# Defining an operation registers it, so that the journal can read it and the API offers it.
from kg.curation.changes import additions, annotation, edits, logical_definition, retirement

__all__ = ["additions", "annotation", "edits", "logical_definition", "retirement"]
