"""Other ontologies' terms that the changes use, and that no import holds."""

from dataclasses import replace

from kg.formats.closure import Closure
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, classes_in, instances
from kg.model.profile import Dialect
from kg.model.reading import is_logical_definition


def terms_to_import(delta: Delta, concepts: Concepts) -> list[str]:
    """What a merge or a retirement only passes on is not new to the file."""

    def used(axioms: tuple[Axiom, ...]) -> set[str]:
        logical = (axiom for axiom in axioms if axiom.predicate == v.SUBCLASS_OF or is_logical_definition(axiom))
        return {iri for axiom in logical for iri in classes_in(axiom.value)}

    if concepts.profile.dialect is Dialect.SKOS:
        return []
    foreign = (iri for iri in used(delta.added) - used(delta.removed) if not iri.startswith(concepts.profile.id_prefix))
    return sorted(
        iri for iri in foreign if iri not in concepts or (concepts.is_imported(iri) and not concepts.names_of(iri))
    )


def with_declarations(delta: Delta, iris: list[str], closure: Closure) -> Delta:
    """OWL 2 DL wants them, and the OWL API would add them when it next saves the file."""
    if not iris:
        return delta
    declared = instances([*delta.added, *(axiom for file in closure.files for axiom in file.parsed.axioms)], v.CLASS)
    return replace(delta, added=(*delta.added, *(Axiom(iri, v.TYPE, v.CLASS) for iri in iris if iri not in declared)))
