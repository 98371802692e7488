"""Published test suites, through `import` and `check`. They read the test data in place, and skip without it."""

import gzip
import tarfile
from collections import defaultdict

import pytest
import rdflib

from kg import Workspace
from kg.formats.closure import Closure
from kg.formats.source import SourceFile
from kg.model import vocabulary as v
from kg.model.axioms import Delta, instances
from kg.reasoning.el.explaining import follows
from kg.reasoning.formulas import Translator, declarations_in
from kg.reasoning.logic import Logic
from kg.reasoning.logical import must_have_members
from tests.support import real_data

ELK_EXEMPT = {}
W3C_UNANSWERED = {}
TEST = rdflib.Namespace("http://www.w3.org/2007/OWL/testOntology#")


def classified(path):
    closure = Closure(SourceFile.read(path))
    return Logic.of(closure, Delta(), closure.profile())


def taxonomy(reasoner, classes):
    """None for an inconsistent ontology. An unsatisfiable class has only owl:Nothing above it."""
    if any(map(must_have_members, reasoner.empty())):
        return None
    return {iri: {v.NOTHING} if reasoner.entails(iri, v.NOTHING) else reasoner.kinds(iri) for iri in classes}


def closure_of(path):
    """ELK's expected taxonomy, worked out without the reasoner."""
    axioms, above = SourceFile.read(path).parsed.axioms, defaultdict(set)
    for subject, predicate, value, _ in axioms:
        if predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS):
            above[subject].add(value)
        if predicate == v.EQUIVALENT_CLASS:
            above[value].add(subject)
    found = {iri: {iri, v.THING} for iri in instances(axioms, v.CLASS) | {v.THING}}
    for kinds in found.values():
        while more := set().union(*map(above.__getitem__, kinds)) - kinds:
            kinds |= more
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
    def subclass_axioms(kind):
        path = folder / f"{name}-{kind}.owx"
        closure = Closure(SourceFile.read(path))
        axioms = closure.source.parsed.axioms if path.exists() else []
        formulas = Translator(declarations_in(axioms), closure.profile())(axioms)
        return {f for f in formulas if f[0] == "SubClassOf" and all(isinstance(end, str) for end in f)}

    folder = real_data("ontologies/reasoner/whelk-rs")
    reasoner, entailed = classified(folder / f"{name}-asserted.owx").reasoner, subclass_axioms("entailed")
    assert entailed > subclass_axioms("asserted")
    assert all(follows(reasoner, formula) for formula in entailed)
    # The file lists direct superclasses only.
    above = defaultdict(set)
    for _, low, high in entailed:
        above[low] |= reasoner.kinds(high)
    assert [iri for iri in reasoner.classify() if reasoner.kinds(iri) != {iri, *above[iri]}] == []
    if name == "skeletons":
        assert {follows(reasoner, formula) for formula in subclass_axioms("invalid")} == {False}


def w3c_cases(folder):
    """Writes each approved OWL 2 DL test with its imports, and yields its name, file and whether it is consistent."""
    graph = rdflib.Graph().parse(data=gzip.decompress(real_data("ontologies/w3c-owl2/all.rdf.gz").read_bytes()), format="xml")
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
