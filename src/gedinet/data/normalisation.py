"""Bring values to a log scale and fill the missing ones, learning from given samples only."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gedinet.data.study import Study
from gedinet.data.tmm import TmmReference

MIN_COUNT = 10
MIN_OBSERVED_SHARE = 0.5

_NOTES = {
    "linear": "The values are not on a log scale, so log2(value + 1) was used.",
    "counts": "The values are counts: genes with few reads were left out, and the rest scaled "
    "by TMM to log2 counts per million.",
}


@dataclass(frozen=True, eq=False)
class Normaliser:
    """What training samples say about how to prepare any sample.

    Attributes:
        fill: each feature's mean log value, which stands in for a missing one.
        usable: False for features that are constant, mostly missing or barely counted.
    """

    scale: str
    fill: np.ndarray
    usable: np.ndarray
    tmm: TmmReference | None = None

    def apply(self, values: np.ndarray) -> np.ndarray:
        """Log values with none missing; a sample's result depends on no other sample."""
        return _filled(on_log_scale(values, self.scale, self.tmm), self.fill)


def normalise(values: np.ndarray, scale: str, smaller_class: int) -> tuple[np.ndarray, Normaliser]:
    """Learn from features × samples; return their prepared values, and how to prepare others."""
    tmm = TmmReference.fit(values) if scale == "counts" else None
    logs = on_log_scale(values, scale, tmm)
    fill = logs.mean(axis=1)
    usable = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    gaps = np.isnan(fill)
    observed = (~np.isnan(logs[gaps])).sum(axis=1)
    fill[gaps] = np.nansum(logs[gaps], axis=1) / np.maximum(observed, 1)
    usable[gaps] &= observed >= MIN_OBSERVED_SHARE * values.shape[1]
    if scale == "counts":
        usable &= _well_counted(values, smaller_class)
    return _filled(logs, fill) if gaps.any() else logs, Normaliser(scale, fill, usable, tmm)


def log_values(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The whole study's prepared values and its usable features; not for use within a split."""
    logs, normaliser = normalise(study.values, study.scale, smaller_class(study.positive))
    return logs, normaliser.usable


def scale_notes(scale: str) -> tuple[str, ...]:
    return (_NOTES[scale],) if scale in _NOTES else ()


def smaller_class(positive: np.ndarray) -> int:
    return int(min(positive.sum(), (~positive).sum()))


def on_log_scale(values: np.ndarray, scale: str, tmm: TmmReference | None) -> np.ndarray:
    if tmm is not None:
        return tmm.log_cpm(values)
    return np.log2(np.maximum(values, 0) + 1) if scale == "linear" else values


def _filled(logs: np.ndarray, fill: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(logs), fill[:, None], logs)


def _well_counted(counts: np.ndarray, smaller_class: int) -> np.ndarray:
    """The rule of edgeR's filterByExpr: enough reads in about as many samples as a class has."""
    libraries = np.nansum(counts, axis=0)
    enough = counts * np.median(libraries) >= MIN_COUNT * np.maximum(libraries, 1)
    return enough.sum(axis=1) >= min(smaller_class, 10 + 0.7 * (smaller_class - 10))
