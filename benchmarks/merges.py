"""Whether git merges the exports of two curators who change different concepts of the same file."""

import argparse
import gzip
import random
import string
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from workspaces import ontology_file

from kg import OntograftError, Workspace
from kg.formats.source import SourceFile
from kg.model.axioms import canonical
from kg.model.change import Change

# A file as its project saves it, or one that Ontograft has converted to the syntax after the colon.
FILES = [
    *("obo/pato-simple.obo", "cl", "pizza/pizza.owl", "cs-ling/aio.owl", "oaei-anatomy/mouse.owl"),
    *("obo/go-nucleus.owl.ttl", "skos/yso-archaeology.ttl", "reasoner/whelk-rs/go-extract-asserted.owx"),
    *(f"schemaorg/schemaorg-current-https.{ending}" for ending in ("ttl", "nq.gz", "jsonld")),
    *(f"cs-ling/aio.obo:{ending}" for ending in ("trig", "nt", "csv", "tsv")),
]
ACTIONS = ("synonym", "relation", "rename", "define", "child")


def change_of(action: str, iri: str, other: str, text: str, workspace: Workspace) -> Change:
    editing, concept = workspace.editing, workspace.concepts.get(iri)
    if action == "synonym":
        return editing.change("add-synonym", subject=iri, text=text)
    if action == "relation":
        return editing.change("add-relation", subject=iri, relation="is-a", object=other)
    if action == "rename":
        return editing.label(iri, text, old=concept.label)
    if action == "define":
        return editing.define(iri, f"A {text}.", old=concept.definition or "")
    return editing.add(text, parents=[iri], definition=f"A {text}.", synonyms=[f"{text} too"])


def branch(workspace: Workspace, iris: list[str], target: Path, chance: random.Random) -> list[str]:
    """Changes each of these concepts but the last, exports, and takes it all back. Returns the actions."""
    made = {}
    for iri in iris[:-1]:
        action, text = chance.choice(ACTIONS), "".join(chance.choices(string.ascii_lowercase, k=12))
        try:
            decision = workspace.editing.make(change_of(action, iri, iris[-1], text, workspace), "one", confirmed=True)
        except OntograftError:
            continue
        made |= {decision.revision: action} if decision.revision else {}
    workspace.export(target, force=True)
    for revision in reversed(made):
        workspace.undo(revision, "one")
    return list(made.values())


def axioms(file: Path, data: bytes | None = None) -> set[object]:
    return set(map(canonical, SourceFile(file, data or file.read_bytes()).parsed.axioms))


def prepared(name: str, data: Path, folder: Path) -> Path:
    path, _, ending = name.partition(":")
    file = data / "ontologies" / path if "/" in path else ontology_file(path, data, folder)
    if ending:
        Workspace.import_file(file, folder / "original")
        Workspace(folder / "original").export(file := folder / f"base.{ending}")
    elif file.suffix == ".gz":
        (folder / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
        file = folder / file.stem
    return file


def measure(base: Path, pairs: int, folder: Path, verbose: bool) -> Counter[str]:
    Workspace.import_file(base, folder / "workspace")
    workspace, chance, outcomes = Workspace(folder / "workspace"), random.Random(0), Counter[str]()
    own, before = workspace.concepts.own_iris(), axioms(base)
    sides = [folder / f"{side}{base.suffix}" for side in ("ours", "theirs")]
    is_numbered, highest = workspace.state.profile.id_style == "number", 10**workspace.state.profile.id_digits - 1
    for _ in range(pairs):
        iris, actions = chance.sample(own, 6), []
        for side, some in zip(sides, (iris[:3], iris[3:]), strict=True):
            first = chance.randrange(1, highest - 50) if is_numbered else 0  # each curator has a range of IDs
            ids = f"[curation]\nid_range = [{first}, {first + 50}]\n" * is_numbered
            (workspace.path / "settings.toml").write_text(f"[limits]\nreasoner_seconds = 1\n{ids}")
            actions.append(branch(workspace, some, side, chance))
        merged = subprocess.run(["git", "merge-file", "-p", sides[0], base, sides[1]], capture_output=True, check=False)
        if merged.returncode:
            both_add = all("child" in made for made in actions)
            outcomes["conflict, both add a concept" if both_add else "other conflict"] += 1
            if verbose:
                print(actions, merged.stdout[merged.stdout.find(b"<<<<<<<") :].split(b">>>>>>>")[0].decode()[:1500])
        else:
            ours, theirs = map(axioms, sides)
            wanted = (before & ours & theirs) | (ours - before) | (theirs - before)
            outcomes["merged" if axioms(base, merged.stdout) == wanted else "merged wrongly"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with ontologies/ and projects/")
    parser.add_argument("--pairs", type=int, default=50)
    parser.add_argument("--verbose", action="store_true", help="show the conflicts")
    parser.add_argument("names", nargs="*", default=FILES)
    options, wrong = parser.parse_args(), 0
    for name in options.names:
        with TemporaryDirectory() as folder:
            outcomes = measure(prepared(name, options.data, Path(folder)), options.pairs, Path(folder), options.verbose)
        wrong += outcomes["merged wrongly"]
        print(name, ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()), sep=": ", flush=True)
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
