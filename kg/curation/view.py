"""The ontology as of the latest revision, for everything that reads it."""

from kg.curation.proposals.impact import Impact
from kg.curation.validation.gate import Gate
from kg.errors import LimitError
from kg.formats.closure import Closure
from kg.lookup.concepts import Concepts
from kg.model.prefixes import Prefixes
from kg.reasoning.cache import ReasonerCache
from kg.settings import Settings
from kg.storage.folder import Folder


class View:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.reasoner_cache = ReasonerCache(folder)
        self._gate: Gate | None = None
        self._settings: Settings | None = None  # that the gate was last checked against
        self._impact: Impact | None = None

    def prepare(self, closure: Closure | None = None) -> list[str]:
        """Makes the store and classifies, so that no later command has to. Returns a warning if it cannot classify."""
        folder = self.folder
        closure = closure or folder.journal.sources.closure(folder.imported)

        def classify() -> list[str]:
            try:
                self.reasoner_cache.prepare(folder.journal.revision, folder.profile, closure)
            except LimitError as error:
                return [f"{error}, so its logic cannot be checked."]
            return []

        folder.catch_up(closure, meanwhile=classify)
        return classify()

    @property
    def gate(self) -> Gate:
        gate, settings = self._gate, self.folder.settings
        if gate and gate.revision == self.folder.journal.revision and settings is self._settings:
            return gate
        revision, profile = self.folder.catch_up_index(), self.folder.profile
        if gate is None or (gate.revision, gate.concepts.profile) != (revision, profile):
            concepts = Concepts(self.folder.index, profile, Prefixes(self.folder.outline.prefixes))
            gate = self._gate = Gate(self.folder, concepts, revision, self.reasoner_cache)
        self._settings = settings
        return gate

    @property
    def recent_gate(self) -> Gate:
        """For questions that come in thousands. It follows the revision, and does not look for edited settings."""
        gate = self._gate
        return gate if gate and gate.revision == self.folder.journal.revision else self.gate

    @property
    def impact(self) -> Impact:
        gate, impact = self.gate, self._impact
        if impact is None or impact.gate is not gate:
            impact = self._impact = Impact(gate, self.folder.ledger)
        return impact
