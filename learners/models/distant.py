"""Distant supervision: Re-DDBN learns how sentences word the relations that the ontology has, and finds more of them.

Its input for a pair holds the sentences' wording and the graph around the two, but never an edge of the pair itself.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import log
from zlib import crc32

import numpy as np
from scipy.sparse import eye_array

from kg.model.concept import IS_A, PART_OF, RELATED_TO
from kg.progress import Progress
from learners.extraction.corpus import Corpus
from learners.extraction.mention_pairs import MentionPairs, PairInText
from learners.extraction.sentences.svm import LinearScorer
from learners.features.index import OntologyIndex
from learners.features.similarity import cosines, neighbour_weights
from learners.ml.arrays import Floats, Integers, Sparse, from_cells
from learners.names import bag_of, head_of
from learners.ontology import RELATIONS, OntologyView, relation_type
from learners.relations.network import Hyperparameters, ReDDBN

Pair = tuple[str, str]
_MIN_EXAMPLES, _MOST_RELATIONS = 15, 8
_MOST_EXAMPLES, _NEGATIVES_PER_EXAMPLE = 2500, 5  # of one relation
_HYPERPARAMETERS = Hyperparameters(epochs=12, max_steps=400)
_BATCH = 500


def distant_probabilities(
    found: MentionPairs, texts: Mapping[str, str], corpus: Corpus, index: OntologyIndex, seed: int, progress: Progress
) -> dict[Pair, dict[str, float]]:
    """For each pair that the ontology does not link, by relation. `texts` spell the subjects that are no concepts."""
    ontology, numbers = index.ontology, index.graph.numbers
    pairs = [pair for pair in found.pairs if pair[1] in numbers and (pair[0] in numbers or pair[0] in texts)]
    if len(pairs) < 2 * _MIN_EXAMPLES:
        return {}
    subjects, objects = (np.array([numbers.get(pair[end], -1) for pair in pairs]) for end in (0, 1))
    entailed = _entailed(ontology)
    holds = {relation: (matrix[subjects, objects] > 0) & (subjects >= 0) for relation, matrix in entailed.items()}
    relations = [r for r in holds if holds[r].sum() >= _MIN_EXAMPLES][:_MOST_RELATIONS]
    targets = (
        np.select([holds[r] for r in relations], list(range(1, len(relations) + 1)), 0) if relations else subjects * 0
    )
    if (targets[subjects >= 0] == 0).sum() < _MIN_EXAMPLES or not relations:
        return {}
    examples = _sample(np.where(subjects >= 0, targets, -1), np.random.default_rng(seed))
    bags = [list(_ngrams(found.pairs[pair])) for pair in progress.track(pairs, "Reading pairs of concepts")]
    groups = np.array([crc32(" ".join(sorted(pairs[row])).encode()) for row in examples])
    scorer, out_of_fold = LinearScorer.trained(
        [bags[row] for row in examples], targets[examples], len(relations) + 1, groups
    )
    wording = scorer.scores(bags)
    wording[examples] = out_of_fold
    names = [texts.get(subject) or ontology.label(subject) for subject, _ in pairs]
    graph = _graph_features(
        index, names, subjects, objects, [entailed[r] for r in relations], entailed[PART_OF] + entailed[IS_A]
    )
    counts = np.array(
        [_counts(pair, name, found, corpus, ontology) for pair, name in zip(pairs, names, strict=True)], np.float32
    )
    rows = np.hstack([wording, graph, counts]).astype(np.float32)
    network = ReDDBN.trained(
        rows[examples], targets[examples], len(relations) + 1, seed, _HYPERPARAMETERS, progress=progress
    )
    unlinked = np.flatnonzero(targets == 0)
    predicted = zip(unlinked.tolist(), network.probabilities(rows[unlinked])[:, 1:].tolist(), strict=True)
    return {pairs[row]: dict(zip(relations, own, strict=True)) for row, own in predicted}


def _entailed(ontology: OntologyView) -> dict[str, Sparse]:
    """For is-a, part-of and the commonest other relations, the pairs that follow by inheritance."""
    graph, numbers = ontology.graph, ontology.graph.numbers
    kinds = Sparse(graph.ancestors + eye_array(graph.size))
    wholes = Sparse((kinds @ graph.targets[PART_OF] @ kinds).sign())
    while (further := (wholes + wholes @ graph.targets[PART_OF] @ kinds).sign()).nnz > wholes.nnz:
        wholes = Sparse(further)
    found = {IS_A: graph.ancestors, PART_OF: wholes}
    uses = Counter(edge.relation for edge in ontology.edges if edge.relation not in found)
    for relation, _ in uses.most_common(2 * _MOST_RELATIONS):
        cells = {
            (numbers[edge.subject], numbers[edge.object]): 1.0 for edge in ontology.edges if edge.relation == relation
        }
        edges = from_cells(cells, (graph.size, graph.size))
        found[relation] = Sparse((edges + edges.T if relation == RELATED_TO else kinds @ edges).sign())
    return found


def _sample(targets: Integers, rng: np.random.Generator) -> Integers:
    chosen = [
        rng.permutation(np.flatnonzero(targets == label))[:_MOST_EXAMPLES] for label in range(1, targets.max() + 1)
    ]
    negatives = rng.permutation(np.flatnonzero(targets == 0))[: _NEGATIVES_PER_EXAMPLE * sum(map(len, chosen))]
    return np.concatenate([*chosen, negatives])


def _ngrams(pair: PairInText) -> Iterator[str]:
    for words in pair.wordings:
        order = words[1]
        yield from (" ".join(words[1:-1]), " ".join(words[:2]), " ".join(words[-2:]))
        for size in (1, 2, 3):
            yield from (f"{order} {' '.join(words[at : at + size])}" for at in range(1, len(words) - size))


def _graph_features(
    index: OntologyIndex,
    names: Sequence[str],
    subjects: Integers,
    objects: Integers,
    entailed: Sequence[Sparse],
    above: Sparse,
) -> Floats:
    """What holds for the concepts that are most like the subject. Those below it would give its own edges away."""
    rows = {name: row for row, name in enumerate(dict.fromkeys(zip(names, subjects.tolist(), strict=True)))}
    texts, own = [name for name, _ in rows], np.array([number for _, number in rows])
    vectors, below = index.encoder.encode(texts, "Encoding terms"), Sparse((above + eye_array(index.graph.size)).T)
    of_pair = np.array([rows[name] for name in zip(names, subjects.tolist(), strict=True)])
    features = np.zeros((len(names), 3 * len(entailed) + 1), np.float32)
    for first in range(0, len(texts), _BATCH):
        batch, here = slice(first, first + _BATCH), np.flatnonzero(of_pair // _BATCH == first // _BATCH)
        similarity, cells = cosines(vectors[batch], index.label_vectors), (of_pair[here] - first, objects[here])
        features[here, -1] = similarity[cells]
        similarity[Sparse(below[own[batch]] * (own[batch] >= 0)[:, None]).nonzero()] = -1
        neighbours = neighbour_weights(similarity)
        for column, matrix in enumerate(entailed):
            features[here, 3 * column] = np.sqrt(Sparse(neighbours @ matrix).toarray()[cells])
            features[here, 3 * column + 1] = (neighbours @ (matrix.sum(1) > 0))[cells[0]]
    for column, matrix in enumerate(entailed):
        others = matrix.sum(0)[objects] - matrix[subjects, objects] * (subjects >= 0)
        features[:, 3 * column + 2] = np.log1p(others)
    return features


def _counts(pair: Pair, name: str, found: MentionPairs, corpus: Corpus, ontology: OntologyView) -> list[float]:
    own, label, (subject, target) = found.pairs[pair], ontology.label(pair[1]), pair
    counts = [log(own.sentences), own.listed / own.sentences, own.support.probability]
    counts += [log(own.sentences / found.mentions[end]) for end in pair]
    counts += [head_of(name) == head_of(label), bag_of(label) < bag_of(name), bag_of(name) < bag_of(label)]
    for one, other in ((subject, target), (target, subject)):
        stated = corpus.concept_relations.get(one) or corpus.term_relations.get(one, {})
        by_type = {relation_type(r): support.probability for (r, iri), support in stated.items() if iri == other}
        counts += [by_type.get(relation, 0) for relation in RELATIONS]
    return counts
