"""How much of the queue is worth accepting, by the blind, model-labelled verdicts in benchmarks/verdicts.

Each of the five fields is learnt with the model that worth_model.py has trained without it, in the same --keep folder.
A proposal is worth accepting if each of its statements is. Statements without a verdict go on a sheet for a labeller.
"""

import csv
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from workspaces import FIELDS, add_documents, fresh, glossary, parser

from kg import Workspace
from kg.model.change import Change, Kind
from kg.model.proposal import Proposal
from learners.evaluation.metrics import RankedPrediction, calibration_error
from learners.extraction.candidates import KnownNames
from learners.learning import learn
from learners.worth.drafts import draft_key
from learners.worth.model import WorthModel

PAGE, RELATIONS, SAMPLE, FROM_NOTHING = 100, 25, 60, 300
VERDICTS = Path(__file__).with_name("verdicts")
TEXTBOOKS = ("anatomy", "economics", "sociology")
EMPTY = "-empty"


class Statement(NamedTuple):
    """One thing that a proposal says."""

    key: str  # among the verdicts
    shown: str  # to the labeller


class Verdicts:
    """Of one field. It notes the statements that it is asked about and lacks, which count as no."""

    def __init__(self, name: str) -> None:
        self._path, self.missing = VERDICTS / f"{name}.tsv", dict[str, str]()
        _, *rows = self._path.read_text("utf-8").splitlines() if self._path.exists() else [""]
        self._known = dict(csv.reader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))

    def hold(self, statements: Sequence[Statement]) -> bool:
        self.missing |= {key: shown for key, shown in statements if key not in self._known}
        return all(self._known.get(key) == "yes" for key, _ in statements)

    def write_sheet(self, sheet: Path) -> None:
        """Shuffled, so that nothing tells where in which queue a statement stood."""
        keys = Random(0).sample(sorted(self.missing), len(self.missing))
        sheet.with_suffix(".keys").write_text("".join(f"{key}\n" for key in keys), "utf-8")
        sheet.with_suffix(".txt").write_text(
            "".join(f"{n} {self.missing[key]}\n" for n, key in enumerate(keys, 1)), "utf-8"
        )

    def add_answers(self, sheet: Path) -> None:
        """They are lines such as "17 yes"."""
        if (answers := sheet.with_suffix(".ans")).exists():
            keys = sheet.with_suffix(".keys").read_text("utf-8").splitlines()
            self._known |= {
                keys[int(n) - 1]: word for n, word in map(str.split, answers.read_text("utf-8").splitlines())
            }
            rows = ["statement\tverdict", *sorted(map("\t".join, self._known.items()))]
            self._path.write_text("\n".join(rows) + "\n", "utf-8")
            answers.unlink()


class Reading:
    """A workspace's queue, as statements with their verdicts."""

    def __init__(self, workspace: Workspace, verdicts: Verdicts) -> None:
        self._workspace, self._verdicts, queue = workspace, verdicts, workspace.queue
        self.proposals = list(map(queue.as_stored, queue.order()))

    def is_good(self, claim: Change) -> bool:
        """With all that it takes along, but for the draft definition of a new concept."""
        claims = [*self._workspace.queue.awaited(claim).values(), claim]
        operations = (
            one for own in claims for one in own.operations if one is not own.definition or own.kind is Kind.DEFINITION
        )
        return self._verdicts.hold([self._statement(Change(one)) for one in operations])

    def has_good_reading(self, proposal: Proposal) -> bool:
        alternatives = self._workspace.queue.get(proposal.id).alternatives
        return self.is_good(proposal.claim) or any([self.is_good(other.claim) for other in alternatives])  # noqa: C419

    def has_good_draft(self, claim: Change) -> bool:
        return bool(claim.definition) and self._verdicts.hold([self._statement(Change(claim.definition))])

    def has_true_parent(self, claim: Change) -> bool:
        text = f"edge: {claim.text} | is a kind of | {self._workspace.concepts.label(claim.object)}"
        return self._verdicts.hold([Statement(text.lower(), text)])

    def _statement(self, claim: Change) -> Statement:
        concepts, [one] = self._workspace.concepts, claim.operations
        subject, target = (concepts.label(iri) for iri in (one.subject, one.object))
        if claim.kind is Kind.DEFINITION:
            return Statement(
                f"definition: {subject.lower()} | {draft_key(one.text)}", f"definition: {subject} | {one.text}"
            )
        if claim.kind is Kind.CONCEPT:
            text = f"new concept: {one.text} | under | {target}" if one.object else f"new root concept: {one.text}"
        elif claim.kind is Kind.SYNONYM:
            text = f"{concepts.remark(claim) or 'synonym'}: {one.text} | for | {subject}"
        else:
            text = f"edge: {subject} | {concepts.phrase(one.relation)} | {target}"
        return Statement(text.lower(), text)


def learnt(name: str, data: Path, keep: Path) -> Workspace:
    """A workspace that is already in the folder is used as it is."""
    field = name.removesuffix(EMPTY)
    if not (path := keep / f"queue-{name}").exists():
        worth = WorthModel.load(keep / f"without-{field}.json") if field in FIELDS else None
        with fresh(field, data, keep, empty=name != field) as workspace:
            learn(workspace, add_documents(workspace, field, data), worth=worth)
            shutil.copytree(workspace.path, path, symlinks=True)
    return Workspace(path)


def in_glossary(name: str, data: Path, claims: Sequence[Change]) -> int:
    """A glossary may give a short form in brackets. A term counts once, in any number, case or word order."""
    terms = KnownNames(re.sub(r" ?\(.*?\)", "", term) for term in glossary(name, data))
    return sum(claim.text in terms for claim in claims)


def figures(name: str, queue: Reading, data: Path) -> Iterator[str]:
    proposals, claims = queue.proposals, [proposal.claim for proposal in queue.proposals]
    concepts, page = [claim for claim in claims if claim.kind is Kind.CONCEPT], proposals[:PAGE]
    yield f"{len(claims)} proposals"
    if name.endswith(EMPTY):
        first = concepts[:FROM_NOTHING]
        nested = [queue.has_true_parent(claim) for claim in first if claim.object]
        yield f"of the first {len(first)} concepts {in_glossary(name.removesuffix(EMPTY), data, first)} in the glossary"
        yield f"{sum(nested)} of {len(nested)} parents right"
        return
    good, with_drafts = [queue.is_good(one.claim) for one in page], 0
    for proposal, is_good in zip(page, good, strict=True):
        with_drafts += is_good and (not proposal.claim.definition or queue.has_good_draft(proposal.claim))
    yield f"first {len(page)}: {sum(good)} good, {with_drafts} with their drafts too"
    yield f"{sum(map(queue.has_good_reading, page))} with an alternative"
    relations = [
        queue.is_good(claim)
        for claim in [c for c in claims if c.kind is Kind.RELATION][: PAGE if name == "anatomy" else RELATIONS]
    ]
    yield (
        f"relations: {sum(relations[:RELATIONS])} of {len(relations[:RELATIONS])}"
        + f", {sum(relations)} of {len(relations)}" * (len(relations) > RELATIONS)
    )
    judged = [*page, *Random(0).sample(proposals[PAGE:], min(SAMPLE, len(proposals[PAGE:])))]
    predictions = [
        RankedPrediction.of([("", one.confidence)], {""} if queue.is_good(one.claim) else {"no"}) for one in judged
    ]
    yield f"calibration error {calibration_error(predictions):.3f}"
    yield f"mean confidence {fmean(one.confidence for one in page):.2f} on the first page"
    if name in TEXTBOOKS:
        terms = [claim for claim in claims if claim.kind in (Kind.CONCEPT, Kind.SYNONYM)][: 2 * PAGE]
        first = [claim for claim in terms if claim.kind is Kind.CONCEPT]
        drafts = [queue.has_good_draft(claim) for claim in first if claim.definition]
        yield f"glossary terms among the first 200 terms: {in_glossary(name, data, terms)}"
        yield f"drafts for {len(drafts)} of their {len(first)} concepts, {sum(drafts)} good"


def main() -> None:
    options = parser(__doc__, needs_keep=True)
    options.add_argument("--ontologies", nargs="+", default=[*FIELDS, "hpo", "aio", f"economics{EMPTY}"])
    options.add_argument("--beside", type=Path, help="a folder with a workspace for each field, to judge along with it")
    options.add_argument("--sheets", type=Path, help="write the statements without a verdict here, and take in answers")
    given = options.parse_args()
    for name in given.ontologies:
        verdicts = Verdicts(name)
        if given.sheets:
            verdicts.add_answers(given.sheets / name)
        workspaces = {name: learnt(name, given.data, given.keep)}
        if given.beside and (given.beside / name).exists():
            workspaces[f"{name}, beside it"] = Workspace(given.beside / name)
        for title, workspace in workspaces.items():
            print(f"{title}: {'; '.join(figures(name, Reading(workspace, verdicts), given.data))}", flush=True)
        if verdicts.missing:
            print(f"  {len(verdicts.missing)} statements have no verdict yet, and count as no.")
        if given.sheets:
            verdicts.write_sheet(given.sheets / name)


if __name__ == "__main__":
    main()
