"""What exchanging one word for another does to a name, judged by the ontology's own names.

Exchanging "small" for "little" keeps the concept. "Left" for "right" gives another. Dropping "bass" gives a parent.
Each table has a row for the word that goes and a column for the one that comes. Word 0 is none.
"""

import numpy as np
from scipy.sparse import coo_array, hstack

from kg.model.concept import IS_A, PART_OF
from learners.features.vocabulary import EncodedTexts
from learners.ml.arrays import Flags, Integers, Sparse, best_of, members, scaled_rows
from learners.ontology import ConceptGraph

_LARGEST_FRAME = 40  # names. "Abnormal …" says nothing about the words that fill it.


def learn_substitutions(names: EncodedTexts, graph: ConceptGraph) -> dict[str, Sparse]:
    loose = {
        "same": graph.synonym_pairs(),
        "parent": _closest_names(names, graph, *members(graph.targets[IS_A], graph.owners)),
        "whole": _closest_names(names, graph, *members(graph.targets[PART_OF], graph.owners)),
    }
    tables = {f"{effect} share": _shares(names, graph, *pairs) for effect, pairs in loose.items()}
    return tables | _minimal_pairs(names, graph)


def _closest_names(
    names: EncodedTexts, graph: ConceptGraph, sources: Integers, concepts: Integers
) -> tuple[Integers, Integers]:
    """For each source, the name of its concept that is most like it."""
    groups, targets = members(graph.names, concepts)
    similarity = (names.spellings[sources[groups]] * names.spellings[targets]).sum(1)
    return sources, targets[best_of(groups, similarity, len(sources))]


def _shares(names: EncodedTexts, graph: ConceptGraph, sources: Integers, targets: Integers) -> Sparse:
    """Of the times that a word occurs, the share in which it makes way for another, or comes in for one."""
    before, after = names.bags[sources][:, 1:], names.bags[targets][:, 1:]
    both = before * after
    gone, come = Sparse(before - both), Sparse(after - both)
    going, coming = gone.sum(1), come.sum(1)
    # So that a concept with many names counts little more than one with two.
    weights = np.bincount(graph.owners[sources], minlength=graph.size)[graph.owners[sources]] ** -0.5
    gone = hstack([Sparse((coming - going).clip(0, 1)[:, None]), gone], "csr")
    come = hstack([Sparse((going - coming).clip(0, 1)[:, None]), come], "csr")
    counts = coo_array(scaled_rows(gone, weights / np.maximum(going, coming).clip(1)).T @ come)
    from_word, to_word = (np.insert(side.T @ weights, 0, 0) for side in (before, after))
    rows, columns = counts.coords
    # The rarer word tells more: all cellos are instruments, though few instruments are cellos.
    occasions = np.where(
        (rows == 0) | (columns == 0), from_word[rows] + to_word[columns], np.minimum(from_word[rows], to_word[columns])
    )
    return Sparse((np.sqrt(counts.data / (occasions + 1)).astype(np.float32), (rows, columns)), counts.shape)


def _minimal_pairs(names: EncodedTexts, graph: ConceptGraph) -> dict[str, Sparse]:
    """Log counts of the concepts whose names differ in just these words, by how the concepts are linked."""
    size = names.bags.shape[1]
    codes = np.random.default_rng(0).integers(1, 2**56, size)
    holders, words = members(names.bags, np.arange(len(graph.owners)))
    whole = np.zeros(len(graph.owners), np.int64)
    np.add.at(whole, holders, codes[words])
    # A frame is a name with one word, or none, taken out. The sum of its words' codes stands for it.
    frames = np.concatenate([whole, whole[holders] - codes[words]])
    words = np.concatenate([np.zeros_like(whole), words])
    owners = graph.owners[np.concatenate([np.arange(len(whole)), holders])]
    _, groups, sizes = np.unique(frames, return_inverse=True, return_counts=True)
    usable = np.flatnonzero((frames != 0) & (sizes[groups] <= _LARGEST_FRAME))
    filling = Sparse((np.ones(len(usable), np.float32), (usable, groups[usable])), (len(frames), len(sizes)))
    one, other = coo_array(filling @ filling.T).coords
    differing = words[one] != words[other]
    one, other = one[differing], other[differing]
    keys = codes[words[one]] * owners[one] + codes[words[other]] * (owners[other] + graph.size)  # wraps, as a hash
    distinct = np.unique(keys + codes[words[one]], return_index=True)[1]
    one, other = one[distinct], other[distinct]
    low, high = owners[one], owners[other]
    effects = {"same": low == high, "parent": _holds(graph.targets[IS_A], low, high)}
    effects["above"] = _holds(graph.ancestors, low, high) & ~effects["parent"]
    effects["other"] = ~np.any(list(effects.values()), 0)
    tables = {}
    for effect, chosen in effects.items():
        ends = words[one[chosen]], words[other[chosen]]
        tables[f"{effect} pairs"] = Sparse((np.ones(chosen.sum(), np.float32), ends), (size, size)).log1p()
    return tables


def _holds(matrix: Sparse, rows: Integers, columns: Integers) -> Flags:
    return matrix[rows, columns] > 0 if len(rows) else np.zeros(0, bool)
