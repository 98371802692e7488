"""SPARQL Update."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyoxigraph
import pytest

from kg import InputError, Workspace
from kg.curation.updating import Updated
from kg.errors import LimitError, RefusedError, UncheckedError
from kg.sparql.endpoint import GraphView
from tests.random_edits import SOURCES, facts
from tests.support import EX, accept, ask, canonical_graph, difference, edit, exported, graph, import_again, set_setting
from tests.zoo import PREFIXES, ZOO, ZOO_WITH_DIETS

PART_OF_PAW = "[ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Paw ]"
CAT = "INSERT DATA { :Cat a owl:Class ; rdfs:label 'cat'@en ; rdfs:subClassOf :Mammal }"


def update(workspace, text, **options):
    return workspace.update(text, "tester", **options)


@pytest.mark.parametrize(
    "text",
    [
        CAT,
        f"insert data {{ :Claw rdfs:subClassOf {PART_OF_PAW} }} ; DELETE DATA {{ :Dog rdfs:subClassOf :Pet }};",
        "DELETE WHERE { :Paw rdfs:subClassOf ?r . ?r ?p ?o } # } ;",
        "DELETE { ?c rdfs:label ?l } INSERT { ?c rdfs:label ?new } WHERE { ?c rdfs:label ?l BIND(UCASE(?l) AS ?new) }",
        "DELETE { ?r owl:someValuesFrom ?x } INSERT { ?r owl:someValuesFrom :Dog } WHERE { ?r owl:someValuesFrom ?x }",
        f"PREFIX z: <{EX}> {CAT} ; INSERT {{ ?c z:note '}} ; {{' }} WHERE {{ ?c rdfs:subClassOf z:Mammal }}",
        "INSERT DATA { :lives a owl:ObjectProperty ; rdfs:label 'lives in'@en }",
        "DELETE WHERE { :Sponge ?p ?o } ; DELETE WHERE { :eats ?p ?o }",
        "INSERT DATA { [] a owl:Axiom ; owl:annotatedSource :Dog ; owl:annotatedProperty skos:altLabel ;"
        " owl:annotatedTarget 'hound'@en ; rdfs:comment 'dated' }",
        "DELETE { ?c rdfs:label ?l } WHERE { ?c rdfs:label ?l BIND(STRLEN(?l) AS ?n) FILTER((?n<4)&&?n>0) }",
        "INSERT DATA { :Dog rdfs:seeAlso <https://example.org/a)> ; :note '\\\\u0041 load' }",
        "CLEAR DEFAULT",
    ],
)
def test_an_update_does_what_a_plain_store_does_as_one_change_that_can_be_undone(zoo, load, text):
    before = facts(zoo), graph(zoo)
    (plain := pyoxigraph.Store()).load(ZOO, pyoxigraph.RdfFormat.TURTLE)
    plain.update(text, prefixes=zoo.prefixes)
    assert update(zoo, text).revision == zoo.revision == 2
    assert graph(zoo) == canonical_graph(plain.dump(format=pyoxigraph.RdfFormat.N_QUADS))
    if len(plain):
        fresh = load(exported(zoo, "out.ttl"))
        assert (facts(zoo), graph(zoo)) == (facts(fresh), graph(fresh))
        assert zoo.concepts.relations() == fresh.concepts.relations()
    after = facts(zoo), graph(zoo)
    zoo.undo(2, "tester")
    assert (facts(zoo), graph(zoo), exported(zoo, "undone.ttl").decode()) == (*before, ZOO)
    zoo.undo(3, "tester")
    assert (facts(zoo), graph(zoo)) == after


def test_the_history_says_what_it_did(zoo):
    update(zoo, "INSERT DATA { :Claw rdfs:subClassOf :Pet }")
    update(zoo, "DELETE DATA { :Claw rdfs:subClassOf :Pet }")
    update(zoo, f"{CAT} ; DELETE DATA {{ :Dog rdfs:subClassOf :Pet }}")
    assert [(change.author, change.summary) for change in zoo.history()[1:]] == [
        ("tester", "SPARQL update: “claw” is a kind of “pet”"),
        ("tester", "SPARQL update: removed that “claw” is a kind of “pet”"),
        ("tester", "SPARQL update of “cat”, “dog” (axioms: +3, −1)"),
    ]


def test_a_robot_template_makes_no_class_of_a_property(zoo):
    update(zoo, f"{CAT} ; INSERT DATA {{ :eats rdfs:comment 'Has for food.' }}")
    assert zoo.export(zoo.path.parent / "new.tsv", "robot").warnings
    assert [line.split()[0] for line in (zoo.path.parent / "new.tsv").read_text().splitlines()[2:]] == [EX + "Cat"]


def test_an_update_that_changes_nothing_makes_no_revision(zoo):
    for text in ("", "INSERT DATA { :Dog a owl:Class }", f"{CAT} ; DELETE WHERE {{ :Cat ?p ?o }}"):
        assert update(zoo, text) == Updated(1, 0, 0, [])
    assert update(zoo, f"INSERT DATA {{ :Paw rdfs:subClassOf {PART_OF_PAW.replace(':Paw', ':Mammal')} }}").revision == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{CAT} ; INSERT DATA {{ :Cat rdfs:subClassOf :Tree }}", "“tree” is a kind of “plant”"),
        ("INSERT DATA { :Animal rdfs:subClassOf :Dog }", "cycle"),
        ("INSERT DATA { :Mammal owl:disjointWith :Pet }", "“dog”"),
        ("INSERT DATA { :Dog rdfs:label 'cur'@en }", "has a label in “en” already"),
        ("INSERT DATA { :Dgo skos:altLabel 'cur' }", "not in the ontology"),
        ("DELETE WHERE { :Mammal ?p ?o }", "“mammal” would be gone"),
        ("DELETE WHERE { ?r owl:someValuesFrom ?whole }", "no OWL 2 axiom"),
        (f"INSERT DATA {{ {PART_OF_PAW} }}", "belong to no statement"),
        (f"INSERT DATA {{ {PART_OF_PAW} rdfs:subClassOf :Pet }}", "subject without an IRI"),
        ("INSERT DATA { :Dog :owner [ rdfs:label 'Ada' ] }", "without an IRI"),
        ("INSERT DATA { :Dog skos:changeNote [ :by 'Ada' ] }", "IRI: a blank node has the :by “Ada”\\."),
        ("INSERT DATA { [] a owl:Axiom ; owl:annotatedSource :Dog }", "owl:Axiom node would be incomplete"),
        ("INSERT DATA { :Dog rdfs:seeAlso <<( :Dog a :Pet )>> }", "triple terms"),
        ("INSERT { :Dog rdfs:seeAlso ?t } WHERE { BIND(TRIPLE(:Dog, :eats, :Tree) AS ?t) }", "triple terms"),
        ("INSERT DATA { :Dog rdfs:comment 'x'@en--ltr }", "text directions"),
        ("INSERT DATA { <https://example.org/zoo> owl:imports <urn:x:more> }", "Imports are read with the file"),
        ("INSERT DATA { GRAPH <urn:x:g> { :rex a :Dog } :Animal rdfs:subClassOf :Dog }", "cycle"),
    ],
)
def test_a_refused_update_says_why_and_leaves_nothing(zoo, text, reason):
    before = graph(zoo)
    with pytest.raises(RefusedError, match=reason):
        update(zoo, text)
    assert (zoo.revision, graph(zoo), (zoo.cache / "update").exists()) == (1, before, False)


def test_bad_and_large_updates_are_errors(zoo):
    with pytest.raises(InputError, match=r"Not a valid SPARQL update: .* line 2, column"):
        update(zoo, f"{CAT} ;\nINSERT DATA {{ ?x a owl:Class }}")
    doubling = " ".join(f"BIND(CONCAT(?t{n}, ?t{n}) AS ?t{n + 1})" for n in range(22))
    with pytest.raises(LimitError, match="4,000,000 characters"):
        update(zoo, f"INSERT {{ :Dog :note ?t22 }} WHERE {{ BIND('x' AS ?t0) {doubling} }}")
    set_setting(zoo, "limits", update_triples=2)
    with pytest.raises(LimitError, match="limit of 2 triples"):
        update(zoo, CAT)


def test_the_ontologys_own_iri_names_the_default_graph(zoo):
    name = "<https://example.org/zoo>"
    update(zoo, f"INSERT DATA {{ :Dog :note 1 . GRAPH {name} {{ :Dog :note 2 }} . :Dog :note 3 }}")
    update(zoo, f"WITH {name} DELETE {{ :Dog :note ?n }} WHERE {{ :Dog :note ?n FILTER(?n = 1) }}")
    update(zoo, f"INSERT {{ :Dog :note 4 }} WHERE {{ GRAPH {name} {{ :Dog :note 3 }} }}")
    with pytest.raises(InputError, match="no named graph"):
        update(zoo, f"DELETE {{ :Dog :note ?n }} USING NAMED {name} WHERE {{ GRAPH ?g {{ :Dog :note ?n }} }}")
    update(zoo, "DELETE { :Dog :note ?n } USING <urn:x:empty> WHERE { :Dog :note ?n }")
    assert zoo.query(f"SELECT (SUM(?n) AS ?sum) FROM {name} {{ :Dog :note ?n }}", "text/csv").body == b"sum\r\n9\r\n"


def test_each_operation_may_declare_prefixes(zoo):
    update(zoo, " ;\n".join(f"PREFIX p: <urn:x:{n}> INSERT DATA {{ :Dog p: {n} }}" for n in (1, 2)))
    assert ask(zoo, ":Dog <urn:x:1> 1 ; <urn:x:2> 2")


def test_literals_keep_the_files_spelling(load):
    legs = '[ a owl:Restriction ; owl:onProperty :eats ; owl:minCardinality "1"^^xsd:nonNegativeInteger ]'
    zoo = load(ZOO + f':Dog :size "01"^^xsd:int .\n:Dog :note "x"@en-GB .\n:Dog rdfs:subClassOf {legs} .\n')
    update(zoo, "DELETE { :Dog ?p ?o } WHERE { :Dog ?p ?o FILTER(?p IN (:size, :note) || isBlank(?o)) }")
    assert (exported(zoo, "out.ttl").decode(), graph(zoo)) == (ZOO, graph(load(ZOO)))
    update(zoo, f"INSERT DATA {{ :Pet rdfs:subClassOf {legs} }}", confirmed=True)
    assert '"1"^^xsd:nonNegativeInteger' in exported(zoo, "out.ttl").decode()


def test_an_axiom_goes_with_its_annotations_and_the_diff_is_small(load):
    zoo = load(SOURCES["zoo.obo"], "zoo.obo")
    update(zoo, "DELETE WHERE { ?dog oboInOwl:hasExactSynonym 'pooch' }")
    assert not ask(zoo, "?axiom owl:annotatedTarget 'pooch'")
    assert difference(SOURCES["zoo.obo"], exported(zoo, "out.obo")) == ['-synonym: "pooch" EXACT [BOOK:2]']


def test_imports_are_read_only(tmp_path):
    (tmp_path / "zoo.ttl").write_text(ZOO)
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        '<uri name="https://example.org/zoo" uri="zoo.ttl"/></catalog>'
    )
    own = "<urn:x:farm> a owl:Ontology ; owl:imports <https://example.org/zoo> . <urn:x:Cow> a owl:Class ."
    (tmp_path / "farm.ttl").write_text(PREFIXES + own)
    Workspace.import_file(tmp_path / "farm.ttl", tmp_path / "workspace")
    farm = Workspace(tmp_path / "workspace")
    for text in ("DELETE DATA { :Dog rdfs:subClassOf :Pet }", "INSERT DATA { :Dog skos:altLabel 'cur' }"):
        with pytest.raises(RefusedError, match="read-only"):
            update(farm, text)
    assert update(farm, "INSERT DATA { <urn:x:Cow> rdfs:subClassOf :Mammal }").added == 1


def test_hermit_hears_it_and_what_it_cannot_check_needs_confirming(load, one_java):
    zoo = load(ZOO_WITH_DIETS)
    meat = (
        "INSERT DATA { :Sheep rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Dog ] }"
    )
    with pytest.raises(RefusedError, match="sheep"):
        update(zoo, meat)
    set_setting(zoo, "limits", reasoner_seconds=0.000001)
    with pytest.raises(UncheckedError, match="Confirm"):
        update(zoo, meat)
    assert update(zoo, meat, confirmed=True).warnings and zoo.history()[-1].unchecked


def test_a_property_that_an_update_declares_outlasts_other_changes_and_an_import(zoo):
    update(zoo, "INSERT DATA { :lives a owl:ObjectProperty ; rdfs:label 'lives in'@en }")
    zoo.undo(accept(zoo, ("dog", "lives in", "tree")).revision, "tester")
    edit(zoo, "label", "claw", "talon", old="claw")
    assert [change.revision for change in zoo.unmerged()] == [2, 5]
    import_again(zoo, ZOO + ":Fish a owl:Class .")
    assert ask(zoo, ":lives rdfs:label 'lives in'@en . :Fish a owl:Class")


def test_its_undo_waits_for_what_builds_on_it(zoo):
    update(zoo, CAT)
    later = accept(zoo, ("cat", "synonym", "moggy")).revision
    with pytest.raises(RefusedError, match="“cat” would be gone"):
        zoo.undo(2, "tester")
    zoo.undo(later, "tester"), zoo.undo(2, "tester")
    assert zoo.lookup("cat") == []


def test_it_runs_again_when_another_change_lands_first(zoo, monkeypatch):
    def overtaken(graphs, *request):
        if zoo.revision == 1:
            accept(zoo, ("claw", "is-a", "pet"))
        return difference_in(graphs, *request)

    difference_in = GraphView.difference
    monkeypatch.setattr(GraphView, "difference", overtaken)
    assert update(zoo, "INSERT { ?c :note 'tame' } WHERE { ?c rdfs:subClassOf :Pet }").added == 2


def test_updates_at_once_lose_nothing(zoo):
    update(zoo, "INSERT DATA { :Dog :count 0 }")
    count_up = "DELETE { :Dog :count ?n } INSERT { :Dog :count ?m } WHERE { :Dog :count ?n BIND(?n + 1 AS ?m) }"
    with ThreadPoolExecutor(4) as curators:
        list(curators.map(lambda _: update(Workspace(zoo.path), count_up), range(8)))
    assert zoo.query("SELECT ?n { :Dog :count ?n }", "text/csv").body == b"n\r\n8\r\n"


def random_update(workspace, chance, number):
    profile, concepts = workspace.concepts.profile, workspace.concepts.iris(retired=False)
    one, other = (f"<{chance.choice(concepts)}>" for _ in range(2))
    is_a = "skos:broader" if profile.dialect == "skos" else "rdfs:subClassOf"
    label, new = f"<{profile.label}>", f"<{profile.id_prefix}{900 + number:04}>"
    return chance.choice(
        [
            *[f"INSERT DATA {{ {new} a <{profile.concept_type}> ; {label} 'text {number}' ; {is_a} {one} }}"] * 2,
            *[f"INSERT DATA {{ {one} {is_a} {other} ; <{profile.synonym}> 'text {number}' }}"] * 2,
            f"DELETE WHERE {{ {one} {is_a} ?parent }}",
            f"DELETE WHERE {{ {one} <{profile.synonym}> ?name }}",
            f"DELETE {{ {one} {label} ?l }} INSERT {{ {one} {label} 'text {number}' }} WHERE {{ {one} {label} ?l }}",
            f"DELETE WHERE {{ {one} ?p ?o }} ; DELETE {{ ?s ?p {one} }} WHERE {{ ?s ?p {one} FILTER isIRI(?s) }}",
        ]
    )


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("seed", [0])
def test_random_updates_agree_with_a_fresh_import_and_can_all_be_undone(load, name, seed):
    workspace, chance = load(SOURCES[name], name), random.Random(f"{name} {seed}")
    before = facts(workspace), graph(workspace)
    for number in range(8):
        with suppress(RefusedError):
            update(workspace, random_update(workspace, chance, number))
    assert workspace.revision > 1
    assert facts(workspace) == facts(load(exported(workspace, "out-" + name), name))
    for change in workspace.history()[:0:-1]:
        workspace.undo(change.revision, "tester")
    assert (facts(workspace), graph(workspace)) == before


def test_the_command(cli, zoo, tmp_path):
    (tmp_path / "cat.ru").write_text(CAT, "utf-8-sig")
    assert json.loads(cli("update", "--file", "cat.ru", "-w", zoo.path, "--json").stdout)["added"] == 3
    assert cli("update", CAT, "-w", zoo.path).stdout == "Nothing had to change.\n"
    refused = cli("update", "INSERT DATA { :Cat rdfs:subClassOf :Tree }", "-w", zoo.path)
    assert (refused.exit_code, "disjoint" in refused.stderr) == (1, True)
