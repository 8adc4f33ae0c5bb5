"""95% intervals that stay open when every sample came right.

``sizes`` are the numbers of independent positive and negative samples.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from gedinet.gsm.metrics import from_counts
from gedinet.gsm.splits import Split
from gedinet.outcomes.outcome import NORMAL_95

_AUCS = np.linspace(0, 1, 2001)
_WHEN_REUSED = 4 * _AUCS * (1 - _AUCS)
_DRAWS = 20_000


def auc_interval(
    auc: np.ndarray, positives: float, negatives: float, *, reused: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Newcombe's (2006) score interval: the AUCs under which the one measured is no surprise.

    Subjects are ``reused`` when they train each other's models. Two that are alike by chance then
    help each other both ways, which doubles the variance of an AUC near 0.5.
    """
    variance = _auc_variance(_AUCS, positives, negatives)
    return _likely_aucs(auc, variance * (1 + reused * _WHEN_REUSED))


def pooled_auc(
    aucs: np.ndarray, positives: np.ndarray, negatives: np.ndarray, *, left_out: bool = False
) -> tuple[float, float, float]:
    """The mean AUC of several cohorts, and its score interval under random effects.

    Samples are compared only within a cohort. What the cohorts differ by beyond chance is
    DerSimonian and Laird's (1986) estimate, with every variance taken at their common AUC, so that
    a cohort in which all came right does not get all the weight. Cohorts that were each
    ``left_out`` of training count equally, and are reused in the sense of `auc_interval`.
    """
    sizes = positives * negatives / (positives + negatives)
    common = np.clip(np.average(aucs, weights=sizes), 1e-3, 1 - 1e-3)
    weights = 1 / _auc_variance(common, positives, negatives)
    excess = weights @ (aucs - np.average(aucs, weights=weights)) ** 2 - (len(aucs) - 1)
    between = max(excess, 0) / (weights.sum() - weights @ weights / weights.sum())
    shares = np.ones(len(aucs)) if left_out else 1 / (1 / weights + between)
    shares /= shares.sum()
    auc = np.minimum(shares @ aucs, 1)
    variance = (_auc_variance(_AUCS[:, None], positives, negatives) + between) @ shares**2
    low, high = _likely_aucs(auc, variance * (1 + left_out * _WHEN_REUSED))
    return float(auc), float(low), float(high)


def _auc_variance(true: Any, positives: Any, negatives: Any) -> np.ndarray:
    others = np.maximum((positives + negatives) / 2 - 1, 0)
    variance = true * (1 - true) * (1 + others * ((1 - true) / (2 - true) + true / (1 + true)))
    return variance / np.maximum(positives * negatives, 1e-9)


def _likely_aucs(auc: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    measured, margin = np.asarray(auc)[..., None], NORMAL_95 * np.sqrt(variance)
    likely = np.where(np.abs(measured - _AUCS) <= margin, _AUCS, measured)
    return likely.min(axis=-1), likely.max(axis=-1)


def brier_interval(
    probability: np.ndarray, positive: np.ndarray, sizes: tuple[float, float]
) -> tuple[float, float, float]:
    """The mean squared error with the classes weighted equally, and its Wilson interval.

    No error between 0 and 1 varies more than one that is either, so the interval errs on the wide
    side.
    """
    errors = (probability - positive) ** 2
    brier = (errors[positive].mean() + errors[~positive].mean()) / 2
    width = NORMAL_95**2 * (1 / sizes[0] + 1 / sizes[1]) / 4
    margin = np.sqrt(width * brier * (1 - brier) + width**2 / 4)
    low, high = (brier + width / 2 + np.array([-margin, margin])) / (1 + width)
    return float(brier), max(float(low), 0), min(float(high), 1)


def call_intervals(
    called: np.ndarray, positive: np.ndarray, sizes: tuple[float, float], names: Sequence[str]
) -> dict[str, tuple[float, float]]:
    """For measures of the calls, from Jeffreys' posteriors of sensitivity and specificity."""
    rng = np.random.default_rng(0)
    hits, false_alarms = (
        len(calls) * rng.beta(size * calls.mean() + 0.5, size * (~calls).mean() + 0.5, _DRAWS)
        for calls, size in zip((called[positive], called[~positive]), sizes, strict=True)
    )
    drawn = from_counts(hits, false_alarms, positive.sum(), (~positive).sum(), names)
    return {name: tuple(np.quantile(drawn[name], [0.025, 0.975])) for name in names}


def corrected_margin(sd: np.ndarray, splits: Sequence[Split]) -> np.ndarray:
    """Half the interval of a mean over splits, by Nadeau and Bengio's (2003) correction.

    Splits share their samples, so the interval does not shrink to nothing with more of them.
    """
    overlap = np.mean([len(split.test) / len(split.train) for split in splits])
    quantile = special.stdtrit(max(len(splits) - 1, 1), 0.975)
    return quantile * sd * np.sqrt(1 / len(splits) + overlap)
