"""Nodes of many sets' trees, held together so that each step can run over all of them."""

from typing import Any, NamedTuple

import numpy as np

from gedinet.forest.compiled import inlined
from gedinet.forest.simd import aligned_zeros, at

# A node's row. KEY is its parent's until it has drawn. HERE has a bit for each test sample in it.
# POS and NEG count its draws, TRIES its drawn features. FEATURE and CUT are its split.
SET, KEY, HERE, POS, NEG, TRIES, FEATURE, CUT = range(8)
FIELDS = 8
SIZE = 64
"""Roots are added while a batch has fewer live nodes than this."""
TESTS = 64
"""Test samples are bits of one number, so they go down a tree this many at a time."""


class Batch(NamedTuple):
    """The last ``SIZE`` nodes are for roots. The others are pairs of children."""

    nodes: np.ndarray  # nodes x FIELDS
    draws: np.ndarray  # nodes x words
    live: np.ndarray  # the numbers of the nodes to split
    merits: np.ndarray  # for each live node, the merit of its split; negative if it has none
    gaps: np.ndarray  # for each live node, where the values on either side of its cut are


class Root(NamedTuple):
    """What all the trees on one bootstrap share."""

    key: int
    pos: int
    neg: int
    pos_words: int
    words: int


def empty_batch(tests: int, words: int) -> Batch:
    # At most SIZE sets are under way, and each live node holds one of its set's test samples.
    live = SIZE * min(TESTS, tests)
    return Batch(
        nodes=aligned_zeros(2 * live + SIZE, FIELDS, np.int64),
        draws=np.empty((2 * live + SIZE, words), np.int32),
        live=np.empty(live + 1, np.int64),
        merits=np.empty(live),
        gaps=np.empty((live, 2), np.int64),
    )


@inlined
def node_at(nodes: np.ndarray, number: int) -> Any:
    return at(at(nodes, 0), number * FIELDS)
