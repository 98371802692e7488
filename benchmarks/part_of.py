"""Remove a tenth of an ontology's part_of lines, learn from documents, and count the edges that come back.

The documents are the anatomy textbook for Uberon, and its own definitions for the Plant Ontology.
"""

import gzip
import random
import re
import tempfile
from pathlib import Path

from workspaces import FIELDS, documents_for, fresh, ontology_file, parser

from kg.documents.document import Document
from kg.model.change import Kind
from kg.model.concept import PART_OF
from learners.learning import learn
from learners.worth.model import WorthModel


def without_a_tenth(obo: str, seed: int) -> tuple[str, set[tuple[str, str]]]:
    lines, edges, term = obo.split("\n"), {}, ""
    for number, line in enumerate(lines):
        if line.startswith("id: "):
            term = line.removeprefix("id: ")
        elif match := re.match(r"relationship: part_of (\S+)", line):
            edges[number] = (term, match[1])
    removed = set(random.Random(seed).sample(sorted(edges), len(edges) // 10))
    return "\n".join(line for number, line in enumerate(lines) if number not in removed), {edges[n] for n in removed}


def measure(name: str, data: Path, keep: Path, seed: int, scratch: Path) -> str:
    source = ontology_file(name, data, scratch)
    with (gzip.open if source.suffix == ".gz" else open)(source, "rt", encoding="utf-8") as obo:
        text, removed = without_a_tenth(obo.read(), seed)
    (file := scratch / f"{name}.obo").write_text(text, "utf-8")
    with fresh(name, data, keep, file=file) as workspace:
        concepts, worth = workspace.concepts, keep / f"without-{name}.json"
        documents = documents_for(name, data) or [
            Document(iri, f"{concepts.label(iri)}: {text}") for iri, text, _ in concepts.all_definitions()
        ]
        digests = workspace.library.add_documents(documents).digests
        learn(workspace, digests, seed=seed, worth=WorthModel.load(worth) if name in FIELDS else None)
        claims = [one.claim for one in workspace.queue.find() if one.claim.kind is Kind.RELATION]
        short = concepts.prefixes.shorten
        hits = [tuple(map(short, claim.edge.ends)) in removed for claim in claims if claim.relation == PART_OF]
    found = f"{sum(hits)} found again, {sum(hits[:25])} of the first 25"
    return f"{name}, seed {seed}: {len(removed)} removed, {len(hits)} proposed, {found}"


if __name__ == "__main__":
    options = parser(__doc__, needs_keep=True)
    options.add_argument("--ontologies", nargs="+", default=["po", "anatomy"])
    given = options.parse_args()
    for name in given.ontologies:
        for seed in range(1, given.seeds + 1):
            with tempfile.TemporaryDirectory() as scratch:
                print(measure(name, given.data, given.keep, seed, Path(scratch)), flush=True)
