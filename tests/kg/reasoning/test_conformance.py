"""Published test suites, through `import` and `check`. They read the test data in place, and skip without it."""

import gzip
import tarfile

import networkx as nx
import pytest
import rdflib

from kg import Workspace
from kg.formats.closure import Closure
from kg.formats.source import SourceFile
from kg.model import vocabulary as v
from kg.model.axioms import Delta, instances
from kg.reasoning.logic import Logic
from tests.support import real_data, set_setting

REFLEXIVE = "it rests on a reflexive property, which is left to HermiT"
ELK_EXEMPT = {
    "CompositionReflexivity": REFLEXIVE,
    "CompositionReflexivityComplex": REFLEXIVE,
    "PropertyRangesChainsReflexivity": REFLEXIVE,
    "PropertyRangesReflexivity": REFLEXIVE,
    "PropertyRangesReflexivityComplex": REFLEXIVE,
    "ReflexivePropertyDomains": REFLEXIVE,
    "ReflexivePropertyRanges": REFLEXIVE,
    "ReflexiveRole": REFLEXIVE,
    "TopObjectProperty": "it rests on owl:topObjectProperty, which is left to HermiT",
}
# HermiT takes minutes or more on these. They get a short limit, and must end in a warning.
W3C_TOO_HARD = {"WebOnt-description-logic-208", "WebOnt-description-logic-209"}
# Here it soon knows that they are consistent, and then takes long over their classes.
W3C_SLOW = {"WebOnt-description-logic-661"}
TEST = rdflib.Namespace("http://www.w3.org/2007/OWL/testOntology#")


def classified(path):
    closure = Closure(SourceFile.read(path))
    return Logic.of(closure, Delta(), closure.profile())


def taxonomy(reasoner, classes):
    """None for an inconsistent ontology. An unsatisfiable class has only owl:Nothing above it."""
    if not reasoner.is_consistent():
        return None
    return {iri: {v.NOTHING} if reasoner.entails(iri, v.NOTHING) else reasoner.kinds(iri) for iri in classes}


def subclass_graph(path):
    """Between named classes."""
    axioms, graph = SourceFile.read(path).parsed.axioms, nx.DiGraph()
    graph.add_nodes_from(instances(axioms, v.CLASS))
    for subject, predicate, value, _ in (a for a in axioms if isinstance(a.subject, str) and isinstance(a.value, str)):
        if predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS):
            graph.add_edge(subject, value)
        if predicate == v.EQUIVALENT_CLASS:
            graph.add_edge(value, subject)
    return graph


def closure_of(path):
    """An expected taxonomy, worked out without the reasoner."""
    graph = subclass_graph(path)
    graph.add_edges_from((iri, v.THING) for iri in {*graph, v.THING})
    found = {iri: {iri, *nx.descendants(graph, iri)} for iri in graph if iri != v.NOTHING}
    if v.NOTHING in found[v.THING]:
        return None
    return {iri: {v.NOTHING} if v.NOTHING in kinds else kinds - {v.THING} for iri, kinds in found.items()}


def test_elks_class_taxonomies(tmp_path, one_java):
    with tarfile.open(real_data("ontologies/reasoner/elk-test-input.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    cases, differing = sorted(tmp_path.glob("test_input/classification/*.taxonomy")), set()
    for case in cases:
        expected, logic = closure_of(case), classified(case.with_suffix(".owl"))
        if taxonomy(logic.reasoner, expected or ()) != expected:
            differing.add(case.stem)
            assert logic.modules, f"{case.stem} is taken to lie within EL"
        Workspace.import_file(case.with_suffix(".owl"), tmp_path / case.stem)
        report = Workspace(tmp_path / case.stem).check()
        assert (case.stem, report.consistent, report.verdict.unchecked) == (case.stem, expected is not None, 0)
        if expected:
            assert report.unsatisfiable == sorted(iri for iri, kinds in expected.items() if kinds == {v.NOTHING})
    assert (len(cases), differing) == (66, ELK_EXEMPT.keys())


@pytest.mark.parametrize("name", ["go-extract", "skeletons"])
def test_whelks_inferences(name):
    folder = real_data("ontologies/reasoner/whelk-rs")
    reasoner, expected = (
        classified(folder / f"{name}-asserted.owx").reasoner,
        closure_of(folder / f"{name}-entailed.owx"),
    )
    assert taxonomy(reasoner, expected) == expected != closure_of(folder / f"{name}-asserted.owx")
    if name == "skeletons":
        assert {reasoner.entails(*pair) for pair in subclass_graph(folder / "skeletons-invalid.owx").edges} == {False}


def w3c_cases(folder):
    """Writes each approved OWL 2 DL test with its imports, and yields its name, file and whether it is consistent."""
    graph = rdflib.Graph().parse(
        data=gzip.decompress(real_data("ontologies/w3c-owl2/all.rdf.gz").read_bytes()), format="xml"
    )
    premises = {TEST.rdfXmlPremiseOntology: "rdf", TEST.fsPremiseOntology: "ofn", TEST.owlXmlPremiseOntology: "owx"}
    for number, case in enumerate(sorted(graph.subjects(TEST.status, TEST.Approved))):
        kinds = set(graph.objects(case, rdflib.RDF.type)) & {TEST.ConsistencyTest, TEST.InconsistencyTest}
        if kinds and (case, TEST.species, TEST.DL) in graph and (case, TEST.semantics, TEST.DIRECT) in graph:
            (place := folder / str(number)).mkdir()
            key = next(key for key in premises if graph.value(case, key))
            (file := place / f"premise.{premises[key]}").write_text(graph.value(case, key), "utf-8")
            entries = []
            for count, imported in enumerate(graph.objects(case, TEST.importedOntology)):
                (place / f"{count}.rdf").write_text(graph.value(imported, TEST.rdfXmlInputOntology), "utf-8")
                entries.append(f'<uri name="{graph.value(imported, TEST.importedOntologyIRI)}" uri="{count}.rdf"/>')
            catalog = f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{"".join(entries)}</catalog>'
            (place / "catalog-v001.xml").write_text(catalog)
            yield str(graph.value(case, TEST.identifier)), file, TEST.ConsistencyTest in kinds


def test_the_w3c_consistency_tests(tmp_path, one_java):
    # A time-out ends Java, and with it all that its compiler has sped up, so those cases come last.
    cases = sorted(w3c_cases(tmp_path), key=lambda case: (case[0] in W3C_TOO_HARD, case[0] in W3C_SLOW))
    wrong, unanswered = set(), set()
    for name, file, is_consistent in cases:
        Workspace.import_file(file, file.parent / "workspace")
        workspace = Workspace(file.parent / "workspace")
        set_setting(workspace, "limits", reasoner_seconds=1 if name in W3C_TOO_HARD else 5 if name in W3C_SLOW else 60)
        report = workspace.check()
        if report.consistent is None:
            assert report.verdict.unchecked
            unanswered.add(name)
        elif report.consistent != is_consistent:
            wrong.add(name)
    assert (len(cases), wrong, unanswered) == (266, set(), W3C_TOO_HARD)
