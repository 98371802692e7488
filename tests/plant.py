"""A small plant with individuals, for the tests of instance data."""

from tests.zoo import PREFIXES

GRAPH = "https://example.org/readings"
PLANT = (
    PREFIXES
    + """<https://example.org/zoo> a owl:Ontology .
:within a owl:ObjectProperty, owl:TransitiveProperty ; rdfs:label "lies within"@en, "liegt in"@de .
:holds a owl:ObjectProperty ; owl:inverseOf :within .
:pressure a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :Device .
:Device a owl:Class ; rdfs:label "device"@en . :Place a owl:Class ; rdfs:label "place"@en ; owl:disjointWith :Device .
:Boiler a owl:Class ; rdfs:label "boiler"@en ; rdfs:subClassOf :Device .
:Asset a owl:Class ; rdfs:label "asset"@en . :Hall a owl:Class ; rdfs:label "hall"@en ; rdfs:subClassOf :Place .
:Indoor a owl:Class ; rdfs:label "indoor device"@en ; owl:equivalentClass [ owl:intersectionOf
    (:Device [ a owl:Restriction ; owl:onProperty :within ; owl:someValuesFrom :Hall ]) ] .
:north a owl:NamedIndividual, :Hall ; rdfs:label "North hall"@en .
"""
)
READINGS = (
    PREFIXES
    + """:b7 a :Boiler ; rdfs:label "B-7" ; :within :bay ; :pressure "04"^^xsd:int .
:bay :within :north ; :holds [ :pressure 2.50 ] .
"""
)


def with_data(workspace, text=READINGS, graph=GRAPH, name="readings.ttl"):
    (file := workspace.path.with_name(name)).write_bytes(text if isinstance(text, bytes) else text.encode())
    return workspace.data.load(file, "ada", graph)
