"""An ontology file with the files that belong to it: its imports, its ID ranges and its project's checks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from kg.formats.rdf.graph import Graph
from kg.formats.rdf.layout import namespace_of
from kg.formats.rdf.triples import to_triples
from kg.formats.source import SourceFile
from kg.formats.syntaxes import TABLES, UNTAGGED, Syntax
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Delta, instances
from kg.model.concept import Facts
from kg.model.conventions import Conventions, detect_conventions
from kg.model.data import Triple
from kg.model.declarations import PROPERTY_TYPES
from kg.model.detection.profile import detect_profile
from kg.model.id_ranges import IdPolicy
from kg.model.outline import Outline, declared_or_used, default_namespace, ontology_iri
from kg.model.profile import Dialect, Profile
from kg.model.project_checks import ProjectChecks
from kg.model.reading import only_declared, read_facts
from kg.model.resources import read_resources, resource_kinds

_COMPONENT = re.compile(r"/(?:components/[^/]+|patterns/definitions\.\w+)$")
_LABELLED = 10**9  # outweighs any number of other axioms


@dataclass(frozen=True)
class Closure:
    """The imports closure of a source file."""

    source: SourceFile
    imports: dict[str, SourceFile] = field(default_factory=dict)  # by the IRI that imports each
    missing: dict[str, str] = field(default_factory=dict)  # from an import's IRI to why it is not loaded
    id_policy: IdPolicy | None = None
    checks: ProjectChecks = field(default_factory=ProjectChecks)

    @property
    def files(self) -> list[SourceFile]:
        return [self.source, *self.imports.values()]

    @property
    def prefixes(self) -> dict[str, str]:
        return {prefix: iri for file in reversed(self.files) for prefix, iri in file.parsed.prefixes.items()}

    @cached_property
    def imported_axioms(self) -> list[Axiom]:
        return [axiom for file in self.imports.values() for axiom in _stated(file)]

    @property
    def components(self) -> dict[str, SourceFile]:
        """The imports that hold the project's own terms, by the layout of the Ontology Development Kit."""
        return {iri: file for iri, file in self.imports.items() if _COMPONENT.search(iri)}

    def own_axioms(self) -> list[Axiom]:
        return [axiom for file in (self.source, *self.components.values()) for axiom in _stated(file)]

    def graphs(self, delta: Delta) -> dict[str, list[Triple]]:
        """The source's triples with the changes made, by graph name."""
        parsed = self.source.parsed
        graphs = dict(parsed.graphs or {"": parsed.triples})
        if delta.removed:
            kept = set(Graph(parsed.triples).without(delta.removed))
            graphs = {name: [triple for triple in triples if triple in kept] for name, triples in graphs.items()}
        graphs[parsed.main_graph] = [*graphs[parsed.main_graph], *to_triples(delta.added, "additions")]
        return graphs

    def profile(self) -> Profile:
        syntax = self.source.syntax
        kind = "table" if syntax in TABLES else "obo" if syntax in UNTAGGED else "other"
        profile = detect_profile(self.source.parsed.axioms, self.imported_axioms, kind)
        return profile.model_copy(
            update={**self.source.parsed.conventions, **(self.id_policy.pattern if self.id_policy else {})}
        )

    def facts(self, profile: Profile) -> Facts:
        stated = _stated(self.source)
        facts = read_facts(everything := [*stated, *self.imported_axioms], profile)
        if self.imports:
            foreign = [a for iri, file in self.imports.items() if iri not in self.components for a in _stated(file)]
            here, there = (_weights(axioms, profile) for axioms in (stated, self.imported_axioms))
            ours, theirs = (_weights(axioms, profile) for axioms in (self.own_axioms(), foreign))

            def is_own(iri: str) -> bool:
                """Files repeat each other's terms. The ID decides, and else which file says more."""
                if not iri.startswith(profile.id_prefix):
                    return there[iri] <= 1 and here[iri] >= there[iri]
                return ours[iri] >= min(theirs[iri], _LABELLED)

            facts.imported = {iri for iri in facts.concepts if not is_own(iri)}
        # A file may have several namespaces of its own.
        if bare := only_declared(facts.unlabelled, everything, profile):
            spaces = {namespace_of(iri) for iri in facts.concepts.keys() - bare - facts.imported}
            facts.imported |= {iri for iri in bare if namespace_of(iri) not in spaces}
        if profile.dialect is Dialect.OBO:  # A project may add an axiom to a term whose import is missing.
            facts.imported |= {iri for iri in facts.unlabelled if not iri.startswith(profile.id_prefix)}
        return facts

    def resources(self, facts: Facts, profile: Profile) -> Facts:
        """The names of all else than the concepts."""
        axioms = [*_stated(self.source), *self.imported_axioms]
        return read_resources(resource_kinds(axioms, facts.concepts), axioms, profile)

    def conventions(self, facts: Facts, profile: Profile) -> Conventions:
        own = facts.concepts.keys() - facts.imported
        return detect_conventions(self.own_axioms(), own, profile, in_obo=self.source.syntax is Syntax.OBO)

    def outline(self) -> Outline:
        parsed = self.source.parsed
        axioms = [*parsed.with_implied(), *self.imported_axioms]
        gaps = [gap for file in self.files for gap in file.parsed.gaps]
        gaps += [
            f"The import {iri} is missing, so its axioms are not checked: {why}" for iri, why in self.missing.items()
        ]
        properties = instances(axioms, *PROPERTY_TYPES)
        return Outline(
            iri=ontology_iri(parsed.axioms),
            syntax=self.source.syntax,
            prefixes=self.prefixes,
            triples=len(parsed.triples),
            gaps=gaps,
            declared_properties=sorted(properties | {axiom.predicate for axiom in axioms}),
            default_namespace=default_namespace(parsed.axioms),
            retired_properties=sorted(
                properties & {str(a.subject) for a in axioms if a.predicate == v.DEPRECATED and a.value == TRUE}
            ),
            subsets=declared_or_used(axioms, v.SUBSET_PROPERTY, v.IN_SUBSET),
            synonym_types=declared_or_used(axioms, v.SYNONYM_TYPE_PROPERTY, v.SYNONYM_TYPE),
            main_graph=parsed.main_graph,
        )


def _stated(file: SourceFile) -> list[Axiom]:
    """A class that a file only refers to is not one of its concepts."""
    return [*file.parsed.axioms, *(axiom for axiom in file.parsed.implied if axiom.value != v.CLASS)]


def _weights(axioms: list[Axiom], profile: Profile) -> Counter[object]:
    weights: Counter[object] = Counter(axiom.subject for axiom in axioms if axiom.predicate != v.TYPE)
    weights.update(dict.fromkeys({axiom.subject for axiom in axioms}, 1))
    weights.update(dict.fromkeys({a.subject for a in axioms if a.predicate == profile.label}, _LABELLED))
    return weights
