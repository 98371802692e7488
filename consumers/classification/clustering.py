"""Documents in groups by their indexes, each named by the concepts that set it apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.utils.extmath import randomized_svd

from consumers.classification.batch import Batch
from consumers.classification.index import Indexer
from consumers.classification.results import Cluster, Clustering, Merged, degree_of
from consumers.classification.views import idf, weighted
from kg.errors import InputError
from kg.model.concept import IS_A, PART_OF
from kg.workspace import Workspace
from learners.ml.arrays import unit

_MOST_CLUSTERS = 200
_MOST_TRIED = 12  # clusters, when the user names no number
_DIMENSIONS = 50
_NAMING = 3  # concepts


def cluster(workspace: Workspace, batch: Batch, count: int | None = None, *, merge: bool = True) -> Clustering:
    """With `merge`, ABI's synonyms count beside the ontology's. Without a count, the best silhouette decides."""
    if count and count > _MOST_CLUSTERS:
        raise InputError(f"There can be at most {_MOST_CLUSTERS} clusters.")
    if len(batch.texts) < max(count or 0, 2):
        raise InputError(f"Clustering needs at least {max(count or 0, 2)} documents, and got {len(batch.texts)}.")
    batch, merged = with_synonyms(workspace, batch) if merge else (batch, [])
    groups, centrality = grouped(batch, count)
    names, occurring = [one.document.name for one in batch.texts], batch.indexes.occurring
    clusters = []
    for group in np.unique(groups[groups >= 0]):
        members = np.flatnonzero(groups == group)
        ordered = [names[row] for row in members[np.argsort(-centrality[members], kind="stable")]]
        clusters.append(_named(ordered, occurring, groups == group, batch.indexer))
    clusters.sort(key=lambda one: -len(one["documents"]))
    return Clustering(clusters=clusters, unassigned=[names[row] for row in np.flatnonzero(groups < 0)], merged=merged)


def with_synonyms(workspace: Workspace, batch: Batch) -> tuple[Batch, list[Merged]]:
    from consumers.classification.merging import find_synonyms  # it loads torch

    synonyms, replacements = find_synonyms(
        workspace, batch.texts, batch.indexer, batch.progress, keep=bool(batch.cache)
    )
    label = batch.indexer.concepts.label
    found = [
        *((name.text, name.concept) for name in synonyms),
        *((label(iri), replacement) for iri, replacement in replacements.items()),
    ]
    # These indexes hold for this collection only, and must not take the place of the stored ones.
    merging = replace(batch, indexer=Indexer(workspace, synonyms, replacements), cache=None) if found else batch
    return merging, [Merged(text=text, iri=iri, label=label(iri)) for text, iri in found]


def grouped(batch: Batch, count: int | None, seed: int = 0) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each document's group, or -1 if its index is empty, and how near it lies to the group's centre."""
    degrees = batch.indexes.degrees
    rows = np.flatnonzero(np.diff(degrees.indptr))
    groups, centrality = np.full(len(batch.texts), -1), np.zeros(len(batch.texts))
    if not len(rows):
        return groups, centrality
    vectors = weighted(degrees, idf(degrees))[rows][:, np.unique(degrees.indices)]
    axes, singular_values, _ = randomized_svd(vectors, min(_DIMENSIONS, *vectors.shape), random_state=seed)
    points = unit(axes * singular_values)
    distinct = len(np.unique(points.round(4), axis=0))
    counts = [min(count, distinct)] if count else range(2, min(_MOST_TRIED, distinct, len(rows) - 1) + 1) or [distinct]
    tried = [KMeans(one, n_init=10, random_state=seed).fit(points) for one in counts]
    best = tried[0] if len(tried) == 1 else max(tried, key=lambda means: _silhouette(points, means.labels_))
    groups[rows], centrality[rows] = best.labels_, (points * best.cluster_centers_[best.labels_]).sum(1)
    return groups, centrality


def _silhouette(points: NDArray[np.float32], labels: NDArray[np.int64]) -> float:
    return float(silhouette_score(points, labels, sample_size=3000 if len(points) > 3000 else None, random_state=0))


def _named(documents: list[str], occurring: csr_array, is_member: NDArray[np.bool_], indexer: Indexer) -> Cluster:
    inside = occurring[is_member].mean(0)
    outside = occurring[~is_member].mean(0) if not is_member.all() else 0
    lead = inside - 2 * outside
    chosen: list[int] = []
    for concept in np.argsort(-lead, kind="stable")[:50].tolist():
        is_distinctive = lead[concept] > max(lead.max() / 5, 0) or (not chosen and inside[concept] > 0)
        if is_distinctive and len(chosen) < _NAMING and not _repeats(concept, chosen, indexer):
            chosen.append(concept)
    concepts = [degree_of(indexer.iris[one], float(inside[one]), None, indexer) for one in chosen]
    return Cluster(
        name=", ".join(one["label"] for one in concepts) or "Unnamed", concepts=concepts, documents=documents
    )


def _repeats(concept: int, chosen: Sequence[int], indexer: Indexer) -> bool:
    """What lies above a chosen concept adds nothing to the name."""
    above = indexer.concepts.hierarchy.above
    return any(indexer.iris[concept] in above(indexer.iris[other], (IS_A, PART_OF)) for other in chosen)
