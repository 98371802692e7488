"""The proposals that wait for a curator, always with a current verdict and confidence."""

import sys
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from kg.curation.changes.input_validation import checked_name, checked_text
from kg.curation.proposals.alternatives import live_wholes, open_alternatives
from kg.curation.proposals.impact import Impact
from kg.curation.proposals.intake import Intake
from kg.curation.validation.gate import Gate
from kg.curation.view import View
from kg.errors import InputError
from kg.formats.syntaxes import UNTAGGED
from kg.memory import without_collection
from kg.model.concept import EXACT, SYNONYM, Edge
from kg.model.names import is_language_tag
from kg.model.proposal import Claim, Comment, Finding, Kind, Level, Proposal, Status, Verdict
from kg.model.selection import Place, Selection
from kg.model.writing import as_written

if TYPE_CHECKING:
    from kg.curation.proposals.ordering import Ordering

_SEARCH_SECONDS = 0.3  # for verdicts, before a page is given as far as it has come


class Page(NamedTuple):
    proposals: list[Proposal]  # with their verdicts, but no consequences
    resume: Place | None  # where it stopped short of its size, if it did
    has_more: bool  # whether another page may follow


class Queue:
    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = view.folder.ledger
        self._intake = Intake(self._ledger)
        self._transaction = view.folder.database.transaction
        self._ordering: Ordering | None = None

    def claim(
        self, subject: str, relation: str, target: str, language: str | None = None, scope: str | None = None
    ) -> Claim:
        """A claim from the names that a user types."""
        concepts = self._view.gate.concepts
        iri, relation = concepts.resolve(subject), concepts.resolve_relation(relation)
        if relation != SYNONYM:
            if scope:
                raise InputError("Only a synonym has a scope.")
            return Claim.of_relation(iri, relation, concepts.resolve(target))
        text = checked_name(target, "A synonym")
        return Claim.of_synonym(iri, text, self.language(language), scope.lower() if scope else EXACT)

    def concept_claim(self, label: str, parent: str, language: str | None = None) -> Claim:
        iri = self._view.gate.concepts.resolve(parent)
        return Claim.of_concept(checked_name(label, "A label"), iri, self.language(language))

    def language(self, tag: str | None) -> str:
        """The tag for new names: the one given, else the ontology's."""
        own = self._view.gate.concepts.profile.language
        tag = tag.lower() if tag else own
        if not is_language_tag(tag):
            raise InputError(f"“{tag}” is no language tag. Use one like en, de or pt-BR.")
        if tag != own and self._view.folder.outline.syntax in UNTAGGED:
            raise InputError(
                f"An OBO file or a term table cannot mark a name as “{tag}”. Its names count as “{own}”. "
                "For other languages, export it as Turtle or OWL, and import that."
            )
        return tag

    def propose(self, claim: Claim, curator: str) -> Proposal:
        gate = self._view.gate
        with self._transaction():
            number = self._file_own(claim, curator, gate)
        return self.get(number)

    def propose_all(self, claims: Iterable[Claim], curator: str) -> list[Proposal]:
        """Those that the ontology does not state yet, all or none. They come back as stored, without verdicts."""
        gate = self._view.gate
        with self._transaction():
            numbers = [self._file_own(claim, curator, gate) for claim in claims if not gate.checks.is_stated(claim)]
        return list(map(self._ledger.get, numbers))

    @without_collection()
    def submit(self, findings: Iterable[Finding], least_confidence: float = 0.0) -> Counter[Kind]:
        """Queue a learner's findings, and count the new ones. Those below `least_confidence` only update others.

        Evidence is kept only if its document is in the library.
        """
        screened = self._intake.screen(findings, self._view.gate, least_confidence)
        with self._transaction():
            return self._intake.file(screened, least_confidence)

    def is_entailed(self, edge: Edge) -> bool:
        """Whether the ontology states the edge, or it follows in OWL 2 EL or along a thesaurus's paths."""
        return self._view.recent_gate.is_entailed(edge)

    def get(self, number: int) -> Proposal:
        return self.get_all([number])[0]

    def get_all(self, numbers: Iterable[int], *, afresh: bool = True) -> list[Proposal]:
        """Unless `afresh`, with the confidences of when the queue was last ordered, which spares ordering it."""
        return self._complete(self.judged(numbers, afresh=afresh))

    def judged(self, numbers: Iterable[int], *, afresh: bool = False) -> list[Proposal]:
        """With their verdicts, but no consequences."""
        impact, proposals = self._view.impact, list(map(self._ledger.get, numbers))
        pending = [proposal.id for proposal in proposals if proposal.status is Status.PENDING]
        confidences = dict(zip(pending, self._ordered(afresh).confidences(pending), strict=True))
        return [
            self._judged(proposal, confidences.get(proposal.id, proposal.confidence), impact) for proposal in proposals
        ]

    def as_stored(self, number: int) -> Proposal:
        """Without the cost of a current verdict."""
        return self._ledger.get(number)

    def last_successor(self, number: int) -> Proposal:
        """As stored, the proposal that has its place by now. That may be itself."""
        proposal = self._ledger.get(number)
        while proposal.successor:
            proposal = self._ledger.get(proposal.successor)
        return proposal

    def claim_of(self, number: int, alternative: int | None = None) -> Claim:
        """What a proposal or one of its alternatives says, without the cost of a current verdict."""
        return self._ledger.claim(number, alternative)

    def find(
        self, status: Status = Status.PENDING, kind: Kind | None = None, *, limit: int | None = None, offset: int = 0
    ) -> list[Proposal]:
        """Most confident first."""
        return self.select(Selection(status, kind), limit, offset)

    def select(self, selection: Selection, limit: int | None = None, offset: int = 0) -> list[Proposal]:
        places, impact = self.places(selection), self._view.impact
        if not selection.verdict:  # so that those before the offset need no verdict
            places, offset = islice(places, offset, None), 0
        judged = (self._judged(self._ledger.get(number), confidence, impact) for confidence, number in places)
        matching = (proposal for proposal in judged if selection.verdict in (None, proposal.verdict.level))
        return self._complete(list(islice(islice(matching, offset, None), limit and min(limit, sys.maxsize))))

    def page(self, selection: Selection, size: int, without: Collection[int] = (), after: Place | None = None) -> Page:
        """The most confident that are not among `without`. So a reader skips and repeats none as the order changes."""
        places = self._ordered(afresh=not after).places(self._numbers(selection), selection, without, after)
        impact, found, deadline = self._view.impact, list[Proposal](), time.monotonic() + _SEARCH_SECONDS
        for place in places:
            proposal = self._judged(self._ledger.get(place.id), place.confidence, impact)
            found += [proposal] if selection.verdict in (None, proposal.verdict.level) else []
            if len(found) == size:
                break
            if time.monotonic() > deadline:
                return Page(found, place, has_more=True)
        return Page(found, None, has_more=len(found) == size)

    def places(self, selection: Selection, *, afresh: bool = True) -> Iterator[Place]:
        """Most confident first, whatever their verdicts."""
        return self._ordered(afresh).places(self._numbers(selection), selection)

    def order(self) -> list[int]:
        """The IDs of the pending ones."""
        return [place.id for place in self.places(Selection())]

    def count(self, selection: Selection) -> int:
        """Whatever their verdicts."""
        is_bounded = selection.least > 0 or selection.most < 1
        return sum(1 for _ in self.places(selection)) if is_bounded else len(self._numbers(selection))

    def rejected(self) -> list[Claim]:
        return list(self._ledger.claims(Status.REJECTED).values())

    def learners(self) -> list[str]:
        return self._ledger.listing.learners()

    def histogram(self, bands: int) -> Counter[tuple[Kind, int]]:
        """The pending ones, by kind and by band of confidence."""
        counts, ordering = Counter[tuple[Kind, int]](), self._ordered(afresh=True)
        for kind in Kind:
            confidences = ordering.confidences(self._numbers(Selection(kind=kind)))
            counts.update((kind, min(int(confidence * bands), bands - 1)) for confidence in confidences.tolist())
        return counts

    def fates(self) -> dict[str, Counter[str]]:
        return self._ledger.listing.fates()

    def comment(self, number: int, author: str, text: str) -> None:
        with self._transaction():
            self._ledger.minutes.add_comment(self.last_successor(number).id, author, checked_text(text, "A comment"))

    def comments(self, number: int) -> list[Comment]:
        return self._ledger.minutes.comments(self._ledger.get(number).id)

    def _file_own(self, claim: Claim, curator: str, gate: Gate) -> int:
        claim = as_written(claim, gate.concepts.profile)
        holder = self._ledger.filing.holder(claim)
        was_removed = holder and not gate.checks.still_holds(self._ledger.claim(holder[0]))
        return self._intake.file_own(claim, curator, despite=[Status.ACCEPTED] if was_removed else [])

    def _numbers(self, selection: Selection) -> list[int]:
        within = self._view.gate.concepts.hierarchy.branch(selection.branch) if selection.branch else None
        return self._ledger.listing.numbers(selection, within)

    def _ordered(self, afresh: bool) -> "Ordering":
        """Deciding leaves this to the next reader, and so stays quick."""
        if not self._ordering:
            from kg.curation.proposals.ordering import Ordering  # numpy is slow to load

            self._ordering = Ordering(self._ledger.scores)
        self._ordering.learn(afresh=afresh)
        return self._ordering

    def _complete(self, proposals: list[Proposal]) -> list[Proposal]:
        impact, renewed = self._view.impact, []
        for proposal in proposals:
            is_open = proposal.status is Status.PENDING and proposal.verdict.level is not Level.CONFLICT
            renewed.append(
                replace(
                    proposal,
                    alternatives=open_alternatives(proposal, impact.gate, self._ledger),
                    wholes=live_wholes(proposal, impact.gate),
                    consequences=impact.of(proposal.claim) if is_open else proposal.consequences,
                )
            )
        return renewed

    def _judged(self, proposal: Proposal, confidence: float, impact: Impact) -> Proposal:
        claim = as_written(proposal.claim, impact.gate.concepts.profile)
        proposal = replace(proposal, claim=claim, confidence=float(confidence))
        if proposal.status is Status.ACCEPTED:
            return proposal
        verdict, since, revision = proposal.verdict, proposal.verdict_revision, impact.gate.revision
        if since != revision:
            # Further axioms mend no contradiction, so one that HermiT found still stands.
            stands = verdict.level is Level.CONFLICT and proposal.claim.kind is Kind.RELATION and since
            preview = impact.preview(proposal.claim)
            if preview.level is Level.CONFLICT or not (stands and self._view.folder.journal.only_adds(since)):
                verdict = preview
        if proposal.returned and proposal.returned not in verdict.reasons:
            new = tuple(reason for reason in verdict.reasons if reason not in proposal.returned)
            verdict = Verdict.warning(proposal.returned) + replace(verdict, reasons=new)
        return replace(proposal, verdict=verdict, verdict_revision=revision)
