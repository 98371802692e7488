"""Turtle and its family: N-Triples, N-Quads and TriG."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import takewhile

import pyoxigraph
from pyoxigraph import RdfFormat

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, TOO_LONG
from kg.formats.parsed import BASE, Parsed, Written
from kg.formats.rdf.blank_nodes import added_triples
from kg.formats.rdf.blocks import Block, BlockRemoval
from kg.formats.rdf.collector import TRIPLE_TERMS, TripleCollector
from kg.formats.rdf.insertion import Insertion, Located, Statement
from kg.formats.rdf.layout import describe, output_prefixes, shared_blanks
from kg.formats.rdf.triples import is_blank, n_triples
from kg.formats.rdf.turtle_editing import extended, trimmed
from kg.formats.rdf.turtle_writer import TurtleWriter
from kg.formats.repairs import Repairs
from kg.formats.spelling import Spelling
from kg.formats.text import TextEdit, cut, decode, edited, line_at, plain
from kg.model.axioms import Delta
from kg.model.data import Triple

_LINE_BASED = (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS)
_STRING = "|".join(rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|{q}(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'")
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\r\n]*)|(?P<string>{_STRING})(?:@(?P<tag>[^\s,;.\])<}}]+))?|<(?P<iri>[^<>"\n]*)>"""
    r"""|<<|(?:[^\s"'<\#.{}\[\](),;\\\ufeff]++|\\.|\.++(?=[\w:%\\-]))++|[^\s\ufeff]""",
    re.DOTALL,
)
_GAP = r"(?:[\s\ufeff]++|\#[^\r\n]*+)*+"
_WORD = rf"""{_STRING}|<[^<>"\n]*>|(?:[^\s"'<\#.{{}}\\\ufeff]++|\\.|\.++(?=[\w:%\\-]))++"""
# In TriG, "}" may stand for a full stop.
_STATEMENT = re.compile(
    rf"""{_GAP}(?P<statement>(?i:prefix\s{_GAP}[^\s<]*|base){_GAP}<[^<>"\n]*>|(?:{_GAP}(?:{_WORD}))*+(?:{_GAP}\.)?)"""
    rf"""(?:(?<!\.){_GAP}(?P<opening>\{{)|{_GAP}(?P<closing>\}}))?""",
    re.DOTALL,
)
_DIRECTIVE = re.compile(r"(?i)@?(prefix|base|version)[\s<]")
_BINDING = re.compile(r"(?i)prefix\s+(\S*):\s*<([^>]*)>")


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
    writer, shared = TurtleWriter(prefixes, spelling), shared_blanks(graphs)
    header = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in prefixes.items())
    return Written((header + "".join(writer.graph(name, describe(t, shared)) for name, t in graphs.items())).encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, spelling: Spelling, form: RdfFormat) -> Written:
    text, warnings = decode(content), list[str]()
    triples = added_triples(delta.added, text)
    writer = TurtleWriter.for_file(text, _constant_prefixes(text, parsed.prefixes), spelling)
    if delta.removed:
        blocks = list(_blocks(text, form))
        removal = BlockRemoval([block for block, _ in blocks], delta.removed, triples)
        trim = partial(_trimmed, text, form, {block.start: above for block, above in blocks}, removal, writer)
        cut_out = (lambda block: cut(text, block.start, block.end)) if form in _LINE_BASED else None
        edits = removal.edits(text, trim, lambda *rest: writer.statements(describe(*rest)), cut_out)
        text, triples, warnings = edited(text, edits), removal.added, removal.warnings
    if triples:
        text = edited(text, _insertions(text, parsed, triples, writer, spelling, form))
    return Written(text.encode(), warnings=warnings)


def _insertions(
    text: str, parsed: Parsed, triples: list[Triple], writer: TurtleWriter, spelling: Spelling, form: RdfFormat
) -> Iterable[TextEdit]:
    def lines(some: list[Triple]) -> str:
        return "".join(_lines(some, parsed.main_graph, replace(spelling, base="")))

    is_line_based = form in _LINE_BASED
    if not (blocks := _located(text, form, parsed.main_graph)):
        added = lines(triples) if is_line_based else writer.graph(parsed.main_graph, describe(triples))
        return [TextEdit(len(text), len(text), "\n" * (not text.endswith(("\n", "\r")) and bool(text)) + added)]
    insertion = Insertion(text, blocks, parsed.triples, "\n" if is_line_based else "\n\n")
    if is_line_based:
        return insertion.lines(triples, lambda some: lines(some).removesuffix("\n"))

    def extend(block: Located, statements: list[Statement]) -> list[TextEdit] | None:
        tokens = list(_TOKEN.finditer(text, block.start, block.end))
        return extended(tokens, statements, insertion.properties, writer, parsed.prefixes)

    return insertion.edits(triples, extend, writer.statement)


def _located(text: str, form: RdfFormat, graph: str) -> list[Located]:
    """The statements that additions may go beside. Only their subjects are parsed, all in one go."""
    spans, outline = list[tuple[int, int]](), list[str]()
    for match in _STATEMENT.finditer(text):
        statement, first = match["statement"], _TOKEN.match(text, match.start("statement"))
        if match["opening"] or _DIRECTIVE.match(statement):
            outline.append(statement + "\n" + (match["opening"] or ""))
        elif first and statement.endswith("."):
            subject = "_:unnamed" if first[0] in ("[", "(") else first[0]
            outline.append(f'{subject} <urn:block> "{len(spans)}" .')
            spans.append(match.span("statement"))
        outline += ["}"] * bool(match["closing"])
    collector, is_trig = TripleCollector(), form is RdfFormat.TRIG
    _parse(_repaired(plain("\n".join(outline)), collector.repairs), RdfFormat.TRIG, collector)
    return [
        Located(*spans[int(number[0])], "" if is_blank(subject) else subject)
        for subject, _, number in collector.graph(graph if is_trig else "")
    ]


def _constant_prefixes(text: str, prefixes: Mapping[str, str]) -> dict[str, str]:
    """Those that the file binds at its start, and in one way only. Another may mean something else where a block is."""
    statements = (match["statement"] for match in _STATEMENT.finditer(text))
    first = dict(_BINDING.findall("\n".join(takewhile(_DIRECTIVE.match, statements))))
    bindings = Counter(prefix for prefix, _ in set(_BINDING.findall(text)))
    return {prefix: iri for prefix, iri in prefixes.items() if prefix in first and bindings[prefix] == 1}


def _trimmed(
    text: str, form: RdfFormat, directives: Mapping[int, str], removal: BlockRemoval, writer: TurtleWriter, block: Block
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
    for match in _STATEMENT.finditer(text):
        if match["opening"] or not match["statement"]:  # what precedes "{" names the graph
            continue
        start, end = match.span("statement")
        statement = _repaired(plain(text[start:end]), collector.repairs)
        if _DIRECTIVE.match(statement):
            directives += statement + "\n"
        else:
            triples = _parse(directives + statement.removesuffix(".") + " .", form, collector)[0]
            yield Block(start, end, triples), directives
