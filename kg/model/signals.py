"""What the ranking knows about a proposal."""

from collections.abc import Sequence
from typing import NamedTuple


class Signals(NamedTuple):
    """A proposal's features for the ranking."""

    prior: float  # the learner's confidence
    names: Sequence[str]
    strengths: Sequence[float]  # one for each name
