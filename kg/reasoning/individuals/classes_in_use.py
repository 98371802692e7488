"""Data whose classes the ontology has retired, or never had. A change to the ontology rewrites no data."""

from collections import Counter

from kg.model import vocabulary as v
from kg.model.axioms import Delta
from kg.model.proposal import Verdict
from kg.reasoning.report import Check, Fault
from kg.reasoning.state import State


def check_classes(state: State) -> tuple[list[Fault], Verdict]:
    concepts, faults = state.concepts, []
    used = state.individuals.tables().stated_classes() if state.folder.journal.data_revision else {}
    for iri, count in sorted(used.items()):
        is_unknown = iri.startswith(state.profile.id_prefix) and not state.folder.index.has_identifier(iri)
        if concepts.is_retired(iri) or (is_unknown and iri not in concepts):
            problem = "is retired" if iri in concepts else "is not in the ontology"
            reason = f"{state.say.identified(iri)} {problem}, and has {_instances(count)} in the data."
            faults.append(Fault(Check.DATA_CLASS, reason, [iri]))
    return faults, Verdict()


def retirement_verdict(delta: Delta, state: State) -> Verdict:
    """A warning for each concept that the change retires while the data has instances of it."""
    verdict, own = Verdict(), Counter(axiom.value for axiom in delta.removed if axiom.predicate == v.TYPE)
    for iri in sorted({str(axiom.subject) for axiom in delta.added if state.profile.retires(axiom)}):
        if (count := state.individuals.tables().count_stated(iri) - own[iri]) > 0:
            said = f"{state.say.identified(iri)} keeps {_instances(count)} in the data."
            verdict += Verdict.warning(f"{said} Give the data another class, by a SPARQL update or a new file.")
    return verdict


def _instances(count: int) -> str:
    return f"{count:,} instance" + "s" * (count != 1)
