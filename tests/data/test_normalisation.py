from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gedinet.data.normalisation import normalise
from gedinet.data.tmm import TmmReference

ORACLES = Path(__file__).parents[1] / "oracles/tmm"
CASES = ["ordinary", "many_zeros", "unequal_libraries", "two_samples", "zero_upper_quartile"]


def oracle(case, part):
    return pd.read_csv(ORACLES / f"{case}.{part}.csv", index_col=0, float_precision="round_trip")


@pytest.mark.parametrize("case", CASES)
def test_tmm_and_log_cpm_match_edger(case):
    counts = oracle(case, "counts").to_numpy(float)
    factors = TmmReference.fit(counts).factors(counts)
    np.testing.assert_allclose(factors, oracle(case, "factors")["norm_factor"], rtol=1e-10)
    logs, _ = normalise(counts, "counts", 3)
    np.testing.assert_allclose(logs, oracle(case, "logcpm"), rtol=0, atol=1e-10)


def test_new_counts_are_scaled_one_sample_at_a_time():
    counts = oracle("ordinary", "counts").to_numpy(float)
    _, normaliser = normalise(counts[:, :4], "counts", 2)
    np.testing.assert_array_equal(
        normaliser.apply(counts)[:, [5]], normaliser.apply(counts[:, [5]])
    )


def test_barely_counted_genes_are_not_used():
    counts = np.random.default_rng(0).poisson(200, (50, 8)).astype(float)
    counts[0] = [1, 0, 2, 0, 1, 0, 0, 900]
    counts[1, :4] = 0  # silent in one class only: the best kind of marker
    assert np.flatnonzero(~normalise(counts, "counts", 4)[1].usable).tolist() == [0]


def test_missing_values_take_the_training_mean():
    values = np.array([[1, 3, np.nan, 2], [np.nan, np.nan, np.nan, 1], [5, 5, 5, 5]])
    logs, normaliser = normalise(values, "log", 2)
    assert logs[0].tolist() == [1, 3, 2, 2]
    assert normaliser.usable.tolist() == [True, False, False]
    assert normaliser.apply(np.full((3, 1), np.nan)).ravel().tolist() == [2, 1, 5]


def test_unlogged_values_are_logged():
    logs, _ = normalise(np.array([[-4.0, 0, 1, 1023]]), "linear", 2)
    assert logs.tolist() == [[0, 0, 1, 10]]
