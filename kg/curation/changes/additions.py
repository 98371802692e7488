"""The operations that add a concept, an edge, a synonym, a mapping or a first definition."""

import json
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Self

from kg.curation.changes.input_validation import EditFields, checked_name, checked_text, required
from kg.curation.changes.operation import Operation
from kg.curation.changes.patch import Patch
from kg.errors import InputError, RefusedError
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text
from kg.model.change import Change, Kind, is_placeholder, placeholder
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, SCOPES, SYNONYM, Edge, Grouping, Name
from kg.model.names import normalise, primary_language
from kg.model.profile import IRI_PATTERN, Dialect
from kg.model.proposal import Status, Verdict
from kg.model.writing import (
    as_written,
    citing,
    write_concept,
    write_edge,
    write_mapping,
    write_synonym,
    write_text,
    write_top_concept,
)
from kg.model.xrefs import refers_to
from kg.reasoning.state import State

STATED = Verdict.warning("The ontology already states this.")


@dataclass(frozen=True)
class _Addition(Operation):
    is_additive = True

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        subject = self.text if self.kind is Kind.CONCEPT else concepts.label(self.subject)
        target = self.text if self.kind is Kind.SYNONYM else self.object_label or concepts.label(self.object)
        remark = concepts.remark(Change(self))
        return f"“{subject}” {concepts.phrase(self.relation)} “{target}”" + f" ({remark})" * bool(remark)

    @property
    def topic(self) -> str:
        """One term in all its readings, or one pair of concepts."""
        if self.text:
            return f"term {primary_language(self.language)} {normalise(self.text)}"
        return " ".join([self.kind, *sorted([self.subject, self.object])])

    def _key(self, *content: str) -> str:
        name = [normalise(self.text), primary_language(self.language)] if self.text else []
        return json.dumps([self.kind, [*content, *name]], ensure_ascii=False)


@dataclass(frozen=True)
class AddConcept(_Addition):
    """A new concept with its label, under the parent `object` if any. `subject` is a placeholder until it has an ID."""

    action, kind, relation = "add-concept", Kind.CONCEPT, IS_A
    concept_fields = ("subject", "object")

    text: str
    object: str = ""
    language: str = ""
    subject: str = ""

    def __post_init__(self) -> None:
        vars(self)["subject"] = self.subject or placeholder(self.text, self.language)

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        if fields.root and fields.object.strip():
            raise InputError("A root has no parent. Give a parent, or make it a root, but not both.")
        label, parent = checked_name(fields.text, "A label"), fields.object.strip()
        if parent == placeholder(label, fields.new_language):
            raise InputError("A concept cannot be its own parent.")
        is_proposed = is_placeholder(parent) and fields.state.folder.proposals.making(parent, Status.PENDING)
        parent = parent if fields.root or is_proposed else fields.target(parent, "a parent")
        return cls(label, parent, fields.new_language)

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        return super().sentence(concepts, done=done) if self.object else f"“{self.text}” is a root concept"

    @property
    def key(self) -> str:
        """It is the same under any parent."""
        return self._key()

    def created(self, state: State) -> dict[str, str]:
        return {} if self.subject in state.concepts else {self.subject: self.text}

    def existing(self, concepts: Concepts) -> dict[str, str]:
        labels = (name for name in _spelt(self.text, self.language, concepts) if name.scope == "label")
        twins = [name.concept for name in labels if self._is_in_place(name.concept, concepts)]
        return {self.subject: twins[0]} if twins and is_placeholder(self.subject) else {}

    def stated(self, concepts: Concepts) -> Verdict | None:
        return STATED if self.subject in concepts else None

    def check(self, state: State) -> Verdict:
        parent = self.check_targets(filter(None, [self.object]), state)
        return super().check(state) + parent + namesakes(self.text, self.language, state)

    def plan(self, patch: Patch) -> None:
        concepts, namespace = patch.concepts, patch.state.outline.default_namespace
        groupings = [] if concepts.is_imported(self.object) else concepts.groupings(self.object)
        if namespace and not groupings:
            groupings = [Grouping(self.object, v.OBO_NAMESPACE, namespace)]
        concept = write_concept(
            self.subject, self.text, self.language, groupings, patch.profile, patch.conventions, concepts.prefixes
        )
        if self.object:
            patch.write(write_edge(self.subject, IS_A, self.object, patch.profile), new_concept=concept)
        else:
            scheme = _main_scheme(patch) if patch.profile.dialect is Dialect.SKOS else None
            patch.write(write_top_concept(self.subject, scheme, patch.profile) if scheme else [], new_concept=concept)

    def _is_in_place(self, iri: str, concepts: Concepts) -> bool:
        parents = _parents(iri, concepts)
        return self.object in parents if self.object else not parents


@dataclass(frozen=True)
class AddRelation(_Addition):
    """An edge between two concepts."""

    action, kind = "add-relation", Kind.RELATION
    concept_fields, live_fields = ("subject", "object"), ("subject",)

    subject: str
    relation: str
    object: str

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        return cls(
            fields.concept(fields.subject), parse_relation(fields.relation, fields), fields.target(fields.object)
        )

    @property
    def edge(self) -> Edge:
        return Edge(self.subject, self.relation, self.object)

    @property
    def key(self) -> str:
        return self._key(self.relation, *min(self.edge.ways).ends)

    def stated(self, concepts: Concepts) -> Verdict | None:
        return STATED if concepts.states(self.edge) else None

    def check(self, state: State) -> Verdict:
        if self.subject == self.object and self.relation in (IS_A, PART_OF, RELATED_TO):
            return Verdict.conflict(f"This would link {state.say.name(self.subject)} to itself.")
        return super().check(state) + self.check_targets([self.object], state)

    def plan(self, patch: Patch) -> None:
        patch.write(write_edge(*self.edge, patch.profile))
        is_broader = self.relation == IS_A and patch.profile.dialect is Dialect.SKOS
        if is_broader and not _parents(self.subject, patch.concepts):
            patch.remove(*(axiom for axiom in patch.axioms.own(self.subject) if axiom.predicate in v.TOP_CONCEPT))

    def retract(self, patch: Patch) -> None:
        patch.remove_edge(self.edge)


@dataclass(frozen=True)
class AddSynonym(_Addition):
    """A further name. With the scope "label", it is to be the concept's first label in that language."""

    action, kind, relation = "add-synonym", Kind.SYNONYM, SYNONYM
    live_fields, text_relations, more_fields = ("subject",), (SYNONYM,), ("references", "type")

    subject: str
    text: str
    language: str
    scope: str = EXACT
    type: str = ""  # an IRI
    references: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        vars(self)["references"] = tuple(self.references)
        if self.scope not in (*SCOPES, "label"):
            raise InputError(f"“{self.scope}” is no scope of a synonym. Choose from: {', '.join(SCOPES)}.")

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        iri, text = fields.concept(fields.subject), checked_name(fields.text, "A synonym")
        return cls(iri, text, fields.new_language, (fields.scope or EXACT).lower(), synonym_type(fields), fields.cited)

    @property
    def key(self) -> str:
        """It is the same in any scope."""
        return self._key(self.subject)

    def stated(self, concepts: Concepts) -> Verdict | None:
        if not (own := self._present(concepts)):
            return None
        if any(name.scope == as_written(Change(self), concepts.profile).scope for name in own):
            return STATED
        role = {"label": "the label", EXACT: "an exact synonym"}.get(own[0].scope, f"a {own[0].scope} synonym")
        finding = f"“{own[0].text}” is already {role} of {concepts.quoted(self.subject)}"
        if concepts.profile.dialect is Dialect.SKOS and own[0].text == self.text:
            return Verdict.conflict(f"{finding}. SKOS keeps preferred, alternative and hidden labels apart.")
        return Verdict.warning(f"{finding}. A name has one scope, so accepting this changes nothing.")

    def check(self, state: State) -> Verdict:
        if self.scope == "label" and (label := state.concepts.label_tagged(self.subject, self.language)) is not None:
            finding = f"{state.say.name(self.subject)} already has the label “{label}” in {self.language}"
            return Verdict.conflict(f"{finding}. Add this one as a synonym, or rename the concept.")
        return super().check(state) + namesakes(self.text, self.language, state)

    def plan(self, patch: Patch) -> None:
        patch.write(self.axioms(patch))

    def axioms(self, patch: Patch) -> list[Axiom]:
        main, *parts = write_synonym(self.subject, self.text, self.language, self.scope, patch.profile)
        main = main._replace(annotations=((v.SYNONYM_TYPE, self.type),) * bool(self.type))
        return [*citing(main, self.references, patch.profile, patch.conventions), *parts]

    def retract(self, patch: Patch) -> None:
        for name in self._present(patch.concepts):
            if name.scope == "label" != self.scope:
                raise RefusedError(f"It now comes from the label of {patch.concepts.quoted(self.subject)}.")
            patch.remove_name(name)

    def _present(self, concepts: Concepts) -> list[Name]:
        return [name for name in _spelt(self.text, self.language, concepts) if name.concept == self.subject]


@dataclass(frozen=True)
class AddMapping(_Addition):
    """An exact match to `object`, a concept of another ontology."""

    action, kind, relation, live_fields = "add-mapping", Kind.MAPPING, v.EXACT_MATCH, ("subject",)

    subject: str
    object: str
    object_label: str = field(default="", compare=False)

    @property
    def key(self) -> str:
        return self._key(self.subject, self.object)

    def stated(self, concepts: Concepts) -> Verdict | None:
        links = concepts.links(self.subject, self.object)
        if links and all(link.predicate in v.LOOSE_MATCHES for link in links):
            how = f"skos:{v.local_name(links[0].predicate)}"
            return Verdict.warning(f"The ontology already links them by {how}, so accepting this changes nothing.")
        return STATED if links else None

    def check(self, state: State) -> Verdict:
        if not re.fullmatch(IRI_PATTERN, self.object):
            return Verdict.conflict(f"“{self.object}” is no IRI.")
        if self.object in state.concepts and not state.concepts.is_imported(self.object):
            name = state.say.name(self.object)
            return Verdict.conflict(f"{name} belongs to this ontology, and a mapping leads to another.")
        return super().check(state)

    def plan(self, patch: Patch) -> None:
        patch.write(write_mapping(self.subject, self.object, patch.profile, patch.concepts.prefixes))

    def retract(self, patch: Patch) -> None:
        def links(axiom: Axiom) -> bool:
            # A looser match says something else, and is a colleague's to take back.
            ends = [str(end.value if isinstance(end, Text) else end) for end in (axiom.subject, axiom.value)]
            is_exact = axiom.predicate in (v.EXACT_MATCH, v.XREF, v.EQUIVALENT_CLASS, patch.profile.mapping)
            return is_exact and any(refers_to(end, self.object, patch.concepts.prefixes) for end in ends)

        patch.remove(*patch.stating(self.subject, links))


@dataclass(frozen=True)
class AddDefinition(Operation):
    """The definition of a concept that has none in that language, with the sources that it cites."""

    action, kind, is_additive, live_fields = "add-definition", Kind.DEFINITION, True, ("subject",)
    more_fields = ("references",)

    subject: str
    text: str
    language: str
    references: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        vars(self)["references"] = tuple(self.references)

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        return cls(
            fields.concept(fields.subject), checked_text(fields.text, "A definition"), fields.new_language, fields.cited
        )

    @property
    def key(self) -> str:
        return json.dumps([self.kind, self.subject, normalise(self.text)], ensure_ascii=False)

    @property
    def topic(self) -> str:
        return definition_topic(self.subject, self.language)

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        return f"Define{'d' * done} {concepts.quoted(self.subject)}" + f" as “{self.text}”" * (not done)

    def stated(self, concepts: Concepts) -> Verdict | None:
        return STATED if self.text in self._present(concepts) else None

    def check(self, state: State) -> Verdict:
        if present := self._present(state.concepts):
            return Verdict.conflict(f"{state.say.name(self.subject)} has a definition by now: “{present[0]}”")
        return super().check(state)

    def plan(self, patch: Patch) -> None:
        axiom = Axiom(self.subject, patch.profile.definition, write_text(self.text, self.language, patch.profile))
        patch.add(*citing(axiom, self.references, patch.profile, patch.conventions))

    def retract(self, patch: Patch) -> None:
        def defines(axiom: Axiom) -> bool:
            is_same = isinstance(axiom.value, Text) and axiom.value.value == self.text
            return is_same and axiom[:2] == (self.subject, patch.profile.definition)

        patch.remove(*patch.stating(self.subject, defines))

    def _present(self, concepts: Concepts) -> list[str]:
        wanted, language_of = primary_language(self.language), concepts.profile.language_of
        return [one.text for one in concepts.definitions(self.subject) if language_of(one.language) == wanted]


def _parents(iri: str, concepts: Concepts) -> list[str]:
    return [edge.object for edge in concepts.edges_from(iri) if edge.relation == IS_A]


def _main_scheme(patch: Patch) -> str | None:
    if scheme := patch.concepts.commonest_grouping(v.SKOS + "inScheme"):
        return scheme
    own = patch.state.outline.iri
    return own if own and patch.axioms.like(Axiom(own, v.TYPE, v.SKOS + "ConceptScheme")) else None


def definition_topic(iri: str, language: str) -> str:
    return f"definition {primary_language(language)} {iri}"


def parse_relation(typed: str, fields: EditFields) -> str:
    if (relation := fields.state.concepts.resolve_relation(required(typed, "a relation"))) == SYNONYM:
        raise InputError("A synonym is a name, and no relation.")
    return relation


def synonym_type(fields: EditFields) -> str:
    """The IRI of the one that is typed, if any."""
    typed, state = (fields.type or "").strip(), fields.state
    return typed and choice(typed, state.synonym_types(), "synonym type", state)


def choice(typed: str, iris: Sequence[str], what: str, state: State) -> str:
    """The one that has this IRI, CURIE, label or last part."""
    concepts = state.concepts
    for iri in iris:
        spellings = (iri, concepts.prefixes.shorten(iri), v.local_name(iri), concepts.label(iri))
        if normalise(typed) in map(normalise, spellings):
            return iri
    names = ", ".join(sorted(map(v.local_name, iris))[:40])
    raise RefusedError(f"There is no {what} “{typed}”. The ontology has{f': {names}' if names else ' none'}.")


def namesakes(text: str, language: str, state: State, besides: Container[str] = ()) -> Verdict:
    """A warning for each concept that has this name already."""
    bearers = sorted({name.concept for name in _spelt(text, language, state.concepts) if name.concept not in besides})
    warnings = (f"“{text}” is already a name of {state.say.identified(other)}." for other in bearers)
    return sum(map(Verdict.warning, warnings), Verdict())


def _spelt(text: str, language: str, concepts: Concepts) -> list[Name]:
    """The names of live concepts that are spelt like the text, in its language."""
    language = primary_language(language)
    return [name for name in concepts.named(text) if concepts.profile.language_of(name.language) == language]
