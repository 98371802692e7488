"""What a change does, in sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg.curation.changes.patch import is_plain
from kg.curation.validation.gate import Gate
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text
from kg.model.declarations import own_part
from kg.model.reading import REPLACING, edges_in, name_scopes

_BOOKKEEPING = {v.TYPE, v.OBO_ID, v.OBO_NAMESPACE, v.SKOS + "inScheme", v.CHANGE_NOTE, v.CREATED_BY, v.CREATION_DATE}
_BOOKKEEPING |= {v.DCTERMS + name for name in ("contributor", "creator", "created", "date", "source")}
_BOOKKEEPING |= {v.DC + name for name in ("contributor", "creator", "date")}


class Described(NamedTuple):
    added: list[str]
    removed: list[str]


def describe(delta: Delta, gate: Gate) -> Described:
    own, skipped = own_part(delta), set() if delta.is_exact else _BOOKKEEPING
    return Described(*(list(dict.fromkeys(_sentences(side, gate, skipped))) for side in (own.added, own.removed)))


def _sentences(axioms: Sequence[Axiom], gate: Gate, skipped: set[str]) -> Iterator[str]:
    profile, say = gate.concepts.profile, gate.say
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
            yield f"{subject} is defined as {text}"
        elif predicate == v.DEPRECATED:
            yield f"{subject} is retired"
        elif predicate in REPLACING and isinstance(value, str):
            yield f"{subject} is replaced by {say.name(value)}"
        elif predicate == v.XL_LITERAL_FORM:
            yield from [] if any(other.value == axiom.subject for other in axioms) else [f"A name reads {text}"]
        elif predicate not in skipped or gate.formulas([axiom]):
            yield gate.wording(axiom)
