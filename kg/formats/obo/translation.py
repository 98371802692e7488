"""The OBO 1.4 mapping from clauses to OWL axioms."""

import re
from collections.abc import Iterator

from kg.formats.obo import mapping
from kg.formats.obo.mapping import CHARACTERISTICS, CITED_TAGS, COMBINATIONS, FLAGS, ID_TAGS, TEXT_TAGS, OboIdentifiers
from kg.formats.obo.syntax import QUOTED, Clause, Stanza, unescape, xref_ids
from kg.formats.parsed import BASE
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Combination, Items, Some, Statements, Text, Value, expression

_CITED = re.compile(rf"{QUOTED}\s*+(?:\[(.*)\])?")
_SYNONYM = re.compile(rf"{QUOTED}\s*+(?:((?i:EXACT|BROAD|NARROW|RELATED))\b\s*+)?([^\s\[]++)?\s*+(?:\[(.*)\])?")
_XREF = re.compile(rf'((?:[^"\\]++|\\.)++)(?:{QUOTED})?')
_PROPERTY_VALUE = re.compile(rf'(\S++)\s++(?:{QUOTED}|([^\s"]++))(?:\s++(\S++))?')
_NAMED_TYPE = re.compile(rf"(\S++)\s++{QUOTED}\s*+(\w+)?.*")
_BOUNDS = {
    "cardinality": "qualifiedCardinality",
    **{f"{m}Cardinality": f"{m}QualifiedCardinality" for m in ("min", "max")},
}
_LOGICAL_QUALIFIERS = {"gci_relation", "gci_filler", "all_some", "all_only", *_BOUNDS}
_QUALIFIER_TAGS = TEXT_TAGS | {"xref": v.XREF, "def": v.OBO_DEFINITION}
_SYNONYM_TAGS = {"synonym": "related", **{f"{scope}_synonym": scope for scope in v.OBO_SYNONYMS}}
_CHAINS = ("holds_over_chain", "equivalent_to_chain", "transitive_over")


class _UnreadableError(ValueError):
    """Says why a clause cannot be read."""


class OboToOwl:
    """Maps the stanzas of one file to axioms, and collects the lines that it cannot read."""

    def __init__(self, stanzas: list[Stanza]) -> None:
        self.ids = OboIdentifiers(stanzas)
        self.unreadable: dict[int, str] = {}
        self._header, *self._stanzas = stanzas
        self._namespace = self._header.first("default-namespace")
        self._defined = {stanza.id for stanza in self._stanzas}
        typedefs = [stanza for stanza in self._stanzas if stanza.kind == "Typedef" and self.iri_of(stanza)]
        self._annotation_properties = {self.iri_of(s) for s in typedefs if s.first("is_metadata_tag") == "true"}
        self._class_level = {self.iri_of(s) for s in typedefs if s.first("is_class_level") == "true"}

    def axioms(self) -> Iterator[Axiom]:
        yield Axiom(self.ids.ontology, v.TYPE, v.ONTOLOGY)
        for clause in self._header.clauses:
            yield from self.header_clause(clause)
        for stanza in self._stanzas:
            for _, axioms in self.stanza(stanza):
                yield from axioms

    def header_clause(self, clause: Clause) -> list[Axiom]:
        return self._tolerating(clause, self._header_clause(clause))

    def iri_of(self, stanza: Stanza) -> str | None:
        try:
            return self.ids.iri(stanza.id) if stanza.id and stanza.kind in mapping.STANZA_TYPES else None
        except ValueError:
            return None

    def stanza(self, stanza: Stanza) -> Iterator[tuple[list[Clause], list[Axiom]]]:
        """The stanza's axioms, with the clauses that state them."""
        if not (iri := self.iri_of(stanza)):
            self.unreadable[stanza.line] = "its stanza is of an unknown kind, or has no usable id"
            return
        kind = v.ANNOTATION_PROPERTY if iri in self._annotation_properties else mapping.STANZA_TYPES[stanza.kind]
        own = [Axiom(iri, v.TYPE, kind), Axiom(iri, v.OBO_ID, Text(stanza.id))]
        if stanza.kind == "Typedef" and self.ids.is_shorthand(stanza.id):
            own.append(Axiom(iri, v.SHORTHAND, Text(stanza.id)))
        if self._namespace and not stanza.values("namespace"):
            own.append(Axiom(iri, v.OBO_NAMESPACE, Text(self._namespace)))
        yield [], own
        operands: dict[str, list[Clause]] = {}
        for clause in stanza.clauses:
            if clause.tag in COMBINATIONS and stanza.kind == "Term":
                operands.setdefault(clause.tag, []).append(clause)
            elif clause.tag != "id":
                yield [clause], self._tolerating(clause, self._clause(iri, stanza.kind, clause))
        for clauses in operands.values():
            yield clauses, self._tolerating(clauses[0], self._logical_definition(iri, clauses))

    def _tolerating(self, clause: Clause, axioms: Iterator[Axiom]) -> list[Axiom]:
        try:
            return list(axioms)
        except ValueError as error:
            known = isinstance(error, _UnreadableError)
            self.unreadable[clause.line] = str(error) if known else f"its value does not suit “{clause.tag[:60]}”"
            return []

    def _header_clause(self, clause: Clause) -> Iterator[Axiom]:
        ontology, tag, value = self.ids.ontology, clause.tag, clause.value
        if tag in mapping.HEADER_DEFINITIONS:
            identifier, description, scope = _groups(_NAMED_TYPE, value)
            iri, (above, describing) = self._iri(identifier), mapping.HEADER_DEFINITIONS[tag]
            yield Axiom(iri, v.TYPE, v.ANNOTATION_PROPERTY)
            yield Axiom(iri, v.SUBPROPERTY_OF, above)
            yield Axiom(iri, describing, Text(unescape(description)), self._notes(clause))
            if scope.lower() in v.OBO_SYNONYMS:
                yield Axiom(iri, v.OIO + "hasScope", v.OBO_SYNONYMS[scope.lower()])
        elif tag == "import":
            relative = BASE + value if "." in value else f"{v.OBO}{value}.owl"
            yield Axiom(ontology, v.IMPORTS, self.ids.iri(unescape(value if ":" in value else relative)))
        elif tag == "data-version":
            version = f"{ontology.removesuffix('.owl')}/{unescape(value)}/{v.local_name(ontology)}"
            yield Axiom(ontology, v.VERSION_IRI, self.ids.iri(value if "://" in value else version))
        elif tag == "property_value":
            yield Axiom(ontology, *self._property_value(value), self._notes(clause))
        elif tag not in ("ontology", "idspace", "owl-axioms"):
            yield Axiom(ontology, mapping.HEADER_TAGS.get(tag, v.OIO + tag), Text(unescape(value)), self._notes(clause))

    def _logical_definition(self, iri: str, clauses: list[Clause]) -> Iterator[Axiom]:
        if len(clauses) < 2:
            raise _UnreadableError(f"one “{clauses[0].tag}” alone defines nothing")
        members = tuple(self._operand(clause) for clause in clauses)
        notes = tuple(dict.fromkeys(note for clause in clauses for note in self._notes(clause)))
        yield Axiom(iri, v.EQUIVALENT_CLASS, Combination(COMBINATIONS[clauses[0].tag], members), notes)

    def _clause(self, iri: str, kind: str, clause: Clause) -> Iterator[Axiom]:
        tag, value, notes = clause.tag, clause.value, self._notes(clause) if clause.qualifiers else ()
        if tag in TEXT_TAGS:
            yield Axiom(iri, TEXT_TAGS[tag], Text(unescape(value)), notes)
            if tag == "alt_id" and kind == "Term" and value not in self._defined:
                merged = self._iri(value)
                for statement in ((v.TYPE, v.CLASS), (v.DEPRECATED, TRUE), (v.REPLACED_BY, iri), mapping.MERGED):
                    yield Axiom(merged, *statement)
        elif tag in ID_TAGS[kind]:
            yield Axiom(self._subject(iri, clause), ID_TAGS[kind][tag], self._iri(value), notes)
        elif tag in CITED_TAGS:
            text, xrefs = _groups(_CITED, value)
            yield Axiom(iri, CITED_TAGS[tag], Text(unescape(text)), _xref_notes(xrefs) + notes)
        elif tag in _SYNONYM_TAGS:
            text, scope, synonym_type, xrefs = _groups(_SYNONYM, value)
            predicate = v.OBO_SYNONYMS[scope.lower() or _SYNONYM_TAGS[tag]]
            typed = ((v.SYNONYM_TYPE, self._iri(synonym_type)),) if synonym_type else ()
            yield Axiom(iri, predicate, Text(unescape(text)), _xref_notes(xrefs) + typed + notes)
        elif tag in ("xref", "xref_analog", "xref_unknown"):
            target, description = _groups(_XREF, value)
            described = ((v.LABEL, Text(unescape(description))),) if description else ()
            yield Axiom(iri, v.XREF, Text(unescape(target.strip())), described + notes)
        elif tag == "relationship":
            relation, target = map(self._iri, value.split())
            if kind == "Term" and relation not in self._annotation_properties:
                yield Axiom(self._subject(iri, clause), v.SUBCLASS_OF, self._operand(clause), notes)
            else:
                yield Axiom(iri, relation, target, notes)
        elif tag == "property_value":
            yield Axiom(iri, *self._property_value(value), notes)
        elif tag in _CHAINS:
            chain = ((iri,) if tag == "transitive_over" else ()) + tuple(map(self._iri, value.split()))
            if len(chain) < 2:
                raise _UnreadableError("a chain needs two relations")
            yield Axiom(iri, v.PROPERTY_CHAIN, Items(chain), notes)
        elif tag in FLAGS or tag in CHARACTERISTICS:
            if value.lower() not in ("true", "false"):
                raise _UnreadableError("its value is neither true nor false")
            if value.lower() == "true" and tag in CHARACTERISTICS:
                yield Axiom(iri, v.TYPE, CHARACTERISTICS[tag], notes)
            else:
                yield Axiom(iri, FLAGS.get(tag, v.OIO + tag), TRUE._replace(value=value.lower()), notes)
        else:
            yield Axiom(iri, v.OIO + tag, Text(unescape(value)), notes)

    def _iri(self, word: str) -> str:
        if len(word.split()) != 1:
            raise _UnreadableError("it should hold one identifier")
        return self.ids.iri(unescape(word))

    def _operand(self, clause: Clause) -> Value:
        """A class, or a relation to one as its qualifiers shape it."""
        words, qualifiers = clause.value.split(), dict(clause.qualifiers)
        if len(words) == 1:
            return self._iri(words[0])
        relation, target = map(self._iri, words)
        if not qualifiers and relation not in self._class_level:
            return Some(relation, target)

        def restriction(**parts: Value) -> Value:
            named = ((v.OWL + name, part) for name, part in parts.items())
            return expression([(v.TYPE, v.RESTRICTION), (v.ON_PROPERTY, relation), *named])

        bounds = {key: int(qualifiers[key]) for key in _BOUNDS if key in qualifiers}
        if 0 in (bounds.get("cardinality"), bounds.get("maxCardinality")):
            return restriction(allValuesFrom=expression([(v.TYPE, v.CLASS), (v.OWL + "complementOf", target)]))
        counts = ((key, Text(str(count), datatype=v.XSD + "nonNegativeInteger")) for key, count in bounds.items())
        parts = [restriction(onClass=target, **{_BOUNDS[key]: count}) for key, count in counts]
        if qualifiers.get("all_only") == "true":
            parts += [Some(relation, target)] * (qualifiers.get("all_some") == "true")
            parts.append(restriction(allValuesFrom=target))
        if not parts:
            return restriction(hasValue=target) if relation in self._class_level else Some(relation, target)
        return parts[0] if len(parts) == 1 else Combination(v.INTERSECTION_OF, tuple(parts))

    def _subject(self, iri: str, clause: Clause) -> Value:
        """With the gci qualifiers, a clause holds only for the part of the class that has that relation."""
        if (
            clause.qualifiers
            and "gci_relation" in (qualifiers := dict(clause.qualifiers))
            and "gci_filler" in qualifiers
        ):
            condition = Some(self._iri(qualifiers["gci_relation"]), self._iri(qualifiers["gci_filler"]))
            return Combination(v.INTERSECTION_OF, (iri, condition))
        return iri

    def _property_value(self, value: str) -> tuple[str, Value]:
        relation, quoted, bare, datatype = _groups(_PROPERTY_VALUE, value)
        if bare and not datatype:
            return self._iri(relation), self._iri(bare)
        datatype = datatype and self._iri(datatype)
        return self._iri(relation), Text(unescape(quoted or bare), "", "" if datatype == v.XSD + "string" else datatype)

    def _notes(self, clause: Clause) -> Statements:
        return tuple(
            (self.ids.iri(key if ":" in key else _QUALIFIER_TAGS.get(key, v.OIO + key)), Text(value))
            for key, value in clause.qualifiers
            if key not in _LOGICAL_QUALIFIERS
        )


def _groups(pattern: re.Pattern[str], value: str) -> tuple[str, ...]:
    if not (match := pattern.fullmatch(value)):
        raise ValueError(value)
    return match.groups("")


def _xref_notes(listing: str) -> Statements:
    return tuple([(v.XREF, Text(xref)) for xref in xref_ids(listing)]) if listing else ()
