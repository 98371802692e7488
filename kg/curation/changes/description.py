"""What a change does, in sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kg.curation.changes.patch import is_plain
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text, Value, unwrapped
from kg.model.declarations import own_part
from kg.model.reading import edges_in, name_scopes
from kg.reasoning.state import State
from kg.reasoning.verbaliser import Verbaliser

_BOOKKEEPING = {v.TYPE, v.OBO_ID, v.OBO_NAMESPACE, v.SKOS + "inScheme", v.CHANGE_NOTE, *v.CREDITING, *v.DATING}


class Described(NamedTuple):
    """A sentence for each axiom that comes and goes."""

    added: list[str]
    removed: list[str]


def describe(delta: Delta, state: State, *, in_full: bool = False) -> Described:
    """`in_full`, it has the concepts' IDs and each axiom's annotations."""
    own, skipped = own_part(delta), set() if delta.is_exact else _BOOKKEEPING
    say, sides = Verbaliser(state.concepts, with_ids=in_full), (own.added, own.removed)
    return Described(*(list(dict.fromkeys(_sentences(side, state, say, skipped, in_full))) for side in sides))


def _sentences(
    axioms: Sequence[Axiom], state: State, say: Verbaliser, skipped: set[str], in_full: bool
) -> Iterator[str]:
    forms = {axiom.subject: axiom.value for axiom in axioms if axiom.predicate == v.XL_LITERAL_FORM}
    for axiom in axioms:
        notes = [unwrapped(value)[0] for key, value in axiom.annotations if key not in _BOOKKEEPING]
        texts = [one.value if isinstance(one, Text) else state.concepts.label(str(one)) for one in notes]
        is_shown = texts and (in_full or axiom.predicate == state.profile.definition)
        is_named = (
            any(other.value == axiom.subject for other in axioms) if axiom.predicate == v.XL_LITERAL_FORM else False
        )
        if not is_named and (sentence := _sentence(axiom, forms, state, say, skipped)):
            yield sentence + f" ({', '.join(texts)})" * bool(is_shown)


def _sentence(axiom: Axiom, forms: Mapping[Value, Value], state: State, say: Verbaliser, skipped: set[str]) -> str:
    profile = state.profile
    scopes = name_scopes(profile)
    subject, predicate, value = say.name(str(axiom.subject)), axiom.predicate, forms.get(axiom.value, axiom.value)
    text = f"“{value.value}”" + f" ({value.language})" * bool(value.language) if isinstance(value, Text) else ""
    if (edges := list(edges_in(axiom, profile))) and is_plain(axiom):
        return say.edge(min(edges[0].ways))
    if predicate in scopes and text:
        return f"{subject} has the {scopes[predicate]}{' synonym' * (scopes[predicate] != 'label')} {text}"
    if predicate in profile.definitions and text:
        return f"{subject} is defined as {text}"
    if profile.retires(axiom):
        return f"{subject} is retired"
    if predicate in v.REPLACING:
        return f"{subject} is replaced by {text or say.name(str(value))}"
    if predicate == v.IN_SUBSET and isinstance(value, str):
        return f"{subject} is in the subset “{v.local_name(value)}”"
    if predicate == state.conventions.consider != state.conventions.tracker:
        return f"In place of {subject}, consider {text or say.name(str(value))}"
    if predicate == v.XL_LITERAL_FORM:
        return f"A name reads {text}"
    return state.wording(axiom, say) if predicate not in skipped or state.formulas([axiom]) else ""
