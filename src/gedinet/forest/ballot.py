"""What an engine is asked: which sets of features vote on which test samples."""

from typing import NamedTuple

import numpy as np

from gedinet.forest.compiled import inlined


class Sets(NamedTuple):
    """Set k is ``members[starts[k]:starts[k + 1]]``."""

    starts: np.ndarray
    members: np.ndarray
    tries: np.ndarray  # how many features a node draws
    queue: np.ndarray  # the sets to work on, largest first


class Ballot(NamedTuple):
    values: np.ndarray  # features x test samples, padded to whole vectors
    votes: np.ndarray  # sets x test samples: the positive votes so far
    majority_only: bool


def as_sets(starts: np.ndarray, members: np.ndarray) -> Sets:
    sizes = np.diff(starts)
    tries = np.sqrt(sizes).astype(np.int64)
    return Sets(starts, members.astype(np.int32), tries, np.argsort(-sizes, kind="stable"))


@inlined
def is_open(ballot: Ballot, votes: int, counted: int, trees: int) -> bool:
    """Whether a test sample with ``votes`` from ``counted`` trees needs the next tree."""
    return (not ballot.majority_only) | ((2 * votes <= trees) & (2 * (counted - votes) < trees))
