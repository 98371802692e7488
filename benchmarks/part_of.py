"""Remove a tenth of the Plant Ontology's part_of lines, learn from its definitions, and count what comes back."""

import argparse
import random
import re
import tempfile
from pathlib import Path

from kg import Workspace
from kg.documents.document import Document
from kg.model.concept import PART_OF
from learners.learning import learn


def without_a_tenth(obo: str, seed: int) -> tuple[str, set[tuple[str, str]]]:
    lines, edges, term = obo.split("\n"), {}, ""
    for number, line in enumerate(lines):
        if line.startswith("id: "):
            term = line.removeprefix("id: ")
        elif match := re.match(r"relationship: part_of (\S+)", line):
            edges[number] = (term, match[1])
    removed = set(random.Random(seed).sample(sorted(edges), len(edges) // 10))
    return "\n".join(line for number, line in enumerate(lines) if number not in removed), {edges[n] for n in removed}


def measure(data: Path, seed: int, scratch: Path) -> str:
    text, removed = without_a_tenth((data / "ontologies/imports/po/po.obo").read_text("utf-8"), seed)
    (scratch / "po.obo").write_text(text, "utf-8")
    Workspace.import_file(scratch / "po.obo", scratch / "workspace")
    workspace = Workspace(scratch / "workspace")
    concepts = workspace.concepts
    documents = [Document(iri, f"{concepts.label(iri)}: {text}") for iri, text, _ in concepts.all_definitions()]
    learn(workspace, workspace.library.add_documents(documents).digests, seed=seed)

    claims = [proposal.claim for proposal in workspace.queue.find() if proposal.claim.relation == PART_OF]
    short = concepts.prefixes.shorten
    hits = [(short(claim.subject or ""), short(claim.object or "")) in removed for claim in claims]
    found = f"{sum(hits)} found again, {sum(hits[:25])} of the first 25"
    return f"seed {seed}: {len(removed)} removed, {len(hits)} proposed, {found}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds ontologies/")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    for seed in arguments.seeds:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(arguments.data, seed, Path(scratch)), flush=True)
