"""What Re-DDBN sees of a term and a concept: their names, the graph around them, and the company the term keeps."""

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO
from learners.features.pairs import Pairs, ahead, shortlist
from learners.features.similarity import COMPANIES, Nearness, cosines
from learners.features.word_overlap import Features, compare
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
    "word meaning, lacking",
)
_COMPARED = (
    "is-a lens",
    "is-a votes",
    "is-a centre",
    "is-a peer",
    "meaning",
    "contained",
    "ending",
    "fit",
    "definition",
    "context",
    "children's context",
)


def relation_pairs(near: Nearness) -> Pairs:
    graph = near.lexicon.graph
    votes = {relation: near.voters @ graph.targets[relation] for relation in RELATIONS}
    around = _around(near) | _paths(near) | _company(near)
    rankings: list[tuple[Floats | Sparse, float]] = [(near.meaning, 2), (near.contained, 1.5), (near.spelling, 1)]
    rankings += [(near.definition, 0.7), (around["list, below"], 0.7), (around["sentence, below"], 0.4)]
    rankings += [(around[name], 0.6) for name in ("over contained", "within contained", "parents of definers")]
    rankings += [(around[name], 1.5) for name in ("two steps", "associates of kin", "in own definition")]
    rankings += [(around[name], 1) for name in ("three steps", "with ancestor", "with whole", "parents of analogues")]
    for relation in near.lexicon.towards:
        # When nothing else is known, the concepts with most edges are the best guess.
        popular = np.log1p(np.diff(graph.sources[relation].indptr), dtype=np.float32)
        rankings += [(near.towards[relation], 1.5), (votes[relation], 1.2)]
        rankings.append(((near.towards[relation] + 0.12 * popular) * (popular > 0), 0.8))
    in_context = cosines(near.context, near.lexicon.centres[IS_A])
    rankings.append((in_context * (near.towards[IS_A] + 0.5).clip(0), 1.5))
    concepts, usable = shortlist(rankings, CANDIDATES, near.linked)

    features = _of_names(near, concepts)
    features |= {name: np.sqrt(pick(values, concepts)) for name, values in around.items()}
    features["in use"] = near.context.any(1)
    features["context"] = np.einsum("id,ikd->ik", near.context, near.lexicon.label_meanings[concepts])
    features["children's context"] = pick(in_context, concepts)
    for relation in RELATIONS:
        features[f"{relation} votes"] = np.sqrt(pick(votes[relation], concepts))
        features[f"{relation} lens"] = pick(near.towards[relation], concepts)
        features[f"{relation} lens, best"] = near.towards[relation].max(1)
        features |= _of_peers(near, concepts, relation)
    features |= _of_place(near, concepts, usable, features)
    features["in the graph"] = near.selves >= 0
    features |= {f"{name}, ahead": ahead(features[name], usable) for name in _COMPARED}
    return Pairs.of(near, concepts, usable, features)


def _of_names(near: Nearness, concepts: Integers) -> Features:
    lexicon, terms = near.lexicon, near.terms
    cells, rows, names = near.names_of(concepts)
    wording = compare(near, rows, names, _TABLES)
    covered = np.maximum(wording["parent share, of name"], wording["same share, of name"])
    fit = covered + 0.5 * wording["parent share, of term"]
    closest = best_of(cells, fit, concepts.size)
    weights, flat = terms.weighted_bags[rows[closest]] ** 2, concepts.ravel()
    opposed = map(
        contradicts, (terms.texts[row] for row in rows[closest]), (lexicon.names.texts[n] for n in names[closest])
    )
    return {
        "opposed": np.array(list(opposed)),
        "meaning": pick(near.meaning, concepts),
        "label meaning": pick(near.name_meaning, lexicon.graph.labels[concepts]),
        "frozen meaning": np.einsum("id,ikd->ik", terms.vectors, lexicon.label_vectors[concepts]),
        "best meaning": near.meaning.max(1),
        "spelling": pick(near.spelling, concepts),
        "contained": pick(near.contained, concepts),
        "definition": pick(near.definition, concepts),
        "own words": (weights * lexicon.own_words[flat]).sum(1),
        "defining words": (weights * lexicon.defining_words[flat]).sum(1),
        "children's words": (weights * lexicon.children_words[flat]).sum(1),
        "length": terms.lengths.clip(0, 6),
        "by label": names[closest] == lexicon.graph.labels[flat],
        "exact name": lexicon.graph.is_exact[names[closest]],
        "fit": fit[closest],
        **{name: values[closest] for name, values in wording.items()},
    }


def _of_peers(near: Nearness, concepts: Integers, relation: str) -> Features:
    """The concepts that already stand in this relation to the candidate: would the term fit among them?"""
    lexicon, terms = near.lexicon, near.terms
    graph = lexicon.graph
    cells, peers = members(graph.sources[relation], concepts.ravel())
    rows, labels = cells // concepts.shape[1], graph.labels[peers]
    counts = np.bincount(cells, minlength=concepts.size)
    meanings, spellings = near.meaning[rows, peers], near.name_spelling[rows, labels]
    closest = best_of(cells, meanings + 0.5 * spellings, concepts.size)
    our_words = terms.in_vocabulary[terms.words[:, 0]], terms.in_vocabulary[terms.heads]

    def mean(values: Floats | Flags) -> Floats:
        return (np.bincount(cells, values, concepts.size) / counts.clip(1)).astype(np.float32)

    def of_closest(values: Floats) -> Floats:
        return np.append(values, 0)[closest]

    features = {
        "peers": np.log1p(counts),
        "no peers": counts == 0,
        "centre": np.einsum("id,ikd->ik", near.vectors, lexicon.centres[relation][concepts]),
        "peer": of_closest(meanings),
        "peer spelling": of_closest(spellings),
        "peers' meaning": mean(meanings),
        "peers' spelling": mean(spellings),
        "peers' first word": mean(our_words[0][rows] == lexicon.names.words[labels, 0]),
        "peers' head": mean(our_words[1][rows] == lexicon.names.heads[labels]),
    }
    if relation != RELATED_TO:
        found = closest[closest >= 0]
        wording = compare(near, rows[found], labels[found], ("same share", "other pairs")) if len(found) else {}
        for name in _OF_PEER:
            features[f"peer's {name}"] = np.zeros(concepts.size, np.float32)
            features[f"peer's {name}"][closest >= 0] = wording.get(name, 0)
    return {f"{relation} {name}": values for name, values in features.items()}


def _of_place(near: Nearness, concepts: Integers, usable: Flags, features: Features) -> Features:
    """Where the candidate lies among the others. A better one below it is the more specific place."""
    graph, count = near.lexicon.graph, concepts.shape[1]
    low, high = np.repeat(concepts, count, 1).ravel(), np.tile(concepts, count).ravel()

    def links(matrix: Sparse) -> Flags:
        return (matrix[low, high] > 0).reshape(len(concepts), count, count) & usable[:, :, None] & usable[:, None, :]

    above, parents = links(graph.ancestors), links(graph.targets[IS_A])
    place = {
        "depth": np.log1p(np.diff(graph.ancestors.indptr)[concepts]),
        "is a part": np.diff(graph.targets[PART_OF].indptr)[concepts] > 0,
        "associations": np.log1p(np.diff(graph.associates.indptr)[concepts]),
        "candidates below": np.log1p(above.sum(1)),
    }
    for name in ("is-a lens", "contained", "ending", "with ancestor", "fit", "is-a centre"):
        values = features[name].reshape(concepts.shape)
        place[f"{name} below"] = (above * values[:, :, None]).max(1)
        place[f"{name} above"] = (parents * values[:, None, :]).max(2)
    return place


def _around(near: Nearness) -> dict[str, Sparse]:
    """One step from the concepts that are like the term, that it names, or that name it."""
    graph, contained = near.lexicon.graph, Sparse(near.contained)
    parents, wholes = graph.targets[IS_A], graph.targets[PART_OF]
    derived = near.lexicon.composition.derived(near.terms.texts)
    analogues = scaled_rows(derived["with sibling"], 1 / derived["with sibling"].sum(1).clip(1))
    return {
        **derived,
        "parents of analogues": analogues @ parents,
        "wholes of analogues": analogues @ wholes,
        "ancestor votes": near.voters @ graph.ancestors,
        "inherited whole votes": near.voters @ graph.ancestors @ wholes,
        "over contained": contained @ parents,
        "around contained": contained @ wholes,
        "under contained": Sparse(contained @ graph.sources[IS_A] * near.meaning.clip(0)),
        "within contained": Sparse(contained @ graph.sources[PART_OF] * near.meaning.clip(0)),
        "parents of definers": near.definers @ parents,
        "wholes of definers": near.definers @ wholes,
    }


def _paths(near: Nearness) -> dict[str, Sparse]:
    """Short ways through the graph from a concept that is already in it."""
    graph, own = near.lexicon.graph, near.own
    parents, children, associates = graph.targets[IS_A], graph.sources[IS_A], graph.associates

    def walk(start: Sparse, *steps: Sparse) -> Sparse:
        for step in steps:
            start = start @ _damped(step)
        return start

    siblings = walk(own, parents, children)
    kin = own @ (parents + children) + siblings
    lexicon = near.lexicon
    named = lexicon.names.weighted_bags[graph.labels] ** 2
    return {
        "in own definition": (own @ lexicon.defining_words @ named.T) ** 4,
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


def _company(near: Nearness) -> dict[str, Sparse]:
    graph, features = near.lexicon.graph, {}
    for place in COMPANIES:
        met = near.company(place)
        shares = scaled_rows(met, 1 / (met.sum(1) + 1))
        features[place] = shares
        features[f"{place}, below"] = shares @ graph.targets[IS_A]
        features[f"{place}, far below"] = shares @ graph.ancestors
        features[f"{place}, beside"] = shares @ graph.targets[IS_A] @ _damped(graph.sources[IS_A])
    return features
