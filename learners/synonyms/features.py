"""What ABI sees of a term and a concept."""

import numpy as np
from rapidfuzz import fuzz, process

from kg.lookup.annotation.abbreviations import abbreviates
from kg.lookup.annotation.words import is_acronym
from kg.model.concept import IS_A
from learners.features.pairs import Pairs, ahead, shortlist
from learners.features.similarity import Nearness
from learners.features.word_overlap import Features, compare
from learners.ml.arrays import best_of, pick
from learners.names import contradicts

CANDIDATES = 7
_TABLES = ("same share", "same pairs", "parent pairs", "other pairs")
_UNTELLING = ("has head", "holds head", "same last word", "same first word", "rarest extra", "rarest lacking")


def synonym_pairs(near: Nearness) -> Pairs:
    lexicon, terms = near.lexicon, near.terms
    graph = lexicon.graph
    blend = near.meaning + 0.25 * near.spelling + 0.15 * near.definition
    concepts, usable = shortlist([(blend + 1, 1)], CANDIDATES, near.own)
    cells, rows, names = near.names_of(concepts)
    meanings = near.name_meaning[rows, names]
    wording = compare(near, rows, names, _TABLES)
    fit = wording["same share, of term"] + wording["same share, of name"]
    closest = best_of(cells, fit + meanings, concepts.size)
    counts = np.bincount(cells)
    row_of, flat = rows[closest], concepts.ravel()
    texts = [terms.texts[row] for row in row_of], [lexicon.names.texts[name] for name in names[closest]]
    acronyms = np.array([is_acronym(text) for text in terms.texts])
    spelt_out = [
        bool(acronyms[row]) and abbreviates(terms.texts[row], lexicon.names.texts[name])
        for row, name in zip(rows, names, strict=True)
    ]
    usable &= ~np.array(list(map(contradicts, *texts))).reshape(usable.shape)
    weights = terms.weighted_bags[row_of] ** 2
    features: Features = {
        "meaning": pick(near.meaning, concepts),
        "mean meaning": np.bincount(cells, meanings) / counts,
        "frozen meaning": np.einsum("ij,ij->i", terms.vectors[row_of], lexicon.names.vectors[names[closest]]),
        "spelling": pick(near.spelling, concepts),
        "letters": process.cpdist(*texts, scorer=fuzz.ratio, processor=lambda t: t.lower().replace(" ", "")) / 100,
        "definition": pick(near.definition, concepts),
        "own words": (weights * lexicon.own_words[flat]).sum(1),
        "defining words": (weights * (lexicon.own_words[flat] + lexicon.defining_words[flat]).sign()).sum(1),
        "as parent": pick(near.towards[IS_A], concepts) - near.towards[IS_A].max(1, keepdims=True),
        "names": np.log(counts),
        "children": np.log1p(np.diff(graph.sources[IS_A].indptr)[concepts]),
        "exact name": graph.is_exact[names[closest]],
        "fit": fit[closest],
        "same documents": np.log1p(pick(near.company("document"), concepts)),
        "context": ahead(np.einsum("id,ikd->ik", near.context, lexicon.label_meanings[concepts]), usable),
        "in use": near.context.any(1),
        "same lists": pick(near.company("list"), concepts) > 0,
        "acronym": acronyms,
        "abbreviates": np.bincount(cells, spelt_out) > 0,
        "length": terms.lengths.clip(0, 6),
        **{name: values[closest] for name, values in wording.items() if name not in _UNTELLING},
    }
    features |= {
        f"{name}, ahead": ahead(features[name], usable) for name in ("meaning", "mean meaning", "fit", "own words")
    }
    return Pairs.of(near, concepts, usable, features)
