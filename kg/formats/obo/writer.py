"""Axioms as OBO clauses: inserted into a file where the OWL API would put them, or as a new file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from kg.formats.obo import syntax
from kg.formats.obo.mapping import CHARACTERISTICS, COMBINATIONS, ID_TAGS, TAG_ORDER, TEXT_TAGS, Identifiers
from kg.formats.obo.syntax import Stanza, escape, quote
from kg.formats.parsed import decode, line_ending
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Chain, Combination, Some, Text, Value

_STANZA_KINDS: dict[Value, str] = {v.CLASS: "Term", v.RDFS + "Class": "Term", v.OBJECT_PROPERTY: "Typedef"}
_TAGS = {
    kind: {iri: tag for tag, iri in (TEXT_TAGS | tags | CHARACTERISTICS | COMBINATIONS).items()}
    for kind, tags in ID_TAGS.items()
}
_SCOPES = {predicate: scope.upper() for scope, predicate in v.OBO_SYNONYMS.items()}


def patch(content: bytes, additions: Sequence[Axiom]) -> bytes:
    text = decode(content, "the source")
    stanzas, _ = syntax.parse(text)
    ids = Identifiers(stanzas)
    existing = {ids.iri(stanza.first("id")): stanza for stanza in stanzas[1:]}
    labels = {iri: stanza.first("name") for iri, stanza in existing.items()} | _labels(additions)
    writer = _Clauses(ids, labels, stanzas[0].first("default-namespace"))
    # Keyed by the number of the line that they follow.
    clauses: dict[int, list[str]] = defaultdict(list)
    new_stanzas: dict[int, list[str]] = defaultdict(list)
    for iri, axioms in _by_subject(additions):
        if stanza := existing.get(iri):
            for clause in writer.clauses(stanza.kind, axioms):
                clauses[_clause_position(stanza, clause)].append(clause)
        elif kind := _kind(axioms):
            new_stanzas[_stanza_position(stanzas, kind, ids.identifier(iri))] += writer.stanza(kind, iri, axioms)

    ending = line_ending(text).encode()
    lines = content.split(b"\n")
    for number in sorted(clauses.keys() | new_stanzas.keys(), reverse=True):
        inserted = [line.encode() + ending[:-1] for line in clauses[number] + new_stanzas[number]]
        if number == len(lines):  # the last line had no line break
            lines[-1] += ending[:-1]
            inserted.append(b"")
        lines[number:number] = inserted
    return b"\n".join(lines)


def write(axioms: Sequence[Axiom], prefixes: Mapping[str, str]) -> bytes:
    """The classes and object properties, with those of their axioms that OBO can state."""
    ontology = next((str(a.subject) for a in axioms if a.value == v.ONTOLOGY and isinstance(a.subject, str)), "")
    subjects = _by_subject(axioms)
    header = ["format-version: 1.2"]
    header += [
        f"idspace: {prefix} {namespace}"
        for prefix, namespace in sorted(prefixes.items())
        if prefix and not namespace.startswith((v.OBO, v.OWL, v.RDF, v.RDFS, v.XSD))
    ]
    header += [f"import: {a.value}" for a in axioms if a.predicate == v.IMPORTS]
    if ontology:
        name = ontology.removeprefix(v.OBO).removesuffix(".owl") if ontology.startswith(v.OBO) else ontology
        header.append(f"ontology: {name}")
    writer = _Clauses(Identifiers(syntax.parse("\n".join(header))[0]), _labels(axioms), "")
    header += writer.clauses("Term", (a for a in axioms if a.subject == ontology and _is_header_note(a)))
    stanzas = sorted((kind, iri, about) for iri, about in subjects if (kind := _kind(about)))
    lines = header + [line for stanza in stanzas for line in writer.stanza(*stanza)]
    return "".join(line + "\n" for line in lines).encode()


def _is_header_note(axiom: Axiom) -> bool:
    return axiom.predicate not in _TAGS["Term"] and not axiom.predicate.startswith((v.OIO, v.OWL, v.RDF))


def _by_subject(axioms: Iterable[Axiom]) -> list[tuple[str, list[Axiom]]]:
    groups = defaultdict(list)
    for axiom in axioms:
        if isinstance(axiom.subject, str):
            groups[axiom.subject].append(axiom)
    return sorted(groups.items())


def _kind(axioms: Iterable[Axiom]) -> str | None:
    types = (a.value for a in axioms if a.predicate == v.TYPE)
    return next((_STANZA_KINDS[kind] for kind in types if kind in _STANZA_KINDS), None)


def _labels(axioms: Iterable[Axiom]) -> dict[str, str]:
    """OBO gives a term one name: the first that is English or has no language."""
    texts = [(str(a.subject), a.value) for a in axioms if a.predicate == v.LABEL and isinstance(a.value, Text)]
    texts.sort(key=lambda pair: pair[1].language[:2] not in ("", "en"))
    return {iri: text.value for iri, text in reversed(texts)}


def _order(clause: str) -> tuple[int, str]:
    tag, _, value = clause.partition(": ")
    first_value = value[1:].partition('" ')[0] if value.startswith('"') else value
    return TAG_ORDER.index(tag) if tag in TAG_ORDER else len(TAG_ORDER), first_value.lower()


def _clause_position(stanza: Stanza, clause: str) -> int:
    return max(old.line for old in stanza.clauses if _order(f"{old.tag}: {old.value}") <= _order(clause))


def _stanza_position(stanzas: Sequence[Stanza], kind: str, identifier: str) -> int:
    """After the last stanza that sorts before it: terms by ID, then Typedefs."""
    earlier = [s for s in stanzas if s.clauses and (s.kind, s.first("id")) < (kind, identifier)]
    return (earlier or stanzas)[-1].clauses[-1].line


class _Clauses:
    def __init__(self, ids: Identifiers, labels: Mapping[str, str], default_namespace: str) -> None:
        self._id = ids.identifier
        self._labels = labels
        self._default_namespace = default_namespace

    def stanza(self, kind: str, iri: str, axioms: Iterable[Axiom]) -> list[str]:
        return ["", f"[{kind}]", f"id: {self._id(iri)}", *self.clauses(kind, axioms)]

    def clauses(self, kind: str, axioms: Iterable[Axiom]) -> list[str]:
        return sorted(dict.fromkeys(line for axiom in axioms for line in self._lines(kind, axiom)), key=_order)

    def _lines(self, kind: str, axiom: Axiom) -> Iterator[str]:
        predicate, value, tags = axiom.predicate, axiom.value, _TAGS[kind]
        if isinstance(value, Text):
            yield from self._text_lines(axiom, value)
        elif predicate == v.TYPE:
            if isinstance(value, str) and value in tags:
                yield f"{tags[value]}: true"
        elif isinstance(value, str):
            if tags.get(predicate) in ID_TAGS[kind]:
                yield self._reference(tags[predicate], value, axiom)
            elif not predicate.startswith(v.OWL):
                yield f"property_value: {self._id(predicate)} {self._id(value)}{self._qualifiers(axiom)}"
        elif isinstance(value, Some) and predicate == v.SUBCLASS_OF:
            yield self._reference("relationship", value, axiom)
        elif isinstance(value, Chain) and predicate == v.PROPERTY_CHAIN:
            yield "holds_over_chain: " + " ".join(map(self._id, value.properties))
        elif isinstance(value, Combination) and predicate == v.EQUIVALENT_CLASS:
            members = [member for member in value.members if isinstance(member, str | Some)]
            if len(members) == len(value.members):
                yield from (self._reference(tags[value.operator], member, axiom) for member in members)

    def _text_lines(self, axiom: Axiom, text: Text) -> Iterator[str]:
        predicate, tag = axiom.predicate, _TAGS["Term"].get(axiom.predicate)
        xrefs = [note.value for key, note in axiom.annotations if key == v.XREF and isinstance(note, Text)]
        sources = "[" + ", ".join(escape(xref, ',]"{') for xref in xrefs) + "]"
        if predicate == v.OBO_ID or (tag == "namespace" and text.value == self._default_namespace):
            return
        if predicate == v.OBO_DEFINITION:
            yield f"def: {quote(text.value)} {sources}{self._qualifiers(axiom, v.XREF)}"
        elif predicate in _SCOPES or predicate == v.ALT_LABEL or self._is_second_label(axiom, text):
            types = [
                self._id(note) for key, note in axiom.annotations if key == v.SYNONYM_TYPE and isinstance(note, str)
            ]
            parts = [quote(text.value), _SCOPES.get(predicate, "EXACT"), *types[:1], sources]
            yield f"synonym: {' '.join(parts)}{self._qualifiers(axiom, v.XREF)}"
        elif predicate == v.XREF:
            descriptions = [
                quote(note.value) for key, note in axiom.annotations if key == v.LABEL and isinstance(note, Text)
            ]
            yield f"xref: {' '.join([escape(text.value), *descriptions[:1]])}{self._qualifiers(axiom, v.LABEL)}"
        elif predicate == v.DEPRECATED and text == TRUE:
            yield f"is_obsolete: true{self._qualifiers(axiom)}"
        elif tag in TEXT_TAGS:
            yield f"{tag}: {escape(text.value)}{self._qualifiers(axiom)}"
        else:
            datatype = self._id(text.datatype or v.XSD + "string")
            yield f"property_value: {self._id(predicate)} {quote(text.value)} {datatype}{self._qualifiers(axiom)}"

    def _is_second_label(self, axiom: Axiom, text: Text) -> bool:
        return axiom.predicate == v.LABEL and text.value != self._labels.get(str(axiom.subject))

    def _reference(self, tag: str, value: str | Some, axiom: Axiom) -> str:
        iris = [value] if isinstance(value, str) else [value.property, value.filler]
        label = " ".join(self._labels.get(iris[-1], "").split())
        return f"{tag}: {' '.join(map(self._id, iris))}{self._qualifiers(axiom)}" + (f" ! {label}" if label else "")

    def _qualifiers(self, axiom: Axiom, written: str = "") -> str:
        pairs = [
            f"{_TAGS['Term'].get(key) or key.removeprefix(v.OIO)}={quote(note.value)}"
            for key, note in axiom.annotations
            if key != written and isinstance(note, Text)
        ]
        return " {" + ", ".join(pairs) + "}" if pairs else ""
