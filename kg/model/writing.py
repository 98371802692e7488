"""The axioms that state a concept, name, edge or mapping in the ontology's own dialect."""

import hashlib
import re
from collections.abc import Iterable, Sequence, Set

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, iris_in, unwrapped
from kg.model.change import Change, Kind, OperationData
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, Grouping
from kg.model.conventions import Conventions, spelt
from kg.model.declarations import PROPERTY_TYPES, missing_declarations
from kg.model.outline import Outline
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile
from kg.model.provenance import Provenance
from kg.model.reading import name_scopes
from kg.model.xrefs import xref_for

_INVERSES = {v.BROADER: v.NARROWER, v.BROADER_PARTITIVE: v.NARROWER_PARTITIVE, v.RELATED: v.RELATED}
_URL = r"https?://[\w./#?=&%+:~,;()-]+"
_PART_OF_TYPEDEF = {v.OBO_ID: "part_of", v.SHORTHAND: "part_of", v.LABEL: "part of", v.XREF: "BFO:0000050"}


def as_written(change: Change, profile: Profile) -> Change:
    """Without a scope that the ontology has no way to state."""

    def is_lost(operation: OperationData) -> bool:
        return operation.kind is Kind.SYNONYM and operation.scope not in (EXACT, "label")

    if profile.synonym_scopes or not any(map(is_lost, change.operations)):
        return change
    return Change(*(one.from_json(vars(one) | {"scope": EXACT}) if is_lost(one) else one for one in change.operations))


def write_concept(
    iri: str,
    label: str,
    language: str,
    groupings: Iterable[Grouping],
    profile: Profile,
    conventions: Conventions,
    prefixes: Prefixes,
) -> list[Axiom]:
    """All of a new concept but its parent."""
    axioms = [Axiom(iri, v.TYPE, profile.concept_type), *write_name(iri, profile.label, label, language, profile)]
    for _, key, value in groupings:
        axioms += (
            [Axiom(iri, key, Text(value))] * conventions.states_namespace
            if key == v.OBO_NAMESPACE
            else [Axiom(iri, key, value)]
        )
    return axioms + [Axiom(iri, v.OBO_ID, Text(prefixes.shorten(iri)))] * conventions.states_id


def write_top_concept(iri: str, scheme: str, profile: Profile) -> list[Axiom]:
    axioms = [Axiom(iri, v.SKOS + "inScheme", scheme), Axiom(iri, v.SKOS + "topConceptOf", scheme)]
    return axioms + [Axiom(scheme, v.SKOS + "hasTopConcept", iri)] * profile.inverses


def citing(axiom: Axiom, references: Iterable[str], profile: Profile, conventions: Conventions) -> list[Axiom]:
    """A thesaurus has no statements about statements, so there the concept itself cites the sources."""
    cited = [
        (conventions.reference, spelt(one, conventions.url_as if re.fullmatch(_URL, one) else "text"))
        for one in sorted(references)
    ]
    if profile.dialect is Dialect.SKOS:
        return [axiom, *(Axiom(axiom.subject, *one) for one in cited)]
    return [axiom._replace(annotations=tuple(dict.fromkeys((*cited, *axiom.annotations))))]


def references_of(axiom: Axiom, conventions: Conventions) -> list[str]:
    values = (unwrapped(value)[0] for key, value in axiom.annotations if key == conventions.reference)
    return [value.value if isinstance(value, Text) else value for value in values if isinstance(value, str | Text)]


def write_synonym(iri: str, text: str, language: str, scope: str, profile: Profile) -> list[Axiom]:
    return write_name(iri, _synonym_property(scope, profile), text, language, profile)


def write_mapping(iri: str, target: str, profile: Profile, prefixes: Prefixes) -> list[Axiom]:
    return [Axiom(iri, profile.mapping, Text(xref_for(target, prefixes)) if profile.mapping == v.XREF else target)]


def with_provenance(
    axioms: Sequence[Axiom],
    provenance: Provenance | None,
    profile: Profile,
    conventions: Conventions,
    new_concept: Sequence[Axiom] = (),
) -> list[Axiom]:
    """It annotates the first of the axioms. The credit for a new concept goes to the concept itself."""
    if provenance is None or profile.provenance == "none":
        return [*new_concept, *axioms]
    is_new, credit = bool(new_concept), provenance.credit(conventions)
    *before, main = [*new_concept, *axioms[:1]]  # a root has no axiom but its own
    after = [Axiom(main.subject, *one) for one in credit if is_new]
    if profile.provenance == "notes":
        note = Text(provenance.note(), "en" if profile.language_tag else "")
        after = [Axiom(main.subject, v.CHANGE_NOTE, note), *(after if profile.dialect is Dialect.SKOS else ())]
    elif is_new and profile.dialect is not Dialect.OBO:
        after += [
            Axiom(main.subject, conventions.source, Text(one)) for one in provenance.citations if conventions.source
        ]
    elif axioms:
        is_text = main.predicate in (*name_scopes(profile), profile.definition)
        key = conventions.reference if is_text else conventions.source
        sources = [(key, Text(citation)) for citation in provenance.citations if key]
        notes = (*main.annotations, *sources, *(credit if conventions.credits_axioms and not is_new else ()))
        main = main._replace(annotations=tuple(dict.fromkeys(notes)))
    return [*before, main, *after, *axioms[1:]]


def declarations_needed(axioms: Sequence[Axiom], declared: Set[str], profile: Profile, outline: Outline) -> list[Axiom]:
    """What OWL 2 DL wants declared before a property is used for the first time."""
    if profile.concept_type != v.CLASS:  # SKOS and RDFS want nothing
        return []
    in_obo, typedef = outline.syntax == "obo", []
    uses_part_of = v.BFO_PART_OF in iris_in(*(axiom.value for axiom in axioms))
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
        return [Axiom(subject, profile.related, target)]
    return [Axiom(subject, v.SUBCLASS_OF, Some(profile.part_of if relation == PART_OF else relation, target))]
