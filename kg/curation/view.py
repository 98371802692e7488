"""The ontology as of the latest revision, for everything that reads it."""

from kg.curation.gate import Gate
from kg.lookup.concepts import Concepts
from kg.model.prefixes import Prefixes
from kg.storage.folder import Folder


class View:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._gate: Gate | None = None

    @property
    def gate(self) -> Gate:
        revision, profile, gate = self.folder.catch_up(), self.folder.profile, self._gate
        if gate is None or (gate.revision, gate.concepts.profile) != (revision, profile):
            concepts = Concepts(self.folder.index, profile, Prefixes(self.folder.outline.prefixes))
            gate = self._gate = Gate(self.folder, concepts, revision)
        return gate
