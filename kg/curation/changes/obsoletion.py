"""What a retired concept says of itself, as the OBO Foundry has it and in the file's own way."""

import re
from collections.abc import Sequence

from kg.curation.changes.annotation import annotation, only_comment
from kg.curation.changes.patch import Patch
from kg.formats.syntaxes import Syntax
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Text
from kg.model.conventions import spelt
from kg.model.names import normalise
from kg.model.profile import ANY_VALUE, IRI_PATTERN
from kg.model.reading import is_definition_of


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
    _mark(patch, iri)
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
        text = axiom.value if is_definition_of(iri, axiom, patch.profile) else None
        if isinstance(text, Text) and not _is_marked(text.value, conventions.retired_definition):
            patch.remove(axiom)
            patch.add(axiom._replace(value=text._replace(value=conventions.retired_definition + text.value)))


def _mark(patch: Patch, iri: str) -> None:
    """A retired concept has no edges, so a file that puts them under a class gets owl:deprecated."""
    marks = (one for one in patch.profile.retired_by.items() if one[0] != v.SUBCLASS_OF and one[1] != [ANY_VALUE])
    predicate, (value, *_) = next(marks, (v.DEPRECATED, ["true"]))
    if predicate != v.TYPE:  # its status so far
        patch.remove(*(axiom for axiom in patch.axioms.own(iri) if axiom[:2] == (iri, predicate)))
    is_true = predicate == v.DEPRECATED or value == "true"
    patch.add(Axiom(iri, predicate, TRUE if is_true else value if re.match(IRI_PATTERN, value) else Text(value)))


def _comment(patch: Patch, iri: str, reason: str) -> None:
    for axiom in only_comment(iri, patch):
        if isinstance(text := axiom.value, Text):
            patch.remove(axiom)
            patch.add(axiom._replace(value=text._replace(value=f"{text.value} Reason for obsoletion: {reason}")))
            return
    patch.add(annotation(iri, "comment", f"Reason for obsoletion: {reason}", "", patch))


def _is_marked(text: str, mark: str) -> bool:
    return normalise(text).startswith(normalise(mark))
