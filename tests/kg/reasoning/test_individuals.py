"""What follows about individuals, against HermiT and against a start from scratch."""

import random
from itertools import product
from pathlib import Path

import pytest

from kg import Workspace
from kg.errors import LimitError, RefusedError
from kg.model.vocabulary import NOTHING, TYPE
from kg.reasoning.individuals import links
from kg.reasoning.individuals.explaining import explain_contradiction
from kg.reasoning.individuals.properties import assertion_of
from tests.random_data import NAMES, PLAIN, as_text, ontology, triple
from tests.random_logic import CLASSES, NAMESPACE, ROLES, SOME, document

LISTED = " ".join(f"<{name}>" for name in NAMES)
ABOUT = f"CONSTRUCT {{ ?s ?p ?o }} {{ VALUES ?s {{ {LISTED} }} ?s ?p ?o FILTER(!isBlank(?o)) }}"


def opened(folder, declared, formulas, triples):
    folder.mkdir()
    (folder / "o.ofn").write_text(document([*declared, *formulas]))
    (folder / "d.nt").write_text(as_text(triples))
    Workspace.import_file(folder / "o.ofn", folder / "w")
    (workspace := Workspace(folder / "w")).data.load(folder / "d.nt", "ada", "urn:g")
    return workspace


def view(workspace):
    return set(workspace.query(ABOUT, graph_type="application/n-triples", reasoned=True).body.decode().splitlines())


@pytest.mark.parametrize("seed", range(40))
def test_types_links_and_contradictions_are_hermits(seed, tmp_path, hermit):
    rng = random.Random(seed)
    (declared, formulas), triples = ontology(rng), [triple(rng) for _ in range(12)]
    workspace, everything = (
        opened(tmp_path / "a", declared, formulas, triples),
        [*formulas, *map(assertion_of, triples)],
    )
    present = [name for name in NAMES if any(name in one for one in triples)]
    naming = [("SubClassOf", f"{name}/only", ("ObjectOneOf", name)) for name in present]
    roles = list(product([*ROLES, *PLAIN], present))
    naming += [("SubClassOf", (SOME, role, ("ObjectOneOf", name)), f"{role}/to/{name[-1]}") for role, name in roles]

    with workspace.state.individuals.reasoning() as (tables, rules):
        broken = tables.instances(NOTHING)
        why = broken and explain_contradiction(broken[0], tables, rules.logic.reasoner, rules.formulas)
    assert bool(broken) != hermit.assume([*everything, *naming])
    if broken:
        assert set(why) <= set(everything) and not hermit.assume(why)
        return
    expected = {(name, TYPE, kind) for name, kind in product(present, CLASSES) if hermit.is_below(f"{name}/only", kind)}
    for name, (role, end) in product(present, roles):
        expected |= {(name, role, end)} if hermit.is_below(f"{name}/only", f"{role}/to/{end[-1]}") else set()
    found = {line for line in view(workspace) if all(part.startswith(f"<{NAMESPACE}") for part in line.split()[0:3:2])}
    found = {
        line for line in found if line.split()[0][1:-1] in present and line.split()[2][1:-1] in (*present, *CLASSES)
    }
    assert found == set(as_text(expected).splitlines())


@pytest.mark.parametrize("seed", range(12))
def test_the_view_after_changes_is_the_one_from_scratch(seed, tmp_path, one_java):
    rng = random.Random(seed)
    (declared, formulas), triples = ontology(rng), {triple(rng) for _ in range(12)}
    workspace = opened(tmp_path / "a", declared, formulas, triples)
    view(workspace)
    edition, made = workspace.state.individuals.edition, []

    for step in range(10):
        if rng.random() < 0.6:
            gone, new = rng.sample(sorted(triples, key=repr), 2), {triple(rng), triple(rng)}
            triples = triples - {*gone} | new
            sides = (("DELETE", gone), ("INSERT", new))
            workspace.update(
                ";".join(f"{verb} DATA {{ GRAPH <urn:g> {{ {as_text(some)} }} }}" for verb, some in sides), "ada"
            )
        else:
            change_class_axioms(workspace, rng, made)
        if step % 3 == 0:
            workspace.export(file := tmp_path / f"{step}.ofn")
            Workspace.import_file(file, tmp_path / f"w{step}")
            (tmp_path / "d.nt").write_text(as_text(triples))
            (fresh := Workspace(tmp_path / f"w{step}")).data.load(tmp_path / "d.nt", "ada")
            assert view(workspace) == view(fresh)

    assert workspace.state.individuals.edition == edition or any("Thing" in str(one) for one in formulas)


def change_class_axioms(workspace, rng, made):
    one, other = rng.sample(CLASSES, 2)
    some = f"[ a owl:Restriction ; owl:onProperty <{rng.choice(ROLES)}> ; owl:someValuesFrom <{other}> ]"
    said = rng.choice([f"rdfs:subClassOf <{other}>", f"rdfs:subClassOf {some}", f"owl:equivalentClass {some}"])
    try:
        if made and rng.random() < 0.4:
            workspace.undo(made.pop(), "ada")
        elif (updated := workspace.update(f"INSERT DATA {{ <{one}> {said} }}", "ada", confirmed=True)).added:
            made.append(updated.revision)
    except RefusedError:
        pass


def test_data_that_implies_too_many_links_is_kept_and_not_reasoned_over(tmp_path, monkeypatch):
    monkeypatch.setattr(links, "MAX_INFERRED_LINKS", 20)
    path = [(f"urn:n{number}", ROLES[0], f"urn:n{number + 1}") for number in range(10)]
    workspace = opened(tmp_path / "a", [], [("TransitiveObjectProperty", ROLES[0])], path)

    with pytest.raises(LimitError, match="limit of 20 links"):
        view(workspace)
    assert workspace.check().verdict.unchecked and workspace.data.graphs()[0].triples == 10
    Path(tmp_path / "d.nt").write_text(as_text(path[:3]))
    workspace.data.load(tmp_path / "d.nt", "ada", "urn:g")
    assert workspace.query(f"ASK {{ <urn:n0> <{ROLES[0]}> <urn:n3> }}", "text/csv", reasoned=True).body == b"true"
