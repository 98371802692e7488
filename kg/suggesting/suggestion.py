"""From a label to a whole term."""

import pickle
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from typing_extensions import TypedDict

from kg.curation.changes.input_validation import checked_name, checked_text
from kg.curation.changes.logical_definition import can_define, fits_syntax
from kg.errors import LimitError
from kg.files import write_atomically
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Value, classes_in, conjuncts
from kg.model.change import placeholder
from kg.model.concept import EXACT, IS_A, Association
from kg.model.names import normalise
from kg.model.reading import edges_stated
from kg.reasoning.reclassification import Position, position
from kg.reasoning.state import Current, State
from kg.suggesting.completion import Option, options
from kg.suggesting.neighbours import Scores, likely_parents, namesakes
from kg.suggesting.patterns import ClassNames, Completion, Defined, Patterns, mine

_VERSION = 2  # raise it whenever mining changes
_GROWTH = 0.02  # of the logical definitions, after which they are mined again
_MOST_LISTED, _LEAST_LISTED = 5, 0.05


class Candidate(TypedDict):
    """A concept that `suggest` offers."""

    iri: str
    label: str
    confidence: float


@dataclass(frozen=True)
class Suggestion:
    """All that can be told of a term from its label."""

    same_as: list[Candidate]
    parents: list[Candidate]
    relations: list[Association]
    definition: str | None
    equivalent_to: str | None
    confidence: float | None  # that the project's editors would write this very logical definition
    terms: dict[str, str]  # from the CURIEs in that to what the ontology's labels call them
    examples: list[str]  # concepts that have the same pattern


class Suggesting:
    """Keeps the mined patterns, which outlive most changes."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._lock = threading.Lock()
        self._kept: tuple[object, int, Patterns] | None = None

    def suggest(self, label: str, definition: str = "") -> Suggestion:
        state, label = self._current.state, checked_name(label, "A label")
        concepts, same = state.concepts, namesakes(label, state.concepts)
        parents = likely_parents(label, definition.strip() and checked_text(definition, "A definition"), concepts)
        if found := self.completion(label):
            place = _position(found.expression, state)
            same |= {iri: max(found.confidence, same.get(iri, 0)) for iri in place.equivalents}
            genera = (genus for genus in conjuncts(found.expression) if isinstance(genus, str))
            parents = {iri: score * (1 - found.confidence) for iri, score in parents.items()}
            parents |= dict.fromkeys(genera, found.confidence - 0.01) | dict.fromkeys(place.parents, found.confidence)
        listed = (
            _best(same, concepts),
            _best({iri: s for iri, s in parents.items() if same.get(iri, 0) < 0.8}, concepts),
        )
        # Another concept's logical definition would only be refused.
        if not found or any(same[iri] < 0.99 for iri in place.equivalents):
            return Suggestion(*listed, [], None, None, None, {}, [])
        edges = edges_stated("", v.SUBCLASS_OF, found.expression, state.profile)
        return Suggestion(
            *listed,
            [{"relation": relation, "object": target} for _, relation, target in edges if relation != IS_A],
            found.definition,
            found.text,
            round(found.confidence, 2),
            {concepts.prefixes.shorten(iri): name for iri, name in found.names.items()},
            found.examples,
        )

    def completion(self, label: str) -> Completion | None:
        state = self._current.recent_state
        found = self._patterns(state).complete(label, _live_vocabulary(state.concepts))
        return _usable(found, state) if found else None

    def is_taken(self, expression: Value) -> bool:
        """Whether a concept had this logical definition when the patterns were mined."""
        return expression in self._patterns(self._current.recent_state).defined

    def undefined(self) -> Iterator[tuple[str, Completion]]:
        """The ontology's concepts that fit a pattern and lack a logical definition."""
        state = self._current.state
        if (patterns := self._patterns(state)).expressions:
            defined = {one.concept for one in state.concepts.all_logical_definitions()}
            vocabulary, _ = _whole_vocabulary(state.concepts)
            for iri in (iri for iri in state.concepts.own_iris() if iri not in defined):
                found = patterns.complete(vocabulary.label(iri) or "", vocabulary)
                if found and found.expression not in patterns.defined and (usable := _usable(found, state)):
                    yield iri, usable

    def options(self, typed: str) -> list[Option]:
        """For the end of an expression."""
        return options(typed, state := self._current.state, self._patterns(state).nouns)

    def _patterns(self, state: State) -> Patterns:
        origin = _VERSION, state.folder.imported.digests, state.profile.model_dump_json()
        count, file = state.concepts.count_logical_definitions(), state.folder.derived / "patterns.pickle"

        def is_fresh() -> bool:
            return self._kept is not None and self._kept[0] == origin and abs(self._kept[1] - count) <= _GROWTH * count

        with self._lock:
            if not is_fresh():
                with suppress(FileNotFoundError, pickle.UnpicklingError, EOFError, AttributeError, ImportError):
                    self._kept = pickle.loads(file.read_bytes())
            if self._kept is None or not is_fresh():
                self._kept = origin, count, mined(state.concepts) if count else Patterns()
                write_atomically(file, pickle.dumps(self._kept))
            return self._kept[2]


def mined(concepts: Concepts) -> Patterns:
    (vocabulary, names), language = _whole_vocabulary(concepts), concepts.profile.language_of
    texts = {one.concept: one.text for one in concepts.all_definitions() if language(one.language) == language("")}
    own, defined = set(concepts.own_iris()), concepts.all_logical_definitions()
    return mine(
        [Defined(iri, vocabulary.label(iri) or "", texts.get(iri, ""), one) for iri, one in defined if iri in own],
        vocabulary,
        names,
    )


def _usable(found: Completion, state: State) -> Completion | None:
    is_live = (
        state.concepts.is_retired(iri) is False or state.entities.is_foreign(iri)
        for iri in classes_in(found.expression)
    )
    is_usable = can_define(state) and fits_syntax(found.expression, state) and all(is_live)
    return found._replace(text=state.entities.manchester.text(found.expression)) if is_usable else None


def _position(expression: Value, state: State) -> Position:
    new = placeholder("suggested", "")
    with suppress(LimitError), state.logic() as logic:
        return position(logic.reasoner, new, logic.formulas([Axiom(new, v.EQUIVALENT_CLASS, expression)]))
    return Position([], [], [])


def _best(scores: Scores, concepts: Concepts) -> list[Candidate]:
    iris = sorted((iri for iri in scores if scores[iri] >= _LEAST_LISTED), key=lambda iri: (-scores[iri], iri))
    return [
        {"iri": iri, "label": concepts.label(iri), "confidence": round(scores[iri], 2)} for iri in iris[:_MOST_LISTED]
    ]


def _live_vocabulary(concepts: Concepts) -> ClassNames:
    language = concepts.profile.language_of

    def named(phrase: str) -> set[str]:
        names = [name for name in concepts.named(phrase) if language(name.language) == language("")]
        return {name.concept for name in names if name.scope == "label"} or {
            n.concept for n in names if n.scope == EXACT
        }

    def label(iri: str) -> str | None:
        return concepts.label(iri) if concepts.names_of(iri) else None

    return ClassNames(cache(named), label, cache(concepts.hierarchy.parents))


def _whole_vocabulary(concepts: Concepts) -> tuple[ClassNames, dict[str, set[str]]]:
    """The same in memory, for thousands of labels, and the classes by their names."""
    bearers: dict[str, dict[str, set[str]]] = {"label": defaultdict(set), EXACT: defaultdict(set)}
    labels, parents = dict[str, str](), defaultdict[str, list[str]](list)
    for name in concepts.all_names(concepts.profile.language):
        if name.scope in bearers:
            bearers[name.scope][normalise(name.text)].add(name.concept)
            labels.setdefault(name.concept, name.text)
    for edge in concepts.all_edges():
        parents[edge.subject] += [edge.object] * (edge.relation == IS_A and edge.object in labels)
    named = {**bearers[EXACT], **bearers["label"]}
    return ClassNames(lambda phrase: named.get(phrase, ()), labels.get, lambda iri: parents.get(iri, ())), named
