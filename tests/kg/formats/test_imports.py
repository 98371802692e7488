import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg import InputError, Workspace
from kg.curation.changes.additions import AddSynonym
from kg.model.change import Change
from kg.model.proposal import Finding, Outcome
from tests.support import EX, accept, ask, exported, propose
from tests.zoo import PREFIXES

CORE = "https://example.org/releases/core.owl"
CATALOG = '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{}</catalog>'


def pets(core=CORE):
    return f"""{PREFIXES} <https://example.org/pets> a owl:Ontology ; owl:imports <{core}> .
        :Animal a owl:Class . :Dog a owl:Class ; rdfs:label "dog" ; rdfs:subClassOf :Animal .
        :Cat a owl:Class ; rdfs:label "cat" .\n"""


def core(iri=CORE):
    return f"""{PREFIXES} <{iri}> a owl:Ontology ; owl:imports <https://example.org/pets> .
        :Animal a owl:Class ; rdfs:label "animal" ; owl:disjointWith :Plant .
        :Plant a owl:Class ; rdfs:label "plant" ."""


@pytest.fixture
def project(tmp_path):
    def project(files, **options):
        for name, text in ({"pets.ttl": pets()} | files).items():
            (tmp_path / "src" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "src" / name).write_text(text)
        return Workspace.import_file(tmp_path / "src/pets.ttl", tmp_path / "workspace", **options)

    return project


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("core.owl", ""),
        ("imports/core.ttl", ""),
        ("releases/core.owl", ""),
        ("anything.ttl", ""),
        ("a b/c.ttl", f'<uri name="{CORE}" uri="a%20b/c.ttl"/>'),
        ("lib/c.ttl", f'<group xml:base="lib/"><uri name="{CORE}" uri="c.ttl"/></group>'),
        ("lib/core.owl", '<rewriteURI uriStartString="https://example.org/releases/" rewritePrefix="lib/"/>'),
        ("core.owl", f'<uri name="{CORE}" uri="gone.owl"/><nextCatalog catalog="catalog-v001.xml"/>'),
    ],
)
def test_an_import_is_found_through_the_catalog_or_beside_the_source(project, name, entry):
    result = project({name: core(), "catalog-v001.xml": CATALOG.format(entry)})
    assert (result.concepts, result.imported_concepts, result.warnings) == (2, 2, [])
    assert result.imports[CORE].endswith(name)


def test_the_catalog_comes_first(project):
    catalog = CATALOG.format(f'<uri name="{CORE}" uri="pinned.ttl"/>')
    assert (
        project({"core.owl": core(), "pinned.ttl": core(), "catalog-v001.xml": catalog})
        .imports[CORE]
        .endswith("pinned.ttl")
    )


def test_imported_terms_are_checked_against_and_read_only(project, tmp_path):
    project({"core.owl": core()})
    workspace = Workspace(tmp_path / "workspace")
    with pytest.raises(InputError, match="one of the files that are read"):
        workspace.export(tmp_path / "src/core.owl")
    shutil.rmtree(tmp_path / "src")
    shutil.rmtree(workspace.cache)
    workspace = Workspace(workspace.path)
    assert ask(workspace, ":Animal owl:disjointWith :Plant")
    assert (workspace.show("animal").imported, workspace.show("dog").imported) == (True, False)
    assert "are disjoint" in accept(workspace, ("dog", "is-a", "plant")).reasons[0]
    for claim in (("animal", "synonym", "beast"), ("plant", "is-a", "cat")):
        assert "read-only" in accept(workspace, claim).reasons[0]
    assert not workspace.queue.submit([Finding(Change(AddSynonym(EX + "Plant", "herb", "en")), 1, "abi")])
    assert accept(workspace, ("cat", "is-a", "animal")).outcome is Outcome.COMMITTED
    assert b"Plant" not in exported(workspace, "out.ttl") + exported(workspace, "out.ofn")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({}, "not beside the source"),
        ({"core.ttl": core("https://elsewhere.example/other")}, "not beside the source"),
        ({"core.owl": core()[:-20]}, "core.owl, line 8"),
        ({"core.owl": core(), "catalog-v001.xml": "<catalog>"}, "catalog-v001.xml, line 1"),
    ],
)
def test_a_missing_import_is_named_by_import_and_by_verdicts(project, tmp_path, files, why):
    result = project(files)
    [warning] = result.warnings
    assert (result.missing_imports, f"{CORE} is missing" in warning, why in warning) == ([CORE], True, True)
    workspace = Workspace(tmp_path / "workspace")
    for claim in (("cat", "is-a", "dog"), ("cat", "synonym", "puss")):
        assert propose(workspace, *claim).verdict.reasons == (warning,)
    assert workspace.check().verdict.unchecked


def test_a_term_that_both_files_describe_belongs_to_its_id_prefix(tmp_path):
    terms = "[Term]\nid: ZOO:1\nname: dog\n{}\n[Term]\nid: CL:1\nname: cell\n"
    (tmp_path / "module.obo").write_text("ontology: other\n" + terms.format("xref: A:1"))
    (tmp_path / "zoo.obo").write_text("ontology: zoo\nimport: module.obo\n" + terms.format(""))
    Workspace.import_file(tmp_path / "zoo.obo", tmp_path / "workspace")
    assert [Workspace(tmp_path / "workspace").show(name).imported for name in ("dog", "cell")] == [False, True]


def test_a_change_to_an_import_counts_as_a_new_version(project):
    assert project({}).changed
    assert project({"core.owl": core()}).changed
    assert not project({}).changed
    assert project({"core.owl": core() + ":Fungus a owl:Class ."}).imported_concepts == 3


def test_the_network_is_used_only_when_asked_and_downloads_are_kept(project, tmp_path):
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            iri = f"http://127.0.0.1:{server.server_port}/served.ttl"
            assert (project({"pets.ttl": pets(iri)}).missing_imports, requests) == ([iri], [])
            assert "fetching it failed" in project({"pets.ttl": pets(iri) + "#"}, fetch_imports=True).warnings[0]
            (tmp_path / "served.ttl").write_text(core(iri))
            assert project({"pets.ttl": pets(iri)}, fetch_imports=True).imported_concepts == 2
            assert project({"pets.ttl": pets(iri) + "#"}).imported_concepts == 2
            assert requests == ["/served.ttl"] * 2
        finally:
            server.shutdown()
