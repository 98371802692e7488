"""The axioms that state a concept, name, edge or mapping in the ontology's own dialect."""

import hashlib
from collections.abc import Iterable, Sequence, Set

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, Value
from kg.model.change import Change, Kind, OperationData
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, Grouping
from kg.model.declarations import PROPERTY_TYPES, missing_declarations
from kg.model.outline import Outline
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile
from kg.model.provenance import Provenance
from kg.model.reading import name_scopes
from kg.model.xrefs import xref_for

_INVERSES = {v.BROADER: v.NARROWER, v.BROADER_PARTITIVE: v.NARROWER_PARTITIVE, v.RELATED: v.RELATED}
_ALTERNATIVES = {
    v.CREATED_BY: [namespace + name for name in ("contributor", "creator") for namespace in (v.DCTERMS, v.DC)],
    v.CREATION_DATE: [v.DC + "date", v.DCTERMS + "date", v.DCTERMS + "created"],
    v.OIO + "source": [v.DCTERMS + "source", v.XREF],
}
_PART_OF_TYPEDEF = {v.OBO_ID: "part_of", v.SHORTHAND: "part_of", v.LABEL: "part of", v.XREF: "BFO:0000050"}


def as_written(change: Change, profile: Profile) -> Change:
    """Without a scope that the ontology has no way to state."""

    def is_lost(operation: OperationData) -> bool:
        return operation.kind is Kind.SYNONYM and operation.scope not in (EXACT, "label")

    if profile.synonym_scopes or not any(map(is_lost, change.operations)):
        return change
    return Change(*(one.from_json(vars(one) | {"scope": EXACT}) if is_lost(one) else one for one in change.operations))


def write_concept(
    iri: str, label: str, language: str, groupings: Iterable[Grouping], profile: Profile, prefixes: Prefixes
) -> list[Axiom]:
    """All of a new concept but its parent."""
    axioms = [Axiom(iri, v.TYPE, profile.concept_type), *write_name(iri, profile.label, label, language, profile)]
    axioms += [Axiom(iri, key, Text(value) if key == v.OBO_NAMESPACE else value) for _, key, value in groupings]
    return axioms + [Axiom(iri, v.OBO_ID, Text(prefixes.shorten(iri)))] * (profile.dialect is Dialect.OBO)


def write_top_concept(iri: str, scheme: str, profile: Profile) -> list[Axiom]:
    axioms = [Axiom(iri, v.SKOS + "inScheme", scheme), Axiom(iri, v.SKOS + "topConceptOf", scheme)]
    return axioms + [Axiom(scheme, v.SKOS + "hasTopConcept", iri)] * profile.inverses


def write_definition(iri: str, text: str, language: str, references: Sequence[str], profile: Profile) -> list[Axiom]:
    """A thesaurus has no statements about statements, so there the concept itself cites the sources."""
    axiom = Axiom(iri, profile.definition, write_text(text, language, profile))
    if profile.dialect is Dialect.SKOS:
        return [axiom, *(Axiom(iri, v.DCTERMS + "source", Text(reference)) for reference in references)]
    citing = v.XREF if profile.dialect is Dialect.OBO else v.DCTERMS + "source"
    return [axiom._replace(annotations=tuple((citing, Text(reference)) for reference in sorted(references)))]


def write_synonym(iri: str, text: str, language: str, scope: str, profile: Profile) -> list[Axiom]:
    return write_name(iri, _synonym_property(scope, profile), text, language, profile)


def write_mapping(iri: str, target: str, profile: Profile, prefixes: Prefixes) -> list[Axiom]:
    return [Axiom(iri, profile.mapping, Text(xref_for(target, prefixes)) if profile.mapping == v.XREF else target)]


def with_provenance(
    axioms: Sequence[Axiom], provenance: Provenance | None, profile: Profile, new_concept: Sequence[Axiom] = ()
) -> list[Axiom]:
    """It annotates the first of the axioms. The credit for a new concept goes to the concept itself."""
    if provenance is None or profile.provenance == "none":
        return [*new_concept, *axioms]
    *new_concept, main = [*new_concept, *axioms[:1]]  # a root has no axiom but its own
    rest = axioms[1:]
    if profile.provenance == "notes":
        note = Text(provenance.note(), "en" if profile.language_tag else "")
        return [*new_concept, main, Axiom(main.subject, v.CHANGE_NOTE, note), *rest]
    if profile.dialect is Dialect.OBO:
        has_xrefs = main.predicate in (*name_scopes(profile), profile.definition)
        sources, credit = provenance.obo_sources(as_xrefs=has_xrefs), provenance.obo_credit()
    else:
        sources, credit = (), provenance.dublin_core()
    if new_concept:
        main = main._replace(annotations=sources) if axioms else main
        return [*new_concept, main, *(Axiom(main.subject, *c) for c in credit), *rest]
    return [main._replace(annotations=sources + credit), *rest]


def with_known_properties(axioms: Iterable[Axiom], outline: Outline) -> list[Axiom]:
    """An OBO project's OWL file may lack OBO's properties for IDs and provenance, and have others for the job."""
    if outline.syntax == "obo":
        return list(axioms)
    known = set(outline.declared_properties)

    def note(predicate: str, value: Value) -> tuple[str, Value]:
        own = next((other for other in (predicate, *_ALTERNATIVES.get(predicate, ())) if other in known), predicate)
        is_date = own != predicate == v.CREATION_DATE
        return own, value._replace(datatype=v.XSD + "dateTime") if is_date and isinstance(value, Text) else value

    return [
        Axiom(subject, *note(predicate, value), tuple(note(*one) for one in annotations))
        for subject, predicate, value, annotations in axioms
        if predicate != v.OBO_ID or predicate in known
    ]


def declarations_needed(axioms: Sequence[Axiom], declared: Set[str], profile: Profile, outline: Outline) -> list[Axiom]:
    """What OWL 2 DL wants declared before a property is used for the first time."""
    if profile.concept_type != v.CLASS:  # SKOS and RDFS want nothing
        return []
    in_obo, typedef = outline.syntax == "obo", []
    uses_part_of = any(isinstance(a.value, Some) and a.value.property == v.BFO_PART_OF for a in axioms)
    if in_obo and uses_part_of and v.BFO_PART_OF not in declared:
        texts = _PART_OF_TYPEDEF | ({v.OBO_NAMESPACE: outline.default_namespace} if outline.default_namespace else {})
        typedef = [Axiom(v.BFO_PART_OF, predicate, Text(text)) for predicate, text in texts.items()]
    needed = missing_declarations([*axioms, *typedef], declared, obo=in_obo)
    return [axiom for axiom in needed if axiom.predicate != v.TYPE or axiom.value in PROPERTY_TYPES] + typedef


def _synonym_property(scope: str, profile: Profile) -> str:
    if scope == "label":
        return profile.label
    has_own_property = scope == EXACT and profile.synonym not in v.OBO_SYNONYMS.values()
    return v.OBO_SYNONYMS[scope] if profile.synonym_scopes and not has_own_property else profile.synonym


def write_text(text: str, language: str, profile: Profile) -> Text:
    return Text(text, profile.language_tag if language == profile.language else language)


def write_name(subject: str, predicate: str, name: str, language: str, profile: Profile) -> list[Axiom]:
    text = write_text(name, language, profile)
    if not predicate.startswith(v.SKOS_XL):
        return [Axiom(subject, predicate, text)]
    label = f"{subject}_xl_{hashlib.sha256(repr(tuple(text)).encode()).hexdigest()[:8]}"
    return [
        Axiom(subject, predicate, label),
        Axiom(label, v.TYPE, v.SKOS_XL + "Label"),
        Axiom(label, v.XL_LITERAL_FORM, text),
    ]


def write_edge(subject: str, relation: str, target: str, profile: Profile) -> list[Axiom]:
    if profile.dialect is Dialect.SKOS:
        predicate = {IS_A: v.BROADER, PART_OF: profile.part_of, RELATED_TO: v.RELATED}[relation]
        axioms = [Axiom(subject, predicate, target)]
        if profile.inverses and predicate in _INVERSES:
            axioms.append(Axiom(target, _INVERSES[predicate], subject))
        return axioms
    if relation == IS_A:
        return [Axiom(subject, v.SUBCLASS_OF, target)]
    if relation == RELATED_TO:
        # Two terms in one sentence justify an annotation, and no axiom.
        return [Axiom(subject, v.RELATED, target)]
    return [Axiom(subject, v.SUBCLASS_OF, Some(profile.part_of if relation == PART_OF else relation, target))]
