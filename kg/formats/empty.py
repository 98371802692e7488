"""The file of an ontology that has no concepts yet."""

from pathlib import Path

from kg.model.profile import Dialect


def write_empty(path: Path, iri: str, dialect: Dialect) -> None:
    path.write_text(f"<{iri}> a <http://www.w3.org/2002/07/owl#Ontology> .\n")
