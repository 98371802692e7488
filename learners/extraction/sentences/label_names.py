"""What the labels of users' files mean."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from kg.errors import InputError
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from kg.model.names import normalise
from learners.extraction.sentences.pairs import NONE, READINGS, Example, Reading

Meanings: TypeAlias = Mapping[str, Reading]  # by label; reversed where the label's subject is the relation's object
_NAMES = {
    Reading(NONE): "none other no_relation unrelated negative na false",
    Reading(IS_A): "is-a is-an hyponym hyponym-of subclass subclass-of kind-of type-of instance-of broader",
    Reading(IS_A, True): "hypernym-of superclass-of has-subclass has-kind narrower",
    Reading(PART_OF): "part-of is-part-of part-whole component-whole component-of meronym meronym-of",
    Reading(PART_OF, True): "has-part has-component whole-part holonym-of consists-of",
    Reading(RELATED_TO, True): "caused-by effect-of due-to results-from",
    Reading(SYNONYM): "synonym synonym-of same-as abbreviation abbreviation-of alias",
}


def _key(label: str) -> str:
    return normalise(label).replace(" ", "")


_USUAL = {_key(name): reading for reading, names in _NAMES.items() for name in names.split()}


def meanings(labels: Iterable[str], overrides: Iterable[str] = ()) -> Meanings:
    """Each override is NAME=REL. A label that nothing explains is an association."""
    labels, chosen = sorted(set(labels)), dict(_USUAL)
    readings = {_key(str(reading)): reading for reading in READINGS}
    for override in overrides:
        name, _, relation = override.rpartition("=")
        if not name or _key(relation) not in readings:
            choices = ", ".join(str(reading).replace(" ", "-") for reading in READINGS)
            raise InputError(f"--label {override}: give NAME=REL, where REL is one of {choices}.")
        if _key(name) not in map(_key, labels):
            raise InputError(f"--label {override}: no sentence has that label. They have: {', '.join(labels[:30])}.")
        chosen[_key(name)] = readings[_key(relation)]
    return {label: chosen.get(_key(label), Reading(RELATED_TO)) for label in labels}


def translated(example: Example, meanings: Meanings) -> Example:
    relation, inverse = meanings[example.reading.relation]
    reading = Reading(relation, inverse != example.reading.reversed)
    return Example(example.pair, reading if reading in READINGS else Reading(relation))
