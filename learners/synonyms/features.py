"""ABI's features for a term and a concept."""

import numpy as np
from rapidfuzz import fuzz, process

from kg.lookup.annotation.abbreviations import abbreviates
from kg.lookup.annotation.words import is_acronym
from kg.model.concept import IS_A
from learners.features.pairs import CandidatePairs, margin, shortlist
from learners.features.similarity import Similarities
from learners.features.word_overlap import Features, overlap_features
from learners.ml.arrays import Sparse, best_of, members, pick
from learners.names import contradicts

CANDIDATES = 7
_TABLES = ("same share", "same pairs", "parent pairs", "other pairs")
_UNINFORMATIVE = ("has head", "holds head", "same last word", "same first word", "rarest extra", "rarest lacking")


def synonym_pairs(similarities: Similarities) -> CandidatePairs:
    index, terms = similarities.index, similarities.terms
    graph = index.graph
    blend = similarities.cosine + 0.25 * similarities.trigram + 0.15 * similarities.definition
    blend += 0.25 * similarities.defined_alike
    concepts, usable = shortlist([(blend + 1, 1)], CANDIDATES, similarities.own)
    cells, rows, names = similarities.names_of(concepts)
    cosines = similarities.name_cosine[rows, names]
    overlap = overlap_features(similarities, rows, names, _TABLES)
    fit = overlap["same share, of term"] + overlap["same share, of name"]
    closest = best_of(cells, fit + cosines, concepts.size)
    counts = np.bincount(cells)
    row_of, flat = rows[closest], concepts.ravel()
    texts = [terms.texts[row] for row in row_of], [index.names.texts[name] for name in names[closest]]
    acronyms = np.array([is_acronym(text) for text in terms.texts])
    spelt_out = [
        bool(acronyms[row]) and abbreviates(terms.texts[row], index.names.texts[name])
        for row, name in zip(rows, names, strict=True)
    ]
    usable &= ~np.array(list(map(contradicts, *texts))).reshape(usable.shape)
    weights = terms.weighted_bags[row_of] ** 2
    # A word that all of a concept's names have is what marks it out. One that its siblings have marks them out.
    lacking = index.names.bags[names[closest]] - index.names.bags[names[closest]] * terms.bags[row_of]
    in_all_names = (lacking * index.word_counts[flat]).max(1).toarray() / (counts + 0.5)
    extra = weights - weights * index.own_words[flat]
    above = Sparse(graph.targets[IS_A][flat])
    cells_above, parents = members(graph.targets[IS_A], flat)
    parent_cosine = np.zeros(concepts.size, np.float32)
    np.maximum.at(parent_cosine, cells_above, similarities.cosine[row_of[cells_above], parents])
    features: Features = {
        "lacks a word of all its names": in_all_names,
        "extra words of its siblings": (extra * (above @ index.children_words).sign()).sum(1),
        "extra words of its children": (extra * index.children_words[flat]).sum(1),
        "extra words of its parents": (extra * (above @ index.own_words).sign()).sum(1),
        "extra words that are unknown": extra[:, [-1]].toarray(),
        "parent's cosine": parent_cosine,
        "cosine": pick(similarities.cosine, concepts),
        "mean cosine": np.bincount(cells, cosines) / counts,
        "frozen cosine": np.einsum("ij,ij->i", terms.vectors[row_of], index.names.vectors[names[closest]]),
        "spelling": pick(similarities.trigram, concepts),
        "letters": process.cpdist(*texts, scorer=fuzz.ratio, processor=lambda t: t.lower().replace(" ", "")) / 100,
        "definition": pick(similarities.definition, concepts),
        "own words": (weights * index.own_words[flat]).sum(1),
        "defining words": (weights * (index.own_words[flat] + index.defining_words[flat]).sign()).sum(1),
        "as parent": pick(similarities.towards[IS_A], concepts) - similarities.towards[IS_A].max(1, keepdims=True),
        "names": np.log(counts),
        "children": np.log1p(np.diff(graph.sources[IS_A].indptr)[concepts]),
        "exact name": graph.is_exact[names[closest]],
        "fit": fit[closest],
        "same documents": np.log1p(pick(similarities.cooccurrences("document"), concepts)),
        "context": margin(np.einsum("id,ikd->ik", similarities.context, index.label_embeddings[concepts]), usable),
        "in use": similarities.context.any(1),
        "same lists": pick(similarities.cooccurrences("list"), concepts) > 0,
        "defined alike": pick(similarities.defined_alike, concepts),
        "genus": pick(similarities.named_in_definition["genus"], concepts),
        "defined": similarities.is_defined,
        "acronym": acronyms,
        "abbreviates": np.bincount(cells, spelt_out) > 0,
        "length": terms.lengths.clip(0, 6),
        **{name: values[closest] for name, values in overlap.items() if name not in _UNINFORMATIVE},
    }
    features |= {
        f"{name}, margin": margin(features[name], usable) for name in ("cosine", "mean cosine", "fit", "own words")
    }
    return CandidatePairs.of(similarities, concepts, usable, features)
