import pytest

from kg.errors import InputError, RefusedError, UncheckedError
from kg.model.proposal import Level, Outcome, Status
from tests.claims import concept
from tests.support import EX, OBO, accept, ask, difference, edit, exported, import_again, lines, propose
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
    with pytest.raises(RefusedError, match="unsatisfiable"):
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
    assert (zoo.lookup("hound"), zoo.lookup("domestic")[0].iri) == ([], dog.iri)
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
    assert sorted(changed) == [
        *("+is_a: ZOO:0001", "+is_obsolete: true", "+name: obsolete dog", "+replaced_by: ZOO:0001"),
        *('-is_a: ZOO:0001 {source="BOOK:3"}', "-is_a: ZOO:0002", "-name: dog"),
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
    edit(zoo, "retire", "sponge")
    edit(zoo, "remove_name", "dog", "hound")
    result = import_again(zoo, ZOO.replace("A tame wolf.", "Theirs.") + ":Loofah rdfs:subClassOf :Sponge .")
    assert [line[:10] for line in lines(result.warnings)] == ["Revision 2", "Revision 3"]
    dog = zoo.show("dog")
    assert (dog.definition, dog.synonyms, zoo.show("sponge").retired, result.edited_again) == (
        "Theirs.",
        [],
        False,
        [4],
    )


def test_the_preview_says_what_would_change(zoo):
    preview = zoo.editing.preview(zoo.editing.retire("mammal", "pet"))
    assert preview.changes.added == ["“paw” is part of “pet”", "“mammal” is retired", "“mammal” is replaced by “pet”"]
    assert (len(preview.changes.removed), preview.verdict.level, zoo.revision) == (3, Level.OK, 1)
    edit(zoo, "retire", "mammal", "pet")
    assert "### Edits (1)\n\n- Retired “mammal”, replaced by “pet”. Edited by tester" in exported(zoo, "a.md").decode()
