"""Find the columns of numbers that stand beside the samples of a table, and are none."""

import re

import numpy as np
import pandas as pd

from gedinet.formats.studies.sample_names import shape_of
from gedinet.names.titles import family

_SUMMARY = re.compile(r"^(\D*[\W_])?(mean|average|median|sd|sem|stdev)([\W_]\D*)?$", re.IGNORECASE)
_MOST_SUMMARIES = 5
_MOST_CLASSES = 50
_OFF_SCALE = 1000


def like_samples(names: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The listed names, and those that are formed as one of them is."""
    shapes = np.array([shape_of(name) for name in names], object)
    return pd.Index(shapes).isin(shapes[listed]) if listed.any() else ~listed


def summaries(values: np.ndarray, names: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The columns that hold the mean, the spread or the like of those before or after them.

    ``labels`` has each column's class, as a table may summarise each. A column that is named as
    its neighbours are, but for a number, is a sample whatever it holds.
    """
    found = np.zeros(len(labels), bool)
    values = values[:: len(values) // (300 if len(labels) < 500 else 40) + 1]
    families = np.array([family(name) for name in names], object)
    classes = sorted(set(labels))
    for label in [*classes, None] if len(classes) <= _MOST_CLASSES else [None]:
        columns = np.flatnonzero(~found if label is None else labels == label)
        for ordered in (columns, columns[::-1]):
            for count in range(min(_MOST_SUMMARIES, len(ordered) - 3), 0, -1):
                last, rest = ordered[-count:], ordered[:-count]
                is_apart = set(families[last]).isdisjoint(families[rest])
                if is_apart and _summarise(values[:, last], values[:, rest]):
                    found[last] = True
                    break
    # A mean may also be that of other values, such as the unlogged ones.
    named = np.array([_SUMMARY.search(name[:200]) is not None for name in names], bool)
    return found | (named & pd.Index(labels).isin(labels[~named]))


def _summarise(candidates: np.ndarray, samples: np.ndarray) -> bool:
    rows = np.isfinite(samples).all(axis=1) & np.isfinite(candidates).all(axis=1)
    rows &= (np.abs(samples) < 1e100).all(axis=1)
    rows[rows] = np.ptp(samples[rows], axis=1) > 0
    if rows.sum() < 5:
        return False
    samples, count = samples[rows], samples.shape[1]
    mean, spread = samples.mean(axis=1), samples.std(axis=1, ddof=1)
    statistics = np.array(
        [
            *(mean, np.median(samples, axis=1), mean * count),
            *(spread, samples.std(axis=1), spread**2, spread / np.sqrt(count)),
            *(spread / np.where(mean == 0, 1, mean) * unit for unit in (1, 100)),
        ]
    )
    # A few odd columns must not widen what counts as near.
    gaps = np.median(np.abs(samples - np.median(samples, axis=1, keepdims=True)), axis=1)
    near = 0.05 * np.where(gaps > 0, np.minimum(spread, 3 * gaps), spread)
    found = candidates[rows].T[:, None]
    # Where most counts are 0, so is the median, and so is any sample.
    telling = (found != 0) | (statistics != 0)
    hits = ((np.abs(found - statistics) < near) & (found != 0)).sum(axis=2)
    return bool(((hits >= 4) & (hits >= 0.75 * telling.sum(axis=2))).any(axis=1).all())


def off_scale(values: np.ndarray, names: np.ndarray) -> np.ndarray:
    """The columns, such as positions, that are like no others in size or in name."""
    sizes = np.quantile(np.abs(np.nan_to_num(values, posinf=0, neginf=0)), 0.75, axis=0)
    is_large = (sizes > _OFF_SCALE * np.median(sizes)) & (np.median(sizes) > 0)
    families = pd.Index([family(name) for name in names])
    return is_large & ~families.isin(families[~is_large])
