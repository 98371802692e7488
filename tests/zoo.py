"""Small ontologies that the tests share, in every syntax."""

import io
import re

import openpyxl
import pyoxigraph
from pyoxigraph import RdfFormat

PREFIXES = """\
@prefix : <https://example.org/zoo/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
ZOO = (
    PREFIXES
    + """
<https://example.org/zoo> a owl:Ontology .
:partOf a owl:ObjectProperty .
:eats a owl:ObjectProperty ; rdfs:label "eats"@en .
:Animal a owl:Class ; rdfs:label "animal"@en, "Tier"@de ; owl:disjointWith :Plant .
:Plant a owl:Class ; rdfs:label "plant"@en .
:Mammal a owl:Class ; rdfs:label "mammal"@en ; rdfs:subClassOf :Animal .
:Dog a owl:Class ; rdfs:label "dog"@en ; skos:altLabel "hound"@en ; rdfs:subClassOf :Mammal, :Pet ;
    rdfs:comment "A tame wolf."@en .
:Pet a owl:Class ; rdfs:label "pet"@en .
:Tree a owl:Class ; rdfs:label "tree"@en ; rdfs:subClassOf :Plant .
:Sponge a owl:Class ; rdfs:label "sponge"@en .
:Paw a owl:Class ; rdfs:label "paw"@en ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Mammal ] .
:Claw a owl:Class ; rdfs:label "claw"@en .
:Beast a owl:Class ; rdfs:label "beast"@en ; owl:deprecated true ;
    <http://purl.org/dc/terms/isReplacedBy> :Animal .
"""
)
# What only HermiT can see: a sheep eats nothing but plants.
ZOO_WITH_DIETS = (
    ZOO
    + """
:Sheep a owl:Class ; rdfs:label "sheep"@en ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:allValuesFrom :Plant ] .
"""
)
THESAURUS = (
    PREFIXES
    + """
:scheme a skos:ConceptScheme .
:c01 a skos:Concept ; skos:prefLabel "Animals"@en ; skos:inScheme :scheme ; skos:narrower :c02 .
:c02 a skos:Concept ; skos:prefLabel "Dogs"@en ; skos:inScheme :scheme ; skos:broader :c01 .
:c03 a skos:Concept ; skos:prefLabel "Cats"@en ; skos:inScheme :scheme .
:c04 a skos:Concept ; skos:prefLabel "Kennels"@en ; skos:related :c01 .
"""
)
ZOO_OBO = """\
format-version: 1.2
default-namespace: zoo
ontology: zoo

[Term]
id: ZOO:0001
name: animal
alt_id: ZOO:0009
disjoint_from: ZOO:0004 ! plant

[Term]
id: ZOO:0002
name: dog
namespace: pets
def: "A \\"tame\\" wolf! Friendly." [BOOK:1, http://example.org/a\\,b]
synonym: "cur" RELATED []
synonym: "pooch" EXACT [BOOK:2]
xref: WIKI:Dog
is_a: ZOO:0001 {source="BOOK:3"} ! animal

[Term]
id: ZOO:0003
name: paw

[Term]
id: ZOO:0004
name: plant

[Typedef]
id: part_of
name: part of
xref: BFO:0000050
is_transitive: true
"""
ZOO_XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE rdf:RDF [<!ENTITY zoo 'https://example.org/zoo/'>]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
         xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
    <owl:Class rdf:about="&zoo;Animal"><rdfs:label>animal</rdfs:label></owl:Class>
    <owl:Class rdf:about="&zoo;Dog">
        <rdfs:label>dog</rdfs:label>
        <rdfs:comment>Hündchen</rdfs:comment>
        <rdfs:subClassOf rdf:resource="&zoo;Animal"/>
    </owl:Class>
    <owl:Class rdf:about="&zoo;Paw"><rdfs:label>paw</rdfs:label></owl:Class>
</rdf:RDF>
<!-- The end of </rdf:RDF> -->
"""
ZOO_FUNCTIONAL = """\
Prefix(:=<https://example.org/zoo/>)
Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)


Ontology(<https://example.org/zoo>

Declaration(Class(:Animal))
Declaration(Class(:Dog))
Declaration(Class(:Paw))
Declaration(Class(:Tail))
Declaration(ObjectProperty(:partOf))

############################
#   Classes
############################

# Class: :Animal (animal)

AnnotationAssertion(rdfs:label :Animal "animal")

# Class: :Dog (dog)

AnnotationAssertion(rdfs:comment :Dog "A \\"tame\\" wolf (mostly).
# Friendly.")
AnnotationAssertion(rdfs:label :Dog "dog")
SubClassOf(:Dog :Animal)

# Class: :Paw (paw)

AnnotationAssertion(rdfs:label :Paw "paw")


)
"""
ZOO_OWL_XML = """\
<?xml version="1.0"?>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="https://example.org/zoo/" ontologyIRI="https://example.org/zoo">
    <Prefix name="z" IRI="https://example.org/zoo/"/>
    <Declaration><Class IRI="Paw"/></Declaration>
    <SubClassOf>
        <Class abbreviatedIRI="z:Dog"/>
        <Class IRI="Animal"/>
    </SubClassOf>
    <AnnotationAssertion>
        <AnnotationProperty abbreviatedIRI="rdfs:label"/>
        <IRI>Dog</IRI>
        <Literal>dog</Literal>
    </AnnotationAssertion>
</Ontology>
"""
ZOO_JSON_LD = """\
{
  "@context": {
    "@language": "de", "z": "https://example.org/zoo/", "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#", "label": {"@id": "rdfs:label", "@language": null}
  },
  "@graph": [
    {"@id": "z:Animal", "@type": "owl:Class", "label": "animal"},
    {"@id": "z:Dog", "@type": "owl:Class", "label": "dog", "rdfs:subClassOf": {"@id": "z:Animal"}},
    {"@id": "z:Paw", "@type": "owl:Class", "label": "paw"}
  ]
}
"""
ZOO_ROWS = [
    ["id", "label", "parent", "part of", "synonyms", "definition"],
    ["Z1", "animal", "", "", "", ""],
    ["Z2", "dog", "Z1", "", "hound; Köter", 'A "tame" wolf, mostly.'],
    ["Z3", "paw", "", "", "", ""],
    ["Z4", "tail", "", "Z2", "", ""],
]


def delimited(rows, separator=","):
    quoted = ([f'"{c.replace(chr(34), chr(34) * 2)}"' if re.search('[",;|\n]', c) else c for c in row] for row in rows)
    return "".join(separator.join(row) + "\n" for row in quoted)


def workbook(*sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([cell or None for cell in row])
    book.save(output)
    return output.getvalue()


_TRIPLES = pyoxigraph.serialize(pyoxigraph.parse(ZOO, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES).decode()
SYNTAXES = {
    "zoo.obo": ZOO_OBO,
    "zoo.ttl": ZOO,
    "zoo.owl": ZOO_XML,
    "zoo.nt": _TRIPLES,
    "zoo.nq": _TRIPLES.replace(" .\n", " <https://example.org/zoo> .\n"),
    "zoo.trig": PREFIXES + ":graph {" + ZOO.removeprefix(PREFIXES) + "}\n",
    "zoo.jsonld": ZOO_JSON_LD,
    "zoo.ofn": ZOO_FUNCTIONAL,
    "zoo.owx": ZOO_OWL_XML,
    "zoo.csv": delimited(ZOO_ROWS),
    "zoo.tsv": delimited(ZOO_ROWS, "\t"),
}
FILES = {name: text.encode() for name, text in SYNTAXES.items()} | {"zoo.xlsx": workbook(ZOO_ROWS)}
