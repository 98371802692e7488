"""The changes that the imported file lacks, as Markdown for a pull request."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kg.formats.parsed import Written
from kg.lookup.concepts import Concepts
from kg.model.proposal import AWAITED, Evidence, Kind, Proposal
from kg.storage.folder import Folder
from kg.storage.journal.revisions import Change

_HEADINGS = {
    Kind.CONCEPT: "New concepts",
    Kind.RELATION: "New relations",
    Kind.SYNONYM: "New synonyms",
    Kind.MAPPING: "New mappings",
    "edited": "Edits",
    "undone": "Removed",
}
_MOST_QUOTES = 2


def write(folder: Folder, concepts: Concepts, _: Path) -> Written:
    sections: dict[str, list[str]] = defaultdict(list)
    for change in folder.journal.unmerged():
        curator = folder.public_name(change.author)
        if change.proposal:
            proposal = folder.ledger.get(change.proposal)
            entry = "\n".join(_entry(change, proposal, concepts, curator))
            sections["undone" if change.delta.removed else proposal.claim.kind].append(entry)
        else:
            sections["edited"].append(f"- {_escaped(change.summary)}. {_credit('Edited', change, curator)}")
    lines = [f"## Changes to {_escaped(folder.imported.path.name)}"]
    for kind, heading in _HEADINGS.items():
        if entries := sections.get(kind):
            lines += ["", f"### {heading} ({len(entries)})", "", *entries]
    return Written("\n".join([*lines, *([] if sections else ["", "There are none."]), ""]).encode())


def _entry(change: Change, proposal: Proposal, concepts: Concepts, curator: str) -> Iterator[str]:
    claim = proposal.claim

    def concept(iri: str | None, label: str | None = None) -> str:
        identifier = f" (`{concepts.prefixes.shorten(iri)}`)" if iri and not iri.startswith(AWAITED) else ""
        return f"**{_escaped(label or concepts.label(iri or ''))}**{identifier}"

    subject = concept(change.concept, claim.text) if claim.kind is Kind.CONCEPT else concept(claim.subject)
    if claim.kind is Kind.SYNONYM:
        scope = concepts.remark(claim)
        target = f"“{_escaped(claim.text or '')}”" + f" ({scope})" * bool(scope)
    else:
        target = concept(claim.object, claim.object_label)
    credit = _credit("Undone" if change.delta.removed else "Accepted", change, curator)
    yield f"- {subject} {_escaped(concepts.phrase(claim.relation))} {target}. {credit}"
    for item in [] if change.delta.removed else proposal.evidence[:_MOST_QUOTES]:
        yield f"  - “{_escaped(item.quote)}”{_source(item)}"


def _credit(action: str, change: Change, curator: str) -> str:
    caveat = " **Not fully checked by the reasoner.**" if change.unchecked else ""
    return action + f" by {_escaped(curator)}" * bool(curator) + f" on {change.time[:10]}.{caveat}"


def _source(item: Evidence) -> str:
    """Never a file's name or title, which may be private."""
    return f" ([{_escaped(item.citation)}]({item.url}))" if item.url else ""


def _escaped(text: str) -> str:
    """No markup, and no mention of a user or an issue, which a forge finds even behind a backslash."""
    text = re.sub(r"[\\`*_\[\]<>&~|$!]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", "&#8203;", text)
