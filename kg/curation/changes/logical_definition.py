"""The operation that gives a concept a logical definition, or changes the one that it has."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from kg.curation.changes.input_validation import EditFields, required
from kg.curation.changes.operation import Operation
from kg.curation.changes.patch import Patch
from kg.errors import InputError, RefusedError
from kg.formats.manchester.reader import read_expression
from kg.formats.syntaxes import TABLES, Syntax
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Some, Value, classes_in, conjuncts, depth, gist, renaming
from kg.model.change import Kind
from kg.model.profile import Dialect
from kg.model.proposal import Verdict
from kg.model.reading import is_logical_definition
from kg.reasoning.state import State
from kg.storage.derived.index import DEEPEST_EXPRESSION, EXPRESSION

_EXPRESSIONS = ("expression", "former")


@dataclass(frozen=True)
class DefineLogically(Operation):
    """`expression` in place of `former`, if there is one. No expression removes that."""

    action, kind, needs_live_subject = "logical-definition", Kind.LOGICAL_DEFINITION, True
    text_relations = ("logical-definition",)

    subject: str
    expression: Value = ""
    former: Value = ""
    text: str = field(default="", compare=False)  # the expression, with the labels of its time

    @classmethod
    def of(cls, iri: str, expression: Value, state: State, former: Value = "") -> Self:
        return cls(iri, expression, former, state.entities.manchester.text(expression) if expression else "")

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        state, iri = fields.state, fields.concept(fields.subject)
        former: Value = ""
        if fields.old.strip():
            written = {state.entities.manchester.text(one): one for one in state.concepts.logical_definitions(iri)}
            former = written.get(fields.old.strip()) or read_expression(fields.old, state.entities)
        if former and fields.text.strip() in ("", fields.old.strip()):
            return cls.of(iri, former if fields.text.strip() else "", state, former)
        return cls.of(iri, checked_expression(fields.text, state), state, former)

    @property
    def iris(self) -> list[str]:
        return list(dict.fromkeys([self.subject, *classes_in(self.expression), *classes_in(self.former)]))

    @property
    def key(self) -> str:
        return json.dumps({**self.as_json(), "text": ""}, ensure_ascii=False, sort_keys=True)

    @property
    def topic(self) -> str:
        return f"{self.kind} {self.subject}"

    def renamed(self, names: Mapping[str, str]) -> Self:
        new, old = (renaming(self._axiom(getattr(self, name)), names) for name in _EXPRESSIONS)
        return replace(self, subject=str(new.subject), expression=new.value, former=old.value)

    def as_json(self) -> dict[str, Any]:
        given = (name for name in _EXPRESSIONS if getattr(self, name))
        return super().as_json() | {name: EXPRESSION.dump_python(getattr(self, name), mode="json") for name in given}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        read: dict[str, Any] = {
            name: EXPRESSION.validate_json(json.dumps(fields.get(name, ""))) for name in _EXPRESSIONS
        }
        return cls(**fields | read)

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        if not self.expression:
            return f"Remove{'d' * done} the logical definition of {concepts.quoted(self.subject)}"
        return f"{'Made' if done else 'Make'} {concepts.quoted(self.subject)} equivalent to {self.text}"

    def check(self, state: State) -> Verdict:
        named = list(classes_in(self.expression))
        if self.subject in named and state.profile.dialect is Dialect.OBO:
            return Verdict.conflict(f"This would define {state.say.name(self.subject)} by itself.")
        return super().check(state) + self.check_targets(named, state)

    def plan(self, patch: Patch) -> None:
        new, old = self._axiom(self.expression), self._axiom(self.former)
        present = [axiom for axiom in patch.about(self.subject) if is_logical_definition(axiom)]
        if gist(new) == gist(old):
            return
        patch.remove(*(gone := patch.stating(self.subject, lambda axiom: gist(axiom) == gist(old))))
        if (
            gone
            and not self.expression
            and not any(
                one.predicate == v.SUBCLASS_OF and isinstance(one.value, str) for one in patch.about(self.subject)
            )
        ):
            genera = (one for one in conjuncts(self.former) if isinstance(one, str))  # or it would become a root
            patch.add(*(Axiom(self.subject, v.SUBCLASS_OF, genus) for genus in genera))
        if not self.expression or gist(new) in map(gist, present):
            return
        if self.former and not gone:
            raise RefusedError("Someone has changed the logical definition meanwhile.")
        if others := [one for one in present if not self.former and patch.profile.dialect is Dialect.OBO]:
            has = patch.state.entities.manchester.text(others[0].value)
            raise RefusedError(f"{patch.concepts.quoted(self.subject)} already has a logical definition: {has}")
        patch.add(new._replace(annotations=gone[0].annotations) if gone else new)

    def _axiom(self, expression: Value) -> Axiom:
        return Axiom(self.subject, v.EQUIVALENT_CLASS, expression)


def checked_expression(typed: str, state: State) -> Value:
    if not can_define(state):
        raise InputError("A thesaurus or a term table has no logical definitions.")
    expression = read_expression(required(typed, "an expression"), state.entities)
    if isinstance(expression, str):
        raise InputError("One concept alone defines nothing. Say what sets this one apart, or merge the two.")
    if depth(expression) > DEEPEST_EXPRESSION:
        raise InputError(f"A logical definition may be nested at most {DEEPEST_EXPRESSION // 3} levels deep.")
    if not fits_syntax(expression, state):
        raise InputError("An OBO file holds only definitions of the form “A and relation some B and …”, or “A or B”.")
    return expression


def can_define(state: State) -> bool:
    return state.profile.dialect is not Dialect.SKOS and state.outline.syntax not in TABLES


def fits_syntax(expression: Value, state: State) -> bool:
    if state.outline.syntax != Syntax.OBO:
        return True
    is_intersection = isinstance(expression, Combination) and expression.operator == v.INTERSECTION_OF
    members = expression.members if isinstance(expression, Combination) else [None]
    return all(isinstance(one.filler if isinstance(one, Some) and is_intersection else one, str) for one in members)
