"""The random walk with restart: p ← (1 − γ) Wᵀp + γ p0."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

TOLERANCE = 1e-10
BATCH = 32
"""Walks made together. A node's 32 values fill whole vector registers and cache lines."""


@dataclass(frozen=True)
class Detours:
    """Rows of W that differ in one walk of a batch: ``rows[i]`` is node ``nodes[i]``'s in
    walk ``walks[i]``."""

    walks: np.ndarray
    nodes: np.ndarray
    rows: sparse.csr_array


class Walk:
    """A transition matrix, laid out for walking. A node with no way out loses its mass, which
    after dividing by the total is the same as returning it to the seeds."""

    def __init__(self, transition: sparse.csr_array, restart: float) -> None:
        self.restart = restart
        incoming = sparse.csr_array(transition.T) * (1 - restart)
        # Rows of equal length side by side make the inner loop's end predictable.
        self._order = np.argsort(-np.diff(incoming.indptr), kind="stable")
        self._place = np.argsort(self._order)
        self._incoming = incoming[self._order][:, self._order]
        self._incoming.sort_indices()

    def scores(self, start: np.ndarray) -> np.ndarray:
        """The steady state of one walk, summing to 1. ``start`` is p0."""
        current = start[self._order]
        seeds = np.flatnonzero(current)
        returning = self.restart * current[seeds]
        for _ in range(self._steps(TOLERANCE / 2)):
            following = self._incoming @ current
            following[seeds] += returning
            current -= following
            change, current = np.abs(current, out=current).sum(), following
            if change < TOLERANCE:
                break
        return current[self._place] / current.sum()

    def batch(
        self,
        starts: sparse.csr_array,
        tolerance: float = TOLERANCE,
        detours: Detours | None = None,
    ) -> np.ndarray:
        """Walks × nodes, for a row of ``starts`` each, and not divided by the total.

        The number of steps is fixed, so a walk's result does not depend on its batch.
        """
        from gedinet.network.kernels import step

        seeds = starts.tocoo()
        at_seeds = (self._place[seeds.col], seeds.row)
        current = np.zeros((len(self._order), starts.shape[0]))
        following = np.empty_like(current)
        current[at_seeds] = seeds.data
        matrix = self._incoming
        ends, senders = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32)
        if detours is not None:
            turns = detours.rows.tocoo()
            muted = (self._place[detours.nodes], detours.walks)
            reached = (self._place[turns.col], detours.walks[turns.row])
        for _ in range(self._steps(tolerance)):
            if detours is not None:
                # Muting a node, where subtracting its old row would leave round-off, keeps the
                # score of an unreachable gene at exactly 0.
                diverted = (1 - self.restart) * turns.data * current[muted][turns.row]
                current[muted] = 0
            step(ends, senders, matrix.data, current, following)
            if detours is not None:
                np.add.at(following, reached, diverted)
            following[at_seeds] += self.restart * seeds.data
            current, following = following, current
        return np.ascontiguousarray(current[self._place].T)

    def _steps(self, tolerance: float) -> int:
        return math.ceil(math.log(tolerance) / math.log(1 - self.restart))
