import pytest

from kg.errors import InputError, RefusedError, UncheckedError
from kg.model.proposal import Level, Outcome, Status
from tests.claims import concept
from tests.support import (
    EX,
    OBO,
    accept,
    ask,
    difference,
    edit,
    exported,
    import_again,
    lines,
    propose,
    require_java,
    sentences,
)
from tests.zoo import PREFIXES, THESAURUS, ZOO, ZOO_OBO, ZOO_WITH_DIETS

GRAZING = ":Sheep rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Tree ] ."
DEFINED = """:Wolf a owl:Class ; rdfs:label "wolf"@en ; owl:equivalentClass [ owl:intersectionOf
    (:Mammal [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Pet ]) ] ."""


def parents(workspace, name):
    return sorted(map(workspace.concepts.label, workspace.show(name).parents))


def refusal(workspace, *words, **options):
    before, decision = workspace.revision, edit(workspace, *words, **options)
    assert (decision.outcome, workspace.revision) == (Outcome.REFUSED, before)
    return " ".join(decision.reasons)


def test_a_move_is_checked_without_the_edge_that_it_replaces(zoo):
    assert "unsatisfiable" in " ".join(accept(zoo, ("tree", "is-a", "animal")).reasons)
    assert edit(zoo, "move", "tree", "plant", "animal").outcome is Outcome.COMMITTED
    assert (parents(zoo, "tree"), ask(zoo, ":Tree rdfs:subClassOf :Plant")) == (["animal"], False)
    assert "cycle" in refusal(zoo, "move", "mammal", "animal", "dog")
    assert "unsatisfiable" in refusal(zoo, "move", "dog", "pet", "plant")
    assert "no longer so" in refusal(zoo, "move", "tree", "plant", "pet")
    assert zoo.explain("dog", "is-a", "pet").follows


def test_hermit_hears_a_move_without_the_edge_that_it_replaces(load, one_java):
    workspace = load(ZOO_WITH_DIETS + GRAZING)
    assert "“sheep” would become unsatisfiable" in refusal(workspace, "move", "tree", "plant", "animal")
    assert edit(workspace, "move", "sheep", "tree", "sponge", "eats").outcome is Outcome.COMMITTED
    assert edit(workspace, "move", "tree", "plant", "animal").outcome is Outcome.COMMITTED
    with pytest.raises(RefusedError, match="“sheep” would become unsatisfiable"):
        workspace.undo(2, "tester")


def test_an_unchecked_edit_or_undo_needs_confirming(load, monkeypatch):
    monkeypatch.setenv("PATH", "")
    workspace = load(ZOO_WITH_DIETS + GRAZING.replace(":Tree", ":Paw"))
    move = workspace.editing.move("sheep", "paw", "dog", "eats")
    assert workspace.editing.make(move, "tester").outcome is Outcome.UNCONFIRMED
    revision = workspace.editing.make(move, "tester", confirmed=True).revision
    with pytest.raises(UncheckedError):
        workspace.undo(revision, "tester")
    assert workspace.undoing.undo(revision, "tester", confirmed=True)[0].unchecked


def test_an_edit_that_an_import_could_not_check_is_the_same_edit_once_confirmed(load, monkeypatch):
    require_java()
    workspace = load(source := ZOO_WITH_DIETS + GRAZING)
    moved = edit(workspace, "move", "sheep", "tree", "paw", "eats")
    monkeypatch.setenv("PATH", "")
    import_again(workspace, source + ":Cat a owl:Class .")
    workspace.decisions.confirm(moved.id + 1, "tester")
    workspace.decisions.commit_pending()
    again = workspace.revision
    assert workspace.undoing.undo(moved.revision, "tester", confirmed=True)[0].undoes == again


def test_an_edge_goes_in_each_way_that_it_is_stated(load):
    workspace = load(THESAURUS)
    edit(workspace, "remove_relation", "Dogs", "is-a", "Animals")
    edit(workspace, "remove_relation", "Animals", "related-to", "Kennels")
    assert not ask(workspace, "?one skos:broader|skos:narrower|skos:related ?other")
    assert len(workspace.concepts.hierarchy.roots()) == 4


def test_an_edge_of_a_logical_definition_stays(load):
    reason = refusal(load(ZOO + DEFINED), "remove_relation", "wolf", "is-a", "mammal")
    assert "“wolf” is equivalent to “mammal” that eats “pet”" in reason


def test_names_and_definitions(zoo):
    edit(zoo, "label", "dog", "domestic dog", old="dog", keep_old=True)
    edit(zoo, "label", EX + "Dog", "Hund", "de")
    edit(zoo, "remove_name", EX + "Dog", "hound")
    edit(zoo, "define", EX + "Dog", "A wolf\r\nthat is tame.", old="A tame wolf.")
    dog = zoo.show("Hund")
    assert (dog.label, dog.synonyms, dog.definition) == ("domestic dog", ["dog"], "A wolf\nthat is tame.")
    assert [match.matched for match in zoo.lookup("hound")] == ["Hund"]  # only as a typo
    assert zoo.lookup("domestic")[0].iri == dog.iri
    assert "has a label in “de” already" in refusal(zoo, "label", dog.iri, "Köter", "de")
    assert "has a definition" in refusal(zoo, "define", dog.iri, "Another.")
    assert "changed the definition" in refusal(zoo, "define", dog.iri, "Stale.", old="A tame wolf.")
    assert "only label" in refusal(zoo, "remove_name", "paw", "paw")
    edit(zoo, "define", dog.iri, "", old=dog.definition)
    assert zoo.show("Hund").definition is None
    with pytest.raises(InputError, match="letter or digit"):
        zoo.editing.label("paw", " ?! ", old="paw")


def test_a_skos_xl_name_takes_its_resource_along(load):
    xl = """@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
    :a a skos:Concept ; xl:prefLabel :l1 ; xl:altLabel :l2 .
    :l1 a xl:Label ; xl:literalForm "cat"@en . :l2 a xl:Label ; xl:literalForm "puss"@en ."""
    workspace = load(PREFIXES + xl)
    edit(workspace, "label", "cat", "house cat", old="cat")
    edit(workspace, "remove_name", "house cat", "puss")
    assert (workspace.show("house cat").synonyms, ask(workspace, ":l2 ?p ?o")) == ([], False)


def test_retiring_in_obo_follows_the_foundry(load):
    workspace = load(ZOO_OBO + "\n[Term]\nid: ZOO:0005\nname: pug\nis_a: ZOO:0002\n", "zoo.obo")
    before = exported(workspace, "before.obo")
    edit(workspace, "retire", "dog", "animal")
    changed = [line.partition(" !")[0] for line in difference(before, exported(workspace, "after.obo"))]
    definition = 'def: "{}A \\"tame\\" wolf! Friendly." [BOOK:1, http://example.org/a\\,b]'.format
    assert sorted(changed) == [
        *(
            "+" + definition("OBSOLETE. "),
            "+is_a: ZOO:0001",
            "+is_obsolete: true",
            "+name: obsolete dog",
            "+replaced_by: ZOO:0001",
        ),
        *("-" + definition(""), '-is_a: ZOO:0001 {source="BOOK:3"}', "-is_a: ZOO:0002", "-name: dog"),
    ]
    assert (workspace.show("ZOO:0002").replaced_by, workspace.lookup("dog")) == (OBO + "ZOO_0001", [])
    workspace.undo(2, "tester")
    assert exported(workspace, "undone.obo") == before


def test_without_a_replacement_children_move_up_and_definitions_stand_in_the_way(load):
    workspace = load(ZOO)
    edit(workspace, "retire", "mammal")
    assert (parents(workspace, "dog"), workspace.show("paw").part_of) == (["animal", "pet"], [])
    assert "Name a replacement" in refusal(load(ZOO + DEFINED), "retire", "mammal")


def test_a_merge_hands_everything_on(load):
    extra = ':Canine a owl:Class ; rdfs:label "canine"@en, "Hund"@de ; skos:exactMatch <urn:x:1> .'
    workspace = load(ZOO + DEFINED + extra + ":Pug rdfs:subClassOf :Dog . :rex a :Dog .")
    assert edit(workspace, "merge", "dog", "canine").outcome is Outcome.COMMITTED
    kept = workspace.show("canine")
    assert (sorted(kept.synonyms), kept.definition) == (["dog", "hound"], "A tame wolf.")
    assert (parents(workspace, "canine"), parents(workspace, ":Pug")) == (["mammal", "pet"], ["canine"])
    assert (workspace.show(":Dog").replaced_by, ask(workspace, ":rex a :Canine")) == (kept.iri, True)
    edit(workspace, "merge", "pet", "sponge")
    assert workspace.explain("wolf", "eats", "sponge").follows
    assert workspace.check().verdict.level is not Level.CONFLICT


def test_what_cannot_be_the_same_is_not_merged(zoo):
    assert "are disjoint" in refusal(zoo, "merge", "animal", "plant")
    assert "unsatisfiable" in refusal(zoo, "merge", "dog", "tree")
    assert "retired" in refusal(zoo, "merge", "dog", "beast")
    assert "another concept" in refusal(zoo, "merge", "dog", "dog")


def test_an_addition_by_hand_leaves_no_proposal_behind_and_overrides_a_rejection(zoo):
    with pytest.raises(RefusedError, match="unsatisfiable"):
        zoo.editing.make(zoo.queue.claim("dog", "is-a", "tree"), "tester")
    assert zoo.queue.find() == []
    zoo.decisions.reject([propose(zoo, "dog", "synonym", "cur").id], "tester")
    for _ in range(2):
        assert zoo.editing.make(zoo.queue.claim("dog", "synonym", "cur"), "tester").outcome is Outcome.COMMITTED
        edit(zoo, "remove_name", "dog", "cur")
    assert propose(zoo, "dog", "synonym", "cur").status is Status.PENDING


def test_undo_names_the_edits_in_its_way(zoo):
    added = accept(zoo, concept("Dog")).revision
    moved = edit(zoo, "move", "pug", "dog", "pet").revision
    edit(zoo, "move", "pug", "pet", "mammal")
    for revision in (added, moved):
        with pytest.raises(RefusedError, match=f"first: {revision + 1}, Moved “pug”"):
            zoo.undo(revision, "tester")
    for revision in (moved + 1, moved, added):
        zoo.undo(revision, "tester")
    assert exported(zoo, "out.ttl").decode() == ZOO
    with pytest.raises(RefusedError, match="already undone"):
        zoo.undo(moved, "tester")


def test_a_colleagues_wording_wins_over_an_edit_that_is_not_merged(zoo):
    edit(zoo, "define", "dog", "Mine.", old="A tame wolf.")
    edit(zoo, "move", "tree", "plant", "pet")
    edit(zoo, "remove_name", "dog", "hound")
    result = import_again(
        zoo, ZOO.replace("A tame wolf.", "Theirs.").replace("subClassOf :Plant", "subClassOf :Sponge")
    )
    assert [line[:10] for line in lines(result.warnings)] == ["Proposal 1", "Proposal 2"]
    assert sentences(zoo) == ["Reword the definition of “dog” as “Mine.”", "Move “tree” from “plant” to “pet”"]
    dog = zoo.show("dog")
    assert (dog.definition, dog.synonyms, parents(zoo, "tree"), result.edited_again) == (
        "Theirs.",
        [],
        ["sponge"],
        [4],
    )


def test_the_preview_says_what_would_change(zoo):
    preview = zoo.editing.preview(zoo.editing.retire("mammal", "pet"))
    assert preview.changes.added == ["“paw” is part of “pet”", "“mammal” is retired", "“mammal” is replaced by “pet”"]
    assert (len(preview.changes.removed), preview.verdict.level, zoo.revision) == (3, Level.OK, 1)
    edit(zoo, "retire", "mammal", "pet")
    assert "### Edits (1)\n\n- Retired “mammal”, replaced by “pet”. Edited by tester" in exported(zoo, "a.md").decode()


def test_a_name_that_is_a_blank_node_is_left_to_an_editor(load):
    xl = """@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
    :a a skos:Concept ; xl:prefLabel [ xl:literalForm "cat"@en ] ; xl:altLabel [ xl:literalForm "puss"@en ] ."""
    workspace = load(PREFIXES + xl)
    assert "without an IRI" in refusal(workspace, "label", "cat", "house cat", old="cat")
    assert "without an IRI" in refusal(workspace, "remove_name", "cat", "puss")


def test_undo_brings_back_an_axiom_that_was_stated_from_both_ends(load):
    workspace = load(source := ZOO + ":Pet owl:disjointWith :Sponge . :Sponge owl:disjointWith :Pet .")
    workspace.undo(edit(workspace, "retire", "sponge").revision, "tester")
    assert exported(workspace, "out.ttl").decode() == source


def test_a_merge_heeds_a_list_of_disjoint_classes(load):
    workspace = load(ZOO + "[] a owl:AllDisjointClasses ; owl:members (:Sponge :Pet :Claw) .")
    assert "unsatisfiable" in refusal(workspace, "merge", "sponge", "dog")
    edit(workspace, "merge", "sponge", "paw")
    assert sorted(workspace.show("paw").disjoint_with) == [EX + "Claw", EX + "Pet"]


def test_a_thesaurus_keeps_its_top_concepts_and_one_kind_of_match(load):
    more = ":scheme skos:hasTopConcept :c01 . :c02 skos:exactMatch <urn:x> . :c03 skos:broadMatch <urn:x> ."
    workspace = load(THESAURUS + more)
    edit(workspace, "retire", "Animals"), edit(workspace, "merge", "Dogs", "Cats")
    assert (ask(workspace, ":scheme skos:hasTopConcept :c03"), workspace.check().verdict.level) == (True, Level.WARNING)


def test_what_an_import_uses_is_not_retired(zoo):
    upper = "<urn:upper> a owl:Ontology . <urn:x:X> rdfs:subClassOf [ owl:onProperty :eats ; owl:allValuesFrom :Pet ] ."
    zoo.source_path.with_name("upper.ttl").write_text(PREFIXES + upper)
    import_again(zoo, ZOO + "<https://example.org/zoo> owl:imports <urn:upper> .")
    assert "An import" in refusal(zoo, "retire", "pet")


def test_after_an_import_an_edit_is_made_whole_and_meets_what_colleagues_have_added(load):
    workspace = load(ZOO_OBO, "zoo.obo")
    edit(workspace, "merge", "dog", "paw")
    import_again(workspace, ZOO_OBO.replace("[BOOK:2]", '[BOOK:2, PMID:7]\nsynonym: "mutt" EXACT []'))
    assert (b"PMID:7" in exported(workspace, "out.obo"), "mutt" in workspace.show("paw").synonyms) == (True, True)
    workspace.undo(2, "tester")
    assert [entry.can_be_undone for entry in workspace.changes.newest(5)] == [True, False, False, False, False]


def test_an_edit_that_no_longer_fits_leaves_the_one_before_it_standing(zoo):
    edit(zoo, "move", "tree", "plant", "pet"), edit(zoo, "move", "tree", "pet", "sponge")
    result = import_again(zoo, ZOO + ":Sponge owl:disjointWith :Tree .")
    assert (parents(zoo, "tree"), result.warnings[0][:10]) == (["pet"], "Proposal 2")


@pytest.mark.parametrize("was_exported", [False, True])
def test_an_undone_edit_is_undone_in_a_newer_file_only_if_it_can_have_come_from_there(zoo, was_exported):
    revision = edit(zoo, "remove_name", "dog", "hound").revision
    if was_exported:
        exported(zoo, "out.ttl")
    zoo.undo(revision, "tester")
    import_again(zoo, ZOO.replace('skos:altLabel "hound"@en ;', ""))
    assert zoo.show("dog").synonyms == ["hound"] * was_exported


def test_an_edit_that_mended_a_fault_of_the_file_can_be_undone(load):
    workspace = load(ZOO + ":Dog rdfs:subClassOf :Tree . :Claw rdfs:subClassOf :Beast .")
    for words in (("dog", "is-a", "tree"), ("claw", "is-a", "beast")):
        workspace.undo(edit(workspace, "remove_relation", *words).revision, "tester")
    assert workspace.unmerged() == []
    removal = edit(workspace, "remove_relation", "tree", "is-a", "plant").revision
    accept(workspace, ("tree", "is-a", "animal"))
    with pytest.raises(UncheckedError, match="came with the imported file"):
        workspace.undo(removal, "tester")
