"""The changes that the imported file lacks, as Markdown for a pull request."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kg.curation.changes.description import describe
from kg.errors import LimitError
from kg.exporting.foreign_terms import terms_to_import
from kg.formats.parsed import Written
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Delta
from kg.model.change import Change, Kind, OperationData, is_placeholder
from kg.model.concept import Edge
from kg.model.proposal import Evidence, Proposal
from kg.reasoning.reclassification import inferences_changed
from kg.reasoning.state import State
from kg.storage.journal.revisions import Entry, EntryKind

_HEADINGS = {
    Kind.CONCEPT: "New concepts",
    Kind.RELATION: "New relations",
    Kind.SYNONYM: "New synonyms",
    Kind.DEFINITION: "New definitions",
    Kind.LOGICAL_DEFINITION: "New logical definitions",
    Kind.MAPPING: "New mappings",
    "edited": "Edits",
    "undone": "Removed",
    "gained": "Newly inferred",
    "lost": "No longer inferred",
    "foreign": "Terms to import",
}
_MOST_QUOTES = 2


def write(state: State, _: Path) -> Written:
    folder, concepts = state.folder, state.concepts
    sections: dict[str, list[str]] = defaultdict(list)
    for change in folder.journal.unmerged():
        curator, is_undone = folder.public_name(change.author), change.kind is EntryKind.REVERT
        proposal = folder.proposals.get(change.proposal or 0)
        if _is_addition(proposal.claim):
            section: str = "undone" if is_undone else proposal.claim.kind
            lines = list(_addition(change, proposal, concepts, curator))
        else:
            section, lines = "edited", [f"- {_escaped(change.summary)}. {_credit('Edited', change, curator)}"]
            added, removed = describe(folder.journal.renamed_delta(change), state, in_full=True)
            lines += [f"  - Removed: {_linked(one)}" for one in removed]
            lines += [f"  - Added: {_linked(one)}" for one in added]
        quotes = [] if is_undone else proposal.evidence[:_MOST_QUOTES]
        sections[section].append("\n".join([*lines, *(f"  - “{_escaped(q.quote)}”{_source(q)}" for q in quotes)]))
    delta = folder.journal.delta()
    for section, edges in zip(("gained", "lost"), _reclassified(delta, state), strict=True):
        sections[section] = [
            f"- {_concept(below, concepts)} {concepts.phrase(relation)} {_concept(above, concepts)}."
            for below, relation, above in edges
        ]
    sections["foreign"] = [f"- `{concepts.prefixes.shorten(iri)}`" for iri in terms_to_import(delta, concepts)]
    lines = [f"## Changes to {_escaped(folder.imported.path.name)}"]
    for kind, heading in _HEADINGS.items():
        if entries := sections.get(kind):
            lines += ["", f"### {heading} ({len(entries)})", "", *entries]
    return Written("\n".join([*lines, *([] if lines[1:] else ["", "There are none."]), ""]).encode())


def _is_addition(change: Change) -> bool:
    first = change.operations[0]
    if change.kind is Kind.LOGICAL_DEFINITION:
        return not vars(first).get("former")
    return change.kind is Kind.CONCEPT or (change.is_additive and change.kind is not Kind.EDIT)


def _reclassified(delta: Delta, state: State) -> tuple[list[Edge], list[Edge]]:
    retired = {str(axiom.subject) for axiom in delta.added if state.profile.retires(axiom)}
    if delta:
        with suppress(LimitError), state.logic() as logic:
            return inferences_changed(logic.reasoner, *logic.changes_in(delta), retired)
    return [], []


def _concept(iri: str | None, concepts: Concepts, label: str | None = None) -> str:
    curie = concepts.prefixes.shorten(iri) if iri and not is_placeholder(iri) else ""
    if (label := label or concepts.label(iri or "")) == curie:
        return f"`{curie}`"
    return f"**{_escaped(label)}**" + f" (`{curie}`)" * bool(curie)


def _addition(change: Entry, proposal: Proposal, concepts: Concepts, curator: str) -> Iterator[str]:
    claim = proposal.claim
    is_new = claim.kind is Kind.CONCEPT
    stands = is_new and change.kind is not EntryKind.REVERT and change.concept in concepts
    subject = (
        _concept(change.concept, concepts, None if stands else claim.text)
        if is_new
        else _concept(claim.subject, concepts)
    )

    def predicate(one: OperationData) -> str:
        text, cited = f"“{_escaped(one.text)}”", "".join(f" ({_linked(cited)})" for cited in one.references)
        if one.kind is Kind.DEFINITION:
            return f"is defined as {text}{cited}"
        if one.kind is Kind.LOGICAL_DEFINITION:
            return f"is equivalent to {_escaped(one.text)}"
        if one.kind is Kind.EDIT:
            value = f"“{_escaped(v.local_name(one.text))}”" if one.relation == "subset" else f"“{_linked(one.text)}”"
            return f"has the {one.relation} {value}"
        if one.kind is Kind.SYNONYM:
            scope = concepts.remark(Change(one))
            kind = vars(one).get("type") and f" ({_escaped(concepts.label(vars(one)['type']))})"
            target = text + f" ({scope})" * bool(scope) + (kind or "") + cited
        elif not one.object:
            return "is a root concept"
        else:
            target = _concept(one.object, concepts, one.object_label)
        return f"{_escaped(concepts.phrase(one.relation))} {target}"

    def is_there(one: OperationData) -> bool:
        """A later edit may have changed it, and a synonym that repeats the label was left out."""
        if one.kind is Kind.DEFINITION:
            return one.text in [found.text for found in concepts.definitions(change.concept or "")]
        names = concepts.names_of(change.concept or "")
        return one.kind is not Kind.SYNONYM or one.text in [name.text for name in names if name.scope != "label"]

    first, *others = (predicate(one) for one in claim.operations if not stands or is_there(one))
    action = "Undone" if change.kind is EntryKind.REVERT else "Accepted"
    yield f"- {subject} {first}. {_credit(action, change, curator)}"
    yield from (f"  - It {other}." for other in others)


def _credit(action: str, change: Entry, curator: str) -> str:
    caveat = " **Not fully checked by the reasoner.**" if change.unchecked else ""
    return action + f" by {_linked(curator)}" * bool(curator) + f" on {change.time[:10]}.{caveat}"


def _source(item: Evidence) -> str:
    """Never a file's name or title, which may be private."""
    return f" ([{_escaped(item.citation)}]({item.url}))" if item.url else ""


def _linked(text: str) -> str:
    """For what a curator has typed, whose addresses are meant to be followed."""
    parts = re.split(r"(https?://[\w./#?=&%+:~-]*[\w/])", text)
    marked = (
        f"<{part}>" if at % 2 else " " * part.startswith(" ") + _escaped(part) + " " * part[1:].endswith(" ")
        for at, part in enumerate(parts)
    )
    return "".join(marked)


def _escaped(text: str) -> str:
    """No markup, and no mention of a user or an issue, which a forge finds even behind a backslash."""
    text = re.sub(r"[\\`*_\[\]<>&~|$!]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"(?<=[@#])(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", "&#8203;", text)
