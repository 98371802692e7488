"""A file's dialect, properties, language and identifiers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, instances
from kg.model.detection.properties import PropertyUse, means_retired
from kg.model.id_patterns import detect_pattern
from kg.model.names import is_language_tag, is_wordy, normalise, primary_language, words_of_identifier
from kg.model.outline import ontology_iri
from kg.model.profile import Dialect, Profile
from kg.model.reading import thesaurus_concepts
from kg.model.well_known import DESCRIPTIONS, NAME_SCOPES, NAMES_OF_THINGS, PropertyRole

_ALTERNATIVE_TERM = v.OBO + "IAO_0000118"
_SKOS_HIERARCHY = (v.BROADER, v.NARROWER, v.SKOS + "topConceptOf")
_NO_CONCEPTS = (*v.BUILT_IN, v.SKOS, v.ISOTHES + "ConceptGroup", v.ISOTHES + "ThesaurusArray")  # as types


def detect_profile(axioms: Sequence[Axiom], imported: Sequence[Axiom], syntax: str) -> Profile:
    """`syntax` is "obo", "table" or "other"."""
    everything, is_free = [*axioms, *imported], syntax == "other"
    subtypes = _subclasses(everything, v.SKOS_CONCEPT, v.CLASS, v.RDFS + "Class") if is_free else defaultdict(set)
    metaclasses = subtypes[v.CLASS] | subtypes[v.RDFS + "Class"] | {v.OWL + "DeprecatedClass"}
    owl_classes, rdfs_classes = instances(axioms, v.CLASS), instances(axioms, v.RDFS + "Class")
    classes = owl_classes | rdfs_classes | instances(axioms, *metaclasses)
    classes |= {a.subject for a in axioms if a.predicate == v.SUBCLASS_OF and isinstance(a.subject, str)}
    skos_types = subtypes[v.SKOS_CONCEPT] | _types_in_hierarchy(axioms) if is_free else set()
    skos_concepts = thesaurus_concepts(axioms, skos_types) if is_free else set()
    declared, is_empty = instances(axioms, v.OWL + "AnnotationProperty"), not classes and not skos_concepts
    if len(skos_concepts) > len(classes - skos_types - {v.SKOS_CONCEPT}) or (
        is_empty and instances(axioms, v.SKOS + "ConceptScheme")
    ):
        dialect, concepts, types = Dialect.SKOS, skos_concepts, skos_types
    else:
        is_obo = syntax == "obo" or (is_empty and v.OBO_DEFINITION in declared)
        is_obo |= syntax != "table" and 2 * sum(iri.startswith(v.OBO) for iri in classes) > len(classes)
        dialect, concepts, types = Dialect.OBO if is_obo else Dialect.OWL, classes, metaclasses

    about_concepts = [a for a in axioms if a.subject in concepts]
    properties = PropertyUse(everything, about_concepts)
    use, roles = properties.counts, properties.roles() if is_free else {}

    def most_used(*predicates: str) -> str:
        return max(predicates, key=use.__getitem__)

    label, synonym, definition = v.LABEL, v.EXACT_SYNONYM, v.OBO_DEFINITION
    if is_free:
        label = _label_property(properties, roles, dialect, len(concepts))
        definition = _definition_property(properties, roles, dialect, declared, len(concepts))
        if definition in (descriptions := _descriptions(properties)):  # each concept then has one or another
            roles |= dict.fromkeys(descriptions, "definition")
        usual = {
            Dialect.SKOS: [label.replace("prefLabel", "altLabel") if label.startswith(v.SKOS_XL) else v.ALT_LABEL],
            Dialect.OBO: [v.EXACT_SYNONYM],
            Dialect.OWL: [v.ALT_LABEL, v.EXACT_SYNONYM, v.OBO_SYNONYMS["related"]],
        }[dialect]
        own = [iri for iri, role in roles.items() if role == "exact" and not _is_for_short_forms(iri, properties)]
        synonym = most_used(*usual, *(own if dialect is not Dialect.SKOS or not use[usual[0]] else ()))
    is_scoped = (dialect is Dialect.OBO and synonym == v.EXACT_SYNONYM) or (
        dialect is not Dialect.SKOS and any(use[predicate] for predicate in v.OBO_SYNONYMS.values())
    )
    mapping = most_used(v.XREF, v.EXACT_MATCH) if dialect is Dialect.OBO else most_used(v.EXACT_MATCH, v.XREF)

    labels = [a.value for a in about_concepts if a.predicate == label and isinstance(a.value, Text)]
    if not labels:
        labels = [a.value for a in axioms if a.predicate == v.XL_LITERAL_FORM and isinstance(a.value, Text)]
    if is_empty:  # its title shows its language
        titles = (a.value for a in axioms if a[:2] == (ontology_iri(axioms), label))
        labels = [title._replace(value="") for title in titles if isinstance(title, Text)]
    labels = _names_in_iris(about_concepts, label, definition) or labels
    language = _main_language(labels)
    own_labels = [text for text in labels if primary_language(text.language) in (language, "")]
    tags = Counter(text.language for text in own_labels if not text.language or is_language_tag(text.language))
    labelled = {a.subject for a in about_concepts if a.predicate == label}
    described = {a.subject for a in about_concepts if a.predicate != v.TYPE}
    foreign = {a.subject for a in imported if a.predicate == v.TYPE} - labelled
    foreign |= concepts - described if dialect is Dialect.OBO else set()
    id_prefix, id_style, id_digits = detect_pattern(
        sorted(concepts - foreign or concepts), ontology_iri(axioms) or "", is_obo=dialect is Dialect.OBO
    )
    class_type = v.RDFS + "Class" if len(rdfs_classes) > len(owl_classes) else v.CLASS
    is_skos, retired_by = dialect is Dialect.SKOS, properties.retirement() if is_free else {}
    always_read = {*NAME_SCOPES, *v.REPLACING, v.BROADER, v.NARROWER, label, synonym, definition}
    return Profile(
        dialect=dialect,
        language=language,
        language_tag=max(tags, key=tags.__getitem__, default=""),
        capitalised=is_skos if is_empty else 2 * sum(text.value[:1].isupper() for text in own_labels) > len(own_labels),
        label=label,
        synonym=synonym,
        synonym_scopes=is_scoped and syntax != "table",
        mapping=v.EXACT_MATCH if is_skos else mapping,
        definition=definition,
        part_of=properties.part_of(in_thesaurus=is_skos) or (v.BROADER_PARTITIVE if is_skos else v.BFO_PART_OF),
        related=most_used(v.RELATED, v.SEE_ALSO) if dialect is Dialect.OBO and not use[v.RELATED] else v.RELATED,
        concept_type=v.SKOS_CONCEPT if is_skos else class_type,
        other_properties={iri: role for iri, role in roles.items() if iri not in always_read},
        other_concept_types=sorted(types & {a.value for a in about_concepts if a.predicate == v.TYPE}),
        retired_by={} if retired_by.keys() == {v.DEPRECATED} else retired_by,
        provenance="notes" if is_skos else "annotations",
        inverses=2 * use[v.NARROWER] > use[v.BROADER],
        id_prefix=id_prefix,
        id_style=id_style,
        id_digits=id_digits,
    )


def _subclasses(axioms: Iterable[Axiom], *tops: str) -> dict[str, set[str]]:
    """Of each, at any depth."""
    children = defaultdict(list)
    for subject, predicate, value, _ in axioms:
        if predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS) and isinstance(subject, str) and isinstance(value, str):
            children[value].append(subject)
    found: dict[str, set[str]] = {}
    for top in tops:
        found[top], waiting = set(), [top]
        for above in waiting:
            waiting += (more := set(children.get(above, ())) - found[top])
            found[top] |= more
    return {top: {iri for iri in below if not iri.startswith(_NO_CONCEPTS)} for top, below in found.items()}


def _types_in_hierarchy(axioms: Sequence[Axiom]) -> set[str]:
    """Those of which many instances are broader or narrower, and so concepts, though nothing declares the type."""
    placed = {
        end
        for a in axioms
        if a.predicate in _SKOS_HIERARCHY
        for end in (a.subject, a.value)[: 1 + (a.predicate != _SKOS_HIERARCHY[2])]
    }
    typings = [a for a in axioms if a.predicate == v.TYPE and isinstance(a.value, str)] if placed else []
    sizes, inside = (
        Counter(str(a.value) for a in typings),
        Counter(str(a.value) for a in typings if a.subject in placed),
    )
    # Retired concepts have a type of their own in some thesauri, and have left the hierarchy.
    kinds = (kind for kind, size in sizes.items() if 4 * inside[kind] >= size or means_retired(v.local_name(kind)))
    return {kind for kind in kinds if not kind.startswith(_NO_CONCEPTS)}


def _label_property(properties: PropertyUse, roles: dict[str, PropertyRole], dialect: Dialect, size: int) -> str:
    """A thesaurus keeps to SKOS where it can. Else the one that most concepts have."""
    usual = [v.PREF_LABEL, v.SKOS_XL + "prefLabel"] if dialect is Dialect.SKOS else [v.LABEL]
    own = [iri for iri, role in roles.items() if role == "label"]
    plain = [
        iri
        for iri in properties.counts
        if iri in NAMES_OF_THINGS or {"name", "label", "term"} & {*properties.names(iri)}
    ]
    coverage = properties.coverage([*usual, *own, *plain])
    if 2 * coverage[best := max(usual, key=coverage.__getitem__)] > size and dialect is not Dialect.OWL:
        return best
    best = max((*usual, *own), key=coverage.__getitem__)
    return max((best, *plain), key=coverage.__getitem__) if 2 * coverage[best] <= size else best


def _definition_property(
    properties: PropertyUse, roles: dict[str, PropertyRole], dialect: Dialect, declared: Set[str], size: int
) -> str:
    """Beside a property that is meant for definitions, descriptions are remarks, even if there are a few more."""
    meant = [iri for iri, role in roles.items() if role == "definition"]
    usual = {Dialect.SKOS: v.SKOS + "definition", Dialect.OBO: v.OBO_DEFINITION}.get(dialect, v.COMMENT)
    loose = [*DESCRIPTIONS, *_descriptions(properties), *[v.SKOS + "scopeNote"] * (dialect is Dialect.SKOS)]
    coverage = properties.coverage([*meant, *loose])
    # A thesaurus or an OBO ontology has notes on many concepts, and they stand for definitions only on most.
    loose = [iri for iri in loose if dialect is Dialect.OWL or 2 * coverage[iri] > size]
    unused = [
        iri
        for iri in (v.SKOS + "definition", v.OIO + "hasDefinition", v.OBO_DEFINITION, *DESCRIPTIONS[1:])
        if iri in declared
    ]
    return max(
        (usual, *meant, *loose, *unused * (dialect is Dialect.OWL)),
        key=lambda iri: (coverage[iri] * (3 if iri in meant else 1), iri in unused and dialect is Dialect.OWL),
    )


def _descriptions(properties: PropertyUse) -> list[str]:
    endings = ("description", "gloss")
    return [iri for iri in properties.counts if any(name.endswith(endings) for name in properties.names(iri))]


def _is_for_short_forms(iri: str, properties: PropertyUse) -> bool:
    """No place for a new synonym of any kind."""
    return any(word in name for name in properties.names(iri) for word in ("abbreviation", "acronym", "short"))


def _names_in_iris(about_concepts: Sequence[Axiom], label: str, definition: str) -> list[Text]:
    """Some files name their classes by IRIs in the language of their definitions, and give translations as labels."""
    labels, definitions = (
        [(str(a.subject), a.value) for a in about_concepts if a.predicate == predicate and isinstance(a.value, Text)]
        for predicate in (label, definition)
    )
    tags = Counter(text.language for _, text in definitions)
    tag = max(tags, key=tags.__getitem__, default="")
    if not tag or 10 * sum(primary_language(text.language) in ("", primary_language(tag)) for _, text in labels) > len(
        labels
    ):
        return []
    names = {iri: words_of_identifier(v.local_name(iri)) for iri, _ in labels if is_wordy(iri)}
    unlike = sum(
        iri in names and normalise(names[iri]) != normalise(words_of_identifier(text.value)) for iri, text in labels
    )
    return [Text(name, tag) for name in names.values()] if 2 * unlike > len(labels) else []


def _main_language(labels: Iterable[Text]) -> str:
    """English where it has at least half as many labels as any other language."""
    tags = (primary_language(text.language) or "en" for text in labels)
    counts = Counter(tag for tag in tags if is_language_tag(tag))
    counts["en"] = 2 * counts["en"] + (counts.total() != 1)
    return counts.most_common(1)[0][0]
