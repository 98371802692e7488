"""The changes that the imported file lacks, as Markdown for a pull request."""

import re
from collections import defaultdict
from pathlib import Path

from kg.formats.parsed import Written
from kg.lookup.concepts import Concepts
from kg.model.change import Change, Kind, OperationData, is_placeholder
from kg.model.proposal import Evidence, Proposal
from kg.storage.folder import Folder
from kg.storage.journal.revisions import Entry, EntryKind

_HEADINGS = {
    Kind.CONCEPT: "New concepts",
    Kind.RELATION: "New relations",
    Kind.SYNONYM: "New synonyms",
    Kind.DEFINITION: "New definitions",
    Kind.MAPPING: "New mappings",
    "edited": "Edits",
    "undone": "Removed",
}
_MOST_QUOTES = 2


def write(folder: Folder, concepts: Concepts, _: Path) -> Written:
    sections: dict[str, list[str]] = defaultdict(list)
    for change in folder.journal.unmerged():
        curator = folder.public_name(change.author)
        proposal = folder.proposals.get(change.proposal or 0)
        if proposal.claim.is_additive and proposal.claim.kind is not Kind.EDIT:
            section: str = "undone" if change.kind is EntryKind.REVERT else proposal.claim.kind
            line = _addition(change, proposal, concepts, curator)
        else:
            section, line = "edited", f"- {_escaped(change.summary)}. {_credit('Edited', change, curator)}"
        quotes = [] if change.kind is EntryKind.REVERT else proposal.evidence[:_MOST_QUOTES]
        cited = (f"  - “{_escaped(item.quote)}”{_source(item)}" for item in quotes)
        sections[section].append("\n".join([line, *cited]))
    lines = [f"## Changes to {_escaped(folder.imported.path.name)}"]
    for kind, heading in _HEADINGS.items():
        if entries := sections.get(kind):
            lines += ["", f"### {heading} ({len(entries)})", "", *entries]
    return Written("\n".join([*lines, *([] if sections else ["", "There are none."]), ""]).encode())


def _addition(change: Entry, proposal: Proposal, concepts: Concepts, curator: str) -> str:
    claim = proposal.claim

    def concept(iri: str | None, label: str | None = None) -> str:
        identifier = f" (`{concepts.prefixes.shorten(iri)}`)" if iri and not is_placeholder(iri) else ""
        return f"**{_escaped(label or concepts.label(iri or ''))}**{identifier}"

    subject = concept(change.concept, claim.text) if claim.kind is Kind.CONCEPT else concept(claim.subject)

    def predicate(one: OperationData) -> str:
        if one.kind is Kind.DEFINITION:
            return f"is defined as “{_escaped(one.text)}”" + "".join(
                f" ({_escaped(cited)})" for cited in one.references
            )
        if one.kind is Kind.SYNONYM:
            scope = concepts.remark(Change(one))
            target = f"“{_escaped(one.text)}”" + f" ({scope})" * bool(scope)
        elif not one.object:
            return "is a root concept"
        else:
            target = concept(one.object, one.object_label)
        return f"{_escaped(concepts.phrase(one.relation))} {target}"

    credit = _credit("Undone" if change.kind is EntryKind.REVERT else "Accepted", change, curator)
    first, *others = map(predicate, claim.operations)
    return "\n".join([f"- {subject} {first}. {credit}", *(f"  - It {other}." for other in others)])


def _credit(action: str, change: Entry, curator: str) -> str:
    caveat = " **Not fully checked by the reasoner.**" if change.unchecked else ""
    return action + f" by {_escaped(curator)}" * bool(curator) + f" on {change.time[:10]}.{caveat}"


def _source(item: Evidence) -> str:
    """Never a file's name or title, which may be private."""
    return f" ([{_escaped(item.citation)}]({item.url}))" if item.url else ""


def _escaped(text: str) -> str:
    """No markup, and no mention of a user or an issue, which a forge finds even behind a backslash."""
    text = re.sub(r"[\\`*_\[\]<>&~|$!]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", "&#8203;", text)
