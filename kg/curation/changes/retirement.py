"""Retiring a concept, or merging it into another. Its ID stays, and nothing refers to it any more."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from kg.curation.changes.additions import STATED
from kg.curation.changes.input_validation import EditFields, checked_link, checked_text
from kg.curation.changes.obsoletion import mark_retired
from kg.curation.changes.operation import Operation
from kg.curation.changes.patch import Patch, is_plain
from kg.errors import InputError, RefusedError
from kg.formats.syntaxes import TABLES
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Items, Node, Text, Value, gist, renaming
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, Edge, Name
from kg.model.names import normalise, primary_language
from kg.model.outline import disjoint_classes
from kg.model.profile import Dialect
from kg.model.proposal import Verdict
from kg.model.reading import edges_in, is_definition_of
from kg.model.references import redirected, refers, spelt_in, with_annotations_redirected
from kg.model.writing import write_name, write_synonym
from kg.reasoning.state import State

_MEMBER = v.SKOS + "member"
_PASSED_ON = (v.XREF, v.EXACT_MATCH, *v.LOOSE_MATCHES, v.IN_SUBSET)
_ABOUT_RETIREMENT = (v.TYPE, *v.REPLACING, v.CONSIDER, v.OBSOLESCENCE_REASON)


@dataclass(frozen=True)
class Retire(Operation):
    """Marks a concept as deprecated. What refers to it passes to the replacement `object`, if there is one."""

    action: ClassVar[str] = "retire"
    concept_fields, live_fields = ("subject", "object"), ("subject",)
    more_fields: ClassVar[tuple[str, ...]] = ("consider", "reason", "tracker")

    subject: str
    object: str = ""
    consider: tuple[str, ...] = ()  # what may fit in its place, where nothing replaces it outright
    reason: str = ""
    tracker: str = ""

    def __post_init__(self) -> None:
        vars(self)["consider"] = tuple(self.consider)

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        iri, replacement = fields.concept(fields.subject), fields.object.strip() and fields.target(fields.object)
        consider = dict.fromkeys(fields.target(name) for name in fields.consider if name.strip())
        if fields.state.outline.syntax in TABLES and (consider or fields.reason.strip() or fields.tracker.strip()):
            raise InputError("A term table has no place for a reason, a tracker link or a concept to consider.")
        reason = fields.reason.strip() and checked_text(fields.reason, "A reason")
        return cls(iri, replacement, tuple(consider), reason, checked_link(fields.tracker))

    @property
    def iris(self) -> list[str]:
        return [*super().iris, *self.consider]

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(super().renamed(names), consider=tuple(names.get(iri, iri) for iri in self.consider))

    def check(self, state: State) -> Verdict:
        if self.subject in self.consider:
            return Verdict.conflict(f"Choose another concept than {state.say.name(self.subject)} itself.")
        return super().check(state) + self.check_targets(filter(None, (self.object, *self.consider)), state)

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        replacement = f", replaced by {concepts.quoted(self.object)}" if self.object else ""
        return f"Retire{'d' * done} {concepts.quoted(self.subject)}{replacement}"

    def stated(self, concepts: Concepts) -> Verdict | None:
        is_done = concepts.is_retired(self.subject) and self.object in ("", concepts.get(self.subject).replaced_by)
        return STATED if is_done else None

    def plan(self, patch: Patch) -> None:
        _Retirement(patch, self.subject, self.object, merging=False).plan()
        mark_retired(patch, self.subject, self.object, self.consider, self.reason, self.tracker)


@dataclass(frozen=True)
class Merge(Retire):
    """Retires a concept for `object`, which also gets all that was said of it."""

    action, more_fields = "merge", ("reason", "tracker")

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        return replace(super().parse(fields), object=fields.concept(fields.object))

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        return f"Merge{'d' * done} {concepts.quoted(self.subject)} into {concepts.quoted(self.object)}"

    def plan(self, patch: Patch) -> None:
        if patch.concepts.is_imported(self.object):
            raise RefusedError(f"{patch.concepts.quoted(self.object)} belongs to an import, and is read-only here.")
        _Retirement(patch, self.subject, self.object, merging=True).plan()
        mark_retired(patch, self.subject, self.object, (), self.reason, self.tracker, is_merged=True)


class _Retirement:
    def __init__(self, patch: Patch, iri: str, replacement: str, *, merging: bool) -> None:
        self._patch = patch
        self._iri = iri
        self._replacement = replacement
        self._merging = merging
        self._concepts = patch.concepts
        self._profile = patch.profile
        self._say = patch.state.say

    def plan(self) -> None:
        patch, concept = self._patch, self._concepts.get(self._iri)
        if self._replacement == self._iri:
            raise RefusedError(f"Choose another concept than {self._say.name(self._iri)} itself.")
        if self._merging and self._replacement in concept.disjoint_with:
            raise RefusedError(
                f"{self._say.names([self._iri, self._replacement])} are disjoint, so they are not the same."
            )
        for axiom in patch.axioms.imported(self._iri):
            if axiom.predicate != v.TYPE and patch.state.formulas([axiom]):
                raise RefusedError(
                    f"An import or a component, which is read-only, uses it: {patch.state.wording(axiom)}."
                )
        for axiom in patch.axioms.own(self._iri):
            edges = list(edges_in(axiom, self._profile))
            if edges and is_plain(axiom):
                patch.remove(axiom)
                patch.add(*(renaming(axiom, {self._iri: other}) for other in self._successors(edges[0])))
            elif axiom.predicate in v.TOP_CONCEPT:
                patch.remove(axiom)
                patch.add(*(renaming(axiom, {self._iri: other}) for other in self._new_tops()))
            elif axiom.value == v.ALL_DISJOINT:
                self._pass_on_disjointness(axiom)
            elif axiom.subject == self._iri:
                self._pass_on_own(axiom)
        for axiom in patch.axioms.referring(self._iri, self._concepts.prefixes):
            if axiom.subject != self._iri and not patch.removes(axiom):
                self._redirect(axiom)
        if self._merging:
            self._pass_on_texts()

    def _successors(self, edge: Edge) -> list[str]:
        """The concepts that take its end of the edge."""
        is_own = edge.subject == self._iri and edge.relation != RELATED_TO
        other = edge.object if edge.subject == self._iri else edge.subject
        if is_own:
            is_inherited = edge.relation == IS_A and self._iri in self._above(self._replacement, IS_A)
            moved = edge._replace(subject=self._replacement)
            return [self._replacement] if self._merging and not is_inherited and self._is_worth_stating(moved) else []
        if self._replacement and not self._would_loop(moved := Edge(other, edge.relation, self._replacement)):
            return [self._replacement] if self._is_worth_stating(moved) else []
        # So that no concept loses its place in the hierarchy.
        parents = self._concepts.get(self._iri).parents if edge.relation == IS_A else []
        return [parent for parent in parents if self._is_worth_stating(Edge(other, IS_A, parent))]

    def _is_worth_stating(self, edge: Edge) -> bool:
        follows = edge.relation == IS_A and edge.object in self._above(edge.subject, IS_A, avoiding=self._iri)
        return not (follows or self._iri in edge or self._concepts.states(edge) or self._would_loop(edge))

    def _would_loop(self, edge: Edge) -> bool:
        subject, relation, target = edge
        if relation == RELATED_TO and self._profile.dialect is Dialect.SKOS:  # S27
            return self._would_loop(Edge(subject, IS_A, target)) or self._would_loop(Edge(target, IS_A, subject))
        return subject == target or (relation in (IS_A, PART_OF) and subject in self._above(target, IS_A, PART_OF))

    def _above(self, iri: str, *relations: str, avoiding: str = "") -> set[str]:
        return self._concepts.hierarchy.above(iri, relations, avoiding)

    def _new_tops(self) -> list[str]:
        """In a thesaurus, those that have no parent once this top concept is gone."""
        hierarchy = self._concepts.hierarchy
        if hierarchy.parents(self._iri):
            return []
        orphans = [child for child in hierarchy.children(self._iri) if hierarchy.parents(child) == [self._iri]]
        if self._replacement:
            orphans = [iri for iri in orphans if self._would_loop(Edge(iri, IS_A, self._replacement))]
        return [*orphans, *([self._replacement] if self._merging and not hierarchy.parents(self._replacement) else [])]

    def _pass_on_disjointness(self, listing: Axiom) -> None:
        self._patch.remove(listing)
        others = tuple(other for other in disjoint_classes(listing) if other != self._iri)
        if self._merging:
            self._patch.add(renaming(listing, {self._iri: self._replacement}))
        elif len(others) > 2:
            self._patch.add(listing._replace(subject=Node(((v.MEMBERS, Items(others)),))))
        elif len(others) == 2:
            self._patch.add(Axiom(others[0], v.DISJOINT_WITH, others[1], listing.annotations))

    def _pass_on_own(self, axiom: Axiom) -> None:
        is_logical = bool(self._patch.state.formulas([axiom])) and axiom.predicate != v.TYPE
        is_mapping = axiom.predicate in (*_PASSED_ON, self._profile.mapping)
        is_relation = not is_mapping and axiom.predicate not in _ABOUT_RETIREMENT and self._is_live(axiom.value)
        is_handed_on = (self._merging and is_mapping) or (
            bool(self._replacement) and axiom.predicate == v.ALTERNATIVE_ID
        )
        if (
            is_mapping
            and is_handed_on
            and axiom.value in {link.target for link in self._concepts.links_of(self._replacement)}
        ):
            return  # the replacement's own kind of match stands
        if is_logical or is_relation or is_handed_on:
            self._patch.remove(axiom)
        is_passed_on = is_handed_on or (self._merging and (is_logical or is_relation))
        if is_passed_on and self._replacement not in (axiom.value, spelt_in(axiom, self._concepts.prefixes)):
            self._require_one_definition(axiom)
            self._patch.add(renaming(axiom, {self._iri: self._replacement}))

    def _is_live(self, value: Value) -> bool:
        return isinstance(value, str) and self._concepts.is_retired(value) is False

    def _require_one_definition(self, axiom: Axiom) -> None:
        """An OBO stanza has room for no more."""
        if self._profile.dialect is Dialect.OBO and _is_definition(axiom):
            moved = renaming(axiom, {self._iri: self._replacement})
            own = list(filter(_is_definition, self._patch.about(self._replacement)))
            if own and gist(moved) not in map(gist, own):
                raise RefusedError("The two have different logical definitions. Remove one first.")

    def _redirect(self, axiom: Axiom) -> None:
        patch, prefixes, (subject, predicate, value, _) = self._patch, self._concepts.prefixes, axiom
        if not self._replacement and self._concepts.is_retired(str(subject)):
            return  # what another retired concept says of it is history
        if not refers(axiom._replace(annotations=()), self._iri, prefixes):
            # Axioms that differ only in their annotations come and go together.
            patch.remove(*(alike := patch.axioms.like(axiom)))
            patch.add(*(with_annotations_redirected(one, self._iri, self._replacement) for one in alike))
            return
        is_logical = bool(patch.state.formulas([axiom]))
        is_simple = not is_logical or (predicate in (_MEMBER, v.DISJOINT_WITH) and value == self._iri)
        used = f"An axiom uses it: {patch.state.wording(axiom)}."
        if not isinstance(subject, str) or (is_logical and subject == self._replacement and value != self._iri):
            raise RefusedError(f"{used} Change that in your editor first.")
        if not (self._replacement or (is_simple and isinstance(value, str | Text))):
            raise RefusedError(f"{used} Name a replacement, or change that first.")
        patch.remove(axiom)
        ends_here = predicate == v.DISJOINT_WITH and not self._merging
        if self._replacement not in ("", subject) and not ends_here:
            patch.add(
                with_annotations_redirected(
                    redirected(axiom, self._iri, self._replacement, prefixes), self._iri, self._replacement
                )
            )

    def _pass_on_texts(self) -> None:
        patch, its_names = self._patch, self._concepts.names_of(self._replacement)
        known = set(map(self._key, its_names))
        labelled = {self._key(name)[1] for name in its_names if name.scope == "label"}
        for name in sorted(self._concepts.names_of(self._iri), key=lambda name: name.scope != "label"):
            is_new, language = self._key(name) not in known, name.language or self._profile.language
            known.add(self._key(name))
            if name.scope != "label":
                for axiom in patch.axioms.own(self._iri) if is_new else ():
                    if axiom.subject == self._iri and name in patch.names_in(axiom):
                        patch.remove(axiom)
                        patch.add(axiom._replace(subject=self._replacement))
            elif is_new and primary_language(language) in labelled:
                patch.add(*write_synonym(self._replacement, name.text, language, EXACT, self._profile))
            elif is_new:
                patch.add(*write_name(self._replacement, self._profile.label, name.text, language, self._profile))
                labelled.add(primary_language(language))
        defined = {definition.language for definition in self._concepts.definitions(self._replacement)}
        for axiom in patch.axioms.own(self._iri):
            is_definition = is_definition_of(self._iri, axiom, self._profile)
            if is_definition and (language := getattr(axiom.value, "language", "")) not in defined:
                patch.add(axiom._replace(subject=self._replacement))
                defined.add(language)

    def _key(self, name: Name) -> tuple[str, str]:
        return normalise(name.text), self._profile.language_of(name.language)


def _is_definition(axiom: Axiom) -> bool:
    return axiom.predicate == v.EQUIVALENT_CLASS and isinstance(axiom.value, Combination)
