"""Small ontologies and helpers that the tests share."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

COMMAND = str(Path(sys.executable).with_name("ontograft"))
DATA = Path(os.environ.get("ONTOGRAFT_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
OBO = "http://purl.obolibrary.org/obo/"
EX = "https://example.org/zoo/"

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
SYNTAXES = {"zoo.obo": ZOO_OBO, "zoo.ttl": ZOO, "zoo.owl": ZOO_XML}


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def require_java():
    require(shutil.which("java"), "Java")


def real_data(name):
    if not (DATA / name).exists():
        pytest.skip(f"no {name} in the test data")
    return DATA / name


def propose(workspace, *words):
    return workspace.queue.propose(workspace.queue.claim(*words), "tester")


def accept(workspace, claim, **options):
    """A claim is either a Claim or the three words that a user types."""
    claim = workspace.queue.claim(*claim) if isinstance(claim, tuple) else claim
    return workspace.decisions.accept([workspace.queue.propose(claim, "tester").id], "tester", **options)[0]


def ask(workspace, pattern):
    return json.loads(workspace.query(f"ASK {{ {pattern} }}").body)["boolean"]


@contextmanager
def serving(*arguments):
    """Runs `serve` or `demo` as a user would, and yields what it announces."""
    with subprocess.Popen(
        [COMMAND, *map(str, arguments), "--port", "0", "--json"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield json.loads("".join(server.stdout.readline() for _ in range(4)))
        finally:
            server.terminate()
