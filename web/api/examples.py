"""Parameters that give a useful answer from the ontology at hand."""

from typing import Any

from kg.lookup.concepts import Concepts
from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.names import primary_language

_CONSIDERED = 30


def examples(concepts: Concepts | None) -> dict[str, dict[str, Any]]:
    """By the name of the call. The IDs in them say nothing about the queue, as a visitor may see them."""
    first: dict[str, Any] = {"proposal": 1, "decision": 1, "revision": 2, "ids": [1]}
    found = dict.fromkeys(("proposal", "accept", "reject", "decision", "undo"), first)
    found |= {"comment": first | {"text": "Is this in use?"}, "proposals": {"limit": 3}, "history": {"limit": 3}}
    found |= {"documents": {"limit": 3}, "remove_documents": {"names": ["paper.pdf"]}}
    return found | _about_concepts(concepts) if concepts else found | {"concepts": {"concept": "name"}}


def _about_concepts(concepts: Concepts) -> dict[str, dict[str, Any]]:
    hierarchy, short = concepts.hierarchy, concepts.prefixes.shorten
    kinds = hierarchy.some_edges([IS_A], _CONSIDERED) or [Edge(root, IS_A, root) for root in hierarchy.roots()]
    kind = max(kinds, key=lambda edge: (hierarchy.size(edge.object) > 1, len(hierarchy.ancestry(edge.subject))))
    others = [relation for relation in concepts.relations() if relation not in (IS_A, PART_OF)]
    part, association = ([*hierarchy.some_edges(relations, 1), kind][0] for relations in ([PART_OF], others))
    sibling = next((iri for iri in hierarchy.children(kind.object, limit=2) if iri != kind.subject), kind.object)
    label, one, pair = concepts.label(kind.subject), short(kind.subject), {"other": short(sibling)}
    lookups: dict[str, dict[str, Any]] = {
        "concepts": {"concept": one},
        "ancestors": {"concept": one},
        "descendants": {"concept": short(kind.object), "limit": 5},
        "parts": {"concept": short(part.object), "limit": 5},
        "wholes": {"concept": short(part.subject)},
        "instances": {"concept": short(part.object), "limit": 5},
        "associations": {"concept": short(association.subject)},
        "path": {"concept": one, **pair},
        "similarity": {"concept": one, **pair},
        "lookup": {"q": label, "limit": 5},
    }
    return {
        **lookups,
        **{f"batch_{call}": {"names": [given.get("concept", label)], **given} for call, given in lookups.items()},
        "suggest": {"label": label},
        "annotate": {"text": f"{label}; {concepts.label(sibling)}"},
        "edit": {"action": "add-synonym", "subject": one, "text": "another name"},
        "propose": {"action": "add-synonym", "subject": one, "text": "a further name"},
        "index": {"text": label},
        "classify": {"text": label, "rules": f'class,concept,level\nfirst,"{short(kind.object)}",High'},
        "cluster": {"texts": [label, concepts.label(sibling)], "abi": False},
        **_about_languages(concepts, [end for edge in kinds for end in (edge.subject, edge.object)], label),
    }


def _about_languages(concepts: Concepts, iris: list[str], label: str) -> dict[str, dict[str, Any]]:
    """A concept's label in another language, if one of these has any. Such a text needs no model."""
    main = concepts.profile.language
    labels = (name for iri in iris for name in concepts.names_of(iri) if name.scope == "label")
    foreign = next(
        (name for name in labels if concepts.profile.language_of(name.language) != primary_language(main)), None
    )
    pair = {"source": main, "target": foreign.language if foreign else "fr" if main.startswith("de") else "de"}
    text = concepts.label(foreign.concept, main) if foreign else label
    return {"translate": pair | {"text": text}, "correct": pair | {"sentence": "OK", "translation": "OK"}}
