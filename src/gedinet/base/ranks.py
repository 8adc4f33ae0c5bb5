"""Ranks in which ties share their mean, so that no rank depends on a name or on row order."""

import numpy as np
import pandas as pd


def mean_ranks(values: np.ndarray) -> np.ndarray:
    """Rank each row from 1 for its smallest value; a missing value gets no rank."""
    return pd.DataFrame(values).rank(axis=1).to_numpy()


def ranked_by(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort by the first key, then the next, small first and missing last.

    Returns the order, and the rank at each place of that order.
    """
    columns = np.nan_to_num(np.array(keys, float), nan=np.inf)
    order = np.lexsort(columns[::-1])
    differs = (columns[:, order[1:]] != columns[:, order[:-1]]).any(axis=0)
    level = np.concatenate([[0], np.cumsum(differs)])[: len(order)]
    return order, mean_ranks(level[None])[0]
