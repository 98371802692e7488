"""Properties of widely used vocabularies, by the job that they do."""

from kg.model import vocabulary as v

_SCHEMA = ("https://schema.org/", "http://schema.org/")
NAMES_OF_THINGS = {
    *(schema + "name" for schema in _SCHEMA),
    "http://xmlns.com/foaf/0.1/name",
    "http://www.w3.org/2006/vcard/ns#fn",
    v.DCTERMS + "title",
    v.DC + "title",
}
