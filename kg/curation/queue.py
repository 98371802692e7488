"""The proposals that wait for a curator, always with a current verdict and confidence."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from kg.curation.gate import Gate
from kg.curation.intake import Intake
from kg.curation.offers import live_wholes, open_alternatives
from kg.curation.view import View
from kg.errors import InputError
from kg.formats.syntaxes import TABLES, Syntax
from kg.memory import without_collection
from kg.model.concept import EXACT, SYNONYM, Edge
from kg.model.names import WORD, is_language_tag
from kg.model.proposal import Claim, Finding, Kind, Level, Proposal, Status, Verdict
from kg.model.writing import as_written

MAX_NAME_CHARACTERS = 500


class Queue:
    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = view.folder.ledger
        self._intake = Intake(self._ledger)
        self._transaction = view.folder.database.transaction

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
        text = " ".join(target.split())
        if not WORD.search(text) or any(unicodedata.category(character) in ("Cc", "Cs", "Cn") for character in text):
            raise InputError("A synonym needs a letter or digit, and no control characters.")
        if len(text) > MAX_NAME_CHARACTERS:
            raise InputError(f"A synonym may have at most {MAX_NAME_CHARACTERS} characters.")
        return Claim.of_synonym(iri, text, self.language(language), scope.lower() if scope else EXACT)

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
        claim = as_written(claim, self._view.gate.concepts.profile)
        with self._transaction():
            number = self._intake.file_own(claim, curator)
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

    def claim_of(self, number: int, alternative: int | None = None) -> Claim:
        """What a proposal or one of its alternatives says, without the cost of a current verdict."""
        return self._ledger.claim(number, alternative)

    def find(
        self,
        status: Status = Status.PENDING,
        kind: Kind | None = None,
        *,
        about: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Proposal]:
        """Most confident first."""
        self._rank()
        return self._current(self._ledger.find(status, kind, about, limit, offset))

    def order(
        self, status: Status = Status.PENDING, kind: Kind | None = None, *, about: str | None = None
    ) -> list[int]:
        """The IDs of all that `find` would give."""
        self._rank()
        return self._ledger.order(status, kind, about)

    def rejected(self) -> list[Claim]:
        return self._ledger.claims(Status.REJECTED)

    def counts(self, status: Status = Status.PENDING, about: str | None = None) -> dict[Kind, int]:
        return self._ledger.counts(status, about)

    def _rank(self) -> None:
        """Lets the confidences follow the decisions. Deciding only marks them as stale, and so stays quick."""
        scores = self._ledger.scores
        if not scores.are_stale:
            return
        with self._transaction(), without_collection():
            if decided := scores.decided():
                from kg.curation.ranking import confidences  # numpy is slow to load

                pending = scores.pending()
                scores.renew(zip(pending, confidences(decided, list(pending.values())), strict=True))
            else:
                scores.reset()

    def _current(self, proposals: list[Proposal]) -> list[Proposal]:
        outlook, pending, renewed = self._view.outlook, self._ledger.pending_relations(), []
        for proposal in proposals:
            proposal = replace(
                proposal,
                claim=as_written(proposal.claim, outlook.gate.concepts.profile),
                alternatives=open_alternatives(proposal, outlook.gate, self._ledger),
                wholes=live_wholes(proposal, outlook.gate),
            )
            if proposal.status is not Status.ACCEPTED:
                verdict = self._verdict(proposal, outlook.gate)
                proposal = replace(proposal, verdict=verdict, verdict_revision=outlook.gate.revision)
            if proposal.status is Status.PENDING and proposal.verdict.level is not Level.CONFLICT:
                proposal = replace(proposal, consequences=outlook.of(proposal.claim, pending))
            renewed.append(proposal)
        return renewed

    def _verdict(self, proposal: Proposal, gate: Gate) -> Verdict:
        verdict, since = proposal.verdict, proposal.verdict_revision
        if since != gate.revision:
            # Further axioms mend no contradiction, so one that HermiT found still stands.
            stands = verdict.level is Level.CONFLICT and proposal.claim.kind is Kind.RELATION and since
            preview = gate.preview(proposal.claim)
            if preview.level is Level.CONFLICT or not (stands and self._view.folder.journal.only_adds(since)):
                verdict = preview
        if proposal.returned:
            new = tuple(reason for reason in verdict.reasons if reason not in proposal.returned)
            verdict = Verdict.warning(proposal.returned) + replace(verdict, reasons=new)
        return verdict
