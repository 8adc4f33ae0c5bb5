"""Marks the groups that say again what a better group said."""

import numpy as np

from gedinet.data.groups import Groups


def repeats(groups: Groups, order: np.ndarray) -> np.ndarray:
    """For each group, the name of an earlier, unrepeated group with much the same genes, or ''."""
    holders, sizes = groups.membership().T.tocsr(), groups.sizes
    repeated = np.full(len(groups), "", object)
    waiting = np.ones(len(groups), bool)
    for group in order:
        if waiting[group]:
            waiting[group] = False
            genes = groups.members[groups.starts[group] : groups.starts[group + 1]]
            shared = np.bincount(holders[genes].indices, minlength=len(groups))
            alike = waiting & (2 * shared >= sizes + sizes[group] - shared)
            repeated[alike], waiting[alike] = groups.names[group], False
    return repeated
