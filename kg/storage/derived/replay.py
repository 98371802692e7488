"""Bringing the journal's changes into the index."""

from collections.abc import Sequence, Set

from kg.model import vocabulary as v
from kg.model.axioms import instances
from kg.model.concept import Facts
from kg.model.profile import Profile
from kg.model.reading import concepts_changed, read_concepts, read_facts
from kg.model.resources import read_resources, resource_kinds
from kg.storage.derived.axiom_index import Axioms
from kg.storage.derived.index import Index
from kg.storage.journal.revisions import Entry


def replay(changes: Sequence[Entry], index: Index, profile: Profile, axioms: Axioms) -> None:
    """The axioms are those after the last of them."""
    edited: set[str] = set()
    updated: set[str] = set()
    with index.db.transaction():
        for change in changes:
            added, removed = change.delta.added, change.delta.removed
            if not change.is_additive:  # it may remove one of several axioms that state a fact
                edited |= concepts_changed(change.delta, profile, index, axioms.own)
            gone = instances(removed, profile.concept_type) if change.concept else ()
            if change.delta.is_exact:
                updated |= {iri for iri in change.delta.iris if not iri.startswith(v.BUILT_IN)}
            index.remove(read_facts(removed, profile, index), gone)
            index.extend(read_facts(added, profile, index), revision=change.revision)
        now = _entities(updated, profile, axioms)
        if edited := set(filter(index.__contains__, edited | updated)) | now.concepts.keys():
            index.renew(read_concepts(edited, axioms.around(sorted(edited), profile), profile, index))
        if updated:
            lost = {iri for iri in updated - now.concepts.keys() if iri in index}
            index.remove(read_concepts(lost, axioms.around(sorted(lost), profile), profile, index), lost)
            index.remove(Facts(properties=dict.fromkeys(updated, ""), others=dict.fromkeys(updated, "")), ())
            index.extend(Facts(properties=now.properties, others=now.others))


def replay_resources(changes: Sequence[Entry], concepts: Index, index: Index, profile: Profile, axioms: Axioms) -> None:
    """After `replay`, and before that commits. It is safe to repeat."""
    for change in changes:
        about, iris = [*change.delta.added, *change.delta.removed], set[str]()
        if not change.is_additive:
            iris = {iri for iri in change.delta.iris if iri in index} | resource_kinds(about, concepts).keys()
            about = axioms.around(sorted(iris), profile)
        kinds = resource_kinds((one for one in about if change.is_additive or one.subject in iris), concepts)
        if kinds or iris:
            with index.db.transaction():
                index.forget(iris | kinds.keys())
                if not (change.is_additive and change.delta.removed):
                    index.extend(read_resources(kinds, about, profile))


def _entities(iris: Set[str], profile: Profile, axioms: Axioms) -> Facts:
    """What each of them is now. An update can make a concept or a property of anything, and unmake it."""
    implied = [axiom for iri in iris for axiom in axioms.implied(iri) if axiom.value != v.CLASS]
    implied += [axiom for iri in iris if axioms.own(iri) for axiom in axioms.assumed(iri)]
    facts = read_facts([*axioms.around(sorted(iris), profile), *implied], profile)
    concepts, properties, others = (
        {iri: label for iri, label in labels.items() if iri in iris}
        for labels in (facts.concepts, facts.properties, facts.others)
    )
    return Facts(concepts=concepts, properties=properties, others=others)
