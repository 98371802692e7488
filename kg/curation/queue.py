"""The proposals that wait for a curator, always with a current verdict and confidence."""

import time
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from kg.curation.intake import Intake
from kg.curation.offers import live_wholes, open_alternatives
from kg.curation.outlook import Outlook
from kg.curation.typed import checked_name, checked_text
from kg.curation.view import View
from kg.errors import InputError
from kg.formats.syntaxes import TABLES, Syntax
from kg.memory import without_collection
from kg.model.concept import EXACT, IS_A, PART_OF, SYNONYM, Edge
from kg.model.names import is_language_tag
from kg.model.proposal import Claim, Comment, Finding, Kind, Level, Proposal, Status, Verdict
from kg.model.selection import Selection
from kg.model.writing import as_written
from kg.storage.listing import Place

if TYPE_CHECKING:
    from kg.curation.ranking import Ranking

_SEARCH_SECONDS = 0.3  # for proposals with one verdict, before a page is given as far as it has come


class Page(NamedTuple):
    proposals: list[Proposal]  # with their verdicts, but no consequences
    resume: Place | None  # where a search for a verdict stopped short, if it did


class Queue:
    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = view.folder.ledger
        self._intake = Intake(self._ledger)
        self._transaction = view.folder.database.transaction
        self._ranking: tuple[int, list[int], Ranking] | None = None  # with its version and its proposals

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
        if tag != own and self._view.folder.outline.syntax in (Syntax.OBO, *TABLES):
            raise InputError(f"An OBO file or a term table cannot mark a name as “{tag}”. Its names count as “{own}”.")
        return tag

    def propose(self, claim: Claim, curator: str) -> Proposal:
        gate = self._view.gate
        claim = as_written(claim, gate.concepts.profile)
        with self._transaction():
            holder = self._ledger.filing.holder(claim)
            was_removed = holder and not gate.checks.still_holds(self._ledger.claim(holder[0]))
            number = self._intake.file_own(claim, curator, despite=[Status.ACCEPTED] if was_removed else [])
        return self.get(number)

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

    def get_all(self, numbers: Iterable[int]) -> list[Proposal]:
        self._rank()
        return self._current(list(map(self._ledger.get, numbers)))

    def as_listed(self, number: int) -> Proposal:
        """With the confidence that it had when the queue was last ordered, which spares ordering it."""
        return self._current([self._ledger.get(number)])[0]

    def judged(self, numbers: Iterable[int]) -> list[Proposal]:
        """With their verdicts, but no consequences."""
        outlook = self._view.outlook
        return [self._judged(self._ledger.get(number), outlook) for number in numbers]

    def as_stored(self, number: int) -> Proposal:
        """Without the cost of a current verdict."""
        return self._ledger.get(number)

    def claim_of(self, number: int, alternative: int | None = None) -> Claim:
        """What a proposal or one of its alternatives says, without the cost of a current verdict."""
        return self._ledger.claim(number, alternative)

    def find(
        self, status: Status = Status.PENDING, kind: Kind | None = None, *, limit: int | None = None, offset: int = 0
    ) -> list[Proposal]:
        """Most confident first."""
        return self.select(Selection(status, kind), limit, offset)

    def select(self, selection: Selection, limit: int | None = None, offset: int = 0) -> list[Proposal]:
        self._rank()
        wanted, within = selection.verdict, self._within(selection)
        if not wanted:
            places = self._ledger.listing.places(selection, within, limit=limit, offset=offset)
            return self._current([self._ledger.get(place.id) for place in places])
        outlook, places = self._view.outlook, self._ledger.listing.places(selection, within)
        judged = (self._judged(self._ledger.get(place.id), outlook) for place in places)
        matching = (proposal for proposal in judged if proposal.verdict.level is wanted)
        return self._current(list(islice(matching, offset, None if limit is None else offset + limit)))

    def page(self, selection: Selection, size: int, without: Collection[int] = (), after: Place | None = None) -> Page:
        """The most confident that are not among `without`. So a reader skips and repeats none as the order changes."""
        if not after:
            self._rank()
        outlook, within, found = self._view.outlook, self._within(selection), list[Proposal]()
        deadline = time.monotonic() + _SEARCH_SECONDS
        while places := self._ledger.listing.places(selection, within, without=without, after=after, limit=size):
            for after in places:
                proposal = self._judged(self._ledger.get(after.id), outlook)
                found += [proposal] if selection.verdict in (None, proposal.verdict.level) else []
                if len(found) == size:
                    return Page(found, None)
            if time.monotonic() > deadline:
                return Page(found, after)
        return Page(found, None)

    def order(self, selection: Selection | None = None, limit: int | None = None) -> list[int]:
        """IDs, whatever their verdicts."""
        self._rank()
        return self.as_ordered(selection, limit)

    def as_ordered(self, selection: Selection | None = None, limit: int | None = None) -> list[int]:
        """Like `order`, but as the queue was last ordered."""
        selection = selection or Selection()
        return [place.id for place in self._ledger.listing.places(selection, self._within(selection), limit=limit)]

    def count(self, selection: Selection) -> int:
        """Whatever their verdicts."""
        return self._ledger.listing.count(selection, self._within(selection))

    def rejected(self) -> list[Claim]:
        return list(self._ledger.claims(Status.REJECTED).values())

    def learners(self) -> list[str]:
        return self._ledger.listing.learners()

    def histogram(self, bins: int) -> Counter[tuple[Kind, int]]:
        self._rank()
        return self._ledger.listing.histogram(bins)

    def fates(self) -> dict[str, Counter[str]]:
        return self._ledger.listing.fates()

    def comment(self, number: int, author: str, text: str) -> None:
        with self._transaction():
            proposal = self._ledger.get(number)
            while proposal.successor:
                proposal = self._ledger.get(proposal.successor)
            self._ledger.minutes.add_comment(proposal.id, author, checked_text(text, "A comment"))

    def comments(self, number: int) -> list[Comment]:
        return self._ledger.minutes.comments(self._ledger.get(number).id)

    def _within(self, selection: Selection) -> set[str] | None:
        branch = selection.branch
        return {branch, *self._view.gate.concepts.hierarchy.below(branch, (IS_A, PART_OF))} if branch else None

    def _rank(self) -> None:
        """Lets the confidences follow the decisions. Deciding only marks them as stale, and so stays quick."""
        scores = self._ledger.scores
        if not scores.are_stale:
            return
        with self._transaction(), without_collection():
            if not (decided := scores.decided()):
                scores.reset()
                return
            if not self._ranking or self._ranking[0] != scores.version:
                from kg.curation.ranking import Ranking  # numpy is slow to load

                signals = scores.all()
                self._ranking = scores.version, list(signals), Ranking(list(signals.values()))
            _, numbers, ranking = self._ranking
            scores.renew(zip(numbers, ranking.confidences(decided), strict=True))

    def _current(self, proposals: list[Proposal]) -> list[Proposal]:
        outlook, renewed = self._view.outlook, []
        for proposal in (self._judged(proposal, outlook) for proposal in proposals):
            is_open = proposal.status is Status.PENDING and proposal.verdict.level is not Level.CONFLICT
            renewed.append(
                replace(
                    proposal,
                    alternatives=open_alternatives(proposal, outlook.gate, self._ledger),
                    wholes=live_wholes(proposal, outlook.gate),
                    consequences=outlook.of(proposal.claim) if is_open else proposal.consequences,
                )
            )
        return renewed

    def _judged(self, proposal: Proposal, outlook: Outlook) -> Proposal:
        proposal = replace(proposal, claim=as_written(proposal.claim, outlook.gate.concepts.profile))
        if proposal.status is Status.ACCEPTED:
            return proposal
        verdict, since, revision = proposal.verdict, proposal.verdict_revision, outlook.gate.revision
        if since != revision:
            # Further axioms mend no contradiction, so one that HermiT found still stands.
            stands = verdict.level is Level.CONFLICT and proposal.claim.kind is Kind.RELATION and since
            preview = outlook.preview(proposal.claim)
            if preview.level is Level.CONFLICT or not (stands and self._view.folder.journal.only_adds(since)):
                verdict = preview
        if proposal.returned and proposal.returned not in verdict.reasons:
            new = tuple(reason for reason in verdict.reasons if reason not in proposal.returned)
            verdict = Verdict.warning(proposal.returned) + replace(verdict, reasons=new)
        return replace(proposal, verdict=verdict, verdict_revision=revision)
