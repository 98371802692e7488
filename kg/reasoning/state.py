"""The ontology as of one revision, for everything that reads it."""

from collections.abc import Callable, Sequence, Set
from contextlib import AbstractContextManager, suppress
from copy import copy
from functools import cached_property

from pyoxigraph import Store

from kg.errors import LimitError
from kg.formats.closure import Closure
from kg.formats.rdf.triples import is_blank
from kg.lookup.concepts import Concepts
from kg.lookup.description import WORDINGS, ConceptDescription
from kg.lookup.entities import Entities
from kg.lookup.resources import Resources
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, Value, iris_in
from kg.model.concept import Edge
from kg.model.conventions import Conventions
from kg.model.data import Term, Triple
from kg.model.outline import declared_or_used
from kg.reasoning.cache import ReasonerCache
from kg.reasoning.dl.hermit import Hermit
from kg.reasoning.el.causes import root_causes
from kg.reasoning.el.explaining import follows
from kg.reasoning.formulas import Formula, formula_of
from kg.reasoning.individuals.index import IndividualIndex
from kg.reasoning.logic import Logic
from kg.reasoning.skos_relations import PROPERTIES, SkosRelations
from kg.reasoning.verbaliser import Verbaliser
from kg.settings import Settings
from kg.storage.derived.axiom_index import Axioms
from kg.storage.derived.snapshot import Snapshot
from kg.storage.folder import Folder

_MOST_DESCRIBED = 1000  # triples of data about one individual


class State:
    """One revision's concepts, axioms and logic. It changes nothing, and judges nothing."""

    def __init__(
        self, folder: Folder, revision: int, reasoner_cache: ReasonerCache, individuals: IndividualIndex
    ) -> None:
        self.folder = folder
        self.revision = revision
        self.outline = folder.outline
        self.profile = folder.profile
        self._name_by(Concepts.of(folder))
        self.individuals = individuals
        self._reasoner_cache = reasoner_cache
        self._opened: list[tuple[Snapshot, Store]] = []  # shared with its copies

    def _name_by(self, concepts: Concepts) -> None:
        self.concepts, self.say, self.resources = concepts, Verbaliser(concepts), Resources(self.folder, concepts)
        self.entities = Entities(concepts, self.folder.index, frozenset(self.outline.declared_properties))

    def speaking(self, language: str) -> "State":
        """With labels in a reader's language. It is for showing, and never for what is stored."""
        if self.profile.language_of(language) == self.profile.language_of(""):
            return self
        other = copy(self)
        other._name_by(self.concepts.speaking(language))
        return other

    @property
    def conventions(self) -> Conventions:
        return self.folder.conventions

    @cached_property
    def axioms(self) -> Axioms:
        return self.folder.axiom_index.current()

    def description(self, iri: str) -> ConceptDescription:
        if not self._opened or not self._opened[0][0].is_present:  # opening takes longer than any description
            self._opened[:] = [(snapshot := self.folder.snapshot(), Store.read_only(str(snapshot.path)))]
        is_in_data = iri not in self.concepts and self.folder.journal.data_revision
        data = self._stated_of(iri) if is_in_data else []
        return ConceptDescription(iri, self._opened[0][1], self.concepts, self.entities, data)

    def _stated_of(self, individual: str, depth: int = 2) -> list[Triple]:
        """A blank node, such as a quantity with its unit, is given in words."""

        def worded(value: Term) -> Term:
            if not depth or not is_blank(value):
                return value
            said = (
                (v.local_name(role), end.value if isinstance(end, Text) else self.resources.label(end))
                for _, role, end in self._stated_of(str(value), depth - 1)
            )
            return Text(f"[{'; '.join(f'{role}: {end}' for role, end in said)}]")

        stated = self.individuals.tables().about(individual, stated=True, limit=_MOST_DESCRIBED)
        return [(subject, role, value if role == v.TYPE else worded(value)) for subject, role, value in stated]

    def subsets(self) -> list[str]:
        return sorted(
            {*self.outline.subsets, *declared_or_used(self.axioms.delta.added, v.SUBSET_PROPERTY, v.IN_SUBSET)}
        )

    def synonym_types(self) -> list[str]:
        since = declared_or_used(self.axioms.delta.added, v.SYNONYM_TYPE_PROPERTY, v.SYNONYM_TYPE)
        return sorted({*self.outline.synonym_types, *since})

    def logic(self) -> AbstractContextManager[Logic]:
        """Other threads wait meanwhile, so do not ask HermiT inside."""
        return self._reasoner_cache.using(self.revision, self.profile)

    def hermit(self) -> Hermit:
        return Hermit(self.folder.settings.limits.reasoner_seconds)

    def formulas(self, axioms: Sequence[Axiom]) -> list[Formula]:
        with self.logic() as logic:
            return logic.formulas(axioms)

    def wording(self, axiom: Axiom, say: Verbaliser | None = None) -> str:
        """A logical axiom as a sentence, and any other as its three parts."""
        say = say or self.say
        if formulas := self.formulas([axiom]):
            return say.formula(formulas[0])
        subject, predicate, value, _ = axiom
        name = WORDINGS.get(predicate) or self.concepts.prefixes.shorten(predicate)
        is_link = (
            predicate in (self.conventions.tracker, v.XREF) and isinstance(value, str) and value not in self.concepts
        )
        return f"{_part(subject, say)} has the {name} {_part(value, say, is_link=is_link)}"

    def is_entailed(self, edge: Edge) -> bool:
        """Whether the ontology states the edge, or the EL reasoner derives it."""
        if formula := formula_of(edge, self.profile):
            with suppress(LimitError), self.logic() as logic:
                if follows(logic.reasoner, formula):
                    return True
        return self.concepts.states(edge)

    @cached_property
    def is_inconsistent(self) -> bool:
        """As far as the EL reasoner sees."""
        with self.logic() as logic:
            return not logic.reasoner.is_consistent()

    def root_causes(self, unsatisfiable: Set[str]) -> dict[str, list[str]]:
        with self.logic() as logic:
            return root_causes(logic.reasoner, unsatisfiable)

    def skos_relations(self, removed: Sequence[Axiom] = ()) -> SkosRelations:
        return SkosRelations(self.concepts, self.say, self._skos_axioms, removed)

    @cached_property
    def _skos_axioms(self) -> Callable[[str], list[Axiom]]:
        """Most thesauri have none that the index lacks, and are spared reading the file."""
        used = {*self.outline.declared_properties, *(axiom.predicate for axiom in self.axioms.delta.added)}
        if used.isdisjoint(PROPERTIES):
            return lambda _: []
        return lambda iri: [*self.axioms.own(iri), *self.axioms.imported(iri)]


def _part(value: Value, say: Verbaliser, *, is_link: bool = False) -> str:
    if isinstance(value, Text):
        return f"“{value.value}”"
    if isinstance(value, str) and value in WORDINGS:
        return f"“{WORDINGS[value]}”"
    if isinstance(value, str) and is_link:
        return value
    return " and ".join(map(say.name, iris_in(value))) or "a blank node"


class Current:
    """Gives the state of a workspace's latest revision, whichever process made it."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.reasoner_cache = ReasonerCache(folder)
        self.individuals = IndividualIndex(folder)
        self._state: State | None = None
        self._settings: Settings | None = None  # that the state was last checked against

    def prepare(self, closure: Closure | None = None) -> list[str]:
        """Makes the store and classifies, so that no later command has to. Returns a warning if it cannot classify."""
        folder = self.folder
        closure = closure or folder.journal.sources.closure(folder.imported)

        def classify() -> list[str]:
            try:
                self.reasoner_cache.prepare(folder.journal.revision, folder.profile, closure)
            except LimitError as error:
                return [f"{error}, so its logic cannot be checked."]
            return []

        folder.catch_up(closure, meanwhile=classify)
        return classify()

    @property
    def state(self) -> State:
        state, settings = self._state, self.folder.settings
        if state and state.revision == self.folder.journal.revision and settings is self._settings:
            return state
        revision = self.folder.catch_up_index()
        if state is None or (state.revision, state.profile) != (revision, self.folder.profile):
            state = self._state = State(self.folder, revision, self.reasoner_cache, self.individuals)
        self._settings = settings
        return state

    @property
    def recent_state(self) -> State:
        """For questions that come in thousands. It follows the revision, and does not look for edited settings."""
        state = self._state
        return state if state and state.revision == self.folder.journal.revision else self.state
