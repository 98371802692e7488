"""Array types, and the few operations that the learners and the classifiers share. It loads no torch."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Sparse: TypeAlias = csr_array


def indicator(rows: Sequence[Iterable[int]], width: int) -> Sparse:
    """Counts how often each row names each column."""
    lists = [list(row) for row in rows]
    columns = np.fromiter(chain.from_iterable(lists), np.int64)
    starts = np.cumsum([0, *map(len, lists)])
    matrix = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(lists), width))
    matrix.sum_duplicates()
    return matrix


def from_cells(cells: Mapping[tuple[int, int], float], shape: tuple[int, int]) -> Sparse:
    return csr_array((np.array(list(cells.values()), np.float32), np.array(list(cells), int).reshape(-1, 2).T), shape)


def row_of(matrix: Sparse, row: int) -> list[int]:
    """The columns that the row has a value in."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].tolist()


def scaled_rows(matrix: Sparse, factors: NDArray[np.floating]) -> Sparse:
    return csr_array(matrix * factors.astype(np.float32)[:, None])


def unit_rows(matrix: Sparse) -> Sparse:
    return scaled_rows(matrix, 1 / np.sqrt((matrix * matrix).sum(1)).clip(1e-6))


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)


def pick(values: Floats | Sparse, columns: Integers) -> Floats:
    """From each row, its own columns."""
    if isinstance(values, np.ndarray):
        return np.take_along_axis(values, columns, 1)
    values.sum_duplicates()  # sorted rows are searched, not scanned
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return values[rows, columns.ravel()].reshape(columns.shape)


def members(matrix: Sparse, rows: Integers) -> tuple[Integers, Integers]:
    """Each filled column of these rows, after its row's position among them."""
    chosen = matrix[rows]
    return np.repeat(np.arange(len(rows)), np.diff(chosen.indptr)), chosen.indices.astype(np.int64)


def best_of(groups: Integers, values: Floats, count: int) -> Integers:
    """For each of `count` groups, the position of its largest value, or -1. The groups come in order."""
    best = np.full(count, -1)
    if len(groups):
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        largest = np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(groups)))
        positions = np.flatnonzero(values >= largest)[::-1]
        best[groups[positions]] = positions
    return best


def logit(probabilities: NDArray[np.floating], least: float = 1e-4) -> Floats:
    held = np.clip(probabilities, least, 1 - least)
    return np.log(held / (1 - held)).astype(np.float32)


def with_odds(probability: float, factor: float) -> float:
    """The probability whose odds are `factor` times as high."""
    return probability * factor / (probability * factor + 1 - probability)
