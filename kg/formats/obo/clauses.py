"""Axioms as OBO clauses, spelt and ordered as the OWL API does it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from kg.formats.obo.mapping import (
    CHARACTERISTICS,
    CITED_TAGS,
    COMBINATIONS,
    FLAGS,
    ID_TAGS,
    SCOPES,
    TEXT_TAGS,
    OboIdentifiers,
)
from kg.formats.obo.syntax import QUOTED, escape, escape_xref, quote, unescape
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Combination, Items, Some, Text, Value

_OPENING = "id is_anonymous name namespace alt_id def comment subset synonym xref"
_ORDER = {
    "Term": f"{_OPENING} builtin is_a intersection_of union_of equivalent_to disjoint_from relationship property_value "
    "is_obsolete replaced_by consider created_by creation_date".split(),
    "Typedef": f"{_OPENING} property_value domain range builtin holds_over_chain is_anti_symmetric is_cyclic "
    "is_reflexive is_symmetric is_asymmetric is_transitive is_functional is_inverse_functional is_a equivalent_to "
    "disjoint_from inverse_of transitive_over relationship is_obsolete created_by creation_date replaced_by consider "
    "expand_assertion_to expand_expression_to is_metadata_tag is_class_level".split(),
}
_TAGS = {
    kind: {iri: tag for tag, iri in (TEXT_TAGS | CITED_TAGS | FLAGS | tags | COMBINATIONS).items()}
    for kind, tags in ID_TAGS.items()
}
_CHARACTERISTICS: dict[Value, str] = {iri: tag for tag, iri in CHARACTERISTICS.items()}
_SCOPES = SCOPES | {v.ALT_LABEL: "EXACT"}
_STANZA_KINDS: dict[Value, str] = {v.CLASS: "Term", v.RDFS + "Class": "Term", v.OBJECT_PROPERTY: "Typedef"}
_LOGICAL_IN_RDFS = (v.TYPE, v.SUBCLASS_OF, v.SUBPROPERTY_OF, v.DOMAIN, v.RANGE)
_UNGLOSSED = ("subset", "replaced_by", "consider")
_WORD = re.compile(rf"{QUOTED}|([^\s!{{]+)")


def order(kind: str, tag: str, value: str) -> tuple[object, ...]:
    tags = _ORDER.get(kind, _ORDER["Term"])
    words = [unescape(quoted or bare) for quoted, bare in _WORD.findall(value.partition(" ! ")[0])]
    words = [unescape(value)] if tag in TEXT_TAGS else words[:1] if tag == "xref" else words[:2]
    genus_first = len(words) if tag == "intersection_of" else 0
    return tags.index(tag) if tag in tags else len(tags), genus_first, [(word.lower(), word) for word in words]


def by_subject(axioms: Iterable[Axiom]) -> dict[str, list[Axiom]]:
    groups = defaultdict(list)
    for axiom in axioms:
        if isinstance(axiom.subject, str):
            groups[axiom.subject].append(axiom)
    return groups


def stanza_kind(axioms: Iterable[Axiom]) -> str | None:
    kinds = set()
    for axiom in axioms:
        if axiom.predicate == FLAGS["is_metadata_tag"]:
            kinds.add("Typedef")
        elif axiom.predicate == v.TYPE and axiom.value in _STANZA_KINDS:
            kinds.add(_STANZA_KINDS[axiom.value])
    return min(kinds, default=None)


def names(axioms: Iterable[Axiom]) -> dict[str, str]:
    """OBO gives a term one name: the first that is English or has no language."""
    texts = [(str(a.subject), a.value) for a in axioms if a.predicate == v.LABEL and isinstance(a.value, Text)]
    texts.sort(key=lambda pair: pair[1].language[:2] not in ("", "en"))
    return {iri: text.value for iri, text in reversed(texts)}


class ClauseWriter:
    """Writes axioms as the lines of OBO stanzas, and collects those that no line can state."""

    def __init__(self, ids: OboIdentifiers, labels: Mapping[str, str], default_namespace: str) -> None:
        self._id = ids.identifier
        self._labels = labels
        self._default_namespace = default_namespace
        self.inexpressible: list[Axiom] = []

    def stanza(self, kind: str, iri: str, axioms: Iterable[Axiom]) -> list[str]:
        return ["", f"[{kind}]", f"id: {self._id(iri)}", *self.clauses(kind, axioms)]

    def clauses(self, kind: str, axioms: Iterable[Axiom], present: Iterable[str] = ()) -> list[str]:
        """An axiom that no clause can state, beside the `present` tags, is added to `inexpressible`."""
        lines: dict[str, None] = {}
        tags = set(present)
        for axiom in axioms:
            if self._is_implicit(axiom):
                continue
            new = list(self._lines(kind, axiom))
            tag = new[0].partition(":")[0] if new else ""
            if not new or (tag in tags and tag in ("name", "def", "comment", "domain", "range", *COMBINATIONS)):
                self.inexpressible.append(axiom)
            else:
                lines.update(dict.fromkeys(new))
                tags.add(tag)
        return sorted(lines, key=lambda line: order(kind, *line.split(": ", 1)))

    def property_value(self, axiom: Axiom) -> Iterator[str]:
        if isinstance(value := axiom.value, Text):
            target = f"{quote(value.value)} {self._id(value.datatype or v.XSD + 'string')}"
        elif isinstance(value, str):
            target = self._id(value)
        else:
            return
        yield f"property_value: {self._id(axiom.predicate)} {target}{self._qualifiers(axiom)}"

    def _is_implicit(self, axiom: Axiom) -> bool:
        if axiom.predicate == v.TYPE:
            return axiom.value in _STANZA_KINDS or axiom.value == v.ANNOTATION_PROPERTY
        if axiom.predicate == v.OBO_NAMESPACE:
            return axiom.value == Text(self._default_namespace) and not axiom.annotations
        return axiom.predicate in (v.OBO_ID, v.SHORTHAND)

    def _lines(self, kind: str, axiom: Axiom) -> Iterator[str]:
        predicate, value, tag = axiom.predicate, axiom.value, _TAGS[kind].get(axiom.predicate, "")
        match value:
            case Text() if lines := list(self._text_lines(tag, axiom, value)):
                yield from lines
            case str() if predicate == v.TYPE and kind == "Typedef" and value in _CHARACTERISTICS:
                yield f"{_CHARACTERISTICS[value]}: true{self._qualifiers(axiom)}"
            case str() if tag in ID_TAGS[kind]:
                yield self._reference(tag, value, axiom)
            case Some(_, str()) if tag == "is_a":
                yield self._reference("relationship", value, axiom)
            case Items((str(first), str(second))) if predicate == v.PROPERTY_CHAIN and kind == "Typedef":
                if first == axiom.subject:
                    yield self._reference("transitive_over", second, axiom)
                else:
                    yield f"holds_over_chain: {self._id(first)} {self._id(second)}{self._qualifiers(axiom)}"
            case Combination(operator, members) if predicate == v.EQUIVALENT_CLASS and len(set(members)) > 1:
                nested = operator == v.INTERSECTION_OF
                if all(isinstance(m.filler if nested and isinstance(m, Some) else m, str) for m in members):
                    yield from (self._reference(_TAGS[kind][operator], member, axiom) for member in members)
            case _ if not predicate.startswith(v.OWL) and predicate not in _LOGICAL_IN_RDFS:
                yield from self.property_value(axiom)

    def _text_lines(self, tag: str, axiom: Axiom, text: Text) -> Iterator[str]:
        notes = [(key, note.value if isinstance(note, Text) else note) for key, note in axiom.annotations]
        xrefs = sorted((note for key, note in notes if key == v.XREF and isinstance(note, str)), key=str.lower)
        sources = "[" + ", ".join(map(escape_xref, xrefs)) + "]"
        if tag in CITED_TAGS:
            yield f"{tag}: {quote(text.value)} {sources}{self._qualifiers(axiom, v.XREF)}"
        elif axiom.predicate in _SCOPES or (tag == "name" and text.value != self._labels.get(str(axiom.subject))):
            types = [
                self._id(note) for key, note in axiom.annotations if key == v.SYNONYM_TYPE and isinstance(note, str)
            ]
            parts = [quote(text.value), _SCOPES.get(axiom.predicate, "EXACT"), *types[:1], sources]
            yield f"synonym: {' '.join(parts)}{self._qualifiers(axiom, v.XREF, v.SYNONYM_TYPE)}"
        elif axiom.predicate == v.XREF and text.value.strip():
            described = [quote(note) for key, note in notes if key == v.LABEL and isinstance(note, str)]
            target = escape(text.value, '!{"')
            yield f"xref: {' '.join([target, *described[:1]])}{self._qualifiers(axiom, v.LABEL)}"
        elif tag in FLAGS and text.datatype == TRUE.datatype and text.value in ("true", "false"):
            yield f"{tag}: {text.value}{self._qualifiers(axiom)}"
        elif tag in TEXT_TAGS and text.value.strip():
            yield f"{tag}: {escape(text.value)}{self._qualifiers(axiom)}"

    def _reference(self, tag: str, value: Value, axiom: Axiom) -> str:
        iris = [value.property, str(value.filler)] if isinstance(value, Some) else [str(value)]
        identifiers = list(map(self._id, iris))
        # A shorthand such as part_of needs no gloss.
        glossed = iris if ":" in identifiers[0] else iris[-1:]
        gloss = (
            " ".join(" ".join(self._labels.get(iri, "") for iri in glossed).split()) if tag not in _UNGLOSSED else ""
        )
        return f"{tag}: {' '.join(identifiers)}{self._qualifiers(axiom)}" + (f" ! {gloss}" if gloss else "")

    def _qualifiers(self, axiom: Axiom, *written: str) -> str:
        pairs = sorted(
            f"{self._qualifier(key)}={quote(note.value if isinstance(note, Text) else note)}"
            for key, note in axiom.annotations
            if key not in written and isinstance(note, str | Text)
        )
        return " {" + ", ".join(pairs) + "}" if pairs else ""

    def _qualifier(self, predicate: str) -> str:
        if predicate == v.XREF or (tag := _TAGS["Term"].get(predicate)) in TEXT_TAGS:
            return "xref" if predicate == v.XREF else str(tag)
        short = predicate.removeprefix(v.OIO) if predicate.startswith(v.OIO) else self._id(predicate)
        return short if predicate.startswith(v.OIO) or ":" in short else predicate
