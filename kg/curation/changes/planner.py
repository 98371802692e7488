"""From an edit to the axioms that go and come."""

from kg.curation.changes.patch import Patch
from kg.curation.changes.retirement import Retirement
from kg.curation.validation.gate import Gate
from kg.errors import RefusedError
from kg.model.axioms import Axiom, Delta, Text
from kg.model.concept import Definition, Edge, Name
from kg.model.edit import Action, Edit
from kg.model.names import normalise
from kg.model.proposal import Claim
from kg.model.provenance import Provenance
from kg.model.writing import write_text
from kg.storage.derived.axiom_index import Axioms


def plan(edit: Edit, gate: Gate, axioms: Axioms, provenance: Provenance | None = None) -> Delta:
    """Empty if the ontology is that way already. Raises RefusedError if the edit cannot be made."""
    patch = Patch(gate, axioms)
    if edit.unless and patch.holds(edit.unless):
        return Delta()
    if edit.action is not Action.PATCH:
        _require_editable(edit, gate)
    match edit.action:
        case Action.REMOVE_RELATION | Action.MOVE:
            _relink(edit, patch, provenance)
        case Action.REMOVE_NAME:
            _remove_name(edit, patch)
        case Action.LABEL:
            _label(edit, patch)
        case Action.DEFINE:
            _define(edit, patch)
        case Action.RETIRE | Action.MERGE:
            Retirement(patch, edit.subject, edit.new, merging=edit.action is Action.MERGE).plan()
        case Action.PATCH:
            patch.bring_about(edit.delta)
    return patch.delta()


def _require_editable(edit: Edit, gate: Gate) -> None:
    concepts, name = gate.concepts, gate.say.name
    targets = [edit.new] if edit.new and edit.action in (Action.MOVE, Action.RETIRE, Action.MERGE) else []
    for iri in (edit.subject, *targets):
        if iri not in concepts:
            raise RefusedError(f"{name(iri)} is not in the ontology.")
        is_done = iri == edit.subject and edit.action is not Action.MOVE and concepts.get(iri).replaced_by == edit.new
        if concepts.is_retired(iri) and targets and not is_done:
            raise RefusedError(f"{name(iri)} is retired.")
    for iri in (edit.subject, *(targets if edit.action is Action.MERGE else ())):
        if concepts.is_imported(iri):
            raise RefusedError(f"{name(iri)} belongs to an import, and is read-only here.")
    if edit.subject in targets:
        raise RefusedError(f"Choose another concept than {name(edit.subject)} itself.")


def _relink(edit: Edit, patch: Patch, provenance: Provenance | None) -> None:
    gate, old = patch.gate, Edge(edit.subject, edit.relation, edit.old)
    if edit.old == edit.new:
        return
    if edit.new and not gate.concepts.states(old):
        raise RefusedError(f"It is no longer so that {gate.say.edge(old)}.")
    patch.remove_edge(old)
    if edit.new and not gate.concepts.states(new := old._replace(object=edit.new)):
        patch.add(*gate.axioms(Claim.of_relation(*new), provenance))


def _remove_name(edit: Edit, patch: Patch) -> None:
    name, concepts = Name(edit.subject, edit.old, edit.language, edit.scope), patch.gate.concepts
    if [other for other in concepts.names_of(name.concept) if other.scope == "label"] == [name]:
        raise RefusedError(f"“{name.text}” is the only label. Rename the concept instead.")
    patch.remove_name(name)


def _label(edit: Edit, patch: Patch) -> None:
    concepts = patch.gate.concepts
    profile, names = concepts.profile, concepts.names_of(edit.subject)
    old, language = Name(edit.subject, edit.old, edit.language, "label"), edit.language or profile.language
    if edit.old and old not in names:
        raise RefusedError(f"The label is no longer “{edit.old}”.")
    if edit.old == edit.new:
        return
    for name in names:  # a synonym that becomes the label
        same_language = profile.language_of(name.language) == profile.language_of(language)
        if name.scope != "label" and name.text == edit.new and same_language:
            patch.remove_name(name)
    if not patch.rename(old, edit.new):
        patch.add_label(edit.subject, edit.new, language)
    if edit.old and edit.scope and normalise(edit.old) not in {normalise(edit.new), *_synonym_keys(names)}:
        patch.add(*patch.gate.axioms(Claim.of_synonym(edit.subject, edit.old, language, edit.scope)))


def _synonym_keys(names: list[Name]) -> set[str]:
    return {normalise(name.text) for name in names if name.scope != "label"}


def _define(edit: Edit, patch: Patch) -> None:
    profile = patch.gate.concepts.profile
    if not edit.old:
        text = write_text(edit.new, edit.language or profile.language, profile)
        patch.add(Axiom(edit.subject, profile.definition, text))
        return
    old = Definition(edit.subject, edit.old, edit.language)
    stating = patch.stating(edit.subject, lambda axiom: _definition_in(axiom, profile.definition) == _spaced(old))
    if not stating and edit.new:
        raise RefusedError("Someone has changed the definition meanwhile.")
    if _spaced(old).text != " ".join(edit.new.split()):
        patch.remove(*stating)
        # A reworded definition keeps its sources.
        patch.add(*(_reworded(axiom, edit.new) for axiom in stating if edit.new))


def _definition_in(axiom: Axiom, predicate: str) -> Definition | None:
    if axiom.predicate == predicate and isinstance(axiom.value, Text):
        return _spaced(Definition(str(axiom.subject), axiom.value.value, axiom.value.language))
    return None


def _spaced(definition: Definition) -> Definition:
    """A browser sends line ends in its own way."""
    return definition._replace(text=" ".join(definition.text.split()))


def _reworded(axiom: Axiom, text: str) -> Axiom:
    assert isinstance(axiom.value, Text)
    return axiom._replace(value=axiom.value._replace(value=text))
