"""JSON-LD."""

import json
import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Mapping
from functools import partial
from itertools import takewhile
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, MAX_TERM_CHARACTERS, TOO_DEEP, TOO_LONG
from kg.formats.parsed import BASE, Parsed, Written
from kg.formats.rdf.blank_nodes import added_triples
from kg.formats.rdf.blocks import Block, BlockRemoval
from kg.formats.rdf.collector import TripleCollector
from kg.formats.rdf.insertion import Insertion, Located, PropertyOrder, Statement, indent_at
from kg.formats.rdf.layout import Abbreviations, Description, Object, describe, output_prefixes, shared_blanks
from kg.formats.rdf.triples import is_blank
from kg.formats.spelling import Spelling
from kg.formats.text import TextEdit, decode, edited, line_at
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Text
from kg.model.data import Term, Triple

_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
_DEEPEST = 2 * MAX_NESTING + 50  # an expression takes an object and an array
_LONGEST = MAX_TERM_CHARACTERS + 2  # with its quotation marks


def checked_json(content: bytes) -> tuple[str, Any]:
    """Its text and its value, within the limits."""
    text = decode(content).removeprefix("\ufeff")
    for depth, token in _structure(text):
        if depth > _DEEPEST or len(token[0]) > _LONGEST:
            raise ContentError(TOO_DEEP if depth > _DEEPEST else TOO_LONG, line_at(text, token.start()))
    try:
        return text, json.loads(text)
    except ValueError as error:
        problem = f"the JSON is cut off or malformed: {getattr(error, 'msg', error)}."
        raise ContentError(problem, getattr(error, "lineno", None)) from error


def read(content: bytes) -> Parsed:
    text, _ = checked_json(content)
    collector = TripleCollector()
    parser = pyoxigraph.parse(text, format=RdfFormat.JSON_LD, base_iri=BASE, lenient=True)
    try:
        collector.add(filter(_is_mapped, parser))
    except (SyntaxError, MemoryError) as error:
        if "remote context" in str(error):
            raise ContentError("its @context is a remote file, which is not fetched. Paste it in.") from error
        raise ContentError(f"not valid JSON-LD: {str(error)[:300]}.") from error
    return collector.parsed({p: iri for p, iri in parser.prefixes.items() if iri.endswith(tuple("/#_:"))})


def _is_mapped(quad: Quad) -> bool:
    """JSON-LD ignores a key that its context does not define, but the lenient parser keeps it."""
    return ":" in quad.predicate.value and (not isinstance(quad.object, NamedNode) or ":" in quad.object.value)


def _structure(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    depth = 0
    for token in _STRUCTURE.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        yield depth, token


def write(graphs: Mapping[str, list[Triple]], prefixes: Mapping[str, str], spelling: Spelling) -> Written:
    triples = [triple for graph in graphs.values() for triple in graph]
    prefixes = {prefix: iri for prefix, iri in output_prefixes(prefixes, triples).items() if prefix}
    # A prefix that is also a scheme in use would capture those IRIs.
    iris = (t if isinstance(t, str) else t.datatype for terms in (*triples, prefixes.values()) for t in terms)
    schemes = {iri.partition(":")[0] for iri in iris}
    prefixes = {prefix: iri for prefix, iri in prefixes.items() if prefix not in schemes}
    writer = _Writer(prefixes, spelling)
    nodes: list[object] = []
    shared = shared_blanks(graphs)
    for name, graph in graphs.items():
        members = [writer.node(about) for about in describe(graph, shared)]
        nodes += [{"@id": spelling.iri(name), "@graph": members}] if name else members
    context = {p: iri if iri[-1] in "/#:" else {"@id": iri, "@prefix": True} for p, iri in prefixes.items()}
    return Written((_dumps({"@context": context, "@graph": nodes}) + "\n").encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, spelling: Spelling) -> Written | None:
    """Changes only the nodes that it must, in a file that is one list of them."""
    text, warnings = decode(content), list[str]()
    document = json.loads(text.removeprefix("\ufeff"))
    if not (spans := _node_spans(text)) or len(parsed.graphs or ()) > 1:
        return None
    if parsed.main_graph and (isinstance(document, list) or "@id" not in document):
        return None
    context = document.get("@context") if isinstance(document, dict) else None
    usable = {p: iri for p, iri in parsed.prefixes.items() if isinstance(context, dict) and context.get(p) == iri}
    writer = _Writer(
        {p: iri for p, iri in usable.items() if iri[-1] in "/#:"}, spelling, has_defaults=usable != context
    )
    nodes, triples = _Nodes(text, spans, context, writer), added_triples(delta.added, text)
    if delta.removed:
        removal = BlockRemoval(nodes.blocks(), delta.removed, triples)
        text = edited(text, removal.edits(text, partial(nodes.trimmed, removal), nodes.rewritten, nodes.cut))
        nodes, triples, warnings = _Nodes(text, _node_spans(text), context, writer), removal.added, removal.warnings
    if triples:
        if not nodes.spans:
            return None
        insertion = Insertion(text, nodes.located(), parsed.triples, ",\n" + nodes.margin)
        extend = partial(nodes.extended, insertion.properties, bool(delta.removed))
        text = edited(text, insertion.edits(triples, extend, lambda about: nodes.spelt(writer.node(about))))
    return Written(text.encode(), warnings=warnings)


def _node_spans(text: str) -> list[tuple[int, int]]:
    """Of the members of the outermost list, or of that under "@graph"."""
    tokens = _structure(text)
    depth, opening = next(tokens)
    if opening[0] == "{":
        keys = (token for depth, token in tokens if depth == 1 and token[0] == '"@graph"')
        depth, opening = next(tokens, (depth, opening)) if next(keys, None) else (depth, opening)
    inside = takewhile(lambda one: one[0] >= depth, tokens) if opening[0] == "[" else ()
    ends = [token.start() + (at == depth) for at, token in inside if (at, token[0]) in ((depth + 1, "{"), (depth, "}"))]
    return list(zip(ends[::2], ends[1::2], strict=True))


class _Nodes:
    """The nodes of a file, read one by one under its context, and written back in its layout."""

    def __init__(self, text: str, spans: list[tuple[int, int]], context: object, writer: "_Writer") -> None:
        self.spans = spans
        self._text, self._context, self._writer = text, context, writer
        self._first = 0  # of those that are not cut
        start, end = spans[0] if spans else (0, 0)
        self.margin = indent_at(text, start) or ""
        inner = re.search(r"\n([ \t]*)", text[start:end])
        self._unit = (inner[1].removeprefix(self.margin) or "  ") if inner else None

    def blocks(self) -> list[Block]:
        return [Block(*span, self._read([self._node(*span)])) for span in self.spans]

    def located(self) -> list[Located]:
        terms = self._context.items() if isinstance(self._context, dict) else ()
        keys = {"@id", "@context", *(term for term, meaning in terms if meaning == "@id")}
        nodes = (self._node(*span) for span in self.spans)
        outline = [{key: one[key] for key in keys & one.keys()} | {"urn:block": at} for at, one in enumerate(nodes)]
        subjects = {int(number[0]): subject for subject, _, number in self._read(outline) if not is_blank(subject)}
        return [Located(*span, subjects.get(at, "")) for at, span in enumerate(self.spans)]

    def trimmed(self, removal: BlockRemoval, block: Block) -> list[TextEdit] | None:
        """Takes whole values out of a node."""
        node = self._node(block.start, block.end)
        identity = {key: node[key] for key in ("@id", "id", "@context") if key in node}
        parts = [(key, value) for key in node if key not in identity for value in _listed(node[key])]
        stays = removal.replacements(
            block, [self._read([identity | {key: value}]) for key, value in parts], in_place=False
        )
        if not stays or not identity:
            return None
        for key in {key for (key, _), kept in zip(parts, stays, strict=True) if not kept}:
            node[key] = [value for (other, value), kept in zip(parts, stays, strict=True) if kept and other == key]
            if not node[key]:
                del node[key]
        return [TextEdit(block.start, block.end, self.spelt(node))]

    def rewritten(self, triples: list[Triple], shared: Container[Term]) -> str:
        return f",\n{self.margin}".join(self.spelt(self._writer.node(about)) for about in describe(triples, shared))

    def cut(self, block: Block) -> TextEdit:
        """With the comma before it or, if it is the first, after it. Ask in the file's order."""
        at = bisect_left(self.spans, block[:2])
        if at > self._first:
            return TextEdit(self.spans[at - 1][1], block.end)
        self._first += 1
        return TextEdit(block.start, self.spans[at + 1][0] if at + 1 < len(self.spans) else block.end)

    def extended(
        self, order: PropertyOrder, is_changed: bool, block: Located, statements: list[Statement]
    ) -> list[TextEdit] | None:
        """Unless a removal has changed lines already, no new key goes last, where the line above would need a comma."""
        node, new = self._node(block.start, block.end), self._writer.node(Description(None, statements))
        terms = self._context if isinstance(self._context, dict) else {}
        if not is_changed and "\n" not in self._text[block.start : block.end]:  # its one line stays as it is
            return None
        if "@context" in node or any(key in terms or key == "@type" for key in new):  # these may mean something else
            return None
        present, keys = list(map(self._expanded, node)), list(node)
        for key in reversed([key for key in new if key not in node]):
            at = order.place(self._expanded(key), present) if keys[1:] else 1
            keys.insert(at := max(min(at, len(keys) - (not is_changed)), 1), key)
            present.insert(at, self._expanded(key))
        merged = {key: node.get(key, new.get(key)) for key in keys}
        merged |= {key: [*_listed(new[key]), *_listed(node[key])] for key in new.keys() & node.keys()}
        return [TextEdit(block.start, block.end, self.spelt(merged))]

    def spelt(self, node: dict[str, Any]) -> str:
        return json.dumps(node, indent=self._unit, ensure_ascii=False).replace("\n", "\n" + self.margin)

    def _expanded(self, key: str) -> str:
        prefix, _, local = key.partition(":")
        namespace = self._context.get(prefix) if isinstance(self._context, dict) else None
        return v.TYPE if key == "@type" else namespace + local if isinstance(namespace, str) else key

    def _node(self, start: int, end: int) -> dict[str, Any]:
        return dict(json.loads(self._text[start:end]))

    def _read(self, nodes: list[dict[str, Any]]) -> list[Triple]:
        document = json.dumps({"@context": self._context, "@graph": nodes})
        parser = pyoxigraph.parse(document, format=RdfFormat.JSON_LD, base_iri=BASE, lenient=True)
        return TripleCollector(keep_labels=True).add(filter(_is_mapped, parser))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _dumps(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


class _Writer:
    """Where a context has more than prefixes, it writes every value in full, so that no default applies to it."""

    def __init__(self, prefixes: Mapping[str, str], spelling: Spelling, *, has_defaults: bool = True) -> None:
        self._has_defaults = has_defaults
        self._short = Abbreviations(prefixes)
        self._spelling = spelling

    def node(self, about: Description) -> dict[str, Any]:
        properties: dict[str, list[Any]] = {}
        for predicate, value in about.statements:
            if predicate == v.TYPE and isinstance(value, str):
                properties.setdefault("@type", []).append(self._name(value))
            else:
                properties.setdefault(self._name(predicate), []).append(self._object(value))
        identity = {"@id": self._name(about.subject)} if about.subject else {}
        return identity | {key: values if len(values) > 1 else values[0] for key, values in properties.items()}

    def _object(self, value: Object) -> dict[str, Any] | str:
        if isinstance(value, Text):
            value = self._spelling.text(value)
            if not (self._has_defaults or value.language or value.datatype):
                return value.value
            marks = {"@language": value.language, "@type": value.datatype and self._name(value.datatype)}
            return {"@value": value.value} | {key: mark for key, mark in marks.items() if mark}
        if isinstance(value, str):
            return {"@id": self._name(value)}
        return {"@list": list(map(self._object, value))} if isinstance(value, list) else self.node(value)

    def _name(self, iri: str) -> str:
        return self._short.get(iri) or self._spelling.iri(iri)
