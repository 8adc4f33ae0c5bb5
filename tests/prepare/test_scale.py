import numpy as np
import pytest

from gedinet.formats.studies.read import expression_from_frame
from gedinet.prepare.scale import detect_scale
from tests.study_files import VALUES, refusal

RNG = np.random.default_rng(0)
LOGS = RNG.normal(6, 3, (2000, 10))
COUNTS = RNG.poisson(2**LOGS / 4).astype(float)
SHARED_OUT = (COUNTS * np.where(RNG.random(LOGS.shape) < 0.4, RNG.random(LOGS.shape), 1)).round(2)
ARRAY = (2 ** (RNG.normal(7, 2, (8000, 1)) + RNG.normal(0, 0.3, (8000, 10)))).round()
FPKM = COUNTS / RNG.uniform(1, 20, (2000, 1))


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (LOGS, "log"),
        (LOGS - 6, "log"),
        (LOGS + 22, "log"),
        (np.log2(COUNTS + 1), "log"),
        (np.vstack([LOGS, [999] + [np.nan] * 9]), "log"),
        (2**LOGS, "linear"),
        (FPKM.round(1), "linear"),
        ((2**LOGS - 20).round(), "linear"),
        (ARRAY, "linear"),
        ((ARRAY * np.linspace(1, 2, 10)).round(), "counts"),
        (np.where(ARRAY < 20, 0, ARRAY), "counts"),
        (COUNTS, "counts"),
        (SHARED_OUT, "counts"),
        (COUNTS * RNG.uniform(20, 60, 10) * RNG.uniform(0.8, 1.2, LOGS.shape), "counts"),
        (FPKM / FPKM.sum(axis=0) * 1e6, "linear"),
        ((2 ** (LOGS + 18)).round(), "linear"),
        (np.vstack([LOGS[:8], [9999, 1e6] + [7.5] * 8]), "log"),
        (np.vstack([COUNTS, [-1, 0.5] + [7] * 8]), "counts"),
    ],
)
def test_scales(values, scale):
    assert detect_scale(values) == scale


def test_whole_numbers_of_an_array_are_intensities():
    whole = (2**VALUES).round()
    probes = whole.set_axis([f"{number}_at" for number in range(6)])
    assert [expression_from_frame(frame).scale for frame in (whole, probes)] == ["counts", "linear"]


def test_the_user_has_the_last_word_but_counts_are_not_negative():
    assert expression_from_frame(VALUES, scale="linear").scale == "linear"
    assert "not counts" in refusal(expression_from_frame, -VALUES, scale="counts")


@pytest.mark.parametrize(("shift", "scale"), [(lambda v: (2**v).round(), "linear"), (abs, "log")])
def test_a_proteins_zero_is_not_detected(shift, scale):
    values = shift(VALUES + 16)
    values.iloc[[0, 2], 1] = 0
    read = expression_from_frame(values)
    assert (read.scale, np.argwhere(np.isnan(read.values)).tolist()) == (scale, [[0, 1], [2, 1]])
    assert not np.isnan(expression_from_frame((VALUES * 9).round().mul(values > 0)).values).any()
