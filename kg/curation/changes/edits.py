"""The operations that remove or replace an edge, a name or a definition, or plain axioms."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import TypeAdapter

from kg.curation.changes.additions import STATED, AddRelation, definition_topic, parse_relation, synonym_type
from kg.curation.changes.input_validation import EditFields, checked_name, checked_text, required
from kg.curation.changes.operation import Operation
from kg.curation.changes.patch import Patch
from kg.errors import InputError, RefusedError
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text, instances
from kg.model.change import Kind
from kg.model.concept import EXACT, IS_A, SCOPES, Edge, Name
from kg.model.names import normalise
from kg.model.proposal import Verdict
from kg.model.reading import is_definition_of
from kg.model.writing import citing, references_of, write_name, write_synonym, write_text
from kg.reasoning.state import State

_DELTA = TypeAdapter(Delta)


@dataclass(frozen=True)
class RemoveRelation(Operation):
    """Takes an edge out, in each way that it is stated."""

    action, concept_fields = "remove-relation", ("subject", "object")

    subject: str
    relation: str
    object: str

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        return cls(
            *_present_edge(fields, required(fields.relation, "a relation"), required(fields.object, "a concept"))
        )

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        subject, target = concepts.quoted(self.subject), concepts.quoted(self.object)
        return f"Remove{'d' * done} {subject} {concepts.phrase(self.relation)} {target}"

    def plan(self, patch: Patch) -> None:
        patch.remove_edge(Edge(self.subject, self.relation, self.object))


@dataclass(frozen=True)
class Move(Operation):
    """Puts an edge to `object` in place of that to `old`."""

    action, concept_fields, live_fields = "move", ("subject", "old", "object"), ("subject",)

    subject: str
    relation: str
    old: str = ""
    object: str = ""

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        edge = _present_edge(fields, fields.relation or IS_A, required(fields.old, "the concept to move it from"))
        return cls(*edge, fields.target(fields.object))

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        subject, old, new = map(concepts.quoted, (self.subject, self.old, self.object))
        return f"Move{'d' * done} {subject} from {old} to {new}"

    def check(self, state: State) -> Verdict:
        return super().check(state) + self.check_targets([self.object], state)

    def plan(self, patch: Patch) -> None:
        old, new = Edge(self.subject, self.relation, self.old), AddRelation(self.subject, self.relation, self.object)
        if self.subject == self.object:
            raise RefusedError(f"Choose another concept than {patch.concepts.quoted(self.subject)} itself.")
        if not new.stated(patch.concepts):
            if not patch.concepts.states(old):
                raise RefusedError(f"It is no longer so that {patch.state.say.edge(old)}.")
            new.plan(patch)
        if old != new.edge:
            patch.remove_edge(old)


@dataclass(frozen=True)
class RemoveName(Operation):
    """Takes a label or synonym out."""

    action = "remove-name"

    subject: str
    text: str
    language: str
    scope: str

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        iri, concepts = fields.concept(fields.subject), fields.state.concepts
        names = [name for name in concepts.names_of(iri) if name.text.split() == fields.text.split()]
        names = [
            name for name in names if fields.language in (None, name.language) and fields.scope in (None, name.scope)
        ]
        if len(names) != 1:
            problem = "in several languages or scopes. Say which" if names else "nowhere among its names"
            raise InputError(f"{concepts.quoted(iri)} has “{fields.text}” {problem}.")
        return cls(*names[0])

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        role = "label" if self.scope == "label" else "synonym"
        return f"Remove{'d' * done} the {role} “{self.text}” of {concepts.quoted(self.subject)}"

    def plan(self, patch: Patch) -> None:
        name = Name(self.subject, self.text, self.language, self.scope)
        if [other for other in patch.concepts.names_of(self.subject) if other.scope == "label"] == [name]:
            raise RefusedError(f"“{name.text}” is the only label. Rename the concept instead.")
        patch.remove_name(name)


@dataclass(frozen=True)
class EditSynonym(Operation):
    """Gives the synonym `old` another text, scope, type or references."""

    action, needs_live_subject, more_fields = "synonym", True, ("references", "type")

    subject: str
    old: str = ""
    text: str = ""
    language: str = ""
    scope: str = EXACT
    type: str = ""
    references: tuple[str, ...] = ()
    keeps: tuple[str, ...] = ()  # of "type" and "references", those that stay as they are

    def __post_init__(self) -> None:
        vars(self).update(references=tuple(self.references), keeps=tuple(self.keeps))

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        iri, old = fields.concept(fields.subject), required(fields.old, "the synonym to change")
        names = [n for n in fields.state.concepts.names_of(iri) if n.scope != "label" and n.text.split() == old.split()]
        if not (name := min(names, key=lambda name: name.language != (fields.language or ""), default=None)):
            raise InputError(f"“{old}” is no synonym of {fields.state.concepts.quoted(iri)}.")
        scope = (fields.scope or name.scope).lower()
        if scope not in (*SCOPES, name.scope):
            raise InputError(f"“{scope}” is no scope of a synonym. Choose from: {', '.join(SCOPES)}.")
        text, keeps = (
            checked_name(fields.text or old, "A synonym"),
            [k for k in cls.more_fields if getattr(fields, k) is None],
        )
        return cls(iri, name.text, text, name.language, scope, synonym_type(fields), fields.cited, tuple(keeps))

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        new = f" to “{self.text}”" * (self.text != self.old)
        return f"Change{'d' * done} the synonym “{self.old}” of {concepts.quoted(self.subject)}{new}"

    def plan(self, patch: Patch) -> None:
        names = [n for n in patch.concepts.names_of(self.subject) if n.scope != "label" and n.language == self.language]
        present = [name for name in names if name.text == self.old] or [
            name for name in names if name.text == self.text
        ]
        if not present:
            raise RefusedError(f"The synonym is no longer “{self.old}”.")
        [first, *_], profile = patch.naming(present[0]), patch.profile
        patch.remove_name(present[0])
        main, *parts = write_synonym(self.subject, self.text, self.language or profile.language, self.scope, profile)
        if isinstance(first.value, Text):
            main = main._replace(value=first.value._replace(value=self.text))
        main = main._replace(
            annotations=first.annotations, predicate=(first if self.scope == present[0].scope else main).predicate
        )
        if "type" not in self.keeps and dict(first.annotations).get(v.SYNONYM_TYPE, "") != self.type:
            main = _without(main, v.SYNONYM_TYPE)
            main = main._replace(annotations=main.annotations + ((v.SYNONYM_TYPE, self.type),) * bool(self.type))
        if "references" in self.keeps or {*references_of(main, patch.conventions)} == {*self.references}:
            patch.add(main, *parts)
        else:
            patch.add(
                *citing(_without(main, patch.conventions.reference), self.references, profile, patch.conventions),
                *parts,
            )


@dataclass(frozen=True)
class SetLabel(Operation):
    """A label in place of `old`, or else the first in its language. With a `scope`, `old` stays as a synonym."""

    action, needs_live_subject = "label", True

    subject: str
    text: str
    language: str
    old: str = ""
    scope: str = ""

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        text, iri = checked_name(fields.text, "A label"), fields.concept(fields.subject)
        if not fields.old:
            return cls(iri, text, fields.new_language)
        old = Name(iri, fields.old, (fields.language or "").strip(), "label")
        same = [
            n for n in fields.state.concepts.names_of(iri) if (n.scope, n.text.split()) == ("label", old.text.split())
        ]
        old = min(same, key=lambda name: name.language != old.language, default=old)
        return cls(iri, text, old.language, old.text, EXACT * fields.keep_old)

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        if self.old:
            return f"Rename{'d' * done} “{self.old}” to “{self.text}”"
        return f"{'Gave' if done else 'Give'} {concepts.quoted(self.subject)} the label “{self.text}”"

    def stated(self, concepts: Concepts) -> Verdict | None:
        old, new = (Name(self.subject, text, self.language, "label") for text in (self.old, self.text))
        names = concepts.names_of(self.subject)
        return STATED if self.old and new in names and (old == new or old not in names) else None

    def plan(self, patch: Patch) -> None:
        profile, names = patch.profile, patch.concepts.names_of(self.subject)
        old, language = Name(self.subject, self.old, self.language, "label"), self.language or profile.language
        if self.old and old not in names:
            raise RefusedError(f"The label is no longer “{self.old}”.")
        synonyms = [name for name in names if name.scope != "label"]
        for name in synonyms:  # one that becomes the label
            if name.text == self.text and profile.language_of(name.language) == profile.language_of(language):
                patch.remove_name(name)
        if not patch.rename(old, self.text):
            patch.add(*write_name(self.subject, profile.label, self.text, language, profile))
        if self.scope and normalise(self.old) not in map(normalise, (self.text, *(name.text for name in synonyms))):
            patch.add(*write_synonym(self.subject, self.old, language, self.scope, profile))


@dataclass(frozen=True)
class Define(Operation):
    """A definition, in place of `old` if there is one. No text removes that."""

    action, kind, text_relations, needs_live_subject = "define", Kind.DEFINITION, ("definition",), True
    more_fields = ("references",)

    subject: str
    text: str
    language: str
    old: str = ""
    references: tuple[str, ...] = ()
    sets_references: bool = False  # else a reworded definition keeps those that it has

    def __post_init__(self) -> None:
        vars(self)["references"] = tuple(self.references)

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        iri, language = fields.concept(fields.subject), (fields.language or "").strip()
        text = checked_text(fields.text, "A definition") if fields.text.strip() or not fields.old else ""
        if not fields.old:
            return cls(iri, text, fields.new_language, references=fields.cited)
        same = [
            one.language for one in fields.state.concepts.definitions(iri) if one.text.split() == fields.old.split()
        ]
        language = language if language in same or not same else same[0]
        return cls(iri, text, language, fields.old, fields.cited, fields.references is not None)

    @property
    def topic(self) -> str:
        return definition_topic(self.subject, self.language)

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        name, text = concepts.quoted(self.subject), "" if done else f" as “{' '.join(self.text.split())}”"
        name += f" in {self.language}" * (self.language not in ("", concepts.profile.language))
        if not self.text:
            return f"Remove{'d' * done} the definition of {name}"
        return f"Reword{'ed' * done} the definition of {name}{text}" if self.old else f"Define{'d' * done} {name}{text}"

    def plan(self, patch: Patch) -> None:
        def stating(text: str) -> list[tuple[Axiom, Text]]:
            found = patch.stating(self.subject, lambda one: is_definition_of(self.subject, one, patch.profile))
            found += [part for axiom in found for part in patch.axioms.name_parts(axiom, patch.profile)]
            texts = [(axiom, axiom.value) for axiom in found if isinstance(axiom.value, Text)]
            # A browser sends line ends in its own way.
            return [(a, one) for a, one in texts if (one.value.split(), one.language) == (text.split(), self.language)]

        def cited(axiom: Axiom) -> list[Axiom]:
            return citing(axiom, self.references, patch.profile, patch.conventions)

        if not self.old:
            text = write_text(self.text, self.language or patch.profile.language, patch.profile)
            patch.write(cited(Axiom(self.subject, patch.profile.definition, text)), only_if_cited=True)
        elif self.text and not stating(self.old) and not stating(self.text):
            now = patch.concepts.definition(self.subject, self.language)
            raise RefusedError("Someone has changed the definition meanwhile." + f" It is now “{now}”." * bool(now))
        else:
            for axiom, text in stating(self.old) or stating(self.text):
                new = (
                    axiom
                    if text.value.split() == self.text.split()
                    else axiom._replace(value=text._replace(value=self.text))
                )
                recites = self.sets_references and {*references_of(axiom, patch.conventions)} != {*self.references}
                patch.remove(axiom)
                patch.add(*(cited(_without(new, patch.conventions.reference)) if recites else [new]) * bool(self.text))


@dataclass(frozen=True)
class UpdateAxioms(Operation):
    """As much of `delta` as the ontology lacks, as from SPARQL Update. `text` sums it up."""

    action = "update"

    text: str
    delta: Delta = field(default_factory=Delta)

    @property
    def iris(self) -> list[str]:
        return self.delta.iris

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, delta=self.delta.renamed(names))

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"delta": _DELTA.dump_python(self.delta, mode="json")}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(fields["text"], _DELTA.validate_json(json.dumps(fields["delta"])))

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        return self.text

    def created(self, state: State) -> dict[str, str]:
        typed = sorted(instances(self.delta.added, state.profile.concept_type))
        return {iri: state.concepts.label(iri) for iri in typed if iri not in state.concepts}

    def plan(self, patch: Patch) -> None:
        def with_own_id(axiom: Axiom) -> Axiom:
            """A concept whose ID was taken has another now."""
            is_id = axiom.predicate == v.OBO_ID and axiom.subject in created and isinstance(axiom.value, Text)
            return axiom._replace(value=Text(patch.concepts.prefixes.shorten(str(axiom.subject)))) if is_id else axiom

        created = self.created(patch.state)
        patch.bring_about(replace(self.delta, added=tuple(map(with_own_id, self.delta.added))))


def _without(axiom: Axiom, predicate: str) -> Axiom:
    return axiom._replace(annotations=tuple(note for note in axiom.annotations if note[0] != predicate))


def _present_edge(fields: EditFields, relation: str, target: str) -> Edge:
    """The target of an edge that is there need not be a concept of this ontology."""
    concepts = fields.state.concepts
    iri, ends = fields.concept(fields.subject), (target, concepts.prefixes.expand(target))
    known = [edge for edge in concepts.edges_from(iri) if edge.relation == relation and edge.object in ends]
    return known[0] if known else Edge(iri, parse_relation(relation, fields), fields.target(target))
