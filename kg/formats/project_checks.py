"""Finding a project's checks, by the layout of the Ontology Development Kit."""

import re
from pathlib import Path

from kg.encodings import decode_text
from kg.errors import naming
from kg.files import read_bytes
from kg.model.project_checks import ProjectChecks

_ENDING = "-violation.sparql"
_CHOSEN = re.compile(r"^SPARQL_VALIDATION_CHECKS[ \t]*([:+?]?)=((?:.*\\\n)*[^#\n]*)", re.MULTILINE)
_RULE = re.compile(r'^[ \t"]*(ERROR|WARN|INFO)[ \t,;"]+([^\s,;"]+)', re.MULTILINE | re.IGNORECASE)


def find_checks(folder: Path, *, confined: bool) -> ProjectChecks:
    """`folder` is the source's. If it is `confined`, nothing outside it is read."""
    places = [folder, folder / "sparql", *[folder.parent / "sparql"] * (not confined)]
    files = {query_name(path): path for place in places for path in sorted(place.glob(f"*{_ENDING}"))}
    if (chosen := _chosen(folder)) is not None:
        files = {name: path for name, path in files.items() if name in chosen}
    levels = _RULE.findall(read_text(profile)) if (profile := folder / "profile.txt").is_file() else []
    rules = [rule for level, rule in levels if level.upper() == "ERROR"]
    for path in (folder / rule.removeprefix("file:") for rule in rules if rule.startswith("file:")):
        if not confined or path.resolve().is_relative_to(folder.resolve()):
            files[query_name(path)] = path
    queries = {name: read_text(path) for name, path in files.items() if path.is_file()}
    absent = [*(chosen or ()), *(query_name(Path(rule)) for rule in rules if rule.startswith("file:"))]
    absent = [name for name in dict.fromkeys(absent) if name not in queries and "$" not in name]
    return ProjectChecks(queries, [rule for rule in rules if ":" not in rule] if levels else None, absent)


def query_name(path: Path) -> str:
    return path.stem.removesuffix("-violation")


def read_text(path: Path) -> str:
    with naming(path):
        return re.sub(r"\r\n?", "\n", decode_text(read_bytes(path)).text)


def _chosen(folder: Path) -> list[str] | None:
    """A project keeps queries that it no longer runs. Its Makefile says which it does, and its own may add to that."""
    chosen: list[str] | None = None
    for path in (path for path in (folder / "Makefile", *sorted(folder.glob("*.Makefile"))) if path.is_file()):
        for operator, names in _CHOSEN.findall(read_text(path)):
            adds = operator == "+" or "SPARQL_VALIDATION_CHECKS" in names
            chosen = [*((chosen or []) if adds else []), *names.split()]
    return chosen
