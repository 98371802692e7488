"""A glossary as an ontology, for the translation benchmarks."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from kg import Workspace

NO_TERMS = {"qqq": ["qqq"]}  # an ontology needs a concept, and no text has this one


def workspace_with_terms(folder: Path, terms: Mapping[str, Sequence[str]], pair: tuple[str, str]) -> Workspace:
    """A concept for each translation of each term, so a term with several is an ambiguous name."""
    senses = [(term, target) for term, targets in terms.items() for target in targets]
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for number, sense in enumerate(senses):
        labels = (f"{json.dumps(text, ensure_ascii=False)}@{tag}" for text, tag in zip(sense, pair, strict=True))
        lines.append(f"<http://example.org/term/{number:05}> a skos:Concept ; skos:prefLabel {', '.join(labels)} .")
    folder.mkdir()
    (folder / "terms.ttl").write_text("\n".join(lines), "utf-8")
    Workspace.import_file(folder / "terms.ttl", folder / "workspace")
    return Workspace(folder / "workspace")
