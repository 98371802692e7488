"""Re-DDBN's features for a term and a concept: their names, the graph around them, and co-occurrence in documents."""

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO
from learners.features.pairs import CandidatePairs, margin, shortlist
from learners.features.similarity import WINDOWS, Similarities, cosines, neighbour_weights
from learners.features.word_overlap import Features, overlap_features
from learners.ml.arrays import Flags, Floats, Integers, Sparse, best_of, members, pick, scaled_rows
from learners.names import contradicts
from learners.ontology import RELATIONS

CANDIDATES = 48
_TABLES = ("same share", "parent share", "whole share", "same pairs", "parent pairs", "above pairs", "other pairs")
_OF_PEER = (
    "share extra",
    "share lacking",
    "same head",
    "other pairs, extra",
    "same share, of term",
    "word cosine, lacking",
)
_COMPARED = (
    "is-a projection",
    "is-a votes",
    "is-a centroid",
    "is-a peer",
    "cosine",
    "contained",
    "ending",
    "fit",
    "definition",
    "context",
    "children's context",
    "genus cosine",
    "parents of those defined alike",
    "is-a peer's definition",
    "label in definition",
)


def relation_pairs(similarities: Similarities) -> CandidatePairs:
    graph = similarities.index.graph
    votes = {relation: similarities.nearest_neighbours @ graph.targets[relation] for relation in RELATIONS}
    around = _around(similarities) | _paths(similarities) | _cooccurrence_features(similarities)
    around |= _by_definition(similarities)
    rankings: list[tuple[Floats | Sparse, float]] = [
        (similarities.cosine, 2),
        (similarities.contained, 1.5),
        (similarities.trigram, 1),
    ]
    rankings += [(similarities.definition, 0.7), (around["list, below"], 0.7), (around["sentence, below"], 0.4)]
    rankings += [(around[name], 0.6) for name in ("over contained", "within contained", "parents of definers")]
    rankings += [(around[name], 1.5) for name in ("two steps", "associates of kin", "in own definition")]
    rankings += [(around[name], 1) for name in ("three steps", "with ancestor", "with whole", "parents of analogues")]
    rankings += [(around[name], 2) for name in ("genus", "opening name", "parents of those defined alike")]
    rankings += [(around[name], 1) for name in ("named", "under genus", "parents with the same genus")]
    rankings.append((similarities.genus_cosine, 1))
    for relation in similarities.index.relation_projections:
        # When nothing else is known, the concepts with most edges are the best guess.
        popular = np.log1p(np.diff(graph.sources[relation].indptr), dtype=np.float32)
        rankings += [(similarities.towards[relation], 1.5), (votes[relation], 1.2)]
        rankings.append(((similarities.towards[relation] + 0.12 * popular) * (popular > 0), 0.8))
    in_context = cosines(similarities.context, similarities.index.centroids[IS_A])
    rankings.append((in_context * (similarities.towards[IS_A] + 0.5).clip(0), 1.5))
    concepts, usable = shortlist(rankings, CANDIDATES, similarities.linked)

    features = _of_names(similarities, concepts)
    features |= {name: np.sqrt(pick(values, concepts)) for name, values in around.items()}
    features |= _of_definition(similarities, concepts)
    features["in use"] = similarities.context.any(1)
    features["context"] = np.einsum("id,ikd->ik", similarities.context, similarities.index.label_embeddings[concepts])
    features["children's context"] = pick(in_context, concepts)
    for relation in RELATIONS:
        features[f"{relation} votes"] = np.sqrt(pick(votes[relation], concepts))
        features[f"{relation} projection"] = pick(similarities.towards[relation], concepts)
        features[f"{relation} projection, best"] = similarities.towards[relation].max(1)
        features |= _of_peers(similarities, concepts, relation)
    features |= _of_position(similarities, concepts, usable, features)
    features["in the graph"] = similarities.query_concepts >= 0
    features |= {f"{name}, margin": margin(features[name], usable) for name in _COMPARED}
    return CandidatePairs.of(similarities, concepts, usable, features)


def _of_names(similarities: Similarities, concepts: Integers) -> Features:
    index, terms = similarities.index, similarities.terms
    cells, rows, names = similarities.names_of(concepts)
    overlap = overlap_features(similarities, rows, names, _TABLES)
    covered = np.maximum(overlap["parent share, of name"], overlap["same share, of name"])
    fit = covered + 0.5 * overlap["parent share, of term"]
    closest = best_of(cells, fit, concepts.size)
    weights, flat = terms.weighted_bags[rows[closest]] ** 2, concepts.ravel()
    opposed = map(
        contradicts, (terms.texts[row] for row in rows[closest]), (index.names.texts[n] for n in names[closest])
    )
    return {
        "opposed": np.array(list(opposed)),
        "cosine": pick(similarities.cosine, concepts),
        "label cosine": pick(similarities.name_cosine, index.graph.labels[concepts]),
        "frozen cosine": np.einsum("id,ikd->ik", terms.vectors, index.label_vectors[concepts]),
        "best cosine": similarities.cosine.max(1),
        "spelling": pick(similarities.trigram, concepts),
        "contained": pick(similarities.contained, concepts),
        "definition": pick(similarities.definition, concepts),
        "own words": (weights * index.own_words[flat]).sum(1),
        "defining words": (weights * index.defining_words[flat]).sum(1),
        "children's words": (weights * index.children_words[flat]).sum(1),
        "length": terms.lengths.clip(0, 6),
        "by label": names[closest] == index.graph.labels[flat],
        "exact name": index.graph.is_exact[names[closest]],
        "fit": fit[closest],
        **{name: values[closest] for name, values in overlap.items()},
    }


def _of_definition(similarities: Similarities, concepts: Integers) -> Features:
    index = similarities.index
    words = index.vocabulary.bags(similarities.definitions)
    labels = index.names.weighted_bags[index.graph.labels[concepts.ravel()]] ** 2
    rows = np.repeat(np.arange(len(concepts)), concepts.shape[1])
    return {
        "defined": similarities.is_defined,
        "has a genus": similarities.named_in_definition["genus"].sum(1) > 0,
        "defined alike": pick(similarities.defined_alike, concepts),
        "genus cosine": pick(similarities.genus_cosine, concepts),
        "label in definition": (labels * words[rows]).sum(1),
        "label in term or definition": (labels * (words + similarities.terms.bags).sign()[rows]).sum(1),
    }


def _by_definition(similarities: Similarities) -> dict[str, Sparse]:
    """How far a genus can be trusted differs between ontologies, and so is left to the network."""
    graph, named = similarities.index.graph, similarities.named_in_definition
    parents, alike = graph.targets[IS_A], similarities.defined_alike
    peers = Sparse(neighbour_weights(alike) * np.sqrt(alike))
    below = (named["genus"] @ graph.ancestors.T).sign()
    return {
        **named,
        "under genus": Sparse(below * similarities.cosine.clip(0)),
        "over genus": named["genus"] @ graph.ancestors,
        "parents of those named": named["named"] @ parents,
        "parents of those defined alike": peers @ parents,
        "wholes of those defined alike": peers @ graph.targets[PART_OF],
        "parents with the same genus": similarities.index.definitions.same_genus(similarities.definitions) @ parents,
    }


def _of_peers(similarities: Similarities, concepts: Integers, relation: str) -> Features:
    """The concepts that already stand in this relation to the candidate: would the term fit among them?"""
    index, terms = similarities.index, similarities.terms
    graph = index.graph
    cells, peers = members(graph.sources[relation], concepts.ravel())
    rows, labels = cells // concepts.shape[1], graph.labels[peers]
    counts = np.bincount(cells, minlength=concepts.size)
    peer_cosines, spellings = similarities.cosine[rows, peers], similarities.name_trigram[rows, labels]
    closest = best_of(cells, peer_cosines + 0.5 * spellings, concepts.size)
    alike = similarities.defined_alike[rows, peers]
    our_words = terms.in_vocabulary[terms.words[:, 0]], terms.in_vocabulary[terms.heads]

    def mean(values: Floats | Flags) -> Floats:
        return (np.bincount(cells, values, concepts.size) / counts.clip(1)).astype(np.float32)

    def of_closest(values: Floats) -> Floats:
        return np.append(values, 0)[closest]

    features = {
        "peers": np.log1p(counts),
        "no peers": counts == 0,
        "centroid": np.einsum("id,ikd->ik", similarities.vectors, index.centroids[relation][concepts]),
        "peer": of_closest(peer_cosines),
        "peer spelling": of_closest(spellings),
        "peer's definition": np.append(alike, 0)[best_of(cells, alike, concepts.size)],
        "peers' definitions": mean(alike),
        "peers' cosine": mean(peer_cosines),
        "peers' spelling": mean(spellings),
        "peers' first word": mean(our_words[0][rows] == index.names.words[labels, 0]),
        "peers' head": mean(our_words[1][rows] == index.names.heads[labels]),
    }
    if relation != RELATED_TO:
        found = closest[closest >= 0]
        overlap = (
            overlap_features(similarities, rows[found], labels[found], ("same share", "other pairs"))
            if len(found)
            else {}
        )
        for name in _OF_PEER:
            features[f"peer's {name}"] = np.zeros(concepts.size, np.float32)
            features[f"peer's {name}"][closest >= 0] = overlap.get(name, 0)
    return {f"{relation} {name}": values for name, values in features.items()}


def _of_position(similarities: Similarities, concepts: Integers, usable: Flags, features: Features) -> Features:
    """Where the candidate lies among the others. A better one below it is the more specific place."""
    graph, count = similarities.index.graph, concepts.shape[1]
    low, high = np.repeat(concepts, count, 1).ravel(), np.tile(concepts, count).ravel()

    def links(matrix: Sparse) -> Flags:
        return (matrix[low, high] > 0).reshape(len(concepts), count, count) & usable[:, :, None] & usable[:, None, :]

    above, parents = links(graph.ancestors), links(graph.targets[IS_A])
    position = {
        "depth": np.log1p(np.diff(graph.ancestors.indptr)[concepts]),
        "is a part": np.diff(graph.targets[PART_OF].indptr)[concepts] > 0,
        "associations": np.log1p(np.diff(graph.associates.indptr)[concepts]),
        "candidates below": np.log1p(above.sum(1)),
    }
    for name in (
        "is-a projection",
        "contained",
        "ending",
        "with ancestor",
        "fit",
        "is-a centroid",
        "genus",
        "label in definition",
    ):
        values = features[name].reshape(concepts.shape)
        position[f"{name} below"] = (above * values[:, :, None]).max(1)
        position[f"{name} above"] = (parents * values[:, None, :]).max(2)
    return position


def _around(similarities: Similarities) -> dict[str, Sparse]:
    """One step from the concepts that are like the term, that it names, or that name it."""
    graph, contained = similarities.index.graph, Sparse(similarities.contained)
    parents, wholes = graph.targets[IS_A], graph.targets[PART_OF]
    derived = similarities.index.composition.derived(similarities.terms.texts)
    analogues = scaled_rows(derived["with sibling"], 1 / derived["with sibling"].sum(1).clip(1))
    return {
        **derived,
        "parents of analogues": analogues @ parents,
        "wholes of analogues": analogues @ wholes,
        "ancestor votes": similarities.nearest_neighbours @ graph.ancestors,
        "inherited whole votes": similarities.nearest_neighbours @ graph.ancestors @ wholes,
        "over contained": contained @ parents,
        "around contained": contained @ wholes,
        "under contained": Sparse(contained @ graph.sources[IS_A] * similarities.cosine.clip(0)),
        "within contained": Sparse(contained @ graph.sources[PART_OF] * similarities.cosine.clip(0)),
        "parents of definers": similarities.definers @ parents,
        "wholes of definers": similarities.definers @ wholes,
    }


def _paths(similarities: Similarities) -> dict[str, Sparse]:
    """Short ways through the graph from a concept that is already in it."""
    graph, own = similarities.index.graph, similarities.own
    parents, children, associates = graph.targets[IS_A], graph.sources[IS_A], graph.associates

    def walk(start: Sparse, *steps: Sparse) -> Sparse:
        for step in steps:
            start = start @ _damped(step)
        return start

    siblings = walk(own, parents, children)
    kin = own @ (parents + children) + siblings
    index = similarities.index
    named = index.names.weighted_bags[graph.labels] ** 2
    return {
        "in own definition": (own @ index.defining_words @ named.T) ** 4,
        "siblings": siblings,
        "shared associates": walk(own, associates, associates),
        "shared wholes": walk(own, graph.targets[PART_OF], graph.sources[PART_OF]),
        "associates of kin": walk(kin, graph.targets[RELATED_TO]),
        "kin of associates": walk(own, associates, parents + children) + walk(own, associates, parents, children),
        "wholes of kin": walk(kin, graph.targets[PART_OF]),
        "parents of siblings": walk(siblings, parents),
        "below parents' associates": walk(own, parents, graph.targets[RELATED_TO] + graph.targets[PART_OF], children),
        "two steps": walk(own, graph.neighbours, graph.neighbours),
        "three steps": walk(own, graph.neighbours, graph.neighbours, graph.neighbours),
    }


def _damped(step: Sparse) -> Sparse:
    """A way through a hub says less."""
    return scaled_rows(step, np.diff(step.indptr).clip(1) ** -0.5)


def _cooccurrence_features(similarities: Similarities) -> dict[str, Sparse]:
    graph, features = similarities.index.graph, {}
    for window in WINDOWS:
        counts = similarities.cooccurrences(window)
        shares = scaled_rows(counts, 1 / (counts.sum(1) + 1))
        features[window] = shares
        features[f"{window}, below"] = shares @ graph.targets[IS_A]
        features[f"{window}, far below"] = shares @ graph.ancestors
        features[f"{window}, beside"] = shares @ graph.targets[IS_A] @ _damped(graph.sources[IS_A])
    return features
