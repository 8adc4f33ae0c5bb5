"""Splitting nodes held as bit masks: first their draws, then their test samples."""

from typing import Any, NamedTuple

import numpy as np

from gedinet.forest.batch import (
    CUT,
    FEATURE,
    FIELDS,
    HERE,
    KEY,
    NEG,
    POS,
    SET,
    Batch,
    Root,
    node_at,
)
from gedinet.forest.bits import WORD, popcount
from gedinet.forest.compiled import part
from gedinet.forest.criteria import midpoint
from gedinet.forest.cuts import CLASS_BITS, Cuts, column
from gedinet.forest.lanes import maximum, minimum
from gedinet.forest.loops import steps, turns
from gedinet.forest.simd import LANES, at, largest, load, prefetch, smallest, to_bits, where_bits


class Tests(NamedTuple):
    """The test samples that are going down the trees."""

    values: np.ndarray  # features x all test samples
    first: int
    number: int


@part
def divide_draws(
    cuts: Cuts,
    levels: np.ndarray,
    tests: Tests,
    root: Root,
    batch: Batch,
    count: int,
    children: Batch,
) -> None:
    """Give live node i the children 2i and 2i + 1, and find the gap in values between them."""
    for i in turns(count):
        number = at(batch.live, i)[0]
        node, draws = node_at(batch.nodes, number), at(batch.draws, number)
        feature, left, right = (
            node[FEATURE],
            at(children.draws, 2 * i),
            at(children.draws, 2 * i + 1),
        )
        mask = at(cuts.masks, at(cuts.extent, 0)[2 * feature] + column(node[CUT], root.words))
        grades = at(cuts.grades, feature)
        later = at(
            cuts.grades, node_at(batch.nodes, at(batch.live, min(i + 3, count - 1))[0])[FEATURE]
        )
        below = load(grades) & 0
        above, pos, total = below - 1, 0, 0
        for word in turns(root.words):
            low = draws[word] & mask[0]
            high = draws[word] ^ low
            left[word], right[word] = low, high
            total += popcount(low)
            pos = total if word < root.pos_words else pos
            # A bit without a grade holds 0, which wraps to the top when 1 is taken away.
            row = load(grades)
            below = maximum(below, where_bits(low, row, 0))
            above = minimum(above, where_bits(high, row, 0) - 1)
            prefetch(later)
            mask, grades, later = at(mask, LANES), at(grades, WORD), at(later, WORD)
        child, gap = node_at(children.nodes, 2 * i), at(at(batch.gaps, 0), 2 * i)
        child[POS], child[NEG] = pos, total - pos
        gap[0] = feature * levels.shape[1] + (largest(below) >> CLASS_BITS)
        gap[1] = feature * levels.shape[1] + (smallest(above) >> CLASS_BITS)
        prefetch(at(at(levels, 0), gap[0]))
        prefetch(at(at(levels, 0), gap[1]))
        prefetch(at(at(tests.values, feature), tests.first))
        prefetch(at(at(tests.values, feature), tests.first + tests.number - 1))


@part
def route_tests(
    levels: Any, tests: Tests, batch: Batch, count: int, children: Batch, positive: Any
) -> int:
    """Send the test samples on to the children, and return how many of those are live.

    A child of one class is a leaf: if that is the positive class, its test samples are added to
    ``positive``. Masks stand in for branches here, which no CPU could predict.
    """
    live, kept = at(children.live, 0), 0
    for i in turns(count):
        node, gap = node_at(batch.nodes, at(batch.live, i)[0]), at(at(batch.gaps, 0), 2 * i)
        values = at(at(tests.values, node[FEATURE]), tests.first)
        threshold = midpoint(levels[gap[0]], levels[gap[1]])
        low = to_bits(load(values) <= threshold)
        for test in steps(LANES, tests.number, LANES):
            low |= to_bits(load(at(values, test)) <= threshold) << test
        low, high = node[HERE] & low, node[HERE] & ~low
        left, chosen, key = node_at(children.nodes, 2 * i), node[SET], node[KEY]
        right, left_pos, left_neg = at(left, FIELDS), left[POS], left[NEG]
        right_pos, right_neg = node[POS] - left_pos, node[NEG] - left_neg
        left[SET], left[KEY], left[HERE] = chosen, key, low
        right[SET], right[KEY], right[HERE] = chosen, key, high
        right[POS], right[NEG] = right_pos, right_neg
        positive[chosen] |= low * (left_neg == 0) | high * (right_neg == 0)
        live[kept] = 2 * i
        kept += (low != 0) & (left_pos * left_neg != 0)
        live[kept] = 2 * i + 1
        kept += (high != 0) & (right_pos * right_neg != 0)
    return kept
