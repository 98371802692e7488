"""The operation that gives a concept a comment, a subset or a link to an issue tracker."""

from dataclasses import dataclass
from typing import Self

from kg.curation.changes.additions import choice
from kg.curation.changes.input_validation import EditFields, checked_link, checked_text
from kg.curation.changes.operation import Operation
from kg.curation.changes.patch import Patch
from kg.errors import InputError, RefusedError
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, Value
from kg.model.conventions import spelt
from kg.model.profile import Dialect
from kg.model.writing import write_text


@dataclass(frozen=True)
class Annotate(Operation):
    """An annotation of the kind `relation`, in place of `old` if there is one. No text removes that."""

    action, text_relations, needs_live_subject = "annotate", ("comment", "subset", "tracker"), True

    subject: str
    relation: str
    text: str
    language: str = ""
    old: str = ""

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        if (kind := fields.relation.strip().lower()) not in cls.text_relations:
            raise InputError(f"“{kind}” is no kind of annotation. Choose from: {', '.join(cls.text_relations)}.")
        text = checked_text(fields.text, f"A {kind}") if fields.text.strip() or not fields.old else ""
        text = checked_link(text) if kind == "tracker" else text
        language = fields.new_language if kind == "comment" else ""
        return cls(fields.concept(fields.subject), kind, text, language, fields.old.strip())

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        name, text = concepts.quoted(self.subject), " ".join((self.text or self.old).split())
        if not self.text:
            return f"Remove{'d' * done} the {self.relation} “{text}” of {name}"
        return f"{'Gave' if done else 'Give'} {name} the {self.relation} “{text}”"

    def plan(self, patch: Patch) -> None:
        old, new = (self._stating(text, patch) if text else [] for text in (self.old, self.text))
        if self.old and self.text and not old and not new:
            raise RefusedError(f"The {self.relation} is no longer “{self.old}”.")
        if self.old.split() != self.text.split():
            patch.remove(*old)
        if not self.text or new:
            return
        axiom = annotation(self.subject, self.relation, self.text, self.language, patch)
        if self.relation == "comment" and old and isinstance(former := old[0].value, Text):  # it keeps its sources
            axiom = old[0]._replace(value=former._replace(value=self.text))
        elif self.relation == "comment" and not all(map(patch.removes, only_comment(self.subject, patch))):
            name = patch.concepts.quoted(self.subject)
            raise RefusedError(f"{name} has a comment, and an OBO ontology allows one for each term.")
        patch.add(axiom)

    def _stating(self, text: str, patch: Patch) -> list[Axiom]:
        wanted = annotation(self.subject, self.relation, text, self.language, patch)

        def says_it(axiom: Axiom) -> bool:
            return axiom[:2] == wanted[:2] and _words(axiom.value) == _words(wanted.value)

        return (
            patch.stating(self.subject, says_it)
            if text == self.old
            else list(filter(says_it, patch.about(self.subject)))
        )


def annotation(iri: str, kind: str, text: str, language: str, patch: Patch) -> Axiom:
    conventions = patch.conventions
    if kind == "comment":
        return Axiom(iri, conventions.comment, write_text(text, language or patch.profile.language, patch.profile))
    if kind == "tracker":
        return Axiom(iri, conventions.tracker, spelt(text, conventions.tracker_as))
    return Axiom(iri, v.IN_SUBSET, choice(text, patch.state.subsets(), "subset", patch.state))


def only_comment(iri: str, patch: Patch) -> list[Axiom]:
    """The comment that leaves no room for another, if there is one."""
    is_single = patch.profile.dialect is Dialect.OBO
    return [axiom for axiom in patch.axioms.own(iri) if is_single and axiom[:2] == (iri, patch.conventions.comment)]


def _words(value: Value) -> list[str]:
    return str(value.value if isinstance(value, Text) else value).split()
