"""The gate's verdict on a change that may also remove axioms."""

from collections import Counter
from collections.abc import Iterator

from kg.curation.validation.gate import Gate, past_limit
from kg.errors import LimitError
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Node, instances
from kg.model.concept import Facts
from kg.model.declarations import own_part
from kg.model.profile import Dialect
from kg.model.proposal import Claim, Level, Verdict
from kg.model.reading import concepts_changed, edges_in, read_concepts
from kg.reasoning.dl.hermit import Hermit
from kg.reasoning.dl.questions import about_change
from kg.reasoning.dl.verdicts import DlCheck, unchecked
from kg.reasoning.el.explaining import follows
from kg.reasoning.formulas import Formula, edge_of
from kg.reasoning.logic import Logic
from kg.reasoning.logical import LogicalChecks
from kg.storage.derived.axiom_index import Axioms


class DeltaChecks:
    """A removal breaks no logic. So the additions are checked, against the ontology without what goes."""

    def __init__(self, delta: Delta, gate: Gate, axioms: Axioms) -> None:
        self._delta = delta
        self._gate = gate
        self._axioms = axioms
        self._concepts = gate.concepts
        self._profile = gate.concepts.profile
        self._restores = {*delta.added} <= {*axioms.delta.removed}  # it adds only what the imported file has

    def verdict(self, hermit: Hermit | None) -> Verdict:
        """Without HermiT, it says what is left for it."""
        verdict = sum(self._structural(), Verdict())
        if verdict.level is not Level.CONFLICT:
            logical = self._heard(self._delta, hermit)
            verdict += (
                self._pardoned(logical, hermit) if logical.level is Level.CONFLICT and self._restores else logical
            )
        return verdict + self._gate.gaps

    def _pardoned(self, conflict: Verdict, hermit: Hermit | None) -> Verdict:
        """An edit that happened to mend a fault of the imported file can be undone all the same."""
        removed = set(self._delta.removed)
        since = tuple(axiom for axiom in self._axioms.delta.added if axiom not in removed)
        if self._heard(Delta(self._delta.added, self._delta.removed + since), hermit).level is not Level.CONFLICT:
            return conflict
        # The fault may hide another, with what has been added since.
        reasons = ("This brings back a fault that came with the imported file.", *conflict.reasons)
        return Verdict(Level.WARNING, reasons, unchecked=len(self._gate.formulas(since)))

    def _heard(self, delta: Delta, hermit: Hermit | None) -> Verdict:
        try:
            with self._gate.logic() as logic:
                verdict, dl_check = self._logical(delta, logic)
        except LimitError as error:
            return past_limit(error)
        if dl_check and hermit:
            hermit.restart_clock()
            return verdict + dl_check.verdict(hermit, self._gate.say, self._gate.root_causes)
        return verdict + self._gate.left_for_hermit(dl_check) if dl_check else verdict

    def _structural(self) -> Iterator[Verdict]:
        changed = concepts_changed(self._delta, self._profile, self._concepts, self._axioms.own)
        around = self._axioms.around(changed, self._profile)
        before, after = (
            read_concepts(changed, axioms, self._profile, self._concepts)
            for axioms in (around, self._delta.apply(around))
        )
        yield from self._unknown_subjects()
        yield from self._left_dangling()
        yield from self._edges_of_retired(before, after)
        yield from self._doubled_texts(before, after)

    def _unknown_subjects(self) -> Iterator[Verdict]:
        added = own_part(self._delta).added
        ends = {edge.object for axiom in added for edge in edges_in(axiom, self._profile)}
        needed = {str(axiom.subject) for axiom in added if not isinstance(axiom.subject, Node)} | {
            iri for iri in ends if iri.startswith(self._profile.id_prefix)
        }
        for iri in sorted(needed - instances(added, *{str(a.value) for a in added if a.predicate == v.TYPE})):
            if iri not in self._concepts and not self._axioms.own(iri) and not self._is_known(iri):
                advice = " To add it, give it a type." * self._delta.is_exact
                yield Verdict.conflict(f"{self._gate.say.name(iri)} is not in the ontology.{advice}")

    def _is_known(self, iri: str) -> bool:
        """An update may also speak of what only an import declares, and an undo of what only the file spoke of."""
        return self._delta.is_exact and bool(self._restores or self._axioms.imported(iri) or self._axioms.implied(iri))

    def _left_dangling(self) -> Iterator[Verdict]:
        """What loses its last type must take along all that mentions it."""
        removed, since_import = {axiom.statement for axiom in self._delta.removed}, set(self._axioms.delta.added)
        typed = {axiom.subject for axiom in self._delta.added if axiom.predicate == v.TYPE}
        for axiom in own_part(self._delta).removed:
            if axiom.predicate != v.TYPE or (iri := str(axiom.subject)) in typed:
                continue
            left = [other for other in self._axioms.own(iri) if other.statement not in removed]
            if any(other[:2] == axiom[:2] for other in (*left, *self._axioms.imported(iri))):
                continue
            # The file did without a declaration that was added later.
            if uses := [other for other in left if other in since_import or axiom not in since_import]:
                name, use = self._gate.say.name(iri), self._gate.wording(uses[0]).rstrip(".")
                yield Verdict.conflict(f"{name} would be gone, though {use}. Remove that too, or retire it.")

    def _edges_of_retired(self, before: Facts, after: Facts) -> Iterator[Verdict]:
        def is_retired(iri: str) -> bool:
            return iri in after.retired if iri in after.concepts else bool(self._concepts.is_retired(iri))

        say, earlier = self._gate.say, set(before.edges)
        gone, edges = earlier - set(after.edges), [edge for edge in after.edges if edge not in earlier]
        for iri in after.retired.keys() - before.retired.keys():
            edges += [
                edge for edge in self._concepts.edges_to(iri) if edge not in gone and not is_retired(edge.subject)
            ]
        retired_here = {axiom.subject for axiom in self._axioms.delta.added if axiom.predicate == v.DEPRECATED}
        for edge in edges:
            if retired := [end for end in edge.ends if is_retired(end) and (end in retired_here or not self._restores)]:
                yield Verdict.conflict(
                    f"{say.edge(edge)}, so {say.name(retired[0])} cannot be retired at the same time."
                )

    def _doubled_texts(self, before: Facts, after: Facts) -> Iterator[Verdict]:
        def counts(facts: Facts) -> Counter[tuple[str, str, str]]:
            texts = {("label", *name[:3]) for name in facts.names if name.scope == "label"}
            texts |= {("definition", *definition) for definition in facts.definitions}
            return Counter((kind, iri, language or self._profile.language) for kind, iri, _, language in texts)

        name, earlier = self._gate.say.name, counts(before)
        for (kind, iri, language), count in sorted(counts(after).items()):
            if count > max(1, earlier[kind, iri, language]):
                yield Verdict.conflict(f"{name(iri)} has a {kind} in “{language}” already.")
        old, spellings = set(before.names), Counter(one[:3] for one in set(after.names))
        for new in (one for one in after.names if one not in old and one.concept not in after.retired):
            if spellings[new[:3]] > 1 and self._profile.dialect is Dialect.SKOS:
                yield Verdict.conflict(f"{name(new.concept)} would have “{new.text}” as two kinds of label (S13).")
            language = self._profile.language_of(new.language)
            yield self._gate.checks.namesakes(Claim.of_synonym(new.concept, new.text, language), besides=after.concepts)

    def _logical(self, delta: Delta, logic: Logic) -> tuple[Verdict, DlCheck | None]:
        say, reasoner, verdict = self._gate.say, logic.reasoner, Verdict()
        added, removed = logic.changes_in(delta)
        checks = LogicalChecks(reasoner, say)
        is_skos = self._profile.dialect is Dialect.SKOS
        if is_skos:  # as for a proposal, its concepts count as classes and not as individuals
            added, removed = ([f for f in side if edge_of(f, self._profile)] for side in (added, removed))
        with logic.without(removed if added else []):
            new = [formula for formula in added if not _follows(logic, formula)]
            question = about_change(logic, new) if new else None
            with reasoner.state.trial():
                for formula in new:
                    edge = edge_of(formula, self._profile)
                    if not _follows(logic, formula):
                        verdict += checks.check(edge, formula) if edge else checks.check_formula(formula)
                    if verdict.level is Level.CONFLICT:
                        return verdict, None
                    reasoner.add([formula])
        if is_skos:
            verdict += self._gate.skos_relations(delta.removed).check_all(delta)
        if not logic.modules and (outside := logic.outside_el(new)):
            verdict += unchecked("The ontology has no others, so check it as a whole afterwards", len(outside))
        return verdict, DlCheck(question, new, ()) if question and verdict.level is not Level.CONFLICT else None


def _follows(logic: Logic, formula: Formula) -> bool:
    return bool(edge_of(formula, logic.profile)) and follows(logic.reasoner, formula)
