"""A bilingual glossary as proposals of labels."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from consumers.translation.bilingual import CONCEPT, BilingualFile, Entry
from consumers.translation.languages import LanguagePair, is_same_language, tag_of
from kg.curation.changes.additions import AddSynonym
from kg.curation.changes.input_validation import checked_name
from kg.errors import FileError, InputError
from kg.lookup.concepts import Concepts
from kg.model.change import Change
from kg.model.concept import EXACT
from kg.model.names import normalise
from kg.model.proposal import Status
from kg.progress import SILENT, Progress
from kg.workspace import Workspace

_BETWEEN_TERMS = re.compile(r"\s*[;|；]\s*| : ")


@dataclass(frozen=True)
class GlossaryResult:
    """What became of a glossary's terms."""

    proposals: list[int]  # the IDs of those that wait in the queue
    known: int  # names that the ontology has, or that curators have decided on
    unknown: list[str]  # terms that name no concept
    ambiguous: list[str]  # terms that name several


def propose_labels(
    workspace: Workspace,
    file: Path,
    source: str | None,
    target: str | None,
    curator: str,
    progress: Progress = SILENT,
    encoding: str | None = None,
) -> GlossaryResult:
    """A concept's first term in a language is to be its label, unless it has one. The others are to be synonyms."""
    glossary, concepts = BilingualFile.read(file, progress, encoding), workspace.concepts
    claims: dict[str, Change] = {}
    unmatched: dict[str, int] = {}
    for pair in _pairs(glossary, source, target, concepts.profile.language):
        language, labelled = workspace.queue.language(pair.target), set[str]()
        # The translation of a concept's label comes before those of its synonyms.
        sides = sorted(glossary.sides(pair), key=lambda side: not _is_a_label(_terms(side[0]), concepts))
        for sources, targets, entry in sides:
            if len(iris := _concepts_of(entry, _terms(sources), pair.source, concepts)) != 1:
                unmatched[sources[0]] = len(iris)
                continue
            for term in _terms(targets):
                has_label = iris[0] in labelled or concepts.label_tagged(iris[0], language) is not None
                labelled.add(iris[0])
                try:
                    term = checked_name(term, "A term")
                except InputError as error:
                    raise FileError(file, f"at “{sources[0][:60]}”: {error}") from error
                claim = Change(AddSynonym(iris[0], term, language, EXACT if has_label else "label"))
                claims.setdefault(claim.key, claim)
    waiting = [one.id for one in workspace.queue.propose_all(claims.values(), curator) if one.status is Status.PENDING]
    unknown, ambiguous = ([term for term, count in unmatched.items() if bool(count) is many] for many in (False, True))
    return GlossaryResult(waiting, len(claims) - len(waiting), unknown, ambiguous)


def _pairs(glossary: BilingualFile, source: str | None, target: str | None, main: str) -> Iterator[LanguagePair]:
    """From the ontology's language to each of the file's others, unless the user says otherwise."""
    source = source or main
    others = [tag for tag in glossary.languages if tag_of(tag) and not is_same_language(tag, tag_of(source) or "")]
    if target or not others:
        yield glossary.pair(source, target)
    else:
        yield from (LanguagePair.of(source, tag) for tag in others)


def _terms(cells: list[str]) -> list[str]:
    return [term for cell in cells for term in _BETWEEN_TERMS.split(cell) if term]


def _concepts_of(entry: Entry, terms: list[str], language: str, concepts: Concepts) -> list[str]:
    """By its ID, or else by the terms. A label beats a synonym, and the very spelling another."""
    for identifier in entry.get(CONCEPT, []):
        with suppress(InputError):
            if ":" in identifier:  # a row's number is no concept's ID
                return [concepts.resolve(identifier)]
    main = concepts.profile.language
    for term in terms:
        names = [name for name in concepts.named(term) if is_same_language(name.language or main, language)]
        ranks = {name: (name.scope != "label", name.scope != EXACT, name.text != term) for name in names}
        if ranks and normalise(term):
            return sorted({name.concept for name, rank in ranks.items() if rank == min(ranks.values())})
    return []


def _is_a_label(terms: list[str], concepts: Concepts) -> bool:
    return any(name.scope == "label" for term in terms for name in concepts.named(term))
