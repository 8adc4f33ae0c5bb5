"""A tree's draws as bits, and each feature's candidate cuts as masks of the draws on their left."""

from typing import Any, NamedTuple

import numpy as np

from gedinet.forest.bits import MOST_WORDS, WORD
from gedinet.forest.compiled import inlined, kernel, part
from gedinet.forest.criteria import TABULATED
from gedinet.forest.loops import steps, turns
from gedinet.forest.simd import (
    LANES,
    aligned_zeros,
    at,
    ints,
    last_lane,
    load,
    running_sum,
    store,
    where,
)
from gedinet.forest.training import Training

# A sample's code is its number, and above that its grade: its rank, then two bits for the classes
# that have its value.
_GRADE = 16
CLASS_BITS = 2


class Layout(NamedTuple):
    """Where each tree keeps its draws: a bit each, a sample's copies together in one word."""

    first_bit: np.ndarray  # trees x samples
    bits: np.ndarray  # trees x samples: the sample's bits within its word
    words: np.ndarray  # trees x 2: how many words hold positives, and how many there are


class Cuts(NamedTuple):
    """The current tree's cuts. A block is, for each word in turn, that word of ``LANES`` cuts."""

    codes: np.ndarray  # features x samples by value; the same for every tree
    masks: np.ndarray  # the features' blocks, end to end
    extent: np.ndarray  # features x 2: where its blocks start and end
    grades: np.ndarray  # features x bits: a sample's grade at its first bit, otherwise 0
    rows: np.ndarray  # scratch, a row for each word and four more


def lay_out(training: Training) -> Layout | None:
    """None if some tree's draws do not fit."""
    trees, samples = training.copies.shape
    if not training.positives < samples < TABULATED or training.copies.max() > WORD:
        return None
    first_bit, bits = np.empty((2, trees, samples), np.int32)
    layout = Layout(first_bit, bits, np.empty((trees, 2), np.int64))
    _lay_out(training.copies, training.positives, layout)
    return layout if np.diff(layout.words, prepend=0).max() <= MOST_WORDS else None


@kernel
def _lay_out(copies: np.ndarray, positives: int, layout: Layout) -> None:
    for tree in turns(len(copies)):
        word, free = 0, 0
        for sample in turns(copies.shape[1]):
            count = at(copies, tree)[sample]
            if free + count > WORD or sample == positives:
                word, free = word + 1, 0
            if sample == positives:
                at(layout.words, tree)[0] = word
            at(layout.first_bit, tree)[sample] = word * WORD + free
            at(layout.bits, tree)[sample] = ((1 << count) - 1) << free
            free += count
        at(layout.words, tree)[1] = word + 1


def empty_cuts(training: Training, words: int) -> Cuts:
    features, samples = training.order.shape
    blocks = int(np.count_nonzero(training.copies, axis=1).max()) // LANES + 1
    codes = np.empty((features, samples), np.int32)
    _encode(training, codes)
    return Cuts(
        codes,
        masks=aligned_zeros(1, features * blocks * words * LANES, np.int32)[0],
        extent=np.zeros((features, 2), np.int64),
        grades=aligned_zeros(features, words * WORD, np.uint16),
        rows=aligned_zeros(words + 4, samples + 2 * LANES, np.int32),
    )


@kernel
def _encode(training: Training, codes: np.ndarray) -> None:
    samples = training.order.shape[1]
    for feature in turns(len(codes)):
        order, ranks, row = (
            at(training.order, feature),
            at(training.ranks, feature),
            at(codes, feature),
        )
        grade = 0
        for place in turns(samples):
            own = ranks[order[place]] << CLASS_BITS | 1 + (order[place] < training.positives)
            grade = own | grade * (own ^ grade < 1 << CLASS_BITS)
            row[place] = grade
        # The last of equal values has seen all their classes, and hands them back.
        for back in turns(samples):
            place = samples - 1 - back
            grade = grade if row[place] ^ grade < 1 << CLASS_BITS else row[place]
            row[place] = order[place] | grade << _GRADE


@part
def find_cuts(cuts: Cuts, layout: Layout, tree: int, features: Any, number: int, end: int) -> int:
    """Fill in some features' grades and, from ``end`` on, their masks. Return the new end."""
    first_bit, bits, words = (
        at(layout.first_bit, tree),
        at(layout.bits, tree),
        layout.words[tree, 1],
    )
    kept, sides, is_drawn, word_row = (
        at(cuts.rows, 0),
        at(cuts.rows, 1),
        at(cuts.rows, 2),
        at(cuts.rows, 3),
    )
    between, samples, width = at(cuts.rows, 4), layout.bits.shape[1], cuts.rows.shape[1]
    for sample in turns(samples):
        is_drawn[sample], word_row[sample] = bits[sample] != 0, first_bit[sample] // WORD * width
    for turn in turns(number):
        feature = features[turn]
        codes, grades, drawn = at(cuts.codes, feature), at(cuts.grades, feature), 0
        for place in range(samples):
            code = codes[place]
            kept[drawn] = code
            drawn += is_drawn[np.uint16(code)]
        count = _number_cuts(kept, drawn, sides)
        for word in turns(words):
            store(at(grades, word * WORD), load(grades) & 0)
        for i in turns(drawn):
            code = np.uint32(kept[i])
            sample = np.uint16(code)
            between[np.uint32(word_row[sample] + sides[i])] |= bits[sample]
            grades[first_bit[sample]] = code >> _GRADE
        start, end = end, end + (count + LANES - 1) // LANES * LANES * words
        at(cuts.extent, feature)[0], at(cuts.extent, feature)[1] = start, end
        for word in turns(words):
            _accumulate(
                at(between, word * width), count, at(cuts.masks, start + word * LANES), words
            )
    return end


@inlined
def _number_cuts(codes: Any, drawn: int, sides: Any) -> int:
    """Give each drawn sample the number of cuts below it, and return how many cuts there are.

    A cut can be best only between two values that hold both classes between them.
    """
    before, both = ints(0), (1 << CLASS_BITS) - 1
    for first in steps(0, drawn - 1, LANES):
        low, high = load(at(codes, first)) >> _GRADE, load(at(codes, first + 1)) >> _GRADE
        sums = running_sum(where((low < high) & ((low | high) & both == both), ints(1), 0))
        store(at(sides, first + 1), sums + before)
        before += last_lane(sums)
    return sides[drawn - 1]


@inlined
def _accumulate(between: Any, count: int, masks: Any, words: int) -> None:
    """Turn the draws between each two cuts into the draws below each cut, and clear the former."""
    before = ints(0)
    for first in steps(0, count, LANES):
        sums = running_sum(load(at(between, first)))
        store(at(between, first), ints(0))
        store(at(masks, first * words), sums + before)
        before += last_lane(sums)
    between[count] = 0


@inlined
def column(cut: int, words: int) -> int:
    """Where a cut's first word is in its feature's blocks. Each next word is ``LANES`` further."""
    return (cut & -LANES) * words + (cut & LANES - 1)
