"""The OBO to OWL cases of the Ontology Access Kit, whose expected graphs the OWL API made."""

import tarfile
from pathlib import Path

from pyoxigraph import RdfFormat

from kg.formats.rdf.triples import n_triples
from kg.formats.source import SourceFile
from tests.support import canonical_graph, real_data

_STALE = "the expected OWL was made from an earlier input, with gci_predicate"
DIFFERENT = {
    "gci-is-a": _STALE,
    "gci-relation": _STALE,
    "alt_id": "the OWL API leaves owl:deprecated undeclared and IAO:0100001 unlabelled, in this case alone",
    "property_value-object-annotated": "the same triple, but the expected OWL also declares both ends as individuals",
    "typedef-is_a-metadata": "the OWL API drops is_a between annotation properties",
    "typedef-xref-ro": "the OWL API replaces a prefixed ID by its xref; OBO 1.4 does so for unprefixed IDs only",
}


def test_all_but_the_listed_cases_give_exactly_the_expected_graph():
    with tarfile.open(real_data("ontologies/obo/obo-compliance.tar.gz")) as archive:
        files = {Path(member.name).name: archive.extractfile(member).read() for member in archive if member.isfile()}
    cases = [name.removesuffix(".expected.owl") for name in files if name.endswith(".expected.owl")]
    different = []
    for case in cases:
        triples = SourceFile(Path(case + ".obo"), files[case + ".obo"]).parsed.triples
        if canonical_graph("".join(n_triples(triples))) != canonical_graph(
            files[case + ".expected.owl"], RdfFormat.RDF_XML
        ):
            different.append(case)
    assert (len(cases), sorted(different)) == (87, sorted(DIFFERENT))
