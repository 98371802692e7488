"""What the labels of users' files mean."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from kg.errors import InputError
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from kg.model.names import normalise
from learners.extraction.sentences.pairs import NONE, RELATION_LABELS, LabelledPair, RelationLabel

# By a file's name for a label. It is reversed where the file's subject is the relation's object.
LabelMapping: TypeAlias = Mapping[str, RelationLabel]
_NAMES = {
    RelationLabel(NONE): "none other no_relation unrelated negative na false",
    RelationLabel(IS_A): "is-a is-an hyponym hyponym-of subclass subclass-of kind-of type-of instance-of broader",
    RelationLabel(IS_A, True): "hypernym-of superclass-of has-subclass has-kind narrower",
    RelationLabel(PART_OF): "part-of is-part-of part-whole component-whole component-of meronym meronym-of",
    RelationLabel(PART_OF, True): "has-part has-component whole-part holonym-of consists-of",
    RelationLabel(RELATED_TO, True): "caused-by effect-of due-to results-from",
    RelationLabel(SYNONYM): "synonym synonym-of same-as abbreviation abbreviation-of alias",
}


def _key(name: str) -> str:
    return normalise(name).replace(" ", "")


_USUAL = {_key(name): label for label, names in _NAMES.items() for name in names.split()}


def label_mapping(names: Iterable[str], overrides: Iterable[str] = ()) -> LabelMapping:
    """Each override is NAME=REL. A label that nothing explains is an association."""
    names, chosen = sorted(set(names)), dict(_USUAL)
    choices_by_key = {_key(str(label)): label for label in RELATION_LABELS}
    for override in overrides:
        name, _, relation = override.rpartition("=")
        if not name or _key(relation) not in choices_by_key:
            choices = ", ".join(str(label).replace(" ", "-") for label in RELATION_LABELS)
            raise InputError(f"--label {override}: give NAME=REL, where REL is one of {choices}.")
        if _key(name) not in map(_key, names):
            raise InputError(f"--label {override}: no sentence has that label. They have: {', '.join(names[:30])}.")
        chosen[_key(name)] = choices_by_key[_key(relation)]
    return {name: chosen.get(_key(name), RelationLabel(RELATED_TO)) for name in names}


def translated(example: LabelledPair, mapping: LabelMapping) -> LabelledPair:
    relation, inverse = mapping[example.label.relation]
    label = RelationLabel(relation, inverse != example.label.reversed)
    return LabelledPair(example.pair, label if label in RELATION_LABELS else RelationLabel(relation))
