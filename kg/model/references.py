"""How an axiom refers to a concept, besides being about it."""

from collections.abc import Iterator

from kg.model import vocabulary as v
from kg.model.axioms import Annotated, Axiom, Statements, Text, Value, iris_in, renaming, unwrapped
from kg.model.prefixes import Prefixes

# It is their job to name what is gone.
HISTORICAL = {v.ALTERNATIVE_ID, v.OBO_ID, v.DCTERMS + "replaces", "http://www.w3.org/ns/prov#wasRevisionOf"}
_LONGEST_IDENTIFIER = 300


def spelt_in(axiom: Axiom, prefixes: Prefixes) -> str | None:
    """The IRI that its text may stand for. Many files give `consider` and `replaced_by` as CURIEs in strings."""
    text = axiom.value.value.strip() if isinstance(axiom.value, Text) else ""
    return prefixes.expand(text) if ":" in text and " " not in text and len(text) < _LONGEST_IDENTIFIER else None


def annotated_with(annotations: Statements) -> Iterator[str]:
    for _, value in annotations:
        note, further = unwrapped(value)
        yield from (*iris_in(note), *annotated_with(further))


def refers(axiom: Axiom, iri: str, prefixes: Prefixes) -> bool:
    """A citation in a text is no reference: a definition keeps its sources."""
    is_stated = iri in iris_in(axiom.value) or spelt_in(axiom, prefixes) == iri
    is_stated |= not isinstance(axiom.subject, str) and iri in iris_in(axiom.subject)
    return (is_stated and axiom.predicate not in HISTORICAL) or iri in annotated_with(axiom.annotations)


def redirected(axiom: Axiom, old: str, new: str, prefixes: Prefixes) -> Axiom:
    """With `new` wherever it refers to `old`, spelt the same way."""
    if isinstance(axiom.value, Text) and spelt_in(axiom, prefixes) == old:
        return axiom._replace(
            value=axiom.value._replace(value=new if old in axiom.value.value else prefixes.shorten(new))
        )
    return renaming(axiom, {old: new})


def with_annotations_redirected(axiom: Axiom, old: str, new: str) -> Axiom:
    """Without `new`, those that refer to `old` go."""

    def note(value: Value) -> Value:
        inner, further = unwrapped(value)
        inner = renaming(Axiom("", "", inner), {old: new}).value
        return Annotated(inner, kept) if (kept := notes(further)) else inner

    def notes(annotations: Statements) -> Statements:
        return tuple((key, note(value)) for key, value in annotations if new or old not in iris_in(unwrapped(value)[0]))

    return axiom._replace(annotations=notes(axiom.annotations))
