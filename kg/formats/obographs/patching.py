"""Changes to an OBO Graphs document that keep its further graphs, and the fields that are no axioms."""

import json
from collections.abc import Iterator

from kg.formats.obographs.reader import Json, expanded

_SECTIONS = ("edges", "logicalDefinitionAxioms", "equivalentNodesSets", "propertyChainAxioms", "domainRangeAxioms")


def patched(document: Json, old: Json, new: Json) -> Json | None:
    """`old` and `new` are the writer's graphs before and after. None if an entry that has to go is not found."""
    graphs = document["graphs"]
    _carry_over(graphs[0], *({key: one[key] for key in one.keys() & {"lbl", "meta"}} for one in (old, new)))
    _patch_nodes(graphs, *({node["id"]: node for node in one["nodes"]} for one in (old, new)))
    for section in _SECTIONS:
        before, after = ({json.dumps(entry): entry for entry in one.get(section, ())} for one in (old, new))
        if gone := {_identity(before[key]) for key in before.keys() - after.keys()}:
            if not gone <= {_identity(entry) for graph in graphs for entry in graph.get(section) or ()}:
                return None
            for graph in (graph for graph in graphs if graph.get(section)):
                graph[section] = [entry for entry in graph[section] if _identity(entry) not in gone]
        if came := [entry for key, entry in after.items() if key not in before or (gone and _identity(entry) in gone)]:
            graphs[0][section] = [*(graphs[0].get(section) or ()), *came]
    return document


def _patch_nodes(graphs: list[Json], old: dict[str, Json], new: dict[str, Json]) -> None:
    changed, present = {iri for iri in old | new if old.get(iri) != new.get(iri)}, set[str]()
    for graph in (graph for graph in graphs if graph.get("nodes")):
        graph["nodes"] = [node for node in graph["nodes"] if (iri := expanded(node["id"])) in new or iri not in changed]
        for node in graph["nodes"]:
            if (iri := expanded(node["id"])) in changed:
                _carry_over(node, old.get(iri, {}), new[iri])
                present.add(iri)
    graphs[0]["nodes"] = [
        *(graphs[0].get("nodes") or ()),
        *(new[iri] for iri in sorted(changed & new.keys() - present)),
    ]


def _carry_over(own: Json, old: Json, new: Json) -> None:
    for key in (key for key in old | new if old.get(key) != new.get(key)):
        if key == "meta":
            own[key] = own.get(key) or {}
            _carry_over(own[key], old.get(key, {}), new.get(key, {}))
        elif key in new:
            own[key] = new[key]
        else:
            own.pop(key, None)


def _identity(entry: Json) -> tuple[tuple[str, str], ...]:
    """The IRIs that it relates, however they are spelt."""

    def leaves(key: str, value: object) -> Iterator[tuple[str, str]]:
        if isinstance(value, str):
            yield key, expanded(value)
        elif isinstance(value, dict):
            yield from (
                leaf for one in value.keys() - {"meta", "representativeNodeId"} for leaf in leaves(one, value[one])
            )
        elif isinstance(value, list | tuple):
            yield from (leaf for one in value for leaf in leaves(key, one))

    return tuple(sorted(leaves("", entry)))
