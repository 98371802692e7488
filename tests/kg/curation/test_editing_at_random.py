"""After any edits, the workspace agrees with a fresh import of its export, and can find its way back."""

import random
import re
from contextlib import suppress

import pytest

from kg.errors import InputError, RefusedError
from kg.model.concept import IS_A, PART_OF, RELATED_TO
from kg.model.proposal import Level, Status
from tests.support import difference, exported, graph, import_again
from tests.zoo import FILES, THESAURUS

SOURCES = {name: data for name, data in FILES.items() if not name.endswith((".csv", ".tsv", ".xlsx"))}
SOURCES["thesaurus.ttl"] = THESAURUS.encode()


def random_change(workspace, chance, number):
    concepts, editing, queue = workspace.concepts, workspace.editing, workspace.queue
    one, other = (chance.choice(concepts.iris(retired=False)) for _ in range(2))
    edge = chance.choice(concepts.all_edges() or [(one, IS_A, other)])
    name, text = chance.choice(concepts.live_names()), f"text {number}"
    return chance.choice(
        [
            *[lambda: queue.concept_claim(text, one)] * 2,
            *[lambda: queue.claim(one, chance.choice([IS_A, PART_OF, RELATED_TO]), other)] * 3,
            lambda: queue.claim(one, "synonym", text),
            lambda: editing.remove_relation(*edge),
            lambda: editing.move(edge[0], edge[2], other, edge[1]),
            lambda: editing.remove_name(*name),
            lambda: editing.label(one, text, old=concepts.label(one), keep_old=chance.random() < 0.5),
            lambda: editing.define(one, text, old=concepts.definition(one) or ""),
            lambda: editing.retire(one, chance.choice(["", other])),
            lambda: editing.merge(one, other),
        ]
    )()


def edit_at_random(workspace, chance, numbers, undoing=0.0):
    for number in numbers:
        with suppress(RefusedError, InputError):
            if chance.random() < undoing:
                workspace.undo(chance.randint(2, workspace.revision + 1), "tester")
            elif len(workspace.concepts) > 1:
                workspace.editing.make(random_change(workspace, chance, number), "tester")


def facts(workspace):
    concepts = workspace.concepts
    iris = concepts.iris(retired=False) + concepts.iris(retired=True)
    lists = (concepts.names_of, concepts.edges_from, concepts.definitions, concepts.links_of)
    described = {
        iri: (found.label, found.retired, found.replaced_by, set(found.disjoint_with), *(set(of(iri)) for of in lists))
        for iri, found in zip(iris, map(concepts.get, iris), strict=True)
    }
    found = {match.iri for match in workspace.lookup("text", limit=100)}
    return described, found, concepts.hierarchy.roots(IS_A), concepts.hierarchy.roots(PART_OF)


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("seed", [0])
def test_edits_agree_with_a_fresh_import_and_can_all_be_undone(load, name, seed):
    workspace = load(SOURCES[name], name)
    before = facts(workspace), graph(workspace)
    edit_at_random(workspace, random.Random(f"{name} {seed}"), range(16))
    assert any(change.is_edit for change in workspace.history())
    fresh = load(exported(workspace, "out-" + name), name)
    assert facts(workspace) == facts(fresh)
    assert workspace.check().faults == fresh.check().faults
    assert workspace.check().verdict.level is not Level.CONFLICT
    for change in workspace.history()[:0:-1]:
        workspace.undo(change.revision, "tester")
    assert (facts(workspace), graph(workspace)) == before
    left = difference(SOURCES[name], exported(workspace, "undone-" + name))
    assert [line for line in left if not (name == "zoo.owx" and re.match(r"\+.*(Declaration|<Class)", line))] == []


@pytest.mark.parametrize(
    ("name", "merged", "seed"),
    [
        *(
            ("thesaurus.ttl", 16, 14),
            ("thesaurus.ttl", 11, 15),
            ("thesaurus.ttl", 16, 25),
            ("zoo.obo", 0, 16),
            ("zoo.ttl", 11, 11),
        ),
        *((name, merged, 0) for name in ("zoo.obo", "thesaurus.ttl") for merged in (0, 16)),
        *(("zoo.ofn", 11, 3), ("zoo.obo", 11, 6), ("zoo.ttl", 0, 6), ("zoo.obo", 5, 10)),
    ],
)
def test_a_newer_version_changes_nothing_however_many_of_the_edits_it_holds(load, name, merged, seed):
    workspace, chance = load(SOURCES[name], name), random.Random(f"{name} {merged} {seed}")
    edit_at_random(workspace, chance, range(merged), undoing=0.15)
    version = exported(workspace, "out-" + name)
    edit_at_random(workspace, chance, range(merged, 16), undoing=0.15)
    before = facts(workspace), workspace.queue.order()
    result = import_again(workspace, version + b"\n")
    assert (result.returned, facts(workspace), workspace.queue.order()) == ([], *before)
    assert [warning for warning in result.warnings if "already follows" not in warning] == []
    assert workspace.queue.find(Status.CHECKING) == []
