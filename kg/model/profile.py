"""How an ontology writes things down: its dialect, properties, language and identifiers."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, text_or_iri
from kg.model.id_patterns import DEFAULT_PREFIX, IdStyle
from kg.model.names import checked_language_tag, is_language_tag, primary_language
from kg.model.well_known import PropertyRole

IRI_PATTERN = r'^[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|\\^`]*$'
Iri = Annotated[str, Field(pattern=IRI_PATTERN)]
ANY_VALUE = "*"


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
    # These are read too. New content is written with the properties above.
    other_properties: dict[Iri, PropertyRole] = {}
    other_concept_types: list[Iri] = []  # a new concept gets those that its parent has
    retired_by: dict[Iri, list[str]] = {}  # the values of each property that retire a concept, as owl:deprecated does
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
        return self.definition, *self.having("definition")

    def having(self, role: PropertyRole) -> list[str]:
        return [iri for iri, its_role in self.other_properties.items() if its_role == role]

    def retires(self, axiom: Axiom) -> bool:
        predicate, said = axiom.predicate, text_or_iri(axiom.value)
        if predicate == v.DEPRECATED:
            return said.lower() in ("true", "1")
        return predicate in self.retired_by and not {said, ANY_VALUE}.isdisjoint(self.retired_by[predicate])

    def language_of(self, tag: str) -> str:
        """Without region or script. A text without a tag is in the ontology's language."""
        return primary_language(tag or self.language)
