"""Taking objects out of a Turtle statement or putting some in, and leaving the rest of its text as it is."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kg.formats.rdf.blocks import Replacement
from kg.formats.rdf.insertion import PropertyOrder, Statement, indent_at, nearest
from kg.formats.rdf.turtle_writer import TurtleWriter
from kg.formats.text import TextEdit
from kg.model import vocabulary as v
from kg.model.data import Term

Token = re.Match[str]


class _Object(NamedTuple):
    predicate: Token
    start: int
    end: int


def trimmed(
    tokens: Sequence[Token],
    replacements_of: Callable[[list[str]], list[Replacement] | None],
    write: Callable[[Term], str],
) -> list[TextEdit] | None:
    """`replacements_of` gets a statement for each object. None if the statement has to be written anew."""
    subject, *rest = (token for token in tokens if not token["comment"])
    text, objects = subject.string, [] if subject[0] in "[(" else list(_objects(rest))
    if not (
        replacements := objects
        and replacements_of([f"{subject[0]} {o.predicate[0]} {text[o.start : o.end]} ." for o in objects])
    ):
        return None
    staying = [one for one, replacement in zip(objects, replacements, strict=True) if replacement]
    edits = [
        TextEdit(o.start, o.end, write(replacement[2]))
        for o, replacement in zip(objects, replacements, strict=True)
        if isinstance(replacement, tuple)
    ]
    for place, one in enumerate(objects):
        if one in staying:
            continue
        siblings = [other for other in staying if other.predicate is one.predicate]
        earlier = [other for other in staying if other.start < one.start]
        if siblings and siblings[0].start > one.start:  # with the comma after it
            edits.append(TextEdit(one.start, objects[place + 1].start))
        elif siblings or (earlier and "#" not in text[earlier[-1].end : objects[objects.index(earlier[-1]) + 1].start]):
            edits.append(TextEdit(objects[place - 1].end, one.end))  # with the comma or semicolon before it
        else:  # with the semicolon after it, since it is the first or follows another's comment
            following = (other.predicate.start() for other in objects[place:] if other.predicate is not one.predicate)
            edits.append(TextEdit(one.predicate.start(), next(following, one.end)))
    return edits


def extended(
    tokens: Sequence[Token],
    statements: Sequence[Statement],
    order: PropertyOrder,
    writer: TurtleWriter,
    prefixes: Mapping[str, str],
) -> list[TextEdit] | None:
    """New lines go above one that a property begins, so that no old line changes. None if there is no such line."""
    subject, *rest = (token for token in tokens if not token["comment"])
    text, objects = subject.string, list(_objects(rest))
    predicates = list({one.predicate.start(): one.predicate for one in objects}.values())
    present = [_expanded(token[0], prefixes) for token in predicates]
    # A statement may end in a semicolon, with its full stop on a line of its own.
    starts = [*predicates, *rest[-1:] * (len(rest) > 1 and rest[-2][0] == ";")]
    indents = {at: indent for at, token in enumerate(starts) if (indent := indent_at(text, token.start())) is not None}
    if not indents:
        return None
    edits = []
    for predicate, value in statements:
        at = nearest(order.place(predicate, present), indents)
        indent = indents[at] if at < len(predicates) else indents.get(at - 1, "    ")
        line = f"{indent}{writer.predicate(predicate)} {writer.term(value, indent)} ;\n"
        edits.append(TextEdit(start := starts[at].start() - len(indents[at]), start, line))
    return edits


def _expanded(name: str, prefixes: Mapping[str, str]) -> str:
    prefix, _, local = name.partition(":")
    return v.TYPE if name == "a" else name[1:-1] if name[0] == "<" else prefixes.get(prefix, "") + local


def _objects(tokens: Sequence[Token]) -> Iterator[_Object]:
    predicate, own, depth = None, list[Token](), 0
    for token in (*tokens, None):
        if token is None or (depth == 0 and token[0] in (",", ";", ".")):
            if predicate and own:
                yield _Object(predicate, own[0].start(), own[-1].end())
            predicate, own = predicate if token and token[0] == "," else None, []
        elif predicate is None:
            predicate = token
        else:
            own.append(token)
            depth += (token[0] in ("[", "(")) - (token[0] in ("]", ")"))
