"""The features of a finding by which curators' decisions re-rank the queue. Each is on a scale of about 1."""

from functools import cache
from math import log

import numpy as np

from kg.model.change import Change, Kind
from learners.ml.arrays import Floats, logit
from learners.names import head_of, words_of
from learners.ontology import ConceptGraph

_DIMENSIONS = 32
_MAX_BRANCHES = 8


@cache
def _projection(width: int) -> Floats:
    """The same in every run, so that old decisions bear on new proposals."""
    return (np.random.default_rng(0).normal(size=(width, _DIMENSIONS)) * 0.7 / _DIMENSIONS**0.5).astype(np.float32)


def signals_of(
    claim: Change,
    origin: str,
    graph: ConceptGraph,
    vector: Floats | None = None,
    documents: int = 1,
    **probabilities: float,
) -> dict[str, float]:
    """`probabilities` are the factors of its confidence, and `vector` is the embedding of its text.

    The journal stores the signals' names, so changing one cuts it off from the decisions so far.
    """
    signals = {f"kind:{claim.kind}": 0.7, f"origin:{origin}": 1.0, f"relation:{claim.relation}": 0.7}
    signals["any"] = 1.0  # takes up how strict the curators are, which the other signals must not be blamed for
    signals["spread"] = 0.3 * log(max(documents, 1))
    signals |= {
        f"{origin}:{name}": 0.25 * float(logit(np.array(probability), 0.01))
        for name, probability in probabilities.items()
    }
    for iri in (iri for iri in claim.edge.ends if iri in graph.numbers):
        above = graph.above(iri)[:_MAX_BRANCHES]
        signals |= {f"branch:{ancestor}": 0.6 / len(above) ** 0.5 for ancestor in above} | {f"branch:{iri}": 0.6}
    if claim.text and claim.kind not in (Kind.DEFINITION, Kind.LOGICAL_DEFINITION):
        words = words_of(claim.text)
        signals |= {f"word:{word}": 0.6 for word in words} | {f"head:{head_of(claim.text)}": 0.6}
        signals[f"length:{min(len(words), 4)}"] = 0.5
    if vector is not None:
        signals |= {
            f"meaning:{n}": round(value, 3) for n, value in enumerate((vector @ _projection(len(vector))).tolist())
        }
    return signals
