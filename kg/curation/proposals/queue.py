"""The proposals that wait for a curator, always with a current verdict and confidence."""

import sys
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from kg.curation.changes.additions import AddConcept, AddRelation, AddSynonym
from kg.curation.changes.input_validation import EditFields, checked_language, checked_text
from kg.curation.changes.operation import operation_types
from kg.curation.changes.planner import plan
from kg.curation.proposals.alternatives import live_wholes, open_alternatives
from kg.curation.proposals.impact import Impact
from kg.curation.proposals.intake import Intake
from kg.curation.proposals.nesting import awaited, parent_proposal
from kg.errors import InputError, NotFoundError
from kg.memory import without_collection
from kg.model.change import Change, Kind
from kg.model.concept import Edge
from kg.model.names import normalise
from kg.model.proposal import Comment, Finding, Level, Proposal, Status, Verdict
from kg.model.selection import Place, Selection
from kg.model.writing import as_written
from kg.reasoning.report import Report
from kg.reasoning.state import Current, State

if TYPE_CHECKING:
    from kg.curation.proposals.ordering import Ordering

_SEARCH_SECONDS = 0.3  # for verdicts, before a page is given as far as it has come


class QueuePage(NamedTuple):
    """Some rows of the queue."""

    proposals: list[Proposal]  # in brief, with their verdicts
    resume: Place | None  # where it stopped short of its size, if it did
    has_more: bool  # whether another page may follow


class Queue:
    """Takes proposals in, and lists them."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._proposals = current.folder.proposals
        self._intake = Intake(self._proposals)
        self._transaction = current.folder.database.transaction
        self._ordering: Ordering | None = None
        self._last_impact: Impact | None = None

    def claim(
        self, subject: str, relation: str, target: str, language: str | None = None, scope: str | None = None
    ) -> Change:
        """A change from the names that a user types. For `synonym`, `definition` and the like, the target is a text."""
        fields = EditFields(self._current.state, subject, relation, target, target, language, scope)
        by_text = {normalise(name): one for one in operation_types().values() for name in one.text_relations}
        operation = by_text.get(normalise(relation), AddRelation)
        if operation is not AddSynonym:
            if scope:
                raise InputError("Only a synonym has a scope.")
            try:  # the ontology's own property of that name comes first
                fields.state.concepts.resolve_relation(relation)
                operation = AddRelation
            except NotFoundError as error:
                if operation is AddRelation:
                    raise NotFoundError(f"{error} For a text, choose from: {', '.join(by_text)}.") from None
        return operation.typed(fields)

    def concept_claim(self, label: str, parent: str | None, language: str | None = None) -> Change:
        """A root, if the parent is None."""
        fields = EditFields(
            self._current.state, text=label, object=parent or "", language=language, root=parent is None
        )
        return AddConcept.typed(fields)

    def language(self, tag: str | None) -> str:
        """The tag for new names: the one given, else the ontology's."""
        return checked_language(tag, self._current.state)

    def check(self, claim: Change) -> Report:
        return self._impact.report(claim)

    def propose(self, claim: Change, curator: str) -> Proposal:
        state = self._current.state
        is_stated = plan(claim, state).is_stated
        with self._transaction():
            number = self._add_own(claim, curator, state, is_stated)
        return self.get(number)

    def propose_all(self, claims: Iterable[Change], curator: str) -> list[Proposal]:
        """Those that the ontology does not state yet, all or none. They come back as stored, without verdicts."""
        state = self._current.state
        claims = [claim for claim in claims if not plan(claim, state).is_stated]
        with self._transaction():
            numbers = [self._add_own(claim, curator, state, is_stated=False) for claim in claims]
        return list(map(self._proposals.get, numbers))

    @without_collection()
    def submit(self, findings: Iterable[Finding], least_confidence: float = 0.0) -> Counter[Kind]:
        """Queue a learner's findings, and count the new ones. Those below `least_confidence` only update others.

        Evidence is kept only if its document is in the library.
        """
        screened = self._intake.screen(findings, self._current.state, least_confidence)
        with self._transaction():
            return self._intake.add(screened, least_confidence)

    def is_entailed(self, edge: Edge) -> bool:
        """Whether the ontology states the edge, or it follows in OWL 2 EL or along a thesaurus's paths."""
        return self._current.recent_state.is_entailed(edge)

    def get(self, number: int) -> Proposal:
        return self.get_all([number])[0]

    def get_all(self, numbers: Iterable[int], *, afresh: bool = True) -> list[Proposal]:
        """Unless `afresh`, with the confidences of when the queue was last ordered, which spares ordering it."""
        return self._complete(self.with_verdicts(numbers, afresh=afresh))

    def with_verdicts(self, numbers: Iterable[int], *, afresh: bool = False) -> list[Proposal]:
        """In brief, with their verdicts."""
        impact, proposals = self._impact, list(map(self._proposals.in_brief, numbers))
        pending = [proposal.id for proposal in proposals if proposal.status is Status.PENDING]
        confidences = dict(zip(pending, self._ordered(afresh).confidences(pending), strict=True))
        return [
            self._with_verdict(proposal, confidences.get(proposal.id, proposal.confidence), impact)
            for proposal in proposals
        ]

    def as_stored(self, number: int) -> Proposal:
        """Without the cost of a current verdict."""
        return self._proposals.get(number)

    def last_successor(self, number: int) -> Proposal:
        """As stored, the proposal that has its place by now. That may be itself."""
        proposal = self._proposals.get(number)
        while proposal.successor:
            proposal = self._proposals.get(proposal.successor)
        return proposal

    def claim_of(self, number: int, alternative: int | None = None) -> Change:
        """What a proposal or one of its alternatives says, without the cost of a current verdict."""
        return self._proposals.claim(number, alternative)

    def find(
        self, status: Status = Status.PENDING, kind: Kind | None = None, *, limit: int | None = None, offset: int = 0
    ) -> list[Proposal]:
        """Most confident first."""
        return self.select(Selection(status, kind), limit, offset)

    def select(self, selection: Selection, limit: int | None = None, offset: int = 0) -> list[Proposal]:
        places, impact = self.places(selection), self._impact
        if not selection.verdict:  # so that those before the offset need no verdict
            places, offset = islice(places, offset, None), 0
        checked = (
            self._with_verdict(self._proposals.in_brief(number), confidence, impact) for confidence, number in places
        )
        matching = (proposal for proposal in checked if selection.verdict in (None, proposal.verdict.level))
        return self._complete(list(islice(islice(matching, offset, None), limit and min(limit, sys.maxsize))))

    def page(
        self, selection: Selection, size: int, without: Collection[int] = (), after: Place | None = None
    ) -> QueuePage:
        """The most confident that are not among `without`. So a reader skips and repeats none as the order changes."""
        places = self._ordered(afresh=not after).places(self._numbers(selection), selection, without, after)
        impact, found, deadline = self._impact, list[Proposal](), time.monotonic() + _SEARCH_SECONDS
        for place in places:
            proposal = self._with_verdict(self._proposals.in_brief(place.id), place.confidence, impact)
            found += [proposal] if selection.verdict in (None, proposal.verdict.level) else []
            if len(found) == size:
                break
            if time.monotonic() > deadline:
                return QueuePage(found, place, has_more=True)
        return QueuePage(found, None, has_more=len(found) == size)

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

    def rejected(self) -> list[Change]:
        return list(self._proposals.claims(Status.REJECTED).values())

    def awaited(self, claim: Change) -> dict[int, Change]:
        """The undecided proposals that accepting a new concept would take along, from the top down."""
        return awaited(claim, self._proposals)

    def proposed_concepts(self) -> list[Change]:
        """The pending ones, in no order, which spares ranking the queue."""
        return list(self._proposals.claims(Status.PENDING, Kind.CONCEPT).values())

    def pending_concepts(self) -> list[tuple[Change, float]]:
        """With their confidences."""
        claims = self._proposals.claims(Status.PENDING, Kind.CONCEPT)
        return list(zip(claims.values(), self._ordered(afresh=True).confidences(list(claims)).tolist(), strict=True))

    def learners(self) -> list[str]:
        return self._proposals.listing.learners()

    def histogram(self, bands: int) -> Counter[tuple[Kind, int]]:
        """The pending ones, by kind and by band of confidence."""
        counts, ordering = Counter[tuple[Kind, int]](), self._ordered(afresh=True)
        for kind in Kind:
            confidences = ordering.confidences(self._numbers(Selection(kind=kind)))
            counts.update((kind, min(int(confidence * bands), bands - 1)) for confidence in confidences.tolist())
        return counts

    def fates(self) -> dict[str, Counter[str]]:
        return self._proposals.listing.fates()

    def comment(self, number: int, author: str, text: str) -> None:
        with self._transaction():
            self._current.folder.decisions.add_comment(
                self.last_successor(number).id, author, checked_text(text, "A comment")
            )

    def comments(self, number: int) -> list[Comment]:
        return self._current.folder.decisions.comments(self._proposals.in_brief(number).id)

    def _add_own(self, claim: Change, curator: str, state: State, is_stated: bool) -> int:
        """What was accepted before, and has been removed since, can be proposed anew."""
        claim = as_written(claim, state.profile)
        if claim.kind is Kind.CONCEPT and (holder := self._proposals.succession.holder(claim)):
            is_stated = state.concepts.is_retired(self._proposals.claim(holder[0]).edge.subject) is False
        return self._intake.add_own(claim, curator, despite=[] if is_stated else [Status.ACCEPTED])

    @property
    def _impact(self) -> Impact:
        state, impact = self._current.state, self._last_impact
        if impact is None or impact.state is not state:
            impact = self._last_impact = Impact(state)
        return impact

    def _numbers(self, selection: Selection) -> list[int]:
        within = self._current.state.concepts.hierarchy.branch(selection.branch) if selection.branch else None
        return self._proposals.listing.numbers(selection, within)

    def _ordered(self, afresh: bool) -> "Ordering":
        """Deciding leaves this to the next reader, and so stays quick."""
        if not self._ordering:
            from kg.curation.proposals.ordering import Ordering  # numpy is slow to load

            self._ordering = Ordering(self._proposals.signals)
        self._ordering.learn(afresh=afresh)
        return self._ordering

    def _complete(self, proposals: list[Proposal]) -> list[Proposal]:
        impact, renewed = self._impact, []
        for proposal in map(self._proposals.with_details, proposals):
            is_open = proposal.status is Status.PENDING and proposal.verdict.level is not Level.CONFLICT
            alternatives = tuple(
                replace(other, parent_proposal=parent_proposal(other.claim, self._proposals))
                for other in open_alternatives(proposal, impact.state)
            )
            renewed.append(
                replace(
                    proposal,
                    alternatives=alternatives,
                    parent_proposal=parent_proposal(proposal.claim, self._proposals),
                    wholes=() if proposal.status is Status.ACCEPTED else live_wholes(proposal, impact.state),
                    consequences=impact.of(proposal.claim) if is_open else proposal.consequences,
                )
            )
        return renewed

    def _with_verdict(self, proposal: Proposal, confidence: float, impact: Impact) -> Proposal:
        claim = as_written(proposal.claim, impact.state.profile)
        proposal = replace(proposal, claim=claim, confidence=float(confidence))
        if proposal.status is Status.ACCEPTED:
            return proposal
        verdict, since, revision = proposal.verdict, proposal.verdict_revision, impact.state.revision
        if since != revision:
            # Further axioms mend no contradiction, so one that HermiT found still stands.
            stands = verdict.level is Level.CONFLICT and proposal.claim.kind is Kind.RELATION and since
            preview = impact.preview(proposal.claim)
            if preview.level is Level.CONFLICT or not (stands and self._current.folder.journal.only_adds(since)):
                verdict = preview
        if proposal.returned and proposal.returned not in verdict.reasons:
            new = tuple(reason for reason in verdict.reasons if reason not in proposal.returned)
            verdict = Verdict.warning(proposal.returned) + replace(verdict, reasons=new)
        return replace(proposal, verdict=verdict, verdict_revision=revision)
