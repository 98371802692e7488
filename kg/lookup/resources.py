"""Properties, individuals and collections by name, beside the concepts."""

from dataclasses import replace
from heapq import merge
from itertools import islice
from pathlib import Path

from kg.errors import NotFoundError
from kg.lookup.concepts import Concepts
from kg.lookup.search.names import TYPO_SCORE, Match
from kg.model.resources import ResourceKind
from kg.storage.indexed import IndexedFolder, existing

_MOST_SIFTED = 1000  # matches, among which those of one kind are sought


class Resources:
    """Their names are indexed as those of concepts are: the ontology's in one file, and the data's in another."""

    def __init__(self, folder: IndexedFolder, concepts: Concepts) -> None:
        self._folder, self._concepts = folder, concepts

    @property
    def is_data_indexed(self) -> bool:
        return self._folder.journal.data_revision <= (self._folder.individual_names.meta("revision") or 0)

    def _all(self) -> list[Concepts]:
        return [self._concepts, *self._concepts.others()]

    def names_of(self, iri: str) -> Concepts | None:
        """The index that has it."""
        return next((index for index in self._all() if iri in index), None)

    def kind(self, iri: str) -> ResourceKind | None:
        if (index := self.names_of(iri)) is None:
            return None
        return ResourceKind.CONCEPT if index is self._concepts else ResourceKind(index.groupings(iri)[0].value)

    def label(self, iri: str, language: str = "") -> str:
        """Else the words of its IRI."""
        index = self.names_of(iri)
        return (self._concepts if index is None else index).label(iri, language or self._concepts.language)

    def definition(self, iri: str) -> str | None:
        index = self.names_of(iri)
        return None if index is None else index.definition(iri, self._concepts.language)

    def resolve(self, name: str) -> str:
        """A concept wins over anything else of that name."""
        errors = []
        for index in self._all():
            try:
                return index.resolve(name)
            except NotFoundError as error:
                errors.append(error)
        raise errors[0]

    def search(
        self,
        text: str,
        language: str = "",
        limit: int = 20,
        *,
        branch: str = "",
        retired: bool = False,
        offset: int = 0,
        kind: ResourceKind | None = None,
    ) -> list[Match]:
        """Best first, and among equals the concepts. A `branch` has only concepts."""
        concepts, *others = self._all()
        if branch.strip() or kind is ResourceKind.CONCEPT or min(limit, offset) < 0:
            return concepts.search(text, language, limit, branch=branch, retired=retired, offset=offset)
        most = _MOST_SIFTED if kind else offset + limit
        found = [concepts.search(text, language, most, retired=retired)] if not kind else []
        for index in others:  # what data says of a term of the ontology is not its name
            matches = index.search(text, language, most, retired=retired)
            found.append([match for match in matches if self.names_of(match.iri) is index])
        if kind:
            found = [[match for match in matches if self.kind(match.iri) is kind] for matches in found]
        # As among concepts, a guess at a typo counts only while nothing better is found.
        is_found = any(matches and matches[0].score > TYPO_SCORE for matches in found)
        distinct: dict[str, Match] = {}
        for match in merge(*found, key=lambda match: -match.score):
            if match.score >= TYPO_SCORE or not is_found:
                distinct.setdefault(match.iri, match)
        best = islice(distinct.values(), offset, offset + limit)
        return [replace(match, kind=self.kind(match.iri) or match.kind) for match in best]


def open_resources(path: Path) -> tuple[Concepts, Resources]:
    """For one question at the latest revision. `Workspace` also loads the reasoners and the store."""
    folder = IndexedFolder(existing(path))
    if not folder.is_index_current:
        from kg.storage.folder import Folder

        Folder(path).catch_up()
    concepts = Concepts.of(folder)
    return concepts, Resources(folder, concepts)
