"""Functional syntax: reading it, and spelling constructs in it."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, TOO_DEEP
from kg.formats.owl.reader import LocatedAxiom, literal, read_entries
from kg.formats.owl.structure import ENTITY_TYPES, Argument, Form
from kg.formats.parsed import BASE, Parsed
from kg.formats.rdf.layout import Abbreviations
from kg.formats.repairs import Repairs
from kg.formats.spelling import UNIFORM, Spelling
from kg.formats.text import decode, line_at
from kg.model import vocabulary as v
from kg.model.axioms import Blank, Text

_NAME = r'<[^<>"\n]*>|(?:[^\s()<>"^\\]++|\\.)++'
_GAP = r"(?:[\s\ufeff]++|\#[^\r\n]*+)*+"
_TOKEN = re.compile(
    rf"""{_GAP}(?:(?P<open>[A-Za-z]*+)\s*\(|(?P<close>\))|(?P<name>{_NAME})"""
    rf"""|"(?P<text>(?:[^"\\]++|\\.)*+)"(?:\s*\^\^\s*(?P<datatype>{_NAME})|@(?P<tag>[^\s()]+))?|(?P<other>.|\Z))""",
    re.DOTALL,
)
_PREFIX = re.compile(rf"{_GAP}Prefix\s*\(\s*([^\s:()]*):\s*=\s*<([^<>\n]*)>\s*\)")
_BUILT_IN = {"rdf": v.RDF, "rdfs": v.RDFS, "owl": v.OWL, "xsd": v.XSD}


def read(content: bytes) -> Parsed:
    return FunctionalDocument(decode(content)).parsed()


class FunctionalDocument:
    """A file in functional syntax, parsed one axiom at a time."""

    def __init__(self, text: str) -> None:
        self.prefixes: dict[str, str] = {}
        self.iris: list[str] = []  # of the ontology and its version
        self.start = self.end = 0  # of what follows those, known once the entries have been read
        self._text = text
        self._repairs = Repairs()
        self._names: dict[str, Argument] = {}

    def parsed(self) -> Parsed:
        entries = self.entries()
        first = [entry for entry in [next(entries, None)] if entry]  # by now the header has been read
        return read_entries(self.iris, chain(first, entries), self.prefixes, self._repairs)

    def entries(self) -> Iterator[LocatedAxiom]:
        text, position = self._text, 0
        while prefix := _PREFIX.match(text, position):
            self.prefixes[prefix[1]], position = prefix[2], prefix.end()
        tokens = _TOKEN.finditer(text, position)
        token = next(tokens)
        try:
            if token["open"] != "Ontology":
                raise ContentError("not valid functional syntax: “Prefix(” or “Ontology(” should stand here.")
            self.start = token.end()
            stack: list[tuple[str, list[Argument]]] = []
            line, start = 1, 0
            for token in tokens:
                if token["open"] is not None:
                    if not stack:
                        line, start = line + text.count("\n", start, token.start("open")), token.start("open")
                    if len(stack) > MAX_NESTING:
                        raise ContentError(TOO_DEEP)
                    stack.append((token["open"], []))
                elif token["close"] and stack:
                    name, arguments = stack.pop()
                    if stack:
                        stack[-1][1].append(Form(name, tuple(arguments)))
                    else:
                        yield LocatedAxiom(Form(name, tuple(arguments)), line, start, token.end())
                elif token["close"]:
                    self.end, token = token.start("close"), next(tokens)
                    if token["other"] != "":
                        raise ContentError("the ontology has ended here. There is a “)” too many above.")
                    return
                elif stack:
                    stack[-1][1].append(self._leaf(token))
                elif isinstance(iri := self._leaf(token), str) and not start and len(self.iris) < 2:
                    self.iris.append(iri)
                    self.start = token.end()
                else:
                    raise ContentError("not valid functional syntax: an axiom should stand here.")
        except ContentError as error:
            raise ContentError(error.problem, line_at(text, token.end())) from error

    def _leaf(self, token: re.Match[str]) -> Argument:
        if token["name"]:
            return self._name(token["name"])
        if token["text"] is None:
            problem = "a quotation mark is missing" if token["other"] == '"' else f"“{token['other']}” is out of place"
            raise ContentError(f"{problem}." if token["other"] else "the file is cut off, or a “)” is missing.")
        text = re.sub(r'\\(["\\])', r"\1", token["text"]) if "\\" in token["text"] else token["text"]
        datatype = self._name(token["datatype"]) if token["datatype"] else ""
        if not isinstance(datatype, str):
            raise ContentError(f"“{token['datatype']}” is no datatype.")
        return literal(text.replace("\r\n", "\n"), token["tag"] or "", datatype, self._repairs)

    def _name(self, name: str) -> Argument:
        if name not in self._names:
            self._names[name] = self._resolve(name)
        return self._names[name]

    def _resolve(self, name: str) -> Argument:
        prefix, colon, local = name.partition(":")
        if name[0] == "<":
            return self._repairs.iri(name[1:-1] if colon else BASE + name[1:-1])
        if re.fullmatch("[0-9]{1,100}", name):
            return int(name)
        if prefix == "_":
            return Blank(local)
        if not colon:
            raise ContentError(f"“{name[:100]}” is neither an IRI nor a prefixed name.")
        if (namespace := self.prefixes.get(prefix, _BUILT_IN.get(prefix))) is None:
            raise ContentError(f"the prefix “{prefix[:100]}:” is not declared.")
        return self._repairs.iri(namespace + local.replace("\\", ""))


class FunctionalSerialiser:
    """Writes a construct as text in functional syntax."""

    def __init__(self, prefixes: Mapping[str, str], spelling: Spelling = UNIFORM) -> None:
        self._short = Abbreviations(prefixes)
        self._spelling = spelling

    def __call__(self, argument: Argument, parent: str = "") -> str:
        match argument:
            case str():
                return self._short.get(argument) or f"<{self._spelling.iri(argument)}>"
            case Text():
                text, language, datatype = self._spelling.text(argument)
                suffix = f"@{language}" if language else datatype and "^^" + self(datatype)
                return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' + suffix
            case Blank(label):
                return "_:" + label.removeprefix("_:")
            case Form(name, arguments):
                inner = " ".join([self(part, name) for part in arguments])
                bare = name == "FacetRestriction" or (name in ENTITY_TYPES and parent != "Declaration")
                return inner if bare else f"{name}({inner})"
        return str(argument)
