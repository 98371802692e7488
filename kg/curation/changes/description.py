"""What a change does, in sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg.curation.changes.patch import is_plain
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text
from kg.model.declarations import own_part
from kg.model.reading import edges_in, name_scopes
from kg.model.writing import references_of
from kg.reasoning.state import State
from kg.reasoning.verbaliser import Verbaliser

_BOOKKEEPING = {v.TYPE, v.OBO_ID, v.OBO_NAMESPACE, v.SKOS + "inScheme", v.CHANGE_NOTE, *v.CREDITING, *v.DATING}


class Described(NamedTuple):
    """A sentence for each axiom that comes and goes."""

    added: list[str]
    removed: list[str]


def describe(delta: Delta, state: State, *, with_ids: bool = False) -> Described:
    own, skipped = own_part(delta), set() if delta.is_exact else _BOOKKEEPING
    say, sides = Verbaliser(state.concepts, with_ids=with_ids), (own.added, own.removed)
    return Described(*(list(dict.fromkeys(_sentences(side, state, say, skipped))) for side in sides))


def _sentences(axioms: Sequence[Axiom], state: State, say: Verbaliser, skipped: set[str]) -> Iterator[str]:
    profile = state.profile
    scopes = name_scopes(profile)
    forms = {axiom.subject: axiom.value for axiom in axioms if axiom.predicate == v.XL_LITERAL_FORM}
    for axiom in axioms:
        subject, predicate, value = say.name(str(axiom.subject)), axiom.predicate, forms.get(axiom.value, axiom.value)
        text = f"“{value.value}”" + f" ({value.language})" * bool(value.language) if isinstance(value, Text) else ""
        if (edges := list(edges_in(axiom, profile))) and is_plain(axiom):
            yield say.edge(min(edges[0].ways))
        elif predicate in scopes and text:
            yield f"{subject} has the {scopes[predicate]}{' synonym' * (scopes[predicate] != 'label')} {text}"
        elif predicate == profile.definition and text:
            cited = ", ".join(references_of(axiom, state.conventions))
            yield f"{subject} is defined as {text}" + f" ({cited})" * bool(cited)
        elif predicate == v.DEPRECATED:
            yield f"{subject} is retired"
        elif predicate in v.REPLACING and isinstance(value, str):
            yield f"{subject} is replaced by {say.name(value)}"
        elif predicate in v.REPLACING:
            yield f"{subject} is replaced by {text}"
        elif predicate == v.IN_SUBSET and isinstance(value, str):
            yield f"{subject} is in the subset “{v.local_name(value)}”"
        elif predicate == state.conventions.consider != state.conventions.tracker:
            yield f"In place of {subject}, consider {text or say.name(str(value))}"
        elif predicate == v.XL_LITERAL_FORM:
            yield from [] if any(other.value == axiom.subject for other in axioms) else [f"A name reads {text}"]
        elif predicate not in skipped or state.formulas([axiom]):
            yield state.wording(axiom, say)
