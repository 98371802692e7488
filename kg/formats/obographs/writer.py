"""Axioms as OBO Graphs JSON. It has no language tags, and few kinds of axiom."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from kg.formats.obographs.patching import patched
from kg.formats.obographs.reader import EDGES, NODE_TYPES, PROPERTY_TYPES, Json
from kg.formats.parsed import Written
from kg.formats.source import SourceFile
from kg.formats.syntaxes import Syntax
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Items, Node, Some, Statements, Text, conjuncts, instances, text_or_iri, unwrapped
from kg.model.concept import IS_A, PART_OF
from kg.model.outline import ontology_iri
from kg.model.profile import Dialect, Profile
from kg.model.reading import edges_in, name_scopes

_EDGE_NAMES = {predicate: name for name, predicate in EDGES.items()}
_KINDS = {iri: {"type": name} for name, iri in NODE_TYPES.items()}
_KINDS |= {iri: {"type": "PROPERTY", "propertyType": name} for name, iri in PROPERTY_TYPES.items()}


def write(axioms: Sequence[Axiom], context: Sequence[Axiom], profile: Profile, source: SourceFile) -> Written:
    graph, document = _graph(axioms, context, profile), None
    if source.syntax is Syntax.OBO_GRAPHS:
        before = _graph(source.parsed.with_implied(), context, profile)
        document = patched(json.loads(source.content), before, graph)
    text = json.dumps(document or {"graphs": [graph]}, indent=2, ensure_ascii=False, separators=(",", " : "))
    return Written(f"{text}\n".encode())


def _graph(axioms: Sequence[Axiom], context: Sequence[Axiom], profile: Profile) -> Json:
    graph = _GraphWriter(instances([*axioms, *context], v.OBJECT_PROPERTY), profile)
    # Of several labels or definitions, the first is the node's own.
    for axiom in sorted(
        axioms, key=lambda one: profile.language_of(getattr(one.value, "language", "")) != profile.language_of("")
    ):
        if isinstance(axiom.subject, str) and axiom.predicate != v.OBO_ID:
            graph.add(axiom.subject, axiom)
    iri = ontology_iri(axioms) or v.OBO + "TEMP.owl"
    header = graph.nodes.pop(iri, {})
    nodes = [{"id": one, **graph.nodes[one]} for one in sorted(graph.nodes)]
    ranges = [{"predicateId": role, **graph.ranges[role]} for role in sorted(graph.ranges)]
    lists = {section: list({json.dumps(one): one for one in own}.values()) for section, own in graph.lists.items()}
    return {"id": iri, **header, "nodes": nodes, "edges": [], **lists} | (
        {"domainRangeAxioms": ranges} if ranges else {}
    )


class _GraphWriter:
    def __init__(self, relations: set[str], profile: Profile) -> None:
        self.nodes: dict[str, Json] = defaultdict(dict)
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.ranges: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        self._relations, self._profile, self._scopes = relations, profile, name_scopes(profile)

    def add(self, iri: str, axiom: Axiom) -> None:
        _, predicate, value, notes = axiom
        meta = _meta(notes)
        edges = list(edges_in(axiom, self._profile)) if self._profile.dialect is Dialect.SKOS else []
        if predicate == v.TYPE and (value in _KINDS or value == self._profile.concept_type):
            self.nodes[iri] |= _KINDS.get(str(value), _KINDS[v.CLASS])
        elif edges and edges[0].relation in (IS_A, PART_OF):
            role = "is_a" if edges[0].relation == IS_A else self._profile.part_of
            self.lists["edges"].append({"sub": edges[0].subject, "pred": role, "obj": edges[0].object})
        elif (predicate, value) == (v.TYPE, v.OWL + "TransitiveProperty"):
            self.lists["propertyChainAxioms"].append({"predicateId": iri, "chainPredicateIds": [iri, iri]})
        elif isinstance(value, str) and (predicate in _EDGE_NAMES or predicate in self._relations):
            if predicate != v.TYPE or not value.startswith(v.BUILT_IN):
                self.lists["edges"].append(
                    {"sub": iri, "pred": _EDGE_NAMES.get(predicate, predicate), "obj": value, **meta}
                )
        elif predicate in (v.DOMAIN, v.RANGE) and isinstance(value, str):
            self.ranges[iri][f"{v.local_name(predicate)}ClassIds"].append(value)
        elif predicate == v.EQUIVALENT_CLASS and isinstance(value, str):
            self.lists["equivalentNodesSets"].append({"nodeIds": [iri, value], **meta})
        elif (
            predicate == v.PROPERTY_CHAIN
            and isinstance(value, Items)
            and all(isinstance(one, str) for one in value.items)
        ):
            self.lists["propertyChainAxioms"].append({"predicateId": iri, "chainPredicateIds": value.items, **meta})
        elif predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS):
            self._add_expression(iri, axiom, meta)
        elif isinstance(value, str | Text) and predicate not in (v.DISJOINT_WITH, v.IMPORTS):
            self._annotate(self.nodes[iri], axiom)

    def _add_expression(self, iri: str, axiom: Axiom, meta: Json) -> None:
        value, members = axiom.value, conjuncts(axiom.value)
        genera = [one for one in members if isinstance(one, str)]
        plain = [one for one in members if isinstance(one, Some) and isinstance(one.filler, str)]
        if axiom.predicate == v.EQUIVALENT_CLASS and len(genera) + len(plain) == len(members):
            restrictions = [{"propertyId": one.property, "fillerId": one.filler} for one in plain]
            self.lists["logicalDefinitionAxioms"].append(
                {"definedClassId": iri, "genusIds": genera, "restrictions": restrictions, **meta}
            )
        elif axiom.predicate == v.SUBCLASS_OF and isinstance(value, Node):
            role, filler = value.get(v.ON_PROPERTY), value.get(v.OWL + "allValuesFrom")
            if isinstance(role, str) and isinstance(filler, str):
                self.ranges[role]["allValuesFromEdges"].append({"sub": iri, "pred": role, "obj": filler, **meta})
        elif axiom.predicate == v.SUBCLASS_OF:
            ends = [*(("is_a", one) for one in genera), *((one.property, one.filler) for one in plain)]
            self.lists["edges"] += [{"sub": iri, "pred": role, "obj": end, **meta} for role, end in ends]

    def _annotate(self, node: Json, axiom: Axiom) -> None:
        _, predicate, value, notes = axiom
        text, scope = text_or_iri(value), self._scopes.get(predicate) if isinstance(value, Text) else None
        if predicate == self._profile.label and scope and "lbl" not in node:
            node["lbl"] = text
            return
        meta = node.setdefault("meta", {})
        if predicate == self._profile.definition and isinstance(value, Text) and "definition" not in meta:
            meta["definition"] = {"val": text, **_cited(notes)}
        elif scope in v.OBO_SYNONYMS:
            meta.setdefault("synonyms", []).append(
                {"pred": v.local_name(v.OBO_SYNONYMS[scope]), "val": text, **_cited(notes)}
            )
        elif predicate == v.DEPRECATED and self._profile.retires(axiom):
            meta["deprecated"] = True
        elif predicate == v.VERSION_IRI:
            meta["version"] = text
        elif predicate == v.XREF:
            meta.setdefault("xrefs", []).append({"val": text, **_meta(notes)})
        elif predicate in (v.COMMENT, v.IN_SUBSET) and not notes:
            meta.setdefault("comments" if predicate == v.COMMENT else "subsets", []).append(text)
        else:
            meta.setdefault("basicPropertyValues", []).append({"pred": predicate, "val": text, **_meta(notes)})


def _cited(notes: Statements) -> Json:
    """Of a definition or a synonym."""
    xrefs = [text_or_iri(unwrapped(value)[0]) for key, value in notes if key == v.XREF]
    kind = next((note for note in notes if note[0] == v.SYNONYM_TYPE and isinstance(note[1], str)), None)
    rest = _meta(tuple(note for note in notes if note[0] != v.XREF and note != kind))
    return ({"synonymType": kind[1]} if kind else {}) | ({"xrefs": xrefs} if xrefs else {}) | rest


def _meta(notes: Statements) -> Json:
    values = [{"pred": key, "val": text_or_iri(unwrapped(value)[0])} for key, value in notes]
    return {"meta": {"basicPropertyValues": values}} if values else {}
