"""What the OBO reader and writer share: which tag is which property, and which ID is which IRI."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from pyoxigraph import NamedNode

from kg.formats.obo.syntax import Stanza, unescape
from kg.model import vocabulary as v
from kg.model.prefixes import Prefixes

TEXT_TAGS = {
    "name": v.LABEL,
    "namespace": v.OBO_NAMESPACE,
    "alt_id": v.OIO + "hasAlternativeId",
    "comment": v.COMMENT,
    "created_by": v.OIO + "created_by",
    "creation_date": v.OIO + "creation_date",
}
_COMMON_ID_TAGS = {"subset": v.OIO + "inSubset", "replaced_by": v.REPLACED_BY, "consider": v.OIO + "consider"}
ID_TAGS = {
    "Term": {
        **_COMMON_ID_TAGS,
        "is_a": v.SUBCLASS_OF,
        "equivalent_to": v.EQUIVALENT_CLASS,
        "disjoint_from": v.DISJOINT_WITH,
    },
    "Typedef": {
        **_COMMON_ID_TAGS,
        "is_a": v.SUBPROPERTY_OF,
        "equivalent_to": v.OWL + "equivalentProperty",
        "disjoint_from": v.OWL + "propertyDisjointWith",
        "inverse_of": v.OWL + "inverseOf",
        "domain": v.RDFS + "domain",
        "range": v.RDFS + "range",
    },
    "Instance": {**_COMMON_ID_TAGS, "instance_of": v.TYPE},
}
CHARACTERISTICS = {
    "is_reflexive": v.OWL + "ReflexiveProperty",
    "is_symmetric": v.OWL + "SymmetricProperty",
    "is_asymmetric": v.OWL + "AsymmetricProperty",
    "is_transitive": v.OWL + "TransitiveProperty",
    "is_functional": v.OWL + "FunctionalProperty",
    "is_inverse_functional": v.OWL + "InverseFunctionalProperty",
}
COMBINATIONS = {"intersection_of": v.INTERSECTION_OF, "union_of": v.UNION_OF}
# The order in which the OWL API writes a stanza's clauses.
TAG_ORDER = [
    *("id", "is_anonymous", "name", "namespace", "alt_id", "def", "comment", "subset", "synonym", "xref"),
    *("builtin", "domain", "range", "holds_over_chain", *CHARACTERISTICS, "is_a", "intersection_of", "union_of"),
    *("equivalent_to", "disjoint_from", "inverse_of", "relationship", "property_value", "created_by"),
    *("creation_date", "is_obsolete", "replaced_by", "consider"),
]


class Identifiers:
    """One file's IDs, by its header and its Typedefs."""

    def __init__(self, stanzas: Sequence[Stanza]) -> None:
        header = stanzas[0]
        spaces = (value.split() for value in header.values("idspace"))
        self.declared = {words[0]: words[1] for words in spaces if len(words) > 1}
        self._prefixes = Prefixes(self.declared)
        name = header.first("ontology").removesuffix(".obo") or "TEMP"
        self.ontology = _escape_iri(name if "://" in name else f"{v.OBO}{name}.owl")
        self._local = self.ontology.removesuffix(".owl") + "#"
        self._iris: dict[str, str] = {}
        self._shorthands: dict[str, str] = {}
        for stanza in stanzas:
            if stanza.kind == "Typedef" and ":" not in (shorthand := stanza.first("id")):
                self._add_shorthand(shorthand, stanza)

    def _add_shorthand(self, shorthand: str, stanza: Stanza) -> None:
        """`part_of` stands for the relation that its xref names, by preference one from BFO or RO."""
        xrefs = [unescape(value.split()[0]) for value in stanza.values("xref") if ":" in value]
        if xrefs:
            iri = self.iri(min(xrefs, key=lambda xref: not xref.startswith(("BFO:", "RO:"))))
            self._iris[shorthand], self._shorthands[iri] = iri, shorthand

    def iri(self, identifier: str) -> str:
        """Raises ValueError when the ID gives no valid IRI."""
        if identifier not in self._iris:
            iri = self._prefixes.expand(identifier) if ":" in identifier else self._local + identifier
            self._iris[identifier] = NamedNode(_escape_iri(iri)).value
        return self._iris[identifier]

    def identifier(self, iri: str) -> str:
        if iri in self._shorthands:
            return self._shorthands[iri]
        if iri.startswith(self._local):
            return iri.removeprefix(self._local)
        curie = self._prefixes.shorten(iri)
        prefix = curie.partition(":")[0]
        # Other tools read any undeclared prefix but these as an OBO ID space.
        safe = prefix in self.declared or prefix in ("owl", "rdf", "rdfs", "xsd") or iri.startswith(v.OBO)
        return curie if safe else iri


def _escape_iri(iri: str) -> str:
    return re.sub(r'[\x00-\x20\x7f<>"{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})', lambda match: quote(match[0]), iri)
