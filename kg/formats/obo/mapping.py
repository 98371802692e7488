"""What the OBO reader and writer share: which tag is which property, and which ID is which IRI."""

from collections.abc import Sequence

from kg.formats.obo.syntax import Stanza, unescape
from kg.formats.repairs import escape_iri
from kg.model import vocabulary as v
from kg.model.prefixes import Prefixes

TEXT_TAGS = {
    "name": v.LABEL,
    "namespace": v.OBO_NAMESPACE,
    "alt_id": v.ALTERNATIVE_ID,
    "comment": v.COMMENT,
    "created_by": v.CREATED_BY,
    "creation_date": v.CREATION_DATE,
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
        "inverse_of": v.INVERSE_OF,
        "domain": v.DOMAIN,
        "range": v.RANGE,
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
# Tags whose value is a quoted text and a list of xrefs.
CITED_TAGS = {
    "def": v.OBO_DEFINITION,
    "expand_expression_to": v.OBO + "IAO_0000424",
    "expand_assertion_to": v.OBO + "IAO_0000425",
}
SCOPES = {predicate: scope.upper() for scope, predicate in v.OBO_SYNONYMS.items()}
FLAGS = {
    "is_obsolete": v.DEPRECATED,
    "is_anti_symmetric": v.OBO + "IAO_0000427",
    **{tag: v.OIO + tag for tag in ("is_anonymous", "builtin", "is_cyclic", "is_metadata_tag", "is_class_level")},
}
HEADER_TAGS = {"remark": v.COMMENT, "format-version": v.OIO + "hasOBOFormatVersion"}
# The property above each subset or synonym type, and the property of its description.
HEADER_DEFINITIONS = {
    "subsetdef": (v.OIO + "SubsetProperty", v.COMMENT),
    "synonymtypedef": (v.OIO + "SynonymTypeProperty", v.LABEL),
}
STANZA_TYPES = {"Term": v.CLASS, "Typedef": v.OBJECT_PROPERTY, "Instance": v.INDIVIDUAL}
MERGED = (v.OBO + "IAO_0000231", v.OBO + "IAO_0000227")  # the reason why an alt_id is retired


class OboIdentifiers:
    """One file's IDs, by its header and its Typedefs."""

    def __init__(self, stanzas: Sequence[Stanza]) -> None:
        header = stanzas[0]
        spaces = (value.split() for value in header.values("idspace"))
        self.declared = {words[0]: words[1] for words in spaces if len(words) > 1}
        self._prefixes = Prefixes(self.declared)
        name = header.first("ontology").removesuffix(".obo") or "TEMP"
        self.ontology = escape_iri(name if ":" in name else f"{v.OBO}{name}.owl")
        self._local = self.ontology.removesuffix(".owl").partition("#")[0] + "#"
        self._iris: dict[str, str] = {}
        self._shorthands: dict[str, str] = {}
        for stanza in stanzas:
            if stanza.kind == "Typedef" and ":" not in stanza.id:
                xrefs = [unescape(value.split()[0]) for value in stanza.values("xref") if value]
                if xrefs := [xref for xref in xrefs if ":" in xref]:
                    # `part_of` stands for the relation that its xref names, by preference one from BFO or RO.
                    self.add_shorthand(stanza.id, self.iri(min(xrefs, key=lambda x: not x.startswith(("BFO:", "RO:")))))

    def add_shorthand(self, shorthand: str, iri: str) -> None:
        self._iris[shorthand], self._shorthands[iri] = iri, shorthand

    def is_shorthand(self, identifier: str) -> bool:
        return self._shorthands.get(self.iri(identifier)) == identifier

    def iri(self, identifier: str) -> str:
        """Raises ValueError when the ID gives no valid IRI."""
        if identifier not in self._iris:
            prefix, colon, local = identifier.partition(":")
            iri = self._prefixes.expand(identifier) if colon else self._local + identifier
            if "_" in local and iri == f"{v.OBO}{prefix}_{local}" and prefix not in self.declared:
                iri = f"{v.OBO}{prefix}#_{local}"  # else nothing would tell where the prefix ends
            self._iris[identifier] = escape_iri(iri)
        return self._iris[identifier]

    def identifier(self, iri: str) -> str:
        if iri in self._shorthands:
            return self._shorthands[iri]
        curie = self._prefixes.shorten(iri)
        prefix, _, local = curie.partition(":")
        # Other tools read any undeclared prefix but these as an OBO ID space.
        safe = prefix in self.declared or prefix in ("owl", "rdf", "rdfs", "xsd")
        safe |= iri.startswith(v.OBO) and ("_" not in prefix or local.isdigit())
        options = [iri.removeprefix(self._local), iri.removeprefix(v.OBO).replace("#_", ":", 1), curie if safe else iri]
        return next((option for option in options if option and option != iri and self.iri(option) == iri), iri)
