"""Labels and class expressions with slots in place of the concepts that they name."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Some, Value, renaming
from kg.model.names import normalise

Words = tuple[str, ...]
ARTICLES = frozenset(("the", "a", "an"))
_MOST_WORDS, _LONGEST_NAME, _MOST_SLOTS, _MOST_SPANS = 24, 12, 3, 40


class Span(NamedTuple):
    """Words of a label that name a class."""

    start: int
    end: int
    iri: str


class Pattern(NamedTuple):
    """A form of label, and the logical definition that goes with it."""

    label: Words  # as ("{0}", "of", "{1}")
    expression: Value  # with "{0}" and "{1}" for IRIs


def words_of(label: str) -> Words:
    words = tuple(normalise(label).replace("{", " ").replace("}", " ").split())
    return words if len(words) <= _MOST_WORDS else ()


def phrases(words: Words) -> Iterator[tuple[int, int, str]]:
    """All but the whole."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words) - (not start)) + 1):
            yield start, end, " ".join(words[start:end])


def spans_in(words: Words, named: Callable[[str], Collection[str]]) -> list[Span]:
    return [Span(start, end, iri) for start, end, phrase in phrases(words) for iri in sorted(named(phrase))][
        :_MOST_SPANS
    ]


def readings(spans: Sequence[Span], most: int = _MOST_SLOTS) -> Iterator[tuple[Span, ...]]:
    """Each choice of spans that do not overlap. They must come by their starts."""
    for number, span in enumerate(spans):
        yield (span,)
        later = [other for other in spans[number + 1 :] if other.start >= span.end and other.iri != span.iri]
        yield from ((span, *rest) for rest in (readings(later, most - 1) if most > 1 else ()))


def label_template(words: Words, spans: Sequence[Span]) -> Words:
    template, position = list[str](), 0
    for number, span in enumerate(spans):
        template += [*words[position : span.start], slot(number)]
        position = span.end
    template += words[position:]
    # "A" is no article in "type A cell".
    return tuple(
        w for w, after in zip(template, [*template[1:], ""], strict=True) if w != "the" or not after.startswith("{")
    )


def slot(number: int) -> str:
    return f"{{{number}}}"


def with_slots(expression: Value, iris: Sequence[str]) -> Value:
    return _renamed(expression, {iri: slot(number) for number, iri in enumerate(iris)})


def filled(expression: Value, iris: Sequence[str]) -> Value:
    return _renamed(expression, {slot(number): iri for number, iri in enumerate(iris)})


def ordered(expression: Value) -> Value:
    """Equal for expressions that differ only in their order. Named classes come first."""
    if isinstance(expression, Combination):
        members = sorted(map(ordered, expression.members), key=lambda one: (not isinstance(one, str), repr(one)))
        return Combination(expression.operator, tuple(members))
    return Some(expression.property, ordered(expression.filler)) if isinstance(expression, Some) else expression


def id_space(iri: str) -> str:
    """Terms of one ontology tend to fill the same slots."""
    return iri.rpartition("_")[0] if iri.startswith(v.OBO) else iri.removesuffix(v.local_name(iri))


def _renamed(expression: Value, names: Mapping[str, str]) -> Value:
    return ordered(renaming(Axiom("", "", expression), names).value)
