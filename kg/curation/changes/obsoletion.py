"""What a retired concept says of itself, as the OBO Foundry has it and in the file's own way."""

from collections.abc import Sequence

from kg.curation.changes.annotation import annotation, only_comment
from kg.curation.changes.patch import Patch
from kg.formats.syntaxes import Syntax
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Text
from kg.model.conventions import spelt
from kg.model.names import normalise


def mark_retired(
    patch: Patch,
    iri: str,
    replacement: str,
    consider: Sequence[str],
    reason: str,
    tracker: str,
    *,
    is_merged: bool = False,
) -> None:
    conventions, prefixes = patch.conventions, patch.concepts.prefixes
    patch.add(Axiom(iri, v.DEPRECATED, TRUE))
    if replacement:
        patch.add(Axiom(iri, conventions.replaced_by, spelt(replacement, conventions.replaced_by_as, prefixes)))
    patch.add(
        *(Axiom(iri, conventions.consider, spelt(other, conventions.consider_as, prefixes)) for other in consider)
    )
    if tracker:
        patch.add(annotation(iri, "tracker", tracker, "", patch))
    reasons = dict(v.OBSOLESCENCE_REASONS) if conventions.reason else {}
    if patch.state.outline.syntax == Syntax.OBO:  # the OWL API would drop the stanza, and keep only an alt_id
        reasons.pop("terms merged", None)
    standard = reasons.get(normalise(reason))
    if stated := standard or (is_merged and reasons.get("terms merged")):
        patch.add(Axiom(iri, conventions.reason, stated))
    if reason and not standard:
        _comment(patch, iri, reason)
    for name in patch.concepts.names_of(iri):
        if name.scope == "label" and not _is_marked(name.text, conventions.retired_label):
            patch.rename(name, conventions.retired_label + name.text)
    for axiom in patch.axioms.own(iri):
        text = axiom.value if axiom[:2] == (iri, patch.profile.definition) else None
        if isinstance(text, Text) and not _is_marked(text.value, conventions.retired_definition):
            patch.remove(axiom)
            patch.add(axiom._replace(value=text._replace(value=conventions.retired_definition + text.value)))


def _comment(patch: Patch, iri: str, reason: str) -> None:
    for axiom in only_comment(iri, patch):
        if isinstance(text := axiom.value, Text):
            patch.remove(axiom)
            patch.add(axiom._replace(value=text._replace(value=f"{text.value} Reason for obsoletion: {reason}")))
            return
    patch.add(annotation(iri, "comment", f"Reason for obsoletion: {reason}", "", patch))


def _is_marked(text: str, mark: str) -> bool:
    return normalise(text).startswith(normalise(mark))
