"""A small project in the layout of the Ontology Development Kit, with patterns and conventions of its own."""

from kg import Workspace
from tests.support import set_setting

ORCID = "https://orcid.org/0000-0002-1825-0097"
NO_PLAIN_SOURCES = """\
PREFIX oio: <http://www.geneontology.org/formats/oboInOwl#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
SELECT ?term ?source { ?axiom owl:annotatedSource ?term ; oio:hasDbXref ?source FILTER STRSTARTS(?source, "WEB:") }
"""
NAMES = "cell,fibroblast,neuron,stem cell,organ,lung,liver,heart,skin,thyroid gland".split(",")
PAIRS = [("fibroblast", "lung"), ("fibroblast", "liver"), ("neuron", "heart"), ("neuron", "skin"), ("cell", "lung")]
PAIRS += [("stem cell", "liver"), ("stem cell", "skin"), ("cell", "thyroid gland")]
LABELS = [*NAMES, *(f"{cell} of {organ}" for cell, organ in PAIRS), "fibroblast of skin"]
IDS = {label: f"obo:CELL_{number:07}" for number, label in enumerate(LABELS, 1)}


def _block(label):
    name, (cell, _, organ) = IDS[label], label.partition(" of ")
    lines = [f"# Class: {name} ({label})", ""]
    if (cell, organ) in PAIRS:
        source = "WEB:old" if cell == "cell" else "PMID:1"
        text = f"Any {cell} that is part of a {organ}."
        lines += [f'AnnotationAssertion(Annotation(oboInOwl:hasDbXref "{source}") obo:IAO_0000115 {name} "{text}")']
    lines += [f"AnnotationAssertion(terms:contributor {name} <{ORCID}>)"]
    lines += [f'AnnotationAssertion(terms:date {name} "2025-01-02T03:04:05Z"^^xsd:dateTime)']
    lines += [f'AnnotationAssertion(rdfs:label {name} "{label}")']
    if (cell, organ) in PAIRS:
        part = f"ObjectSomeValuesFrom(obo:BFO_0000050 {IDS[organ]})"
        lines += [f"EquivalentClasses({name} ObjectIntersectionOf({IDS[cell]} {part}))"]
    elif label not in ("cell", "organ"):
        lines += [f"SubClassOf({name} {IDS[cell if organ else 'cell' if NAMES.index(label) < 4 else 'organ']})"]
    return "\n".join(lines)


_ANNOTATING = "obo:IAO_0000115 terms:contributor terms:date oboInOwl:hasDbXref obo:cell#core obo:OMO_0003000"
CELLS = "\n".join(
    [
        "Prefix(obo:=<http://purl.obolibrary.org/obo/>)",
        "Prefix(xsd:=<http://www.w3.org/2001/XMLSchema#>)",
        "Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)",
        "Prefix(terms:=<http://purl.org/dc/terms/>)",
        "Prefix(oboInOwl:=<http://www.geneontology.org/formats/oboInOwl#>)",
        "\nOntology(<http://purl.obolibrary.org/obo/cell.owl>",
        *(f'Annotation(terms:{name} "Cells")' for name in ("title", "description", "license")),
        *(f"Declaration(Class({name}))" for name in (*IDS.values(), "obo:UBERON_0000001")),
        "Declaration(ObjectProperty(obo:BFO_0000050))",
        *(f"Declaration(AnnotationProperty({name}))" for name in _ANNOTATING.split()),
        "SubAnnotationPropertyOf(obo:cell#core oboInOwl:SubsetProperty)",
        'AnnotationAssertion(rdfs:label obo:OMO_0003000 "abbreviation")',
        "SubAnnotationPropertyOf(obo:OMO_0003000 oboInOwl:SynonymTypeProperty)",
        'AnnotationAssertion(rdfs:label obo:BFO_0000050 "part of")',
        *(f"\n{_block(label)}" for label in LABELS),
        f"\nDisjointClasses({IDS['cell']} {IDS['organ']})\n)\n",
    ]
).replace("obo:cell#core", "<http://purl.obolibrary.org/obo/cell#core>")


def project(folder, files=()):
    """`files` are further ones, by their paths under src."""
    files = {"ontology/cell-edit.owl": CELLS, "sparql/plain-source-violation.sparql": NO_PLAIN_SOURCES, **dict(files)}
    for path, text in files.items():
        (folder / "src" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "src" / path).write_text(text)
    Workspace.import_file(folder / "src/ontology/cell-edit.owl", folder / "workspace")
    workspace = Workspace(folder / "workspace")
    set_setting(workspace, "curation", curators={"tester": ORCID, workspace.local_user: ORCID})
    return workspace
