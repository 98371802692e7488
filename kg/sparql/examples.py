"""Queries to start from, in the ontology's own properties."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.concept import PART_OF
from kg.model.profile import Dialect


class ExampleQuery(NamedTuple):
    """A query that the SPARQL page offers, and the view that it needs."""

    text: str
    reasoned: bool = False


def of(concepts: Concepts, prefixes: Mapping[str, str]) -> dict[str, ExampleQuery]:
    """By their titles."""

    def name(iri: str) -> str:
        fitting = ((prefix, iri.removeprefix(start)) for prefix, start in prefixes.items() if iri.startswith(start))
        return next(
            (f"{prefix}:{local}" for prefix, local in fitting if re.fullmatch(r"\w+", local, re.ASCII)), f"<{iri}>"
        )

    def text(predicate: str) -> str:
        return name(predicate) + f"/{name(v.XL_LITERAL_FORM)}" * predicate.startswith(v.SKOS_XL)

    profile, is_skos = concepts.profile, concepts.profile.dialect is Dialect.SKOS
    is_a, kind = "skos:broader" if is_skos else "rdfs:subClassOf", name(profile.concept_type)
    part_of = f"{name(profile.part_of)} ?whole"
    part_of = (
        part_of
        if is_skos
        else f"rdfs:subClassOf [ owl:onProperty {name(profile.part_of)} ; owl:someValuesFrom ?whole ]"
    )
    top = max(concepts.hierarchy.described(concepts.hierarchy.roots()[:100]), key=lambda root: root.size, default=None)
    root = name(top.iri if top else v.THING)
    stated = {
        "The concepts with the most children": (
            f"SELECT ?concept (COUNT(?child) AS ?children) WHERE {{\n  ?child {is_a} ?concept .\n"
            "  FILTER isIRI(?concept)\n}\nGROUP BY ?concept\nORDER BY DESC(?children)\nLIMIT 50"
        ),
        "Everything below a concept": f"SELECT DISTINCT ?concept WHERE {{\n  ?concept {is_a}+ {root} .\n}}\nLIMIT 200",
        "Synonyms that contain some text": (
            f"SELECT ?concept ?synonym WHERE {{\n  ?concept {text(profile.synonym)} ?synonym .\n"
            '  FILTER CONTAINS(LCASE(STR(?synonym)), "in")\n}\nLIMIT 200'
        ),
        "Concepts without a definition": (
            f"SELECT ?concept WHERE {{\n  ?concept a {kind} .\n  FILTER isIRI(?concept)\n"
            f"  FILTER NOT EXISTS {{ ?concept {name(profile.definition)} [] }}\n"
            "  FILTER NOT EXISTS { ?concept owl:deprecated true }\n}\nLIMIT 200"
        ),
        "Parts and their wholes": f"SELECT ?part ?whole WHERE {{\n  ?part {part_of} .\n}}\nLIMIT 200",
        "All about one concept, as a graph": f"DESCRIBE {root}",
    }
    whole = name(next(iter(concepts.hierarchy.roots(PART_OF)), v.THING))
    parts = f"SELECT ?part WHERE {{\n  ?part {name(profile.part_of)} {whole} .\n}}\nLIMIT 200"
    examples = {title: ExampleQuery(query) for title, query in stated.items()}
    return examples | {"All parts of a whole, at any depth": ExampleQuery(parts, reasoned=True)}
