"""The proposals that wait for a curator, always with a current verdict."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from kg.curation.gate import Gate
from kg.curation.view import View
from kg.documents.document import Document
from kg.errors import InputError
from kg.formats.syntaxes import TABLES, Syntax
from kg.model.concept import SYNONYM
from kg.model.names import WORD, is_language_tag
from kg.model.proposal import Claim, Finding, Kind, Level, Proposal, Status, Verdict

MAX_NAME_CHARACTERS = 500


class Queue:
    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = view.folder.ledger
        self._transaction = view.folder.database.transaction

    def claim(self, subject: str, relation: str, target: str, language: str | None = None) -> Claim:
        """A claim from the names that a user types."""
        concepts = self._view.gate.concepts
        iri, relation = concepts.resolve(subject), concepts.resolve_relation(relation)
        if relation != SYNONYM:
            return Claim.of_relation(iri, relation, concepts.resolve(target))
        text = " ".join(target.split())
        if not WORD.search(text) or any(unicodedata.category(character) in ("Cc", "Cs", "Cn") for character in text):
            raise InputError("A synonym needs a letter or digit, and no control characters.")
        if len(text) > MAX_NAME_CHARACTERS:
            raise InputError(f"A synonym may have at most {MAX_NAME_CHARACTERS} characters.")
        return Claim.of_synonym(iri, text, self.language(language))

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
        with self._transaction():
            number, _ = self._ledger.add(Finding(claim, 1.0, f"curator:{curator}"))
        return self.get(number)

    def submit(self, findings: Iterable[Finding], documents: Iterable[Document]) -> Counter[Kind]:
        """Queue a learner's findings, and count the new ones. A decided proposal stays decided."""
        concepts = self._view.gate.concepts
        writable = (finding for finding in findings if not concepts.is_imported(finding.claim.subject))
        with self._transaction():
            self._ledger.add_documents(documents)
            return Counter(finding.claim.kind for finding in writable if self._ledger.add(finding)[1])

    def get(self, number: int) -> Proposal:
        return self._with_current_verdicts([self._ledger.get(number)])[0]

    def claim_of(self, number: int) -> Claim:
        """What a proposal says, without the cost of a current verdict."""
        return self._ledger.get(number).claim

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
        return self._with_current_verdicts(self._ledger.find(status, kind, about, limit, offset))

    def counts(self, status: Status = Status.PENDING, about: str | None = None) -> dict[Kind, int]:
        return self._ledger.counts(status, about)

    def _with_current_verdicts(self, proposals: list[Proposal]) -> list[Proposal]:
        outlook, pending, renewed = self._view.outlook, self._ledger.pending_relations(), []
        for proposal in proposals:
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
