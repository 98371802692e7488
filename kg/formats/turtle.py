"""Turtle: reading it, and appending axioms without touching a line."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

import pyoxigraph
from pyoxigraph import Literal, RdfFormat

from kg.errors import FileError
from kg.formats.parsed import BASE, Parsed, decode, line_ending
from kg.formats.triples import to_axioms
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, Value


def read(content: bytes, name: object) -> Parsed:
    parser = pyoxigraph.parse(decode(content, name), format=RdfFormat.TURTLE, base_iri=BASE)
    try:
        triples = list(dict.fromkeys(parser))
    except SyntaxError as error:
        problem = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        raise FileError(name, f"not valid Turtle: {problem}.", error.lineno) from error
    return Parsed(triples, to_axioms(triples), parser.prefixes)


def patch(content: bytes, additions: Sequence[Axiom]) -> bytes:
    text = decode(content, "the source")
    parser = pyoxigraph.parse(text, format=RdfFormat.TURTLE, base_iri=BASE)
    for _ in parser:  # the prefixes in force at the end are known only after reading
        pass
    prefixes = parser.prefixes
    lines = [] if text.endswith("\n") else [""]
    for subject, axioms in groupby(additions, key=lambda axiom: axiom.subject):
        statements = [f"{_term(a.predicate, prefixes)} {_term(a.value, prefixes)}" for a in axioms]
        block = f"{_term(subject, prefixes)} " + " ;\n    ".join(statements) + " ."
        lines += ["", *block.split("\n")]
    return content + "".join(line + line_ending(text) for line in lines).encode()


def _term(value: Value, prefixes: Mapping[str, str]) -> str:
    if isinstance(value, Text):
        literal = str(Literal(value.value, language=value.language or None))
        return f"{literal}^^{_term(value.datatype, prefixes)}" if value.datatype else literal
    if isinstance(value, Some):
        parts = (v.OWL + "Restriction", v.OWL + "onProperty", value.property, v.OWL + "someValuesFrom", value.filler)
        return "[ a {} ; {} {} ; {} {} ]".format(*(_term(part, prefixes) for part in parts))
    assert isinstance(value, str)
    if value == v.TYPE:
        return "a"
    options = [
        f"{prefix}:{value[len(namespace) :]}"
        for prefix, namespace in sorted(prefixes.items())
        if value.startswith(namespace) and re.fullmatch(r"(\w[\w-]*)?", value[len(namespace) :], re.ASCII)
    ]
    return min(options, key=len, default=f"<{value.removeprefix(BASE)}>")
