"""Turtle and its family: N-Triples, N-Quads and TriG."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import pyoxigraph
from pyoxigraph import RdfFormat

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, TOO_LONG
from kg.formats.parsed import BASE, Parsed, Written
from kg.formats.rdf.blank_nodes import added_triples
from kg.formats.rdf.blocks import Block, BlockRemoval
from kg.formats.rdf.collector import TRIPLE_TERMS, TripleCollector
from kg.formats.rdf.layout import Abbreviations, Description, Object, describe, output_prefixes, shared_blanks
from kg.formats.rdf.triples import Term, Triple, is_blank, n_triples, quoted
from kg.formats.rdf.turtle_trimming import trimmed
from kg.formats.repairs import Repairs
from kg.formats.spelling import Spelling
from kg.formats.text import TextEdit, decode, edited, line_at, plain
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Text

_LINE_BASED = (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS)
_STRING = "|".join(rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\r\n]*)|(?P<string>{_STRING})(?:@(?P<tag>[^\s,;.\])<}}]+))?|<(?P<iri>[^<>"\n]*)>"""
    r"""|<<|(?:[^\s"'<\#.{}\[\](),;\\\ufeff]++|\\.|\.++(?=[\w:%\\-]))++|[^\s\ufeff]""",
    re.DOTALL,
)


def read(content: bytes, form: RdfFormat) -> Parsed:
    text = plain(decode(content))
    if text.count("<<") > MAX_NESTING:  # nested ones crash Oxigraph
        for token in _TOKEN.finditer(text):
            if token[0] == "<<":
                raise ContentError(TRIPLE_TERMS, line_at(text, token.start()))
    collector = TripleCollector()
    try:
        return collector.parsed(_parse(text, form, collector)[1])
    except ContentError:
        # Repairing looks at every token, which a correct file can do without.
        collector = TripleCollector()
        return collector.parsed(_parse(_repaired(text, collector.repairs), form, collector)[1])


def _parse(text: str, form: RdfFormat, collector: TripleCollector) -> tuple[list[Triple], dict[str, str]]:
    parser = pyoxigraph.parse(text, format=form, base_iri=BASE)
    try:
        return collector.add(parser), parser.prefixes
    except SyntaxError as error:
        problem = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        raise ContentError(f"not valid {form.name}: {problem[:300]}.", error.lineno) from error
    except MemoryError as error:
        raise ContentError(TOO_LONG) from error


def _repaired(text: str, repairs: Repairs) -> str:
    def repair(token: re.Match[str]) -> str:
        if token["tag"]:
            return f"{token['string']}@{repairs.language(token['tag'])}"
        if not token["iri"] or "\\u" in token["iri"].lower():
            return token[0]
        try:
            if re.match(r"\s*[A-Za-z][\w+.-]*:", token["iri"]):
                return f"<{repairs.iri(token['iri'])}>"
            return f"<{repairs.iri(BASE + token['iri']).removeprefix(BASE)}>"
        except ContentError as error:
            raise ContentError(error.problem, line_at(text, token.start())) from error

    return _TOKEN.sub(repair, text)


def write(
    graphs: Mapping[str, list[Triple]], prefixes: Mapping[str, str], spelling: Spelling, form: RdfFormat
) -> Written:
    if form in _LINE_BASED:
        return Written(
            "".join(line for name, triples in graphs.items() for line in _lines(triples, name, spelling)).encode()
        )
    prefixes = output_prefixes(prefixes, (triple for triples in graphs.values() for triple in triples))
    writer, shared = _Writer(prefixes, spelling), shared_blanks(graphs)
    header = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in prefixes.items())
    return Written((header + "".join(writer.graph(name, describe(t, shared)) for name, t in graphs.items())).encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, spelling: Spelling, form: RdfFormat) -> Written:
    text, edits, warnings = decode(content), list[TextEdit](), list[str]()
    triples = added_triples(delta.added, text)
    if delta.removed:
        blocks = list(_blocks(text, form))
        removal = BlockRemoval([block for block, _ in blocks], delta.removed, triples)
        writer = _Writer(_constant_prefixes(text, parsed.prefixes), spelling)
        trim = partial(_trimmed, text, form, {block.start: above for block, above in blocks}, removal, writer)
        edits += removal.edits(text, trim, lambda *rest: writer.statements(describe(*rest)), form not in _LINE_BASED)
        triples, warnings = removal.added, removal.warnings
    if form in _LINE_BASED:
        added = "".join(_lines(triples, parsed.main_graph, replace(spelling, base="")))
    else:
        added = _Writer(parsed.prefixes, spelling).graph(parsed.main_graph, describe(triples)) if triples else ""
    opening = "\n" if added and not text.endswith(("\n", "\r")) else ""
    output = edited(text, [*edits, TextEdit(len(text), len(text), opening + added)])
    return Written(output.encode(), warnings=warnings)


def _constant_prefixes(text: str, prefixes: Mapping[str, str]) -> dict[str, str]:
    """Those that the file binds in one way only. Another may mean something else where a block lies."""
    bindings = set(re.findall(r"(?i)prefix\s+(\S*):\s*<([^>]*)>", text))
    return {prefix: iri for prefix, iri in prefixes.items() if sum(bound == prefix for bound, _ in bindings) == 1}


def _trimmed(
    text: str, form: RdfFormat, directives: Mapping[int, str], removal: BlockRemoval, writer: "_Writer", block: Block
) -> list[TextEdit] | None:
    """Takes whole objects out of a statement. `directives` are those above each block, by its start."""

    def read(statement: str) -> list[Triple]:
        collector = TripleCollector(keep_labels=True)
        return _parse(directives[block.start] + _repaired(plain(statement), collector.repairs), form, collector)[0]

    tokens = list(_TOKEN.finditer(text, block.start, block.end))
    return trimmed(tokens, lambda parts: removal.replacements(block, list(map(read, parts))), writer.term)


def _lines(triples: list[Triple], graph: str, spelling: Spelling) -> Iterator[str]:
    spelt = ((spelling.iri(s), p, spelling.iri(o) if isinstance(o, str) else spelling.text(o)) for s, p, o in triples)
    return n_triples(spelt, spelling.blank_node(graph) if is_blank(graph) else graph)


def _blocks(text: str, form: RdfFormat) -> Iterator[tuple[Block, str]]:
    """Each with the directives that it is read under."""
    directives, collector = "", TripleCollector(keep_labels=True)
    for start, end in _statement_spans(text):
        statement = _repaired(plain(text[start:end]), collector.repairs)
        if re.match(r"(?i)@?(prefix|base|version)\s", statement):
            directives += statement + "\n"
        else:
            triples = _parse(directives + statement.removesuffix(".") + " .", form, collector)[0]
            yield Block(start, end, triples), directives


def _statement_spans(text: str) -> Iterator[tuple[int, int]]:
    first, end = None, 0
    for token in _TOKEN.finditer(text):
        if token[0] in "{}":  # what precedes "{" names the graph, and "}" may stand for a full stop
            if first and token[0] == "}":
                yield first.start(), end
            first = None
        elif not token["comment"]:
            first, end = first or token, token.end()
            if token[0] == "." or (token["iri"] is not None and first[0].lower() in ("prefix", "base")):
                yield first.start(), end
                first = None


class _Writer:
    def __init__(self, prefixes: Mapping[str, str], spelling: Spelling) -> None:
        self._short = Abbreviations(prefixes)
        self._spelling = spelling

    def graph(self, name: str, descriptions: list[Description]) -> str:
        body = self.statements(descriptions)
        return f"\n{self._object(name, '')} {{{body}}}\n" if name else body

    def statements(self, descriptions: list[Description]) -> str:
        subjects = (self._object(about.subject, "") if about.subject else "[]" for about in descriptions)
        return "".join(f"\n{s} {self._properties(d, '    ')} .\n" for s, d in zip(subjects, descriptions, strict=True))

    def term(self, value: Term) -> str:
        return self._object(value, "")

    def _properties(self, about: Description, indent: str, separator: str = "") -> str:
        return (separator or f" ;\n{indent}").join(
            f"{'a' if predicate == v.TYPE else self._object(predicate, '')} {self._object(value, indent)}"
            for predicate, value in about.statements
        )

    def _object(self, value: Object, indent: str) -> str:
        if isinstance(value, Text):
            value = self._spelling.text(value)
            suffix = (
                f"@{value.language}" if value.language else value.datatype and "^^" + self._object(value.datatype, "")
            )
            return quoted(value.value) + suffix
        if isinstance(value, str):
            if is_blank(value):
                return self._spelling.blank_node(value)
            return self._short.get(value) or f"<{self._spelling.iri(value)}>"
        if isinstance(value, list):
            return f"( {' '.join(self._object(member, indent) for member in value)} )"
        flat = all(isinstance(part, str | Text) for _, part in value.statements)
        return f"[ {self._properties(value, indent + '    ', ' ; ' if flat else '')} ]"
