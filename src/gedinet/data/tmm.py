"""Trimmed mean of M-values (Robinson and Oshlack 2010), as edgeR computes it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

PRIOR_COUNT = 2


@dataclass(frozen=True, eq=False)
class TmmReference:
    """What training samples fix, so that any other sample can be scaled on its own.

    Attributes:
        counts: the reference sample.
        centre: geometric mean of the training samples' factors.
        mean_library: their mean effective library size.
    """

    counts: np.ndarray
    centre: float
    mean_library: float

    @classmethod
    def fit(cls, counts: np.ndarray) -> TmmReference:
        """``counts`` is genes × samples; a missing count is taken as 0."""
        counts = np.nan_to_num(counts)
        expressed, libraries = counts[counts.any(axis=1)], _libraries(counts)
        quartiles = np.quantile(expressed, 0.75, axis=0) / libraries if len(expressed) else [0]
        if np.median(quartiles) == 0:
            chosen = np.sqrt(counts).sum(axis=0).argmax()
        else:
            chosen = np.abs(quartiles - np.mean(quartiles)).argmin()
        factors = _factors(counts, counts[:, chosen])
        centre = float(np.exp(np.log(factors).mean()))
        return cls(counts[:, chosen].copy(), centre, float(np.mean(libraries * factors / centre)))

    def factors(self, counts: np.ndarray) -> np.ndarray:
        return _factors(np.nan_to_num(counts), self.counts) / self.centre

    def log_cpm(self, counts: np.ndarray) -> np.ndarray:
        """Log2 counts per million; each sample's result depends on no other sample."""
        libraries = _libraries(counts) * self.factors(counts)
        prior = PRIOR_COUNT * libraries / self.mean_library
        return np.log2((np.maximum(counts, 0) + prior) * (1e6 / (libraries + 2 * prior)))


def _libraries(counts: np.ndarray) -> np.ndarray:
    return np.maximum(np.nansum(counts, axis=0), 1)


def _factors(counts: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return np.array([_factor(sample, reference) for sample in np.ascontiguousarray(counts.T)])


def _factor(sample: np.ndarray, reference: np.ndarray) -> float:
    both = (sample > 0) & (reference > 0)
    if both.sum() < 2:
        return 1.0
    x, y = sample[both], reference[both]
    a, b = x / sample.sum(), y / reference.sum()
    ratio = np.log2(a / b)
    kept = _untrimmed(ratio, 0.3) & _untrimmed((np.log2(a) + np.log2(b)) / 2, 0.05)
    if not kept.any():
        return 1.0
    variance = (1 - a[kept]) / x[kept] + (1 - b[kept]) / y[kept]
    return float(2 ** np.average(ratio[kept], weights=1 / variance))


def _untrimmed(values: np.ndarray, trim: float) -> np.ndarray:
    """Mark values whose mean rank is inside both trimmed ends, without a full sort."""
    cut = int(len(values) * trim)
    first, last = cut + 1, len(values) - cut
    low, high = np.partition(values, (first - 1, last - 1))[[first - 1, last - 1]]
    inside = (values > low) & (values < high)
    for edge in (low, high):
        tied = values == edge
        if first <= (values < edge).sum() + (tied.sum() + 1) / 2 <= last:
            inside |= tied
    return inside
