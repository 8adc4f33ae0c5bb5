"""The random walk with restart: p ← (1 − γ) Wᵀp + γ p0."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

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
        incoming = incoming[self._order][:, self._order].sorted_indices()
        self._rows = (
            incoming.indptr.astype(np.int64),
            incoming.indices.astype(np.uint32),
            incoming.data,
        )

    def scores(self, start: np.ndarray) -> np.ndarray:
        """The steady state of one walk, summing to 1. ``start`` is p0.

        Plain iteration treats all nodes alike, so genes in the same position tie exactly.
        """
        from gedinet.network.kernels import iterate

        padded = np.pad(start[self._order], (0, -len(start) % 4))
        found = iterate(
            *self._in_fours, padded, self.restart, TOLERANCE, self._most_steps(TOLERANCE)
        )
        return found[self._place] / found.sum()

    def batch(
        self,
        starts: sparse.csr_array,
        tolerance: float = TOLERANCE,
        detours: Detours | None = None,
    ) -> np.ndarray:
        """Walks × nodes, for a row of ``starts`` each, and not divided by the total.

        Values are updated in place (Gauss–Seidel), which saves steps and half of the memory.
        """
        from gedinet.network.kernels import sweep

        none = np.zeros(0, int)
        detours = detours or Detours(none, none, sparse.csr_array((0, starts.shape[1])))
        seeds, turns = starts.tocoo(), detours.rows.tocoo()
        # A detour's node keeps its value in ``held``, out of its old row's reach. Subtracting that
        # row would leave round-off on unreachable genes. The last value, 1, feeds the restarts.
        slots = np.arange(len(detours.nodes))
        held = np.append(np.zeros(len(slots)), 1.0)
        extras = self._by_node(
            np.append(seeds.col, turns.col),
            np.append(seeds.row, detours.walks[turns.row]).astype(np.int64),
            np.append(np.full(seeds.nnz, len(slots)), turns.row).astype(np.int64),
            np.append(self.restart * seeds.data, (1 - self.restart) * turns.data),
        )
        holds = self._by_node(detours.nodes, detours.walks.astype(np.int64), slots.astype(np.int64))
        values = np.zeros((len(self._order), starts.shape[0]))
        # What is still to come is at most (1 − γ) / γ times the last change.
        small = tolerance * min(1, self.restart / (1 - self.restart))
        for _ in range(self._most_steps(tolerance)):
            if sweep(self._rows, extras, holds, held, values) < small:
                break
        values[self._place[detours.nodes], detours.walks] = held[slots]
        return values[self._place].T

    def _by_node(self, nodes: np.ndarray, *columns: np.ndarray) -> tuple[np.ndarray, ...]:
        """Where each node's entries end, and the columns in that order."""
        places = self._place[nodes]
        order = np.argsort(places, kind="stable")
        ends = np.append(0, np.bincount(places, minlength=len(self._place)).cumsum())
        return (ends.astype(np.int64), *(column[order] for column in columns))

    @cached_property
    def _in_fours(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows interleaved four at a time and padded with zeros, so that four sums run at once."""
        ends, senders, shares = self._rows
        lengths = np.diff(ends)
        row = np.repeat(np.arange(len(lengths)), lengths)
        group_ends = np.append(0, lengths[::4].cumsum())
        places = (group_ends[row // 4] + np.arange(len(row)) - ends[row], row % 4)
        woven = np.zeros((group_ends[-1], 4), np.uint32), np.zeros((group_ends[-1], 4))
        woven[0][places], woven[1][places] = senders, shares
        return group_ends.astype(np.uint64), *woven

    def _most_steps(self, tolerance: float) -> int:
        return math.ceil(math.log(tolerance / 2) / math.log(1 - self.restart))
