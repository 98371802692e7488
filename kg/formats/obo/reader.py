"""OBO to OWL axioms. A line that cannot be read is reported and passed over, as real releases have some."""

import re
from collections.abc import Iterator

from kg.errors import FileError
from kg.formats.obo import syntax
from kg.formats.obo.mapping import CHARACTERISTICS, COMBINATIONS, ID_TAGS, TEXT_TAGS, Identifiers
from kg.formats.obo.syntax import QUOTED, Clause, Stanza, unescape, xref_ids
from kg.formats.parsed import Parsed, decode
from kg.formats.triples import to_triples
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Annotations, Axiom, Chain, Combination, Some, Text, Value

_DEFINITION = re.compile(rf"{QUOTED}\s*(?:\[(.*)\])?")
_SYNONYM = re.compile(rf"{QUOTED}\s*(?:((?i:EXACT|BROAD|NARROW|RELATED))\b\s*)?([^\s\[]+)?\s*(?:\[(.*)\])?")
_XREF = re.compile(rf'((?:[^"\\]|\\.)+)(?:{QUOTED})?')
_PROPERTY_VALUE = re.compile(rf'(\S+)\s+(?:{QUOTED}|([^\s"]+))(?:\s+(\S+))?')
_NAMED_TYPE = re.compile(rf"(\S+)\s+{QUOTED}\s*(\w+)?.*")
_STANZA_TYPES = {"Term": v.CLASS, "Typedef": v.OBJECT_PROPERTY, "Instance": v.OWL + "NamedIndividual"}
_HEADER_TYPES = {"subsetdef": v.OIO + "SubsetProperty", "synonymtypedef": v.OIO + "SynonymTypeProperty"}
_HEADER_TAGS = {"remark": v.COMMENT, "format-version": v.OIO + "hasOBOFormatVersion"}
_MOST_LINES_NAMED = 20


def read(content: bytes, name: object) -> Parsed:
    text = decode(content, name)
    stanzas, unreadable = syntax.parse(text)
    if len(stanzas) == 1:
        raise FileError(name, "not an OBO ontology: it has no [Term] or [Typedef].", min(unreadable, default=None))
    for stanza in stanzas[1:]:
        if len(stanza.values("id")) != 1 or not stanza.first("id"):
            raise FileError(name, f"this [{stanza.kind}] needs exactly one id.", stanza.line)
    try:
        translation = _Translation(stanzas)
        axioms = list(dict.fromkeys(translation.axioms()))
        triples = list(dict.fromkeys(to_triples(axioms, "source")))
    except ValueError as error:
        raise FileError(name, f"an identifier makes no valid IRI: {error}.") from error
    unreadable = sorted(unreadable + translation.unreadable)
    undefined = _undefined_parents(stanzas)

    last_line = text.count("\n") + 1  # empty, unless the file ends in mid-line
    if last_line in unreadable or (undefined and text.rpartition("\n")[2].strip()):
        problem = "the file seems cut off here. If it is whole, end it with a line break."
        raise FileError(name, problem, last_line)
    warnings = [f"{name}, line {line}: cannot be read; it is kept for export." for line in unreadable]
    if (more := len(warnings) - _MOST_LINES_NAMED) > 0:
        warnings[_MOST_LINES_NAMED:] = [f"{name}: {more} more lines cannot be read."]
    if undefined:
        warnings.append(f"{name}: {len(undefined)} parents are not defined in the file, such as {undefined[0]}.")
    gaps = (
        ["The owl-axioms header is not loaded, so its axioms are not checked."]
        if stanzas[0].values("owl-axioms")
        else []
    )
    return Parsed(triples, axioms, translation.ids.declared, warnings, gaps)


def _undefined_parents(stanzas: list[Stanza]) -> list[str]:
    """Parents in the file's own ID spaces that have no stanza."""
    defined = {stanza.first("id") for stanza in stanzas}
    spaces = {identifier.partition(":")[0] for identifier in defined}
    parents = {value for stanza in stanzas if stanza.kind == "Term" for value in stanza.values("is_a")}
    return sorted(parent for parent in parents - defined if parent.partition(":")[0] in spaces)


def _groups(pattern: re.Pattern[str], value: str) -> tuple[str, ...]:
    if not (match := pattern.fullmatch(value)):
        raise ValueError(value)
    return match.groups("")


class _Translation:
    """A ValueError inside a clause marks its line as unreadable."""

    def __init__(self, stanzas: list[Stanza]) -> None:
        self.ids = Identifiers(stanzas)
        self.unreadable: list[int] = []
        self._header, *self._stanzas = stanzas
        self._namespace = self._header.first("default-namespace")
        self._defined = {stanza.first("id") for stanza in self._stanzas}
        self._annotation_properties = {
            self.ids.iri(stanza.first("id")) for stanza in self._stanzas if stanza.first("is_metadata_tag") == "true"
        }

    def axioms(self) -> Iterator[Axiom]:
        yield Axiom(self.ids.ontology, v.TYPE, v.ONTOLOGY)
        for clause in self._header.clauses:
            yield from self._tolerating(clause, self._header_clause(clause))
        for stanza in self._stanzas:
            if stanza.kind in _STANZA_TYPES:
                yield from self._stanza(stanza)
            else:
                self.unreadable.append(stanza.line)

    def _tolerating(self, clause: Clause, axioms: Iterator[Axiom]) -> list[Axiom]:
        try:
            return list(axioms)
        except ValueError:
            self.unreadable.append(clause.line)
            return []

    def _header_clause(self, clause: Clause) -> Iterator[Axiom]:
        ontology, tag, value = self.ids.ontology, clause.tag, clause.value
        if tag in _HEADER_TYPES:
            identifier, description, scope = _groups(_NAMED_TYPE, value)
            iri = self._iri(identifier)
            yield Axiom(iri, v.TYPE, v.ANNOTATION_PROPERTY)
            yield Axiom(iri, v.SUBPROPERTY_OF, _HEADER_TYPES[tag])
            yield Axiom(iri, v.COMMENT if tag == "subsetdef" else v.LABEL, Text(unescape(description)))
            if scope.lower() in v.OBO_SYNONYMS:
                yield Axiom(iri, v.OIO + "hasScope", v.OBO_SYNONYMS[scope.lower()])
        elif tag == "import":
            yield Axiom(ontology, v.IMPORTS, self._iri(value if "://" in value else v.OBO + value))
        elif tag == "data-version":
            version = f"{ontology.removesuffix('.owl')}/{unescape(value)}/{v.local_name(ontology)}"
            yield Axiom(ontology, v.OWL + "versionIRI", self.ids.iri(version))
        elif tag == "property_value":
            yield Axiom(ontology, *self._property_value(value))
        elif tag not in ("ontology", "idspace", "owl-axioms"):
            yield Axiom(ontology, _HEADER_TAGS.get(tag, v.OIO + tag), Text(unescape(value)))

    def _stanza(self, stanza: Stanza) -> Iterator[Axiom]:
        identifier = stanza.first("id")
        iri = self.ids.iri(identifier)
        yield Axiom(
            iri, v.TYPE, v.ANNOTATION_PROPERTY if iri in self._annotation_properties else _STANZA_TYPES[stanza.kind]
        )
        yield Axiom(iri, v.OBO_ID, Text(identifier))
        if self._namespace and not stanza.values("namespace"):
            yield Axiom(iri, v.OBO_NAMESPACE, Text(self._namespace))
        operands: dict[str, list[Clause]] = {}
        for clause in stanza.clauses:
            if clause.tag in COMBINATIONS and stanza.kind == "Term":
                operands.setdefault(clause.tag, []).append(clause)
            elif clause.tag != "id":
                yield from self._tolerating(clause, self._clause(iri, stanza.kind, clause))
        for clauses in operands.values():
            yield from self._tolerating(clauses[0], self._logical_definition(iri, clauses))

    def _logical_definition(self, iri: str, clauses: list[Clause]) -> Iterator[Axiom]:
        if len(clauses) < 2:
            raise ValueError("one operand defines nothing")
        members = tuple(self._class_expression(clause.value) for clause in clauses)
        notes = tuple(dict.fromkeys(note for clause in clauses for note in self._qualifiers(clause)))
        yield Axiom(iri, v.EQUIVALENT_CLASS, Combination(COMBINATIONS[clauses[0].tag], members), notes)

    def _clause(self, iri: str, kind: str, clause: Clause) -> Iterator[Axiom]:
        tag, value, notes = clause.tag, clause.value, self._qualifiers(clause)
        if tag in TEXT_TAGS:
            yield Axiom(iri, TEXT_TAGS[tag], Text(unescape(value)), notes)
            if tag == "alt_id" and kind == "Term" and value not in self._defined:
                merged = self._iri(value)
                yield Axiom(merged, v.TYPE, v.CLASS)
                yield Axiom(merged, v.DEPRECATED, TRUE)
                yield Axiom(merged, v.REPLACED_BY, iri)
                yield Axiom(merged, v.OBO + "IAO_0000231", v.OBO + "IAO_0000227")
        elif tag in ID_TAGS[kind]:
            yield Axiom(self._subject(iri, clause), ID_TAGS[kind][tag], self._iri(value), notes)
        elif tag == "def":
            text, xrefs = _groups(_DEFINITION, value)
            yield Axiom(iri, v.OBO_DEFINITION, Text(unescape(text)), _xref_notes(xrefs) + notes)
        elif tag == "synonym" or tag.removesuffix("_synonym") in v.OBO_SYNONYMS:
            text, scope, synonym_type, xrefs = _groups(_SYNONYM, value)
            predicate = v.OBO_SYNONYMS.get(scope.lower() or tag.removesuffix("_synonym"), v.OBO_SYNONYMS["related"])
            typed = ((v.SYNONYM_TYPE, self._iri(synonym_type)),) if synonym_type else ()
            yield Axiom(iri, predicate, Text(unescape(text)), _xref_notes(xrefs) + typed + notes)
        elif tag == "xref":
            target, description = _groups(_XREF, value)
            described = ((v.LABEL, Text(unescape(description))),) if description else ()
            yield Axiom(iri, v.XREF, Text(unescape(target.strip())), described + notes)
        elif tag == "relationship":
            relation, target = map(self._iri, value.split())
            if kind == "Term" and relation not in self._annotation_properties:
                yield Axiom(self._subject(iri, clause), v.SUBCLASS_OF, Some(relation, target), notes)
            else:
                yield Axiom(iri, relation, target, notes)
        elif tag == "property_value":
            yield Axiom(iri, *self._property_value(value), notes)
        elif tag in ("holds_over_chain", "equivalent_to_chain", "transitive_over"):
            chain = ((iri,) if tag == "transitive_over" else ()) + tuple(map(self._iri, value.split()))
            if len(chain) < 2:
                raise ValueError("a chain needs two relations")
            yield Axiom(iri, v.PROPERTY_CHAIN, Chain(chain), notes)
        elif tag.startswith("is_"):
            if value.lower() not in ("true", "false"):
                raise ValueError("neither true nor false")
            if value.lower() == "true" and tag in CHARACTERISTICS:
                yield Axiom(iri, v.TYPE, CHARACTERISTICS[tag], notes)
            else:
                predicate = v.DEPRECATED if tag == "is_obsolete" else v.OIO + tag
                yield Axiom(iri, predicate, Text(value.lower(), datatype=TRUE.datatype), notes)
        else:
            yield Axiom(iri, v.OIO + tag, Text(unescape(value)), notes)

    def _iri(self, word: str) -> str:
        if len(word.split()) != 1:
            raise ValueError("not one identifier")
        return self.ids.iri(unescape(word))

    def _class_expression(self, value: str) -> Value:
        relation, _, target = value.partition(" ")
        return Some(self._iri(relation), self._iri(target.strip())) if target else self._iri(value)

    def _subject(self, iri: str, clause: Clause) -> Value:
        """With the gci qualifiers, a clause holds only for the part of the class that has that relation."""
        qualifiers = dict(clause.qualifiers)
        if "gci_relation" in qualifiers and "gci_filler" in qualifiers:
            condition = Some(self._iri(qualifiers["gci_relation"]), self._iri(qualifiers["gci_filler"]))
            return Combination(v.INTERSECTION_OF, (iri, condition))
        return iri

    def _property_value(self, value: str) -> tuple[str, Value]:
        relation, quoted, bare, datatype = _groups(_PROPERTY_VALUE, value)
        if bare and not datatype:
            return self._iri(relation), self._iri(bare)
        datatype = "" if datatype in ("", "xsd:string") else self._iri(datatype)
        return self._iri(relation), Text(unescape(quoted or bare), datatype=datatype)

    def _qualifiers(self, clause: Clause) -> Annotations:
        return tuple(
            (self.ids.iri(key if ":" in key else TEXT_TAGS.get(key, v.OIO + key)), Text(value))
            for key, value in clause.qualifiers
            if key not in ("gci_relation", "gci_filler")
        )


def _xref_notes(listing: str) -> Annotations:
    return tuple((v.XREF, Text(xref)) for xref in xref_ids(listing))
