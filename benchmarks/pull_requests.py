"""Add ten whole terms to a real project, merge two and retire one, and judge the export as the project would.

The judges are the OWL API, which loads and saves the export, and the project's violation queries on the RDF that it
makes. Neither goes through Ontograft's readers.
"""

import argparse
import difflib
import random
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import jpype
import pyoxigraph
from patterns import EDIT_FILES, unpacked
from playwright.sync_api import sync_playwright
from processes import COMMAND, serving

from kg import Workspace
from kg.model.axioms import Some, conjuncts

TRACKER = "https://example.org/project/issues/7"
ORCID = "https://orcid.org/0000-0002-1825-0097"  # ORCID's own example


class Step(NamedTuple):
    command: str
    subject: str
    parts: dict[str, str]


def steps(workspace: Workspace) -> Iterator[Step]:
    chance, concepts, entities = random.Random(0), workspace.concepts, workspace.state.entities
    short, text = concepts.prefixes.shorten, workspace.source_path.read_text()
    parts = [
        one for _, whole in concepts.all_logical_definitions() for one in conjuncts(whole) if isinstance(one, Some)
    ]
    parts = [one for one in parts if isinstance(one.filler, str) and not concepts.is_retired(one.filler)]

    def is_plain_leaf(iri: str) -> bool:
        """All about it is in the edit file."""
        is_here = short(iri) in text or iri.rpartition("/")[2] in text
        is_alone = not concepts.edges_to(iri) and not concepts.logical_definitions(iri)
        return is_here and is_alone and not workspace.state.axioms.imported(iri) and bool(concepts.get(iri).parents)

    conventions, known = workspace.state.conventions, workspace.state.outline.declared_properties
    tracker = {"tracker": TRACKER} if conventions.tracker in known else {}  # else it would need a new property
    leaves = [iri for iri in concepts.own_iris() if is_plain_leaf(iri)]
    chance.shuffle(leaves)
    for number in range(10):
        parent, part, edge = concepts.get(leaves.pop()), chance.choice(parts), chance.choice(parts)
        label = f"{parent.label} of kind {number}"
        whole = {
            "parent": parent.curie,
            "definition": f"A {parent.label} that is of the kind {number}.",
            "reference": f"PMID:{chance.randrange(10**7, 10**8)}",
            "synonym": f"kind {number} {parent.label}",
            "equivalent-to": f"{parent.curie} and {entities.manchester.text(part)}",
            "relation": f"{edge.property} {short(str(edge.filler))}",
            "comment": f"It differs from kind {number + 1}.",
            **tracker,
        }
        yield Step("add", label, whole | dict(zip(["subset"], workspace.state.subsets(), strict=False)))
    by_parent: dict[str, list[str]] = {}
    for leaf in leaves:
        by_parent.setdefault(concepts.get(leaf).parents[0], []).append(short(leaf))
    [first, second, third, *_] = (siblings for siblings in by_parent.values() if siblings[1:])
    yield from (Step("merge", one, {"into": other, **tracker}) for one, other, *_ in (first, second))
    consider = {"consider": third[1]} if conventions.consider in known else {}
    yield Step("retire", third[0], {"reason": "out of scope", **consider, **tracker})


@contextmanager
def by_command(workspace: Path) -> Iterator[Callable[[Step], None]]:
    def run(step: Step) -> None:
        words = [COMMAND, step.command, step.subject, "-w", str(workspace), "--confirm-unchecked"]
        for name, value in step.parts.items():
            words += [value] if name == "into" else [f"--{name}", *(value.split() if name == "relation" else [value])]
        if (done := subprocess.run(words, capture_output=True, text=True, check=False)).returncode:
            raise SystemExit(f"{step}\n{done.stdout}{done.stderr}")

    yield run


@contextmanager
def in_chromium(workspace: Path) -> Iterator[Callable[[Step], None]]:
    def fill(label: str, value: str) -> None:
        field = page.get_by_role("dialog").get_by_label(label, exact=True)
        field.fill(value)
        field.blur()

    def run(step: Step) -> None:
        parts, button = step.parts, {"add": "Add the concept", "merge": "Merge", "retire": "Retire"}[step.command]
        page.goto("/concept?iri=" + parts.get("parent", step.subject))
        page.get_by_role("button", name="Add a child" if step.command == "add" else f"{button}…").click()
        if step.command == "add":
            for opener in ("+ Synonym", "+ Relation", "Comment, subsets"):
                page.get_by_role("dialog").get_by_text(opener).click()
            relation, target = parts["relation"].split()
            page.locator("[name=predicate]").select_option(Workspace(workspace).concepts.resolve_relation(relation))
            names = {"definition": "Definition", "reference": "References", "synonym": "Synonym", "comment": "Comment"}
            typed = {"Label": step.subject, "Concept": target, "Equivalent to": parts["equivalent-to"]}
            typed |= {label: parts[name] for name, label in names.items()}
            for box in page.locator(f"[name=subsets][value='{parts.get('subset')}']").all():
                box.check()
        elif step.command == "merge":
            typed = {"The concept that stays": parts["into"]}
        else:
            page.get_by_text("+ A concept to consider").click()
            typed = {"Consider": parts.get("consider", ""), "Reason": parts["reason"]}
        for label, value in (typed | {"Tracker link": parts.get("tracker", "")}).items():
            fill(label, value)
        page.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()
        if (outcome := page.wait_for_selector("#notices .ok, [data-confirm]")) and outcome.get_attribute(
            "data-confirm"
        ):
            outcome.click()
            page.wait_for_selector("#notices .ok")

    with serving(workspace) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(base_url=server["url"]).new_page()
        page.set_default_timeout(150_000)
        failed = []
        page.on("response", lambda response: failed.append(response.url) if response.status >= 500 else None)
        page.goto(server["login"])
        yield run
    if failed:
        raise SystemExit(f"The server failed at {failed}")


def through_owl_api(file: Path) -> tuple[list[str], pyoxigraph.Store]:
    """The lines that it saves, and the triples."""
    api: Any = jpype.JPackage("org").semanticweb.owlapi
    manager = api.apibinding.OWLManager.createOWLOntologyManager()

    def stand_in(imported: object) -> object:
        """An empty ontology, so that nothing is fetched."""
        (empty := file.with_name(f"import-{abs(hash(str(imported)))}.ofn")).write_text(f"Ontology(<{imported}>)")
        return api.model.IRI.create(empty.as_uri())

    manager.getIRIMappers().add(jpype.JProxy(api.model.OWLOntologyIRIMapper, {"getDocumentIRI": stand_in}))
    source = api.io.FileDocumentSource(jpype.JClass("java.io.File")(str(file)))
    ontology, saved = manager.loadOntologyFromOntologyDocument(source), []
    for form in (manager.getOntologyFormat(ontology), api.formats.RDFXMLDocumentFormat()):
        form.setParameter(jpype.JString("obo.validation"), jpype.JClass("java.lang.Boolean").FALSE)
        manager.saveOntology(ontology, form, target := api.io.StringDocumentTarget())
        saved.append(str(target.toString()))
    (store := pyoxigraph.Store()).load(saved[1], pyoxigraph.RdfFormat.RDF_XML, lenient=True)
    return saved[0].splitlines(), store


def uniform(lines: list[str]) -> list[str]:
    """Debian's release spells two things otherwise than the projects' tools, in the projects' own lines too."""
    lines = [re.sub(r"^# Class: <http://purl.obolibrary.org/obo/(\w+)>", r"# Class: obo:\1", line) for line in lines]
    return [re.sub(r'^(property_value: \S+) "(\S+)"$', r"\1 \2", line) for line in lines]


def changed(before: list[str], after: list[str], sign: str) -> list[str]:
    return [line[1:] for line in list(difflib.unified_diff(before, after, n=0))[2:] if line[0] == sign and line[1:]]


def judged(source: Path, export: Path, queries: list[Path], verbose: bool) -> str:
    (_, old), (saved, new) = through_owl_api(source), through_owl_api(export)
    original, lines, saved = map(uniform, (source.read_text().splitlines(), export.read_text().splitlines(), saved))
    ours = set(changed(original, lines, "+"))
    moved = [line for line in changed(lines, saved, "-") if line in ours]

    def rows(store: pyoxigraph.Store) -> set[tuple[str, ...]]:
        answers = ((query.stem, row) for query in queries for row in store.query(query.read_text()))
        return {
            (name, *(str(term) for term in row if not isinstance(term, pyoxigraph.BlankNode))) for name, row in answers
        }

    violations = rows(new) - rows(old)
    components = [through_owl_api(file)[1] for file in source.parent.glob("components/*.owl")]
    properties = {quad.predicate.value for quad in new} - {
        quad.predicate.value for one in (old, *components) for quad in one
    }
    if verbose:
        diff = list(difflib.unified_diff(lines, saved, n=3))
        print(
            *(line for at, _ in enumerate(diff) if diff[at][1:] in moved for line in diff[at - 3 : at + 4]),
            *violations,
            sep="\n",
        )
    return (
        f"{len(ours)} lines, {len(moved)} moved by the OWL API | {len(violations)} new rows in "
        f"{len(queries)} queries | new properties: {', '.join(sorted(properties)) or 'none'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with projects/")
    parser.add_argument(
        "--checks", type=Path, help="a folder with files to lay over each project, such as cl/src/sparql"
    )
    parser.add_argument("--jars", type=Path, default=Path("/usr/share/java"), help="of Debian's libowlapi-java")
    parser.add_argument("--only", choices=("command", "chromium"))
    parser.add_argument("--verbose", action="store_true", help="list the moved lines and new rows")
    parser.add_argument("names", nargs="*", default=list(EDIT_FILES))
    options = parser.parse_args()
    jpype.startJVM(
        classpath=[str(jar) for jar in options.jars.glob("*.jar") if "slf4j-" not in jar.name or "-api" in jar.name]
    )
    for name, (way, interface) in (
        (n, w) for n in options.names for w in (("command", by_command), ("chromium", in_chromium))
    ):
        if options.only not in (None, way):
            continue
        with TemporaryDirectory() as scratch:
            source = unpacked(options.data, name, folder := Path(scratch))
            if options.checks:
                shutil.copytree(options.checks / name, folder / name, dirs_exist_ok=True)
            Workspace.import_file(source, folder / "workspace")
            workspace, seconds = Workspace(folder / "workspace"), []
            settings = (
                f'[curation]\nid_range = [990001, 990999]\ncurators = {{ "{workspace.local_user}" = "{ORCID}" }}\n'
            )
            more = folder / name / "settings.toml"
            (workspace.path / "settings.toml").write_text(settings + (more.read_text() if more.exists() else ""))
            with interface(workspace.path) as run:
                for step in list(steps(workspace)):
                    start = time.perf_counter()
                    run(step)
                    seconds.append(time.perf_counter() - start)
            workspace.export(export := folder / f"export{source.suffix}")
            queries = sorted((folder / name).glob("src/sparql/*-violation.sparql"))
            timing = f"{workspace.revision - 1} changes, median {statistics.median(seconds):.1f} s"
            print(name, way, timing, judged(source, export, queries, options.verbose), sep=" | ", flush=True)
            if options.verbose:
                print(workspace.export(folder / "summary.md").data.decode())


if __name__ == "__main__":
    main()
