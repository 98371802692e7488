"""Random changes by a curator, and all that lookups can tell of the result."""

from contextlib import suppress

from kg.errors import InputError, RefusedError
from kg.model.concept import IS_A, PART_OF, RELATED_TO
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
