"""From a typed class expression to its structure."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from kg.errors import InputError
from kg.formats.limits import MAX_NESTING
from kg.formats.manchester.writer import CARDINALITIES, FACETS, KEYWORDS, QUANTIFIERS
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Combination, Items, Node, Text, Value, expression

_MOST_CHARACTERS = 10_000
# A quote closes only at the end of a word, so that 'Peyer's patch' needs no backslash.
_TOKEN = re.compile(
    r"""['‘’](?P<name>(?:\\.|[^\\])*?)(?P<closed>['’](?=[\s(){},]|$)|$)"""
    r"""|["“](?P<text>(?:\\.|[^\\"”])*)["”](?:@(?P<language>[\w-]+)|\^\^(?P<datatype>[\w:]+))?"""
    r"""|(?P<word><[^\s<>=\d][^\s<>]*>|[^\s(){}\[\],<>"]+)|[<>]=?|\S""",
    re.DOTALL,
)
_RESTRICTING = {*QUANTIFIERS, *CARDINALITIES, "self"}
_NUMBER = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{1,30})?")


class Names(Protocol):
    """Finds the IRIs of what an expression names. Each method raises InputError for a name that it lacks."""

    def of_class(self, name: str) -> str: ...
    def of_property(self, name: str, *, has_data: bool) -> str: ...
    def of_individual(self, name: str) -> str: ...


class ExpressionToken(NamedTuple):
    """A keyword, a sign, a name or a text."""

    kind: str  # "name", "text", or else the keyword or sign itself
    value: Text
    start: int
    end: int
    is_open: bool = False  # more letters would belong to it


def tokens(typed: str) -> list[ExpressionToken]:
    """Words that follow each other are one name, as if they had quotes around them."""
    found: list[ExpressionToken] = []
    was_word = False
    for match in _TOKEN.finditer(typed):
        word = match["word"]
        is_word = bool(word) and word.lower() not in KEYWORDS
        if is_word and was_word and not (found[1:] and found[-2].kind in CARDINALITIES):
            start = found.pop().start
            found.append(ExpressionToken("name", Text(typed[start : match.end()]), start, match.end(), True))
        elif is_word or match["name"] is not None:
            name = word or re.sub(r"\\(.)", r"\1", match["name"])
            found.append(ExpressionToken("name", Text(name), *match.span(), not match["closed"]))
        elif match["text"] is not None:
            datatype = match["datatype"] and v.XSD + v.local_name(match["datatype"])
            text = Text(re.sub(r"\\(.)", r"\1", match["text"]), (match["language"] or "").lower(), datatype or "")
            found.append(ExpressionToken("text", text, *match.span()))
        else:
            found.append(ExpressionToken(match[0].lower(), Text(match[0]), *match.span()))
        was_word = is_word
    return found


def read_expression(typed: str, names: Names) -> Value:
    if len(typed) > _MOST_CHARACTERS:
        raise InputError(f"An expression may have at most {_MOST_CHARACTERS:,} characters.")
    return _Reader(re.sub(r"(?i)^\s*equivalent ?to:?\s", "", typed).strip(), names).whole()


class _Reader:
    def __init__(self, typed: str, names: Names) -> None:
        self._typed, self._names, self._depth = typed, names, 0
        self._ahead = [ExpressionToken("end", Text(""), len(typed), len(typed)), *reversed(tokens(typed))]

    def whole(self) -> Value:
        for token in self._ahead:
            if token.is_open and self._typed[token.start] in "'‘’":
                raise InputError(f"The quote before “{token.value.value[:40]}” is not closed.")
        found = self._union()
        self._take("“and”, “or” or the end", "end")
        return found

    def _union(self) -> Value:
        return self._joined(
            v.UNION_OF, ("or",), lambda: self._joined(v.INTERSECTION_OF, ("and", "that"), self._primary)
        )

    def _joined(self, operator: str, words: tuple[str, ...], read: Callable[[], Value]) -> Value:
        members = [read()]
        while self._skips(*words):
            members.append(read())
        flat = (m.members if isinstance(m, Combination) and m.operator == operator else (m,) for m in members)
        # The OWL API writes named classes first, and an OBO stanza has its genus first.
        members = sorted(dict.fromkeys(one for some in flat for one in some), key=lambda one: not isinstance(one, str))
        return Combination(operator, tuple(members)) if members[1:] else members[0]

    def _primary(self) -> Value:
        self._depth += 1
        if self._depth > MAX_NESTING // 4:  # each level may hold a union, an intersection and their lists
            raise InputError(f"An expression may be nested at most {MAX_NESTING // 4} levels deep.")
        found = self._unnested()
        self._depth -= 1
        return found

    def _unnested(self) -> Value:
        if self._skips("not"):
            return Node(((v.TYPE, v.CLASS), (v.OWL + "complementOf", self._primary())))
        if self._skips("("):
            found = self._union()
            self._take("“)”", ")")
            return found
        if self._skips("{"):
            members = self._listed(lambda: self._names.of_individual(self._name("an individual")), "}")
            return Node(((v.TYPE, v.CLASS), (v.OWL + "oneOf", members)))
        if self._skips("inverse"):
            is_bracketed = self._skips("(")
            relation = self._names.of_property(self._name("a relation"), has_data=False)
            if is_bracketed:
                self._take("“)”", ")")
            return self._restriction(lambda _: Node(((v.INVERSE_OF, relation),)))
        name = self._name("a concept or a relation")
        if self._ahead[-1].kind in _RESTRICTING:
            return self._restriction(lambda has_data: self._names.of_property(name, has_data=has_data))
        return self._names.of_class(name)

    def _restriction(self, relation: Callable[[bool], Value]) -> Value:
        word = self._take("“some”, “only”, “value”, “min”, “max” or “exactly”", *_RESTRICTING).kind
        said: dict[str, Value] = {v.TYPE: v.RESTRICTION}
        if word in CARDINALITIES:
            if not re.fullmatch("[0-9]{1,9}", self._ahead[-1].value.value):
                raise self._missing("a whole number")
            number = Text(str(int(self._ahead.pop().value.value)), datatype=v.XSD + "nonNegativeInteger")
        following = self._ahead[-1]
        is_datatype = following.value.value.startswith(("xsd:", "rdfs:Literal"))
        is_literal = following.kind == "text" or bool(_NUMBER.fullmatch(following.value.value))
        has_filler = following.kind in ("name", "text", "(", "not", "{")
        if word in CARDINALITIES and not has_filler:  # nothing tells what kind of property it is
            with suppress(InputError):
                said[v.ON_PROPERTY] = relation(False)
            is_datatype = v.ON_PROPERTY not in said
        said[v.ON_PROPERTY] = relation(is_literal if word == "value" else is_datatype)
        filler = self._datatype if is_datatype else self._primary
        if word == "self":
            said[v.OWL + "hasSelf"] = TRUE
        elif word == "value":
            individual = self._literal() if is_literal else self._names.of_individual(self._name("an individual"))
            said[QUANTIFIERS[word]] = individual
        elif word in QUANTIFIERS:
            said[QUANTIFIERS[word]] = filler()
        elif has_filler:
            said |= {CARDINALITIES[word][1]: number, v.OWL + ("onDataRange" if is_datatype else "onClass"): filler()}
        else:
            said[CARDINALITIES[word][0]] = number
        return expression(said.items())

    def _datatype(self) -> Value:
        prefix, _, local = self._name("a datatype").partition(":")
        if not local.isalnum():
            raise InputError(f"“{prefix}:{local}” is no datatype.")
        datatype = v.STANDARD_PREFIXES[prefix] + local

        def facet() -> Value:
            sign = self._take("one of <, <=, > and >=", *FACETS).kind
            return Node(((v.XSD + FACETS[sign], self._literal()),))

        if not self._skips("["):
            return datatype
        limits = self._listed(facet, "]")
        return expression(
            [(v.TYPE, v.DATATYPE), (v.OWL + "onDatatype", datatype), (v.OWL + "withRestrictions", limits)]
        )

    def _literal(self) -> Text:
        if number := self._ahead[-1].kind == "name" and _NUMBER.fullmatch(self._ahead[-1].value.value):
            return Text(self._ahead.pop().value.value, datatype=v.XSD + ("decimal" if number[1] else "integer"))
        return self._take("a number, or a text in double quotes", "text").value

    def _listed(self, read: Callable[[], Value], closing: str) -> Items:
        members = [read()]
        while self._skips(","):
            members.append(read())
        self._take(f"“{closing}”", closing)
        return Items(tuple(members))

    def _name(self, what: str) -> str:
        return self._take(what, "name", "text").value.value

    def _skips(self, *kinds: str) -> bool:
        return self._ahead[-1].kind in kinds and bool(self._ahead.pop())

    def _take(self, what: str, *kinds: str) -> ExpressionToken:
        if self._ahead[-1].kind not in kinds:
            raise self._missing(what)
        return self._ahead.pop()

    def _missing(self, what: str) -> InputError:
        _, _, start, end, _ = self._ahead[-1]
        before = self._typed[:start].strip()
        place = f"after “{'…' * (len(before) > 40)}{before[-40:]}”" if before else "at its start"
        return InputError(
            f"The expression needs {what} {place}" + f", and has “{self._typed[start:end]}”" * (start < end) + "."
        )
