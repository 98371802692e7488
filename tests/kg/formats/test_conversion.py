import re

import pyhornedowl
import pytest
import rdflib
from pyoxigraph import RdfFormat
from rdflib.compare import isomorphic

from kg import InputError
from kg.formats.source import SourceFile
from kg.model.axioms import canonical
from tests.support import accept, canonical_graph, exported, graph
from tests.zoo import FILES, PREFIXES, SYNTAXES, THESAURUS

# One of each of OWL 2's constructs.
EVERYTHING = """\
Prefix(:=<https://example.org/all#>)
Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)
Prefix(xsd:=<http://www.w3.org/2001/XMLSchema#>)
Ontology(<https://example.org/all> <https://example.org/all/2>
Annotation(rdfs:comment "Line one\\\\
line \\"two\\" <&>")
Declaration(Class(:A)) Declaration(Class(:B)) Declaration(Class(:C)) Declaration(Datatype(:small))
Declaration(ObjectProperty(:p)) Declaration(ObjectProperty(:q)) Declaration(ObjectProperty(:r))
Declaration(DataProperty(:d)) Declaration(DataProperty(:e)) Declaration(DataProperty(:f))
Declaration(NamedIndividual(:i)) Declaration(NamedIndividual(:j)) Declaration(NamedIndividual(:k))
Declaration(AnnotationProperty(:note)) Declaration(AnnotationProperty(:remark))
SubClassOf(Annotation(Annotation(:note "why") :note "source") :A ObjectSomeValuesFrom(:p ObjectComplementOf(:B)))
SubClassOf(ObjectIntersectionOf(:A ObjectHasSelf(:p)) ObjectAllValuesFrom(ObjectInverseOf(:q) ObjectOneOf(:i :j)))
SubClassOf(:B ObjectMinCardinality(1 :p)) SubClassOf(:B ObjectMaxCardinality(2 :p :A))
SubClassOf(:B ObjectExactCardinality(3 :q)) SubClassOf(:B ObjectHasValue(:p :i))
SubClassOf(:C DataSomeValuesFrom(:d DataUnionOf(:small DataOneOf("x" "1"^^xsd:integer))))
SubClassOf(:C DataAllValuesFrom(:d DataIntersectionOf(xsd:integer DataComplementOf(:small))))
SubClassOf(:C DataHasValue(:d "1.50"^^xsd:decimal)) SubClassOf(:C DataMinCardinality(1 :d xsd:string))
SubClassOf(:C DataMaxCardinality(4 :e)) SubClassOf(:C DataSomeValuesFrom(:e xsd:string))
EquivalentClasses(:A ObjectUnionOf(:B :C)) DisjointClasses(:A :B) DisjointUnion(:A :B :C)
DisjointClasses(Annotation(:note "all three") :A :B :C)
SubObjectPropertyOf(:p :q) SubObjectPropertyOf(ObjectPropertyChain(:r :p :q) :r)
SubObjectPropertyOf(ObjectPropertyChain(:q :p) :r) EquivalentObjectProperties(:p :r) InverseObjectProperties(:p :q)
DisjointObjectProperties(:p :q) DisjointObjectProperties(:p :q :r)
ObjectPropertyDomain(:p :A) ObjectPropertyRange(:p :B)
FunctionalObjectProperty(:p) InverseFunctionalObjectProperty(:p) ReflexiveObjectProperty(:p)
IrreflexiveObjectProperty(:q) SymmetricObjectProperty(:p) AsymmetricObjectProperty(:q) TransitiveObjectProperty(:r)
SubDataPropertyOf(:d :e) EquivalentDataProperties(:d :f) DisjointDataProperties(:d :e) DisjointDataProperties(:d :e :f)
DataPropertyDomain(:d :A) DataPropertyRange(:d xsd:integer) FunctionalDataProperty(:d) HasKey(:A (:p) (:d))
DatatypeDefinition(:small DatatypeRestriction(xsd:integer xsd:minInclusive "01"^^xsd:integer
    xsd:maxExclusive "9"^^xsd:int))
SameIndividual(:i :j) DifferentIndividuals(:i :k) DifferentIndividuals(:i :j :k) ClassAssertion(:A :i)
ClassAssertion(ObjectSomeValuesFrom(:p :A) _:someone) ObjectPropertyAssertion(:p :i _:someone)
NegativeObjectPropertyAssertion(:p :i :j) DataPropertyAssertion(:d :i "x"@de) NegativeDataPropertyAssertion(:d :i "y")
AnnotationAssertion(:note :A "1"^^xsd:nonNegativeInteger) AnnotationAssertion(:note :A :B)
SubAnnotationPropertyOf(:remark :note) AnnotationPropertyDomain(:note :A) AnnotationPropertyRange(:note xsd:string)
DLSafeRule(Body(ClassAtom(:A Variable(:x)) ObjectPropertyAtom(:p Variable(:x) :i)
    DataPropertyAtom(:d Variable(:x) Variable(:y))
    BuiltInAtom(<http://www.w3.org/2003/11/swrlb#lessThan> Variable(:y) "3"^^xsd:integer))
    Head(ClassAtom(:B Variable(:x))))
)
"""
ONTOLOGY_FILES = [name for name in SYNTAXES if not name.endswith((".csv", ".tsv"))]


def axioms(path):
    parsed = SourceFile.read(path).parsed
    return set(map(canonical, parsed.axioms + parsed.implied))


@pytest.mark.parametrize("target", ONTOLOGY_FILES)
def test_every_construct_survives_the_way_there_and_back(load, target):
    workspace = load(EVERYTHING, "all.ofn")
    result = workspace.export(workspace.path.parent / target)
    assert len(result.warnings) == (target != "zoo.ofn")
    converted = load(result.data, target)
    assert axioms(converted.source_path) >= axioms(workspace.source_path)
    back = exported(converted, "back.ofn").decode()
    for typed in ('"1.50"^^xsd:decimal', '"1"^^xsd:nonNegativeInteger', '"01"^^xsd:integer'):
        assert typed in back
    assert re.search(r"ObjectPropertyChain\(\S+r>? \S+p>? \S+q>?\)", back)
    if target != "zoo.obo":
        assert graph(converted) == graph(workspace)


def test_another_library_reads_the_same_axioms_from_what_is_written(load):
    def theirs(text, syntax):
        ontology = pyhornedowl.open_ontology_from_string(text, syntax)
        return {re.sub(r"_:\w+", "_", str(component)) for component in ontology.get_axioms()}

    workspace = load(exported(load(EVERYTHING, "all.ofn"), "all.ttl"), "all.ttl")
    wanted = theirs(EVERYTHING, "ofn")
    assert len(wanted) > 60
    assert theirs(exported(workspace, "out.ofn").decode(), "ofn") == wanted
    assert theirs(exported(workspace, "out.owx").decode(), "owx") == wanted


def test_the_rdf_of_owl_axioms_is_the_standard_one(load):
    workspace = load(
        """Prefix(:=<https://example.org/zoo/>) Ontology(<https://example.org/zoo> DisjointClasses(:A :B :C)
        SubClassOf(Annotation(rdfs:comment "x") :A ObjectMinCardinality(1 :p :B)))""",
        "zoo.ofn",
    )
    expected = """<https://example.org/zoo> a owl:Ontology . :A a owl:Class . :B a owl:Class . :C a owl:Class .
        :p a owl:ObjectProperty . [] a owl:AllDisjointClasses ; owl:members ( :A :B :C ) . :A rdfs:subClassOf _:r .
        _:r a owl:Restriction ; owl:onProperty :p ; owl:onClass :B ;
            owl:minQualifiedCardinality "1"^^xsd:nonNegativeInteger .
        [] a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget _:r ;
            rdfs:comment "x" ."""
    assert canonical_graph(exported(workspace, "out.nt")) == canonical_graph(PREFIXES + expected, RdfFormat.TURTLE)


@pytest.mark.parametrize(("target", "form"), [("ttl", "turtle"), ("rdf", "xml"), ("nt", "nt"), ("jsonld", "json-ld")])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdf_that_is_no_owl_survives_too(load, target, form):
    odd = """:a :p _:x , ( 1 "two" ( :b ) [] ) , () , "  a\\r\\n\\tb "@en-gb , "" .
        _:x :p _:y . _:y :p _:x . _:z :p _:z .
        :b <https://example.org/other/p.1> _:y , <https://example.org/zoo/a/b?c=d&e> ; a [ :p [ :p [] ] ] ."""
    output = exported(load(exported(load(PREFIXES + odd), "odd.nq"), "odd.nq"), f"out.{target}")
    assert isomorphic(rdflib.Graph().parse(data=output, format=form), rdflib.Graph().parse(data=PREFIXES + odd))


@pytest.mark.parametrize("name", ["zoo.obo", "zoo.ttl", "zoo.csv"])
def test_conversion_keeps_concepts_and_is_deterministic(load, name):
    workspace, twin = load(FILES[name], name), load(FILES[name], name)
    for target in FILES:
        assert exported(workspace, "same-" + target) == exported(twin, "same-" + target)
    accept(workspace, ("paw", "part-of", "dog"))
    for target in FILES:
        converted = load(exported(workspace, "out-" + target), target)
        assert converted.concepts.iris(retired=False) == workspace.concepts.iris(retired=False), target
        assert set(converted.concepts.all_edges()) == set(workspace.concepts.all_edges()), target


@pytest.mark.parametrize("name", [name for name in ONTOLOGY_FILES if name != "zoo.obo"])
def test_literals_stay_as_they_were_typed(load, name):
    workspace = load(PREFIXES + ':A rdfs:label "marked"^^xsd:string, "bare", "colour"@en-GB .')
    back = exported(load(exported(workspace, "out-" + name), name), "back.ttl").decode()
    assert sorted(re.findall(r'"\w+"[^\s,]*', back)) == ['"bare"', '"colour"@en-GB', '"marked"^^xsd:string']


def test_an_xml_literal_keeps_its_markup(load):
    markup = 'A <b xmlns="http://www.w3.org/1999/xhtml">big</b> &amp; <i>tame</i> wolf'
    text = SYNTAXES["zoo.owl"].replace("<rdfs:comment>Hündchen", '<rdfs:comment rdf:parseType="Literal">' + markup)
    assert load(text, "zoo.owl").show("dog").definition == markup


def test_conversion_keeps_prefixes_and_graph_names(load, tmp_path):
    workspace = load(SYNTAXES["zoo.trig"].replace("@prefix :", "@prefix unused: <a:b#> .\n@prefix :"), "zoo.trig")
    for target in ("out.ttl", "out.rdf", "out.jsonld", "out.ofn", "out.owx"):
        workspace.export(tmp_path / target)
        assert SourceFile.read(tmp_path / target).parsed.prefixes["unused"] == "a:b#"
    assert SourceFile.read(tmp_path / "out.jsonld").parsed.main_graph == "https://example.org/zoo/graph"
    assert "graphs are merged" in workspace.export(tmp_path / "out.nt").warnings[-1]


def test_conversion_names_what_the_target_cannot_hold(load, tmp_path):
    workspace = load(PREFIXES + ':A a owl:Class ; rdfs:label "Tier"@de ; <https://example.org/1> "x" ; :p "\\u0001" .')
    assert "1 rdfs:label" in workspace.export(tmp_path / "out.obo").warnings[-1]
    assert "1 https://example.org/1, 1 https://example.org/zoo/p" in workspace.export(tmp_path / "out.rdf").warnings[-1]
    with pytest.raises(InputError, match="not SKOS"):
        load(THESAURUS).export(tmp_path / "thesaurus.obo")
