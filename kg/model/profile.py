"""How an ontology writes things down: its dialect, properties, language and identifiers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, instances
from kg.model.id_patterns import DEFAULT_PREFIX, IdStyle, detect_pattern
from kg.model.names import checked_language_tag, is_language_tag, normalise, primary_language, words_of_identifier
from kg.model.outline import ontology_iri

IRI_PATTERN = r'^[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|\\^`]*$'
Iri = Annotated[str, Field(pattern=IRI_PATTERN)]
_ALTERNATIVE_TERM = v.OBO + "IAO_0000118"
_DEFINING = (v.SKOS + "definition", v.OIO + "hasDefinition")


class Dialect(StrEnum):
    """The vocabulary in which an ontology states its concepts."""

    OBO = "obo"
    OWL = "owl"
    SKOS = "skos"

    @classmethod
    def _missing_(cls, value: object) -> "Dialect | None":
        return cls.__members__.get(str(value).upper())


class Profile(BaseModel):
    """The properties, language and identifier pattern that an ontology uses."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    dialect: Dialect = Dialect.OWL
    language: Annotated[str, AfterValidator(checked_language_tag)] = "en"
    # The tag that names in that language carry, if any.
    language_tag: Annotated[str, AfterValidator(lambda tag: tag and checked_language_tag(tag))] = "en"
    capitalised: bool = False  # whether labels start with a capital
    label: Iri = v.LABEL
    synonym: Iri = v.ALT_LABEL
    synonym_scopes: bool = False  # whether a synonym can be broad, narrow or related
    mapping: Iri = v.EXACT_MATCH
    definition: Iri = v.COMMENT
    part_of: Iri = v.BFO_PART_OF
    related: Iri = v.RELATED
    concept_type: Iri = v.CLASS
    provenance: Literal["annotations", "notes", "none"] = "annotations"
    inverses: bool = False  # SKOS: whether edges are stated from both ends
    id_prefix: Iri = DEFAULT_PREFIX
    id_style: IdStyle = "UpperCamel"
    id_digits: int = Field(default=1, ge=1, le=30)

    @model_validator(mode="before")
    @classmethod
    def _with_the_languages_tag(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The tag that import found is that of the language that it found, and a user may have chosen another."""
        language, tag = fields.get("language"), fields.get("language_tag")
        if isinstance(language, str) and isinstance(tag, str) and is_language_tag(language) and is_language_tag(tag):
            return (
                fields if primary_language(tag) == primary_language(language) else fields | {"language_tag": language}
            )
        return fields

    @property
    def definitions(self) -> tuple[str, ...]:
        """The properties that give definitions."""
        return (self.definition,)

    def language_of(self, tag: str) -> str:
        """Without region or script. A text without a tag is in the ontology's language."""
        return primary_language(tag or self.language)


def detect_profile(axioms: Sequence[Axiom], imported: Sequence[Axiom], syntax: str) -> Profile:
    """`syntax` is "obo", "table" or "other"."""
    owl_classes, rdfs_classes = instances(axioms, v.CLASS), instances(axioms, v.RDFS + "Class")
    classes = owl_classes | rdfs_classes
    classes |= {a.subject for a in axioms if a.predicate == v.SUBCLASS_OF and isinstance(a.subject, str)}
    skos_concepts = instances(axioms, v.SKOS_CONCEPT)
    declared, is_empty = instances(axioms, v.OWL + "AnnotationProperty"), not classes and not skos_concepts
    if len(skos_concepts) > len(classes) or (is_empty and instances(axioms, v.SKOS + "ConceptScheme")):
        dialect, concepts = Dialect.SKOS, skos_concepts
    elif (
        syntax == "obo"
        or (is_empty and v.OBO_DEFINITION in declared)
        or (syntax != "table" and 2 * sum(iri.startswith(v.OBO) for iri in classes) > len(classes))
    ):
        dialect, concepts = Dialect.OBO, classes
    else:
        dialect, concepts = Dialect.OWL, classes

    about_concepts = [a for a in axioms if a.subject in concepts]
    use = Counter(a.predicate for a in about_concepts)

    def most_used(*predicates: str) -> str:
        return max(predicates, key=use.__getitem__)

    if dialect is Dialect.SKOS:
        label, definition = most_used(v.PREF_LABEL, v.SKOS_XL + "prefLabel"), v.SKOS + "definition"
        synonym = label.replace("prefLabel", "altLabel")
    elif syntax != "other":
        label, synonym, definition = v.LABEL, v.EXACT_SYNONYM, v.OBO_DEFINITION
    elif dialect is Dialect.OBO:
        label, synonym = v.LABEL, most_used(v.EXACT_SYNONYM, _ALTERNATIVE_TERM, v.ALT_LABEL)
        definition = most_used(v.OBO_DEFINITION, *_DEFINING)
    else:
        label = most_used(v.LABEL, v.PREF_LABEL)
        synonym = most_used(v.ALT_LABEL, v.EXACT_SYNONYM, _ALTERNATIVE_TERM, v.OBO_SYNONYMS["related"])
        # Beside a property that is meant for definitions, comments are remarks, even if there are a few more.
        own = sorted(iri for iri in use if words_of_identifier(v.local_name(iri)).lower().endswith("definition"))
        definition = max(
            (v.COMMENT, *_DEFINING, v.OBO_DEFINITION, *own, v.DCTERMS + "description", v.DC + "description"),
            key=lambda iri: (
                use[iri] * (1 + 2 * (iri in (*own, v.OBO_DEFINITION))),
                iri in declared and iri != v.COMMENT,
            ),
        )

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
    return Profile(
        dialect=dialect,
        language=language,
        language_tag=max(tags, key=tags.__getitem__, default=""),
        capitalised=dialect is Dialect.SKOS
        if is_empty
        else 2 * sum(text.value[:1].isupper() for text in own_labels) > len(own_labels),
        label=label,
        synonym=synonym,
        synonym_scopes=is_scoped and syntax != "table",
        mapping=v.EXACT_MATCH if dialect is Dialect.SKOS else mapping,
        definition=definition,
        part_of=v.BROADER_PARTITIVE if dialect is Dialect.SKOS else _part_of_property([*axioms, *imported]),
        related=most_used(v.RELATED, v.SEE_ALSO) if dialect is Dialect.OBO and not use[v.RELATED] else v.RELATED,
        concept_type=v.SKOS_CONCEPT if dialect is Dialect.SKOS else class_type,
        provenance="notes" if dialect is Dialect.SKOS else "annotations",
        inverses=2 * use[v.NARROWER] > use[v.BROADER],
        id_prefix=id_prefix,
        id_style=id_style,
        id_digits=id_digits,
    )


def _main_language(labels: Iterable[Text]) -> str:
    """English where it has at least half as many labels as any other language."""
    tags = (primary_language(text.language) or "en" for text in labels)
    counts = Counter(tag for tag in tags if is_language_tag(tag))
    counts["en"] = 2 * counts["en"] + (counts.total() != 1)
    return counts.most_common(1)[0][0]


def _part_of_property(axioms: Sequence[Axiom]) -> str:
    use = Counter(a.value.property for a in axioms if isinstance(a.value, Some))
    properties = instances(axioms, v.OBJECT_PROPERTY, v.OWL + "TransitiveProperty") | set(use)
    names = [(iri, words_of_identifier(v.local_name(iri))) for iri in sorted(properties)]
    names += [
        (str(a.subject), a.value.value)
        for a in axioms
        if a.predicate == v.LABEL and isinstance(a.value, Text) and a.subject in properties
    ]
    named_so = [iri for iri, name in names if re.fullmatch("(is )?(a )?part of", normalise(name))]
    named_so += [v.OBO + "BFO_0000176"] * (v.OBO + "BFO_0000176" in properties)  # BFO 2020's, of continuants
    if v.BFO_PART_OF in properties:
        named_so.insert(0, v.BFO_PART_OF)
    return max(named_so, key=use.__getitem__, default=v.BFO_PART_OF)
