"""The namespaces and IRIs that more than one module needs."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
ISOTHES = "http://purl.org/iso25964/skos-thes#"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
SHACL = "http://www.w3.org/ns/shacl#"
SWRL = "http://www.w3.org/2003/11/swrl#"
OBO = "http://purl.obolibrary.org/obo/"
OIO = "http://www.geneontology.org/formats/oboInOwl#"
BUILT_IN = (RDF, RDFS, OWL, XSD)

STANDARD_PREFIXES = {
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "dc": DC,
    "dcterms": DCTERMS,
    "oboInOwl": OIO,
}

TYPE = RDF + "type"
FIRST = RDF + "first"
REST = RDF + "rest"
NIL = RDF + "nil"
LABEL = RDFS + "label"
COMMENT = RDFS + "comment"
SUBCLASS_OF = RDFS + "subClassOf"
SUBPROPERTY_OF = RDFS + "subPropertyOf"
DOMAIN = RDFS + "domain"
RANGE = RDFS + "range"
DATATYPE = RDFS + "Datatype"

ONTOLOGY = OWL + "Ontology"
IMPORTS = OWL + "imports"
VERSION_IRI = OWL + "versionIRI"
CLASS = OWL + "Class"
THING = OWL + "Thing"
NOTHING = OWL + "Nothing"
OBJECT_PROPERTY = OWL + "ObjectProperty"
ANNOTATION_PROPERTY = OWL + "AnnotationProperty"
DATA_PROPERTY = OWL + "DatatypeProperty"
INDIVIDUAL = OWL + "NamedIndividual"
RESTRICTION = OWL + "Restriction"
ON_PROPERTY = OWL + "onProperty"
SOME_VALUES = OWL + "someValuesFrom"
ALL_DISJOINT = OWL + "AllDisjointClasses"
MEMBERS = OWL + "members"
INVERSE_OF = OWL + "inverseOf"
EQUIVALENT_CLASS = OWL + "equivalentClass"
DISJOINT_WITH = OWL + "disjointWith"
INTERSECTION_OF = OWL + "intersectionOf"
UNION_OF = OWL + "unionOf"
PROPERTY_CHAIN = OWL + "propertyChainAxiom"
DEPRECATED = OWL + "deprecated"

SKOS_CONCEPT = SKOS + "Concept"
PREF_LABEL = SKOS + "prefLabel"
ALT_LABEL = SKOS + "altLabel"
XL_LITERAL_FORM = SKOS_XL + "literalForm"
BROADER = SKOS + "broader"
NARROWER = SKOS + "narrower"
RELATED = SKOS + "related"
EXACT_MATCH = SKOS + "exactMatch"
LOOSE_MATCHES = tuple(f"{SKOS}{kind}Match" for kind in ("close", "broad", "narrow", "related"))
CHANGE_NOTE = SKOS + "changeNote"
BROADER_PARTITIVE = ISOTHES + "broaderPartitive"
NARROWER_PARTITIVE = ISOTHES + "narrowerPartitive"

BFO_PART_OF = OBO + "BFO_0000050"
OBO_DEFINITION = OBO + "IAO_0000115"
REPLACED_BY = OBO + "IAO_0100001"
OBO_ID = OIO + "id"
OBO_NAMESPACE = OIO + "hasOBONamespace"
SHORTHAND = OIO + "shorthand"
CREATED_BY = OIO + "created_by"
CREATION_DATE = OIO + "creation_date"
XREF = OIO + "hasDbXref"
ALTERNATIVE_ID = OIO + "hasAlternativeId"
CODES = (ALTERNATIVE_ID, SKOS + "notation")  # further identifiers of a concept itself
SYNONYM_TYPE = OIO + "hasSynonymType"
EXACT_SYNONYM = OIO + "hasExactSynonym"
OBO_SYNONYMS = {
    "exact": EXACT_SYNONYM,
    "broad": OIO + "hasBroadSynonym",
    "narrow": OIO + "hasNarrowSynonym",
    "related": OIO + "hasRelatedSynonym",
}


def local_name(iri: str) -> str:
    return iri.rstrip("/#").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


TOP_CONCEPT = (SKOS + "topConceptOf", SKOS + "hasTopConcept")
SEE_ALSO = RDFS + "seeAlso"
IN_SUBSET = OIO + "inSubset"
CONSIDER = OIO + "consider"
TRACKER = OBO + "IAO_0000233"
OBSOLESCENCE_REASON = OBO + "IAO_0000231"
TERM_EDITOR = OBO + "IAO_0000117"
CREDITING = (CREATED_BY, DCTERMS + "contributor", DCTERMS + "creator", DC + "contributor", DC + "creator", TERM_EDITOR)
DATING = (CREATION_DATE, DCTERMS + "date", DCTERMS + "created", DC + "date")
REPLACING = (REPLACED_BY, DCTERMS + "isReplacedBy")
SUBSET_PROPERTY = OIO + "SubsetProperty"
SYNONYM_TYPE_PROPERTY = OIO + "SynonymTypeProperty"
OBSOLESCENCE_REASONS = {
    "terms merged": OBO + "IAO_0000227",
    "term split": OBO + "IAO_0000229",
    "term imported": OBO + "IAO_0000228",
    "placeholder removed": OBO + "IAO_0000226",
    "failed exploratory term": OBO + "IAO_0000103",
    "out of scope": OBO + "OMO_0001000",
}
