"""Comparing a term with a name word by word: what they share, and what the other words do elsewhere in the ontology."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from learners.features.similarity import Similarities
from learners.features.vocabulary import MAX_WORDS
from learners.ml.arrays import Flags, Floats, Integers

Features = dict[str, Any]  # arrays of numbers or flags
NEGATIONS = frozenset(("non", "no", "not", "without", "absent", "absence", "lack"))


def _mean(values: Floats | Flags, weights: Floats) -> Floats:
    return (values * weights).sum(1) / weights.sum(1).clip(1e-6)


def _least(values: Floats, chosen: Flags, empty: float) -> Floats:
    return np.where(chosen.any(1), np.where(chosen, values, np.inf).min(1), empty)


def _is_marker(word: str) -> bool:
    """Numbers, letters and negations tell two things apart however alike the rest is."""
    return word in NEGATIONS or len(word) == 1 or not word.isalpha() or set(word) <= set("ivx")


def overlap_features(similarities: Similarities, rows: Integers, names: Integers, tables: Iterable[str]) -> Features:
    """One value for each pair of a query and a name. `tables` are those of `learn_substitutions`."""
    index, terms = similarities.index, similarities.terms
    known = index.names
    width = min(MAX_WORDS, max(terms.lengths.max(), known.lengths[names].max()))
    used, theirs = np.unique(np.column_stack([np.zeros_like(names), known.words[names, :width]]), return_inverse=True)
    # Column by column, sums over a name's few words are many times faster.
    theirs, ours = map(np.asfortranarray, (theirs.reshape(len(names), -1)[:, 1:], terms.words[rows, :width]))
    our_words, their_words = terms.in_vocabulary[ours], used[theirs]
    equal = (our_words[:, :, None] == their_words[:, None, :]) & (ours > 0)[:, :, None]
    extra, lacking = map(np.asfortranarray, ((ours > 0) & ~equal.any(2), (theirs > 0) & ~equal.any(1)))
    our_weights, their_weights = (
        (index.vocabulary.idf[words] + 1) * (own > 0) for words, own in ((our_words, ours), (their_words, theirs))
    )
    extra_count, lacking_count = extra.sum(1), lacking.sum(1)
    markers = np.array([False, *map(_is_marker, index.vocabulary.words[1:]), False])
    first, last = np.zeros_like(rows), terms.lengths[rows] - 1
    pairs = np.arange(len(rows))
    our_heads, their_heads = terms.in_vocabulary[terms.heads[rows]], known.heads[names]
    features: Features = {
        "extra words": extra_count.clip(0, 4),
        "lacking words": lacking_count.clip(0, 4),
        "none extra": extra_count == 0,
        "none lacking": lacking_count == 0,
        "share extra": _mean(extra, our_weights),
        "share lacking": _mean(lacking, their_weights),
        "rarest extra": (our_weights * extra).max(1),
        "rarest lacking": (their_weights * lacking).max(1),
        "extra marker": (markers[our_words] & extra).any(1),
        "lacking marker": (markers[their_words] & lacking).any(1),
        "same head": our_heads == their_heads,
        "has head": (their_words == our_heads[:, None]).any(1),
        "holds head": (our_words == their_heads[:, None]).any(1),
        "same last word": equal[pairs, last, known.lengths[names] - 1],
        "same first word": equal[pairs, first, first],
    }

    # Only the words that differ are looked up.
    cells, places, others = np.nonzero(extra[:, :, None] & lacking[:, None, :])
    in_grid = ours[cells, places] * len(used) + theirs[cells, others]
    grids = {
        "word cosine": terms.word_vectors @ known.word_vectors[used].T,
        "word spelling": (terms.word_spellings @ known.word_spellings[used].T).toarray(),
    }
    for grid in grids.values():
        grid[0], grid[:, 0] = 0, 0
    grids |= {table: index.substitutions[table][terms.in_vocabulary][:, used].toarray() for table in tables}
    for table, grid in grids.items():
        values = grid.ravel()[in_grid]
        going, coming = grid[ours, 0], grid[0, theirs]
        if table.endswith("pairs"):  # a word is dropped only where none takes its place
            going, coming = (
                going * (extra_count > lacking_count)[:, None],
                coming * (lacking_count > extra_count)[:, None],
            )
        going, coming = np.asfortranarray(going), np.asfortranarray(coming)
        np.maximum.at(going.ravel("F"), places * len(rows) + cells, values)
        np.maximum.at(coming.ravel("F"), others * len(rows) + cells, values)
        full = 0 if table.endswith("pairs") else 1
        features[f"{table}, extra"] = _least(going, extra, full)
        features[f"{table}, lacking"] = _least(coming, lacking, full)
        if full:
            features[f"{table}, of term"] = _mean(np.where(extra, going, 1), our_weights)
            features[f"{table}, of name"] = _mean(np.where(lacking, coming, 1), their_weights)
    return {name: values.astype(np.float32) for name, values in features.items()}
