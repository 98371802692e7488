"""Properties of widely used vocabularies, by the job that they do."""

from typing import Literal

from kg.model import vocabulary as v

# The scope of a name, or what else a property states of a concept.
PropertyRole = Literal[
    "label", "exact", "broad", "narrow", "related", "hidden", "definition", "broader", "narrower", "replacement"
]

_SCHEMA = ("https://schema.org/", "http://schema.org/")
_MADS, _NCIT = "http://www.loc.gov/mads/rdf/v1#", "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"

NAME_SCOPES: dict[str, PropertyRole] = {
    v.LABEL: "label",
    v.PREF_LABEL: "label",
    v.SKOS_XL + "prefLabel": "label",
    v.ALT_LABEL: "exact",
    v.SKOS_XL + "altLabel": "exact",
    v.OBO + "IAO_0000118": "exact",
    v.SKOS + "hiddenLabel": "hidden",
    v.SKOS_XL + "hiddenLabel": "hidden",
    **{predicate: scope for scope, predicate in v.OBO_SYNONYMS.items()},  # type: ignore[misc]
}
# Any other is known by its name, or by a property above it. These have codes for names, and may come without labels.
ROLES: dict[str, PropertyRole] = {
    **NAME_SCOPES,
    **dict.fromkeys((v.OBO_DEFINITION, v.SKOS + "definition", v.OBO + "IAO_0000600", _NCIT + "P97"), "definition"),
    "https://w3id.org/emmo#EMMO_967080e5_2f42_4eb2_a3a9_c58143e835f9": "definition",
    **dict.fromkeys((_NCIT + "P90", _MADS + "hasVariant", v.OBO + "IAO_0000606", v.OBO + "OMO_0003000"), "exact"),
    **dict.fromkeys((_NCIT + "P108", v.OBO + "IAO_0000111"), "label"),
    **dict.fromkeys((v.BROADER, _MADS + "hasBroaderAuthority"), "broader"),
    **dict.fromkeys((v.NARROWER, _MADS + "hasNarrowerAuthority"), "narrower"),
    **dict.fromkeys((*v.REPLACING, _MADS + "useInstead"), "replacement"),
}
STATUSES = {_NCIT + "P310"}
# Where a name or a definition is a node, these give its text. An earlier one wins over a later one.
TEXT_OF_A_NODE = (
    v.XL_LITERAL_FORM,
    v.RDF + "value",
    "http://data.europa.eu/esco/model#nodeLiteral",
    _MADS + "variantLabel",
    *(schema + name for schema in _SCHEMA for name in ("text", "value")),
    v.LABEL,
)
NAMES_OF_THINGS = {
    *(schema + "name" for schema in _SCHEMA),
    "http://xmlns.com/foaf/0.1/name",
    "http://www.w3.org/2006/vcard/ns#fn",
    v.DCTERMS + "title",
    v.DC + "title",
}
DESCRIPTIONS = (v.COMMENT, v.DCTERMS + "description", v.DC + "description", *(one + "description" for one in _SCHEMA))
