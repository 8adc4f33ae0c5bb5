"""Tell logged values, unlogged values and read counts apart."""

import numpy as np

_SAMPLED = 500_000
_HIGHEST_LOG = 45  # PCR cycles reach 40, and log2 intensities about 20


def detect_scale(values: np.ndarray, *, is_array: bool = False) -> str:
    """``log``, ``linear`` or ``counts``. An array's whole numbers are rounded intensities."""
    some = values[:: values.size // _SAMPLED + 1]
    some = some[np.isfinite(some)]
    # A quantile, so that a stray 999 does not turn logs into intensities.
    highest = np.quantile(some, 0.999)
    may_count = some.min() >= 0 and not is_array
    if may_count and (some == np.round(some)).all() and (highest > 20 or some.min() == 0):
        return "counts"
    if highest <= _HIGHEST_LOG:
        return "log"
    return "counts" if may_count and _are_estimated_counts(some) else "linear"


def _are_estimated_counts(values: np.ndarray) -> bool:
    """RSEM and Salmon share out only the reads that fit several genes, so many counts stay whole.

    Rounding to one decimal leaves a tenth of other values whole.
    """
    low = values[(values > 1) & (values < 100)]
    return values.min() == 0 and len(low) >= 20 and (low == np.round(low)).mean() > 0.25
