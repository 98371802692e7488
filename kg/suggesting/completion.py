"""What may come next in a class expression that is being typed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from kg.errors import InputError
from kg.formats.manchester.reader import tokens
from kg.formats.manchester.writer import CARDINALITIES, QUANTIFIERS
from kg.model.names import normalise
from kg.reasoning.state import State

_MOST_OF_A_KIND = 5


class Option(NamedTuple):
    """Text for the end of an expression."""

    text: str
    start: int  # where it goes, in place of what is typed from there on
    remark: str


def options(typed: str, state: State, nouns: Mapping[str, str]) -> list[Option]:
    """`nouns` are what the ontology's labels call the classes that have none."""
    if not (found := tokens(typed)):
        return []
    last = found[-1]
    if last.kind == "name" and not last.is_open:
        return list(_keywords(last.value.value, "", len(typed), state, " " * (last.end == len(typed))))
    if last.kind != "name" and (last.end < len(typed) or not last.kind.isalpha()):
        return []
    begun, after = typed[last.start :].lstrip("'‘’"), list[Option]()
    if typed[last.start] not in "'‘’" and " " in begun:  # a keyword may have been begun after a name
        name, _, word = begun.rpartition(" ")
        after = list(_keywords(name, word, len(typed) - len(word), state))
    elif len(found) > 1 and typed[last.start] not in "'‘’":
        if (before := found[-2]).kind == "name":  # a quoted one
            return list(_keywords(before.value.value, begun, last.start, state))
        after = [Option("not", last.start, "")] * "not".startswith(begun.lower())
    return [*after, *_names(begun.strip(), last.start, state, nouns)] if begun.strip() else []


def _keywords(name: str, begun: str, start: int, state: State, gap: str = "") -> Iterator[Option]:
    words: list[str] = []
    with suppress(InputError):
        state.entities.of_property(name, has_data=False)
        words += [*QUANTIFIERS, *CARDINALITIES]
    with suppress(InputError):
        state.entities.of_class(name)
        words += ["and", "or"] * bool(begun)  # else the expression may be complete
    return (Option(gap + word, start, "") for word in words if word.startswith(begun.lower()))


def _names(begun: str, start: int, state: State, nouns: Mapping[str, str]) -> Iterator[Option]:
    concepts, name, key = state.concepts, state.entities.name, normalise(begun)

    def begin_so(names: Mapping[str, str]) -> list[str]:
        fitting = (iri for iri, text in names.items() if key and f" {key}" in f" {normalise(text)}")
        return sorted(fitting, key=lambda iri: (len(names[iri]), iri))[:_MOST_OF_A_KIND]

    properties = {iri: name(iri) for iri in (state.profile.part_of, *concepts.properties())}
    properties = {iri: text for iri, text in properties.items() if iri not in state.outline.retired_properties}
    yield from (Option(properties[iri], start, "relation") for iri in begin_so(properties))
    matches = concepts.search(begun, limit=_MOST_OF_A_KIND)
    yield from (Option(name(match.iri), start, match.curie) for match in matches)
    yield from (Option(name(iri), start, f"probably “{nouns[iri]}”") for iri in begin_so(nouns))
