"""How many of the first 100 proposals are worth accepting, by the model-labelled verdicts in benchmarks/verdicts.

Beside them stands the obvious approach: the most frequent phrases that end in a known name, under that concept.
"""

import csv
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from workspaces import documents_for, fresh, parser

from kg import Workspace
from kg.curation.changes.additions import AddConcept
from kg.model.change import Change
from learners.learning import learn
from learners.pipeline import Pipeline

PAGE, DECISIONS = 100, 200
VERDICTS = Path(__file__).with_name("verdicts")


def by_head_word(workspace: Workspace) -> list[Change]:
    pipeline, counts = Pipeline.of(workspace), Counter()
    pipeline.training_inputs(pipeline.ontology)  # the cached annotations may be those of another benchmark's ontology
    for digest in pipeline.digests():
        text, mentions = pipeline.parse_cache.document(digest).text, pipeline.parse_cache.annotation_of(digest).mentions
        counts.update(
            {(text[u.start : u.end].lower(), u.head) for own in mentions for u in own if u.head and not u.concept}
        )
    ranked = sorted(counts, key=lambda found: (-counts[found], found))
    return [Change(AddConcept(text, head, "en")) for text, head in ranked[:PAGE]]


def learnt(name: str, seed: int, data: Path, folder: Path) -> Workspace:
    """A workspace that is already in the folder is used as it is."""
    if not (path := folder / name / f"seed-{seed}").exists():
        with fresh(name, data, folder) as workspace:
            learn(workspace, workspace.library.add_documents(documents_for(name, data)).digests, seed=seed)
            shutil.copytree(workspace.path, path, symlinks=True)
    return Workspace(path)


def pages(workspace: Workspace, is_worthy: Callable[[str], bool]) -> dict[str, list[tuple[str, float]]]:
    """The curator decides by the verdicts."""
    queue, say = workspace.queue, workspace.concepts.sentence
    before = [(p.id, say(p.claim), p.confidence) for p in queue.find(limit=DECISIONS + PAGE)]
    if len(before) < DECISIONS + PAGE:
        return {"the first 100": [row[1:] for row in before[:PAGE]]}
    with tempfile.TemporaryDirectory() as folder:
        copy = Workspace(shutil.copytree(workspace.path, Path(folder) / "copy", symlinks=True))
        copy.decisions.reject([n for n, sentence, _ in before[:DECISIONS] if not is_worthy(sentence)], "curator")
        copy.decisions.accept([n for n, sentence, _ in before[:DECISIONS] if is_worthy(sentence)], "curator")
        decided = {number for number, _, _ in before[:DECISIONS]}
        after = [(say(p.claim), p.confidence) for p in copy.queue.find(limit=DECISIONS + PAGE) if p.id not in decided]
    return {
        "the first 100": [row[1:] for row in before[:PAGE]],
        "the second 100": [row[1:] for row in before[PAGE:DECISIONS]],
        "the third 100": [row[1:] for row in before[DECISIONS:]],
        "the next 100 after 200 decisions": after[:PAGE],
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--ontologies", nargs="+", default=["hpo", "aio"])
    given = options.parse_args()
    for name in given.ontologies:
        with (VERDICTS / f"{name}.tsv").open(encoding="utf-8") as table:
            rows = csv.DictReader(table, delimiter="\t")
            verdicts = {row["proposal"].lower(): row["worth accepting"] == "yes" for row in rows}
        runs = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            for seed in range(given.seeds):
                workspace = learnt(name, seed, given.data, given.keep or Path(folder))
                for title, page in pages(workspace, lambda sentence, own=verdicts: own.get(sentence.lower())).items():
                    runs[title].append(page)
            runs["100 by head word"].append([(workspace.concepts.sentence(c), 0) for c in by_head_word(workspace)])
        for title, own in runs.items():
            worthy = [sum(verdicts.get(sentence.lower(), False) for sentence, _ in page) for page in own]
            sureness = fmean(confidence for page in own for _, confidence in page)
            expected = f", mean confidence {sureness:.2f}" if sureness else ""
            print(f"{name}, {title}: {fmean(worthy):.1f} worth accepting {worthy}{expected}", flush=True)
        shown = dict.fromkeys(sentence for own in runs.values() for page in own for sentence, _ in page)
        if unread := [sentence for sentence in shown if sentence.lower() not in verdicts]:
            print(f"{len(unread)} have no verdict yet, and count as not worth it:", *unread, sep="\n  ")


if __name__ == "__main__":
    main()
