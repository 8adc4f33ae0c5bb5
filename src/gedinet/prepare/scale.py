"""Tell logged values, unlogged values and read counts apart."""

import re

import numpy as np

COUNTS, INTENSITIES = "counts", "intensities"
HIGHEST_LOG = 45  # PCR cycles reach 40, and log2 intensities about 20

_SAMPLED, _GENOME = 500_000, 5000
_LIBRARIES = (2e6, 1e9)  # reads; TPM and FPKM add up to less, and protein intensities to more
_PROTEINS = re.compile(r"lfq|ibaq|proteingroups|proteom|pg[._]matrix|intensity")
_NOT_COUNTS = re.compile(r"(?<!scaled)tpm|[fr]pkm|cpm|log|vst")


def plain_logs(values: np.ndarray) -> np.ndarray:
    """Log2 with no normalisation; 0 and what lies below it become 0."""
    return np.log2(np.maximum(values, 0) + 1)


def unit_in(names: str) -> str:
    """What a file's name or its column names say of the values, if anything."""
    names = names.lower()
    if _PROTEINS.search(names):
        return INTENSITIES
    return (
        COUNTS
        if re.search("counts?(?![a-z])|scaledtpm", names) and not _NOT_COUNTS.search(names)
        else ""
    )


def detect_scale(values: np.ndarray, *, is_array: bool = False, unit: str = "") -> str:
    """``log``, ``linear`` or ``counts``; a few stray cells change nothing."""
    step = values.size // _SAMPLED + 1
    rows = values[::step]
    some = rows[np.isfinite(rows)]
    stray = max(len(some) // 1000, min(len(some) // 20, 3))
    lowest, highest = np.partition(some, [stray, -1 - stray])[[stray, -1 - stray]]
    may_count = lowest >= 0 and not is_array and unit != INTENSITIES
    if may_count and (some != np.floor(some)).sum() <= min(stray, (some > 0).sum() // 20):
        # No study counts so many reads for its typical gene.
        are_huge = 2 * (some > 1e5).sum() > (some > 0).sum()
        if unit != COUNTS and (are_huge or (highest > HIGHEST_LOG and _are_levelled(values))):
            return "linear"
        if highest > 20 or lowest == 0 or some.min() == 0:
            return "counts"
    if highest <= HIGHEST_LOG:
        return "log"
    are_counts = unit == COUNTS or _are_estimated_counts(some) or _are_libraries(rows, step)
    return "counts" if may_count and are_counts else "linear"


def zeros_are_undetected(values: np.ndarray, scale: str, unit: str) -> bool:
    """A mass spectrometer's zero lies far below all that it measures; a count's lies next to 1."""
    some = values[:: values.size // _SAMPLED + 1]
    if scale == "counts" or not (values == 0).any() or not (some > 0).any():
        return False
    lowest = np.quantile(some[np.isfinite(some) & (some != 0)], 0.001)
    return bool(lowest > (10 if scale == "log" else 1000) or (unit == INTENSITIES and lowest > 0))


def _are_levelled(values: np.ndarray) -> bool:
    """Among thousands of genes, counts have zeros or unequal libraries. Rounded intensities, whose
    low values are as good as the others, have neither.
    """
    if len(values) < _GENOME:
        return False
    samples = values[:, :: values.shape[1] // 100 + 1]
    low, high = np.quantile(np.nansum(samples, axis=0), [0.1, 0.9])
    return bool((samples == 0).mean() < 0.003 and high < 1.25 * low)


def _are_estimated_counts(values: np.ndarray) -> bool:
    """RSEM and Salmon share out only the reads that fit several genes, so many counts stay whole.

    Rounding to one decimal leaves a tenth of other values whole.
    """
    low = values[(values > 1) & (values < 100)]
    return (values == 0).any() and len(low) >= 20 and (low == np.round(low)).mean() > 0.25


def _are_libraries(rows: np.ndarray, step: int) -> bool:
    """Scaled counts are all fractions, but still add up to libraries, which differ in size."""
    low, typical, high = np.quantile(np.nansum(rows, axis=0) * step, [0.1, 0.5, 0.9])
    # An array has no silent genes, and its totals may differ somewhat too.
    spread = 1.2 if ((rows >= 0) & (rows < 2)).mean() > 0.001 else 2
    return bool(_LIBRARIES[0] < typical < _LIBRARIES[1] and high > spread * low)
