"""From axioms, in any dialect, to facts about concepts."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence, Set
from itertools import combinations, permutations

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Delta, Node, Some, Text, Value, instances
from kg.model.change import PLACEHOLDER
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Definition, Edge, Facts, Grouping, Link, LogicalDefinition, Name
from kg.model.names import fold, is_wordy, primary_language, words_of_identifier
from kg.model.outline import disjoint_classes
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile
from kg.model.vocabulary import REPLACING
from kg.model.well_known import DESCRIPTIONS, NAME_SCOPES, TEXT_OF_A_NODE

# The relation, and whether the predicate points from the broader concept to the narrower.
_SKOS_EDGES = {
    v.BROADER: (IS_A, False),
    v.NARROWER: (IS_A, True),
    v.ISOTHES + "broaderGeneric": (IS_A, False),
    v.ISOTHES + "narrowerGeneric": (IS_A, True),
    v.BROADER_PARTITIVE: (PART_OF, False),
    v.NARROWER_PARTITIVE: (PART_OF, True),
}
_SCOPES = set(NAME_SCOPES.values())
_GROUPING = (v.OBO_NAMESPACE, v.SKOS + "inScheme")
_TELLING = {v.TYPE, v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.DISJOINT_WITH, v.DEPRECATED, v.RELATED}
_TELLING |= {*_SKOS_EDGES, *REPLACING, *_GROUPING, *v.CODES}
_LINKING = {v.EXACT_MATCH, *v.LOOSE_MATCHES, v.XREF, v.EQUIVALENT_CLASS}
_INVERSE_MATCHES = {f"{v.SKOS}{one}Match": f"{v.SKOS}{other}Match" for one, other in permutations(("broad", "narrow"))}
_CURIE = re.compile(r"[A-Za-z]\w*:\d+|https?://\S+")
_OBO_TERM = re.compile(rf"{re.escape(v.OBO)}\w+_\w+|{PLACEHOLDER}.*")
_DATATYPES = (v.XSD, v.RDF, v.RDFS)
# OBO files have no language tags, so some name a synonym's language as its type.
_SYNONYM_TYPE_LANGUAGES = {
    "chinese": "zh",
    "dutch": "nl",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "japanese": "ja",
    "portuguese": "pt",
    "russian": "ru",
    "spanish": "es",
}


def name_scopes(profile: Profile) -> dict[str, str]:
    """The properties that give names."""
    others = {iri: role for iri, role in profile.other_properties.items() if role in _SCOPES}
    return {profile.synonym: "exact", **NAME_SCOPES, **others, profile.label: "label"}


def read_facts(axioms: Sequence[Axiom], profile: Profile, known: Container[str] = ()) -> Facts:
    """What the axioms say about the concepts that they declare, and about `known` ones."""
    facts = Facts()
    declared = {iri for iri in _declared_concepts(axioms, profile) if iri not in known}
    scopes = name_scopes(profile)
    texts, defining = _texts_of_nodes(axioms), profile.definitions
    replacing, subtypes = {*REPLACING, *profile.having("replacement")}, set(profile.other_concept_types)
    # What the file's own properties give comes first, and so is what is shown.
    further = Facts()

    replacements: dict[str, str] = {}
    telling = {*_TELLING, *scopes, profile.part_of, profile.related, *profile.other_properties, *profile.retired_by}
    telling.update(defining)
    for axiom in (axiom for axiom in axioms if axiom.predicate in telling):
        subject, predicate, value, _ = axiom
        if predicate == v.DISJOINT_WITH or value == v.ALL_DISJOINT:
            facts.disjoint += combinations([iri for iri in disjoint_classes(axiom) if isinstance(iri, str)], 2)
        if not isinstance(subject, str):
            continue
        if predicate == v.TYPE and value == v.OBJECT_PROPERTY:
            facts.properties[subject] = _display_label(subject, texts.get(subject, []), profile)
        if subject not in declared and subject not in known:
            continue
        if (predicate == v.DEPRECATED or predicate in profile.retired_by) and profile.retires(axiom):
            facts.retired[subject] = None
        if predicate in scopes:
            names = (further if scopes[predicate] == "label" and predicate != profile.label else facts).names
            for text in _carried(value, texts):
                if text.value.strip():
                    names.append(Name(subject, text.value, _language(text, axiom), scopes[predicate]))
        elif predicate in defining:
            is_first = (predicate == profile.definition) != (profile.definition in DESCRIPTIONS)
            (facts if is_first else further).definitions += [
                Definition(subject, *t[:2]) for t in _carried(value, texts)
            ]
        elif predicate == v.TYPE and value in subtypes:
            facts.groupings.append(Grouping(subject, predicate, str(value)))
        elif predicate in replacing and isinstance(value, str):
            replacements[subject] = value
        elif predicate in replacing and isinstance(value, Text) and _CURIE.fullmatch(value.value.strip()):
            replacements[subject] = Prefixes({}).expand(value.value.strip())
        elif predicate in v.CODES and isinstance(value, Text):
            facts.codes.append(Link(subject, predicate, value.value.strip()))
        elif predicate in _GROUPING and isinstance(value, (str, Text)):
            facts.groupings.append(Grouping(subject, predicate, value if isinstance(value, str) else value.value))
        elif predicate != v.TYPE:
            facts.edges.extend(edges_stated(subject, predicate, value, profile))
            facts.logical_definitions += [LogicalDefinition(subject, value)] * is_logical_definition(axiom)

    facts.names += further.names
    facts.definitions += further.definitions
    facts.links = list(_links(axioms, profile, lambda iri: iri in declared or iri in known))
    mentioned = {iri for axiom in axioms for iri in (axiom.subject, axiom.value) if isinstance(iri, str)}
    mentioned.update(edge.object for edge in facts.edges)
    facts.identifiers = {iri for iri in mentioned if iri.startswith(profile.id_prefix)}
    others = {a.subject for a in axioms if a.predicate == v.LABEL and a.subject not in declared}
    for iri in sorted(iri for iri in others if isinstance(iri, str) and iri not in known and iri in texts):
        facts.others[iri] = _display_label(iri, texts[iri], profile)
    facts.retired = {iri: replacements.get(iri) for iri in facts.retired}
    labels = defaultdict(list)
    for name in facts.names:
        if name.scope == "label":
            labels[name.concept].append(Text(name.text, name.language))
    for iri in sorted(declared):
        if not labels[iri]:
            facts.unlabelled.add(iri)
        label = facts.concepts[iri] = _display_label(iri, labels[iri], profile)
        if not any(_in_main_language(text, profile) for text in labels[iri]) and _is_a_name(iri, labels[iri]):
            facts.names.append(Name(iri, label, "", "label"))
    return facts


def concepts_changed(
    delta: Delta, profile: Profile, concepts: Container[str], mentioning: Callable[[str], Iterable[Axiom]]
) -> set[str]:
    """Those whose facts the delta may change. A name that is a resource leads to its bearers by `mentioning`."""
    found: set[object] = set()
    for axiom in (*delta.added, *delta.removed):
        found |= {axiom.subject, *disjoint_classes(axiom), *(edge.subject for edge in edges_in(axiom, profile))}
        if axiom.predicate in (*_LINKING, profile.mapping):
            found.add(axiom.value)
        if isinstance(axiom.subject, str) and axiom.subject not in concepts and isinstance(axiom.value, Text):
            found |= {
                other.subject
                for other in mentioning(axiom.subject)
                if other.predicate in (*name_scopes(profile), *profile.definitions)
            }
    return {iri for iri in found if isinstance(iri, str) and iri in concepts}


def read_concepts(iris: Set[str], axioms: Sequence[Axiom], profile: Profile, concepts: Container[str]) -> Facts:
    """The facts of these concepts alone, from all the axioms that mention them."""
    others = {
        a.subject for a in axioms if isinstance(a.subject, str) and a.subject not in iris and a.subject in concepts
    }
    facts = read_facts([*(Axiom(iri, v.TYPE, profile.concept_type) for iri in iris), *axioms], profile, others)
    return Facts(
        concepts={iri: facts.concepts.get(iri) or _display_label(iri, [], profile) for iri in iris},
        retired={iri: replacement for iri, replacement in facts.retired.items() if iri in iris},
        unlabelled=facts.unlabelled & iris,
        names=[name for name in facts.names if name.concept in iris],
        definitions=[definition for definition in facts.definitions if definition.concept in iris],
        logical_definitions=[one for one in facts.logical_definitions if one.concept in iris],
        edges=[edge for edge in facts.edges if edge.subject in iris],
        links=[link for link in facts.links if link.concept in iris],
        codes=[code for code in facts.codes if code.concept in iris],
        disjoint=[pair for pair in facts.disjoint if not iris.isdisjoint(pair)],
        groupings=[grouping for grouping in facts.groupings if grouping.concept in iris],
    )


def _declared_concepts(axioms: Sequence[Axiom], profile: Profile) -> set[str]:
    if profile.dialect is Dialect.SKOS:
        return thesaurus_concepts(axioms, profile.other_concept_types)
    # RDFS files often leave the declarations out.
    subclassing = [a for a in axioms if a.predicate == v.SUBCLASS_OF]
    labelled = {a.subject for a in axioms if a.predicate == profile.label}
    implied = {a.subject for a in subclassing} | ({a.value for a in subclassing} & labelled)
    found = instances(axioms, v.CLASS, v.RDFS + "Class", *profile.other_concept_types) | {
        iri for iri in implied if isinstance(iri, str)
    }
    return found - {v.THING, v.NOTHING} - {iri for iri in only_declared(found, axioms, profile) if not is_wordy(iri)}


def thesaurus_concepts(axioms: Sequence[Axiom], subtypes: Iterable[str]) -> set[str]:
    """With whatever has no type, and yet a preferred label and a place in the hierarchy or a scheme."""
    labelled = {a.subject for a in axioms if a.predicate == v.PREF_LABEL and isinstance(a.subject, str)}
    if untyped := labelled and labelled - {a.subject for a in axioms if a.predicate == v.TYPE}:
        placed = {a.subject for a in axioms if a.predicate in (*_SKOS_EDGES, v.SKOS + "inScheme", v.TOP_CONCEPT[0])}
        untyped &= placed | {a.value for a in axioms if a.predicate in (*_SKOS_EDGES, v.TOP_CONCEPT[1])}
    return instances(axioms, v.SKOS_CONCEPT, *subtypes) | untyped


def only_declared(classes: Iterable[str], axioms: Sequence[Axiom], profile: Profile) -> set[str]:
    """Other ontologies' classes, of which nothing else is said. The OWL API declares each that a file refers to."""
    foreign = {iri for iri in classes if not iri.startswith(profile.id_prefix)}
    return foreign and foreign - {a.subject for a in axioms if a.subject in foreign and a.predicate != v.TYPE}


def is_definition_of(iri: str, axiom: Axiom, profile: Profile) -> bool:
    return axiom.subject == iri and axiom.predicate in profile.definitions


def is_logical_definition(axiom: Axiom) -> bool:
    return (
        axiom.predicate == v.EQUIVALENT_CLASS
        and isinstance(axiom.subject, str)
        and isinstance(axiom.value, Combination | Some | Node)
    )


def _texts_of_nodes(axioms: Iterable[Axiom]) -> dict[Value, list[Text]]:
    found: dict[str, dict[Value, list[Text]]] = {predicate: defaultdict(list) for predicate in reversed(TEXT_OF_A_NODE)}
    for subject, predicate, value, _ in axioms:
        if predicate in found and isinstance(value, Text):
            found[predicate][subject].append(value)
    return {node: texts for by_node in found.values() for node, texts in by_node.items()}


def _carried(value: Value, texts: Mapping[Value, list[Text]]) -> list[Text]:
    """SKOS-XL labels, and older OBO synonyms and definitions, are resources that carry the text."""
    return [value] if isinstance(value, Text) else texts.get(value, [])


def _links(axioms: Sequence[Axiom], profile: Profile, is_concept: Callable[[str], bool]) -> Iterator[Link]:
    linking = {*_LINKING, profile.mapping}
    for subject, predicate, value, _ in (axiom for axiom in axioms if axiom.predicate in linking):
        if isinstance(subject, str) and isinstance(value, str | Text):
            if is_concept(subject):
                yield Link(subject, predicate, value if isinstance(value, str) else value.value.strip())
            if isinstance(value, str) and is_concept(value):
                yield Link(value, _INVERSE_MATCHES.get(predicate, predicate), subject)


def edges_in(axiom: Axiom, profile: Profile) -> Iterator[Edge]:
    if isinstance(axiom.subject, str):
        yield from edges_stated(axiom.subject, axiom.predicate, axiom.value, profile)


def edges_stated(subject: str, predicate: str, value: Value, profile: Profile) -> Iterator[Edge]:
    if predicate in (v.RELATED, profile.related):
        # rdfs:seeAlso also leads to web pages.
        if isinstance(value, str) and (predicate != v.SEE_ALSO or _OBO_TERM.fullmatch(value)):
            yield Edge(subject, RELATED_TO, value)
    elif profile.dialect is Dialect.SKOS:
        if predicate == profile.part_of and isinstance(value, str):
            yield Edge(subject, PART_OF, value)
        elif predicate in _SKOS_EDGES and isinstance(value, str):
            relation, inverted = _SKOS_EDGES[predicate]
            yield Edge(value, relation, subject) if inverted else Edge(subject, relation, value)
        elif (role := profile.other_properties.get(predicate)) in ("broader", "narrower") and isinstance(value, str):
            yield Edge(subject, IS_A, value) if role == "broader" else Edge(value, IS_A, subject)
    elif predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS):
        if isinstance(value, Combination) and value.operator == v.INTERSECTION_OF:
            for member in value.members:
                yield from edges_stated(subject, v.SUBCLASS_OF, member, profile)
        elif isinstance(value, Some) and isinstance(value.filler, str) and not value.filler.startswith(_DATATYPES):
            is_part = value.property == profile.part_of
            if not is_part or value.filler != subject:  # "a continuant is part of a continuant" places nothing
                yield Edge(subject, PART_OF if is_part else value.property, value.filler)
        elif isinstance(value, str) and predicate == v.SUBCLASS_OF and value not in (v.THING, subject):
            yield Edge(subject, IS_A, value)


def _language(text: Text, axiom: Axiom) -> str:
    for predicate, value in axiom.annotations:
        if predicate == v.SYNONYM_TYPE and isinstance(value, str):
            return _SYNONYM_TYPE_LANGUAGES.get(v.local_name(value).lower(), text.language)
    return text.language


def _in_main_language(text: Text, profile: Profile) -> bool:
    return primary_language(text.language) in (primary_language(profile.language), "")


def _display_label(iri: str, labels: Sequence[Text], profile: Profile) -> str:
    """A label in the main language, else the words of a readable IRI, else any label."""
    for text in labels:
        if _in_main_language(text, profile):
            return text.value
    if _is_a_name(iri, labels):
        return words_of_identifier(v.local_name(iri))
    return _spelt_as(iri, labels) or (labels[0].value if labels else v.local_name(iri))


def _is_a_name(iri: str, labels: Sequence[Text]) -> bool:
    """Whether it has words of its own, and was not made from a label in another language."""
    return is_wordy(iri) and not _spelt_as(iri, labels)


def _spelt_as(iri: str, labels: Sequence[Text]) -> str:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, fold(text)))

    return next((text.value for text in labels if letters(text.value) == letters(v.local_name(iri))), "")
