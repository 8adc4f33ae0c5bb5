"""The class labels that a study could have had if class made no difference."""

from __future__ import annotations

import itertools
import math

import numpy as np

from gedinet.gsm.contrast import Contrast


class Labellings:
    """Labels move only inside a block: a subject with both classes, or else the subjects of one
    class each. A block never crosses batches.
    """

    def __init__(self, contrast: Contrast) -> None:
        self.positive = contrast.positive
        paired = np.bincount(contrast.subjects)[contrast.subjects] == 2
        owner = np.where(paired, contrast.subjects + 1, 0)
        key = owner * (contrast.batches.max() + 1) + contrast.batches
        self.block = np.unique(key, return_inverse=True)[1]
        sizes = np.bincount(self.block).tolist()
        positives = np.bincount(self.block[self.positive], minlength=len(sizes)).tolist()
        self.count = math.prod(map(math.comb, sizes, positives))
        # Evidence ignores direction, so a labelling ties with its mirror image if that exists.
        mirrored = all(2 * positives[b] == sizes[b] for b in self.block[contrast.compared])
        self.distinct = self.count // 2 if mirrored and self.count > 1 else self.count

    def draw(self, shuffles: int, seed: int) -> np.ndarray:
        """Labellings × units: the study's own, then all the others or ``shuffles`` random ones."""
        if self.count <= shuffles + 1:
            return self._all()
        rng = np.random.default_rng(seed)
        drawn = np.tile(self.positive, (shuffles + 1, 1))
        for units in self._blocks():
            drawn[1:, units] = rng.permuted(drawn[1:, units], axis=1)
        return drawn

    def _all(self) -> np.ndarray:
        rows = self.positive[None]
        for units in self._blocks():
            own = self.positive[units]
            chosen = itertools.combinations(range(len(units)), int(own.sum()))
            ways = np.array([np.isin(np.arange(len(units)), way) for way in chosen])
            ways = ways[np.argsort((ways != own).any(axis=1), kind="stable")]
            rows = np.repeat(rows, len(ways), axis=0)
            rows[:, units] = np.tile(ways, (len(rows) // len(ways), 1))
        return rows

    def _blocks(self) -> list[np.ndarray]:
        return np.split(
            np.argsort(self.block, kind="stable"), np.bincount(self.block).cumsum()[:-1]
        )
