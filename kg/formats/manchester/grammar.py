"""The tokens, names and expressions of a file in Manchester syntax, as OWL 2's constructs."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, TOO_DEEP
from kg.formats.manchester.writer import FACETS, KEYWORDS
from kg.formats.owl.reader import literal
from kg.formats.owl.structure import Argument, Form
from kg.formats.parsed import BASE
from kg.formats.repairs import Repairs
from kg.formats.text import line_at
from kg.model import vocabulary as v
from kg.model.axioms import Blank, Text

T = TypeVar("T")

_NAME = r"""<(?![=\s\d"])[^<>"\n]*>|'(?:[^'\\\n]|\\.)*'|[^\s(){}\[\],<>"^?\ufeff]++"""
_TOKEN = re.compile(
    rf"""(?:[\s\ufeff]++|\#[^\r\n]*+)*+(?P<token>"(?P<text>(?:[^"\\]++|\\.)*+)"(?:\^\^(?P<datatype>{_NAME})"""
    rf"""|@(?P<tag>[\w-]+))?|->|{_NAME}|[<>]=?|.|\Z)""",
    re.DOTALL,
)
_NUMBER = re.compile(r"[+-]?(?:\d+|(?P<decimal>\d*\.\d+))(?P<float>(?:[eE][+-]?\d+)?[fF])?", re.ASCII)
_BUILT_IN = {"rdf": v.RDF, "rdfs": v.RDFS, "owl": v.OWL, "xsd": v.XSD}
_BARE = {name: v.XSD + name for name in ("integer", "decimal", "float", "string")} | {
    "Thing": v.THING,
    "Nothing": v.NOTHING,
}
_RESTRICTIONS = {"some": "SomeValuesFrom", "only": "AllValuesFrom", "value": "HasValue", "Self": "HasSelf"}
_RESTRICTIONS |= {"min": "MinCardinality", "max": "MaxCardinality", "exactly": "ExactCardinality"}
_DATATYPES = (v.XSD, v.RDF + "PlainLiteral", v.RDF + "langString", v.RDF + "XML", v.RDFS + "Literal", v.OWL + "r")


class FileToken(NamedTuple):
    """A word, a sign or a literal."""

    text: str
    start: int
    end: int
    literal: re.Match[str] | None


class ManchesterGrammar:
    """A cursor over the tokens. `kinds` has the frame keyword of each entity, which tells data from objects."""

    def __init__(self, text: str) -> None:
        self.prefixes: dict[str, str] = {}
        self.kinds: dict[tuple[str, str], None] = {}
        self.repairs = Repairs()
        self.tokens = [
            FileToken(m["token"], *m.span("token"), m if m["text"] is not None else None) for m in _TOKEN.finditer(text)
        ]
        self.tokens += self.tokens[-1:] * 2
        self.at = 0
        self._text, self._depth = text, 0

    def ahead(self, steps: int = 0) -> str:
        return self.tokens[self.at + steps].text

    def skips(self, *words: str) -> bool:
        self.at += (is_there := self.ahead() in words)
        return is_there

    def expect(self, word: str) -> None:
        if not self.skips(word):
            raise self.missing(f"“{word}”")

    def missing(self, what: str) -> ContentError:
        found = f"and “{self.ahead()[:60]}” does" if self.ahead() else "and the file ends"
        return self.error(f"not valid Manchester syntax: {what} should stand here, {found}.")

    def error(self, problem: str) -> ContentError:
        return ContentError(problem, line_at(self._text, self.tokens[self.at].start))

    def listed(self, read: Callable[[], T], separator: str = ",") -> list[T]:
        found = [read()]
        while self.skips(separator):
            found.append(read())
        return found

    def is_name(self) -> bool:
        word = self.ahead()
        if word[:1] in "<'" and len(word) > 1 and word != "<=":
            return True
        is_word = re.match(r"[\w:%]", word) and not word.endswith(":") and not _NUMBER.fullmatch(word)
        return bool(is_word) and (word not in KEYWORDS and word not in _RESTRICTIONS)

    def iri(self, what: str = "a name") -> str:
        if not self.is_name():
            raise self.missing(what)
        iri = self.resolved(self.ahead())
        self.at += 1
        return iri

    def resolved(self, name: str) -> str:
        prefix, colon, local = ("", "", name[1:-1]) if name[0] == "'" else name.partition(":")
        if name[0] == "<":
            iri = name[1:-1] if colon else BASE + name[1:-1]
        elif not colon:
            iri = self.prefixes.get("", BASE) + (local or name)
            iri = (
                iri
                if name not in _BARE or any((iri, kind) in self.kinds for kind in ("Class", "Datatype"))
                else _BARE[name]
            )
        elif (namespace := self.prefixes.get(prefix, _BUILT_IN.get(prefix))) is not None:
            iri = namespace + local.replace("\\", "")
        else:
            raise self.error(f"the prefix “{prefix[:100]}:” is not declared.")
        return self.repairs.iri(iri)

    def is_literal(self) -> bool:
        return bool(self.tokens[self.at].literal or _NUMBER.fullmatch(self.ahead())) or self.ahead() in (
            "true",
            "false",
        )

    def literal(self) -> Text:
        if not self.is_literal():
            raise self.missing("a literal")
        word, _, _, match = self.tokens[self.at]
        if match:
            text = re.sub(r'\\(["\\])', r"\1", match["text"]).replace("\r\n", "\n")
            found = literal(
                text, match["tag"] or "", self.resolved(match["datatype"]) if match["datatype"] else "", self.repairs
            )
        elif number := _NUMBER.fullmatch(word):
            kind = "float" if number["float"] else "decimal" if number["decimal"] else "integer"
            found = Text(word.rstrip("fF"), datatype=v.XSD + kind)
        else:
            found = Text(word, datatype=v.XSD + "boolean")
        self.at += 1
        return found

    def individual(self) -> Argument:
        if self.ahead().startswith("_:"):
            self.at += 1
            return Blank(self.ahead(-1)[2:])
        return self.iri("an individual")

    def value(self) -> Argument:
        return self.literal() if self.is_literal() else self.individual()

    def annotations(self) -> list[Form]:
        """Those that stand before an axiom or another annotation."""
        return self.nested(lambda: self.listed(self.annotation)) if self.skips("Annotations:") else []

    def annotation(self) -> Form:
        return Form("Annotation", (*self.annotations(), self.iri("an annotation property"), self.value()))

    def role(self) -> Argument:
        if not self.skips("inverse"):
            return self.iri("a property")
        is_bracketed, role = self.skips("("), self.iri("a property")
        if is_bracketed:
            self.expect(")")
        return Form("ObjectInverseOf", (role,))

    def is_data_property(self, role: Argument) -> bool:
        return (role, "DataProperty") in self.kinds

    def nested(self, read: Callable[[], T]) -> T:
        self._depth += 1
        if self._depth > MAX_NESTING // 2:
            raise self.error(TOO_DEEP)
        found = read()
        self._depth -= 1
        return found

    def expression(self, family: str = "Object") -> Argument:
        """A class, or with the family "Data" a data range."""

        def conjunction() -> Argument:
            members = [self._primary(family)]
            while self.skips("and", "that"):
                members.append(self._primary(family))
            return Form(f"{family}IntersectionOf", tuple(members)) if members[1:] else members[0]

        members = self.listed(conjunction, "or")
        return Form(f"{family}UnionOf", tuple(members)) if members[1:] else members[0]

    def _primary(self, family: str) -> Argument:
        return self.nested(lambda: self._unnested(family))

    def _unnested(self, family: str) -> Argument:
        if self.skips("not"):
            return Form(f"{family}ComplementOf", (self._primary(family),))
        if self.skips("("):
            found = self.expression(family)
            self.expect(")")
            return found
        if self.skips("{"):
            members = self.listed(self.literal if family == "Data" else self.individual)
            self.expect("}")
            return Form(f"{family}OneOf", tuple(members))
        if family == "Object" and (self.ahead() == "inverse" or self.ahead(1) in _RESTRICTIONS):
            return self._restriction(self.role())
        name = self.iri("a class" if family == "Object" else "a datatype")
        if family == "Object" or not self.skips("["):
            return name
        facets = [part for facet in self.listed(self._facet) for part in facet]
        self.expect("]")
        return Form("DatatypeRestriction", (name, *facets))

    def _facet(self) -> tuple[str, Text]:
        name = FACETS.get(self.ahead()) or v.local_name(self.ahead().strip("<>"))
        self.at += bool(name)
        return (v.RDF if name == "langRange" else v.XSD) + name, self.literal()

    def _restriction(self, role: Argument) -> Form:
        if not self.skips(*_RESTRICTIONS):
            raise self.missing("“some”, “only”, “value”, “min”, “max”, “exactly” or “Self”")
        kind, parts = _RESTRICTIONS[self.ahead(-1)], [role]
        if is_counted := kind.endswith("Cardinality"):
            if not re.fullmatch("[0-9]{1,100}", self.ahead()):
                raise self.missing("a whole number")
            parts.insert(0, int(self.ahead()))
            self.at += 1
        family = (
            "Data"
            if self.is_data_property(role) or ((role, "ObjectProperty") not in self.kinds and self._is_at_data())
            else "Object"
        )
        if kind == "HasValue":
            parts.append(self.value())
        elif kind != "HasSelf" and (not is_counted or self.is_name() or self.ahead() in ("(", "{", "not", "inverse")):
            # The OWL API writes these for a cardinality without a filler.
            filler = self._primary(family)
            parts += [filler] * (not is_counted or filler not in (v.THING, v.RDFS + "Literal"))
        return Form(family + kind, tuple(parts))

    def _is_at_data(self) -> bool:
        """For a property that only an import declares."""
        start = self.at
        while self.skips("(", "{", "not"):
            pass
        name = (
            self.resolved(self.ahead())
            if self.is_name() and not self.ahead().startswith("_:") and not self.is_literal()
            else ""
        )
        is_data, self.at = self.is_literal() or name.startswith(_DATATYPES) or (name, "Datatype") in self.kinds, start
        return is_data
