"""Syntax errors in words. Oxigraph reads ahead, so its place is rough, and what it “expected” there misleads."""

import re

from kg.sparql.lexer import declarations, tokens
from kg.sparql.messages import Context

_PLACE = re.compile(r"error at (\d+):(\d+): (?:expected (?:one of )?)?(.*)", re.DOTALL)
_SENTENCE = re.compile(r"[A-Z]\w*(?: [\w*]+){3,}")  # among the keywords and ranges of characters


def readable(message: str, text: str, context: Context) -> str:
    found = list(tokens(text))
    declared = {*context.prefixes, "_", *(parts[1].text[:-1] for parts in declarations(found))}
    used = (token.text.partition(":")[0] for token in found if token.is_iri and token.text[0] != "<")
    if (unknown := next((prefix for prefix in used if prefix not in declared), None)) is not None:
        return f"the prefix “{unknown[:100]}:” is not declared."
    if not (parts := _PLACE.fullmatch(message)):
        return message[:300]
    line, column = "".join(text.split("\n")[int(parts[1]) - 1 :][:1]), int(parts[2])
    near = line[max(column - 41, 0) : column].strip()
    place = f"it goes wrong by line {parts[1]}, column {column}" + f", in “{near}”" * bool(near)
    return ". ".join([place, *_SENTENCE.findall(parts[3])]) + "."
