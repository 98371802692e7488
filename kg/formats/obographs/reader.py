"""OBO Graphs JSON as OWL axioms."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from kg.errors import ContentError
from kg.formats.parsed import Parsed
from kg.formats.rdf.jsonld import checked_json
from kg.formats.repairs import Repairs
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Combination, Items, Some, Statements, Text, Value, expression, instances
from kg.model.declarations import ENTITY_TYPES, missing_declarations
from kg.model.prefixes import Prefixes

NODE_TYPES = {"CLASS": v.CLASS, "INDIVIDUAL": v.INDIVIDUAL}
PROPERTY_TYPES = {"OBJECT": v.OBJECT_PROPERTY, "ANNOTATION": v.ANNOTATION_PROPERTY, "DATA": v.DATA_PROPERTY}
EDGES = {"is_a": v.SUBCLASS_OF, "subPropertyOf": v.SUBPROPERTY_OF, "inverseOf": v.INVERSE_OF, "type": v.TYPE}
# The format does not tell an IRI from a text. These properties have texts, whatever those look like.
_TEXTUAL = {v.XREF, v.COMMENT, v.LABEL, v.CREATED_BY, v.TRACKER, v.OIO + "source"}
_OBO_PREFIXES = Prefixes({})
_ANNOTATING = (v.OIO, v.OBO + "IAO_", v.DC, v.DCTERMS, v.RDFS)  # older files do not say what kind a property is
_ADDRESS = re.compile(r"https?://[^\s<>\"{}|\\^`]+")

Json = dict[str, Any]


def read(content: bytes) -> Parsed:
    _, document = checked_json(content)
    reader = _GraphReader()
    try:
        axioms = list(
            dict.fromkeys(one for at, graph in enumerate(document["graphs"]) for one in reader.axioms(graph, not at))
        )
    except (AttributeError, KeyError, TypeError) as error:
        problem = f"“{error.args[0]}” is missing" if isinstance(error, KeyError) else "a value is of the wrong kind"
        raise ContentError(f"not valid OBO Graphs JSON: {problem}{reader.place}.") from error
    implied = missing_declarations(axioms, instances(axioms, *ENTITY_TYPES), obo=False)
    return Parsed(axioms, {}, reader.repairs.warnings, implied=implied, spellings=reader.repairs.spellings)


def expanded(name: str) -> str:
    return _OBO_PREFIXES.expand(name) if ":" in name else v.OBO + name


class _GraphReader:
    def __init__(self) -> None:
        self.repairs, self.place = Repairs(), ""

    def axioms(self, graph: Json, is_main: bool) -> Iterator[Axiom]:
        """Further graphs are the first one's imports, and their headers are left out."""
        if is_main:
            yield Axiom(ontology := self._iri(graph.get("id") or "TEMP.owl"), v.TYPE, v.ONTOLOGY)
            yield from self._meta(ontology, graph)
            if version := (graph.get("meta") or {}).get("version"):
                yield Axiom(ontology, v.VERSION_IRI, self._iri(version))
        edges, kinds = graph.get("edges") or (), {}
        relations = {self._iri(edge["pred"]) for edge in edges}
        metas = (node.get("meta") or {} for node in graph.get("nodes") or ())
        annotating = {self._iri(one["pred"]) for meta in metas for one in meta.get("basicPropertyValues") or ()}
        for node in graph.get("nodes") or ():
            self.place = f" in the node {str(node.get('id', ''))[:100]}".rstrip()
            iri, kind = self._iri(node["id"]), NODE_TYPES.get(node.get("type"))
            if node.get("type") == "PROPERTY":
                is_annotating = iri not in relations and (iri in annotating or iri.startswith(_ANNOTATING))
                kind = PROPERTY_TYPES[node.get("propertyType") or ("ANNOTATION" if is_annotating else "OBJECT")]
            kinds[iri] = kind
            yield from [Axiom(iri, v.TYPE, kind)] if kind else ()
            yield from self._meta(iri, node)
        self.place = " in an edge or an axiom"
        kinds |= {
            self._iri(edge["sub"]): v.INDIVIDUAL
            for edge in edges
            if edge["pred"] == "type" and self._iri(edge["sub"]) not in kinds
        }
        for edge in edges:
            subject, target, notes = self._iri(edge["sub"]), self._iri(edge["obj"]), self._notes(edge)
            role = EDGES.get(edge["pred"]) or self._iri(edge["pred"])
            if edge["pred"] in EDGES or v.INDIVIDUAL in (kinds.get(subject), kinds.get(target)):
                yield Axiom(subject, role, target, notes)
            else:
                yield Axiom(subject, v.SUBCLASS_OF, Some(role, target), notes)
        yield from self._logic(graph)

    def _logic(self, graph: Json) -> Iterator[Axiom]:
        def iris(owner: Json, key: str) -> list[str]:
            return list(map(self._iri, owner.get(key) or ()))

        for one in graph.get("equivalentNodesSets") or ():
            yield from (Axiom(a, v.EQUIVALENT_CLASS, b, self._notes(one)) for a, b in pairwise(iris(one, "nodeIds")))
        for one in graph.get("logicalDefinitionAxioms") or ():
            restrictions = one.get("restrictions") or ()
            if None not in restrictions:  # which stands for what the format cannot say, so the rest defines nothing
                members: tuple[Value, ...] = (
                    *iris(one, "genusIds"),
                    *(Some(self._iri(r["propertyId"]), self._iri(r["fillerId"])) for r in restrictions),
                )
                defined = Combination(v.INTERSECTION_OF, members) if len(members) != 1 else members[0]
                yield from [
                    Axiom(self._iri(one["definedClassId"]), v.EQUIVALENT_CLASS, defined, self._notes(one))
                ] * bool(members)
        for one in graph.get("domainRangeAxioms") or ():
            role = self._iri(one["predicateId"])
            yield from (Axiom(role, v.DOMAIN, kind) for kind in iris(one, "domainClassIds"))
            yield from (Axiom(role, v.RANGE, kind) for kind in iris(one, "rangeClassIds"))
            for edge in one.get("allValuesFromEdges") or ():
                only = [
                    (v.TYPE, v.RESTRICTION),
                    (v.ON_PROPERTY, role),
                    (v.OWL + "allValuesFrom", self._iri(edge["obj"])),
                ]
                yield Axiom(self._iri(edge["sub"]), v.SUBCLASS_OF, expression(only), self._notes(edge))
        for one in graph.get("propertyChainAxioms") or ():
            role, chain = self._iri(one["predicateId"]), iris(one, "chainPredicateIds")
            is_transitivity = chain == [role, role]
            yield (
                Axiom(role, v.TYPE, v.OWL + "TransitiveProperty")
                if is_transitivity
                else Axiom(role, v.PROPERTY_CHAIN, Items(tuple(chain)), self._notes(one))
            )

    def _meta(self, iri: str, owner: Json) -> Iterator[Axiom]:
        meta = owner.get("meta") or {}
        yield from [Axiom(iri, v.LABEL, _text(owner["lbl"]))] if owner.get("lbl") else ()
        for one in filter(None, [meta.get("definition")]):
            yield Axiom(iri, v.OBO_DEFINITION, _text(one["val"]), self._notes(one))
        for one in meta.get("synonyms") or ():
            scope = one.get("pred") or "hasRelatedSynonym"
            yield Axiom(iri, self._iri(scope) if ":" in scope else v.OIO + scope, _text(one["val"]), self._notes(one))
        yield from (Axiom(iri, v.XREF, _text(one["val"]), self._notes(one)) for one in meta.get("xrefs") or ())
        yield from (Axiom(iri, v.COMMENT, _text(one)) for one in meta.get("comments") or ())
        yield from (Axiom(iri, v.IN_SUBSET, self._iri(one)) for one in meta.get("subsets") or ())
        for one in meta.get("basicPropertyValues") or ():
            yield Axiom(iri, key := self._iri(one["pred"]), self._value(key, one), self._notes(one))
        yield from [Axiom(iri, v.DEPRECATED, TRUE)] * (meta.get("deprecated") is True)

    def _notes(self, owner: Json) -> Statements:
        notes: list[tuple[str, Value]] = [(v.XREF, _text(one)) for one in owner.get("xrefs") or ()]
        notes += [(v.SYNONYM_TYPE, self._iri(owner["synonymType"]))] if owner.get("synonymType") else []
        notes += [
            (one.predicate, one.value) for one in self._meta("", {key: owner.get(key) for key in ("lbl", "meta")})
        ]
        return tuple(notes)

    def _value(self, predicate: str, one: Json) -> Value:
        text = _text(one["val"])
        if kind := one.get("valType"):
            return text._replace(datatype="" if self._iri(kind) == v.XSD + "string" else self._iri(kind))
        return self._iri(text.value) if predicate not in _TEXTUAL and _ADDRESS.fullmatch(text.value) else text

    def _iri(self, name: str) -> str:
        return self.repairs.iri(expanded(name))


def _text(value: object) -> Text:
    if not isinstance(value, str | int | float):
        raise TypeError(value)
    return Text(str(value))
