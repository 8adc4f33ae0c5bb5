"""Starting trees in the mask engine. Every set has the same root, so its work is done once."""

from typing import Any, NamedTuple

import numpy as np

from gedinet.forest.ballot import Sets
from gedinet.forest.batch import (
    CUT,
    FEATURE,
    HERE,
    KEY,
    NEG,
    POS,
    SET,
    SIZE,
    TRIES,
    Batch,
    Root,
    node_at,
)
from gedinet.forest.bits import WORD
from gedinet.forest.compiled import part
from gedinet.forest.criteria import Rule
from gedinet.forest.cuts import Cuts, Layout
from gedinet.forest.draws import draw_features
from gedinet.forest.loops import steps, turns
from gedinet.forest.mask_search import search
from gedinet.forest.simd import at, where
from gedinet.forest.training import Training


class RootSplits(NamedTuple):
    """Each feature's best split of the root."""

    merits: np.ndarray
    cuts: np.ndarray


@part
def lay_roots(training: Training, layout: Layout, tree: int, batch: Batch) -> Root:
    """Put a tree's whole bootstrap in each of the batch's root nodes."""
    first, words = len(batch.nodes) - SIZE, layout.words[tree, 1]
    draws, pos, total = at(batch.draws, first), 0, 0
    for word in turns(words):
        draws[word] = 0
    for sample in turns(layout.bits.shape[1]):
        copies = at(training.copies, tree)[sample]
        pos, total = pos + copies * (sample < training.positives), total + copies
        if copies:
            draws[at(layout.first_bit, tree)[sample] // WORD] |= at(layout.bits, tree)[sample]
    root = Root(training.keys[tree], pos, total - pos, layout.words[tree, 0], words)
    for number in steps(first, first + SIZE, 1):
        node = node_at(batch.nodes, number)
        node[KEY], node[POS], node[NEG], node[TRIES] = root.key, root.pos, root.neg, 1
        for word in turns(words):
            at(batch.draws, number)[word] = draws[word]
    return root


@part
def split_root(
    rule: Rule, cuts: Cuts, root: Root, batch: Batch, features: Any, count: int, splits: RootSplits
) -> None:
    """Find the split of the root by each of at most ``SIZE`` features."""
    for i in turns(count):
        at(batch.live, i)[0] = len(batch.nodes) - SIZE + i
    search(rule, cuts, root, batch, count, features)
    for i in turns(count):
        at(splits.merits, 0)[features[i]] = at(batch.merits, i)[0] if root.pos * root.neg else -1
        at(splits.cuts, 0)[features[i]] = node_at(batch.nodes, at(batch.live, i)[0])[CUT]


@part
def plant(
    sets: Sets,
    queue: Any,
    new: int,
    open_tests: Any,
    splits: RootSplits,
    batch: Batch,
    count: int,
    pool: Any,
    picks: Any,
) -> None:
    """After ``count`` live nodes, add the roots of ``new`` queued sets, with their splits."""
    size = 0
    for i in turns(new):
        chosen, number = queue[i], len(batch.nodes) - SIZE + i
        node, starts, tries = (
            node_at(batch.nodes, number),
            at(sets.starts, chosen),
            at(sets.tries, chosen)[0],
        )
        if starts[1] - starts[0] != size:  # sets of one size draw the same places
            size = starts[1] - starts[0]
            draw_features(node[KEY], pool, size, tries, pool, picks)
        members, best, best_feature = at(sets.members, starts[0]), -1.0, 0
        for turn in turns(tries):
            feature = np.int64(members[picks[turn]])
            found = at(splits.merits, feature)[0]
            best_feature, best = where(found > best, feature, best_feature), max(found, best)
        node[SET], node[HERE] = chosen, open_tests[chosen]
        node[FEATURE], node[CUT] = best_feature, at(splits.cuts, best_feature)[0]
        at(batch.live, count)[i], at(batch.merits, count)[i] = number, best
