"""A new concept with all that is said of it, as one change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kg.curation.changes.additions import (
    AddConcept,
    AddDefinition,
    AddRelation,
    AddSynonym,
    parse_relation,
    synonym_type,
)
from kg.curation.changes.annotation import Annotate
from kg.curation.changes.input_validation import EditFields, checked_language, checked_link, checked_name, checked_text
from kg.curation.changes.logical_definition import DefineLogically, checked_expression
from kg.curation.changes.operation import Operation
from kg.errors import InputError
from kg.model.axioms import conjuncts
from kg.model.change import Change
from kg.model.concept import EXACT, IS_A, SCOPES
from kg.reasoning.state import State

MOST_PARTS = 100


class Synonym(NamedTuple):
    """A synonym of a new term."""

    text: str
    scope: str = EXACT
    type: str = ""
    references: Sequence[str] = ()
    language: str = ""


@dataclass(frozen=True)
class WholeTerm:
    """As it was typed. Without a parent, it goes under the genus of its logical definition, or else is a root."""

    label: str
    parents: Sequence[str] = ()
    definition: str = ""
    references: Sequence[str] = ()
    synonyms: Sequence[str | Synonym | Mapping[str, object]] = ()
    relations: Sequence[tuple[str, str]] = ()
    equivalent_to: str = ""
    comment: str = ""
    subsets: Sequence[str] = ()
    tracker: str = ""
    language: str = ""

    def change(self, state: State) -> Change:
        lists = (self.parents, self.references, self.synonyms, self.relations, self.subsets)
        if any(isinstance(one, str) for one in lists):
            raise InputError("Give parents, references, synonyms, relations and subsets as lists.")
        if sum(map(len, lists)) > MOST_PARTS:
            raise InputError(f"A new term may have at most {MOST_PARTS} parts.")
        fields = EditFields(state, text=self.label, language=self.language, references=self.references)
        expression = checked_expression(self.equivalent_to, state) if self.equivalent_to.strip() else ""
        genera = [f"<{one}>" for one in conjuncts(expression) if isinstance(one, str) and one]
        first, *others = [parent for parent in self.parents if parent.strip()] or genera[:1] or [""]
        concept = AddConcept.parse(replace(fields, object=first, root=not first))
        new, language = concept.subject, concept.language
        operations: list[Operation] = [concept]
        if self.definition.strip():
            operations.append(AddDefinition(new, checked_text(self.definition, "A definition"), language, fields.cited))
        elif fields.cited:
            raise InputError("A reference belongs to a definition. Give that too.")
        operations += [_synonym(new, one, fields) for one in self.synonyms]
        operations += [AddRelation(new, IS_A, fields.target(parent)) for parent in others]
        operations += [DefineLogically.of(new, expression, state)] if expression else []
        operations += [AddRelation(new, parse_relation(name, fields), fields.target(to)) for name, to in self.relations]
        if self.comment.strip():
            operations.append(Annotate(new, "comment", checked_text(self.comment, "A comment"), language))
        operations += [Annotate(new, "subset", subset.strip()) for subset in self.subsets if subset.strip()]
        operations += [Annotate(new, "tracker", link)] if (link := checked_link(self.tracker)) else []
        return Change(*dict.fromkeys(operations))


def _synonym(iri: str, given: str | Synonym | Mapping[str, object], term: EditFields) -> AddSynonym:
    if isinstance(given, Mapping) and (unknown := given.keys() - set(Synonym._fields)):
        raise InputError(f"A synonym has no field “{min(unknown)}”. It has: {', '.join(Synonym._fields)}.")
    one = Synonym(given) if isinstance(given, str) else Synonym(**given) if isinstance(given, Mapping) else given  # type: ignore[arg-type]
    fields = replace(term, type=one.type, references=one.references)
    language = checked_language(one.language, term.state) if one.language else term.new_language
    if (scope := (one.scope or EXACT).lower()) not in SCOPES:
        raise InputError(f"“{scope}” is no scope of a synonym. Choose from: {', '.join(SCOPES)}.")
    return AddSynonym(iri, checked_name(one.text, "A synonym"), language, scope, synonym_type(fields), fields.cited)
