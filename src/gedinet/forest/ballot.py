"""What an engine is asked: which sets of features vote on which test samples."""

from typing import NamedTuple

import numpy as np

from gedinet.forest.compiled import inlined
from gedinet.forest.simd import aligned_zeros


class Sets(NamedTuple):
    """Set k is ``members[starts[k]:starts[k + 1]]``."""

    starts: np.ndarray
    members: np.ndarray
    tries: np.ndarray  # how many features a node draws
    queue: np.ndarray  # the sets to work on, largest first


class Ballot(NamedTuple):
    """Rows are padded to whole vectors."""

    values: np.ndarray  # features x test samples
    votes: np.ndarray  # sets x test samples: the positive votes so far
    tests: int
    majority_only: bool


def as_sets(starts: np.ndarray, members: np.ndarray) -> Sets:
    sizes = np.diff(starts)
    tries = np.sqrt(sizes).astype(np.int64)
    return Sets(starts, members.astype(np.int32), tries, np.argsort(-sizes, kind="stable"))


def empty_ballot(values: np.ndarray, sets: int, majority_only: bool) -> Ballot:
    features, tests = values.shape
    padded = aligned_zeros(features, tests, np.float32)
    padded[:, :tests] = values
    return Ballot(padded, aligned_zeros(sets, tests, np.int32), tests, bool(majority_only))


@inlined
def open_range(ballot: Ballot, counted: int, trees: int) -> tuple[int, int]:
    """The fewest and most votes from ``counted`` trees with which a sample needs the next tree."""
    if ballot.majority_only:
        return counted - (trees - 1) // 2, trees // 2
    return 0, trees
