"""What the quoted performance and its interval promise."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from gedinet.base.settings import Settings
from gedinet.data.grouping import group
from gedinet.gsm.evaluation import Evaluation
from gedinet.gsm.intervals import auc_interval, call_intervals
from gedinet.gsm.metrics import measure
from gedinet.gsm.modeling import model
from gedinet.gsm.performance import HeldOut
from gedinet.gsm.scoring import score
from gedinet.gsm.splits import outer_splits
from tests.gsm.cohorts import with_covariate
from tests.simulated import simulated_groups, simulated_study

QUICK = Settings(iterations=20, score="t_statistic", max_groups=2, trees=15)
# Three quarters of the positive samples are in one batch, and of the negative in the other.
BATCHES = np.repeat([1, 0, 1, 0], [45, 15, 15, 45])


def modeled(study, settings=QUICK):
    return model(score(group(study, simulated_groups()), settings), settings)


def held_out(study, splits, **scores):
    """The tables of methods that give each sample the same score in every split."""
    evaluations = [
        Evaluation(
            1,
            np.arange(0),
            dict.fromkeys(scores, np.ones(1)),
            {method: values[None, split.test] for method, values in scores.items()},
        )
        for split in splits
    ]
    return HeldOut(study, splits, evaluations).baselines().query("top_groups == 0")


def test_intervals_cover_the_true_auc_and_the_true_gain_without_being_idle():
    study, rng = simulated_study(25, 25), np.random.default_rng(0)
    splits, true = outer_splits(study, replace(QUICK, test_share=0.2)), norm.cdf(1 / np.sqrt(2))
    covered, gain_covered, widths = [], [], []
    for _ in range(80):
        ours, theirs = rng.normal(study.positive, 1, (2, 50))
        table = held_out(study, splits, disease_groups=ours, random_sets=theirs)
        covered.append(table["auc_low"].iloc[0] < true < table["auc_high"].iloc[0])
        gain_covered.append(table["gain_low"].iloc[1] < 0 < table["gain_high"].iloc[1])
        widths.append(table["auc_high"].iloc[0] - table["auc_low"].iloc[0])
    assert min(np.mean(covered), np.mean(gain_covered)) >= 0.9
    assert np.mean(widths) < 0.45


def test_a_perfect_auc_is_less_sure_on_fewer_subjects():
    def low(pairs, copies=1):
        subjects = np.tile(np.arange(pairs), 2 * copies)
        study = simulated_study(pairs * copies, pairs * copies, subjects=subjects)
        splits = outer_splits(study, replace(QUICK, iterations=60))
        return held_out(study, splits, disease_groups=study.positive * 1.0)["auc_low"].item()

    assert 0.5 < low(8) < 0.8 < 0.93 < low(60) < 1
    assert low(8) < auc_interval(np.array(1.0), 8, 8)[0] - 0.03  # less sure than of a new cohort
    assert low(8, copies=5) == pytest.approx(low(8))


def test_on_noise_a_cross_validated_auc_rarely_excludes_a_half():
    rng, positive, aucs = np.random.default_rng(0), np.arange(40) % 2 == 0, []
    folds = np.arange(40).reshape(4, 10)
    for values in rng.normal(size=(400, 40, 30)):
        signed = np.where(positive[:, None], values, -values)
        scores = np.array([values[k] @ (signed.sum(axis=0) - signed[k].sum(axis=0)) for k in folds])
        aucs.append(measure(scores, positive[:10], ["auc"])["auc"].mean())
    low, high = auc_interval(np.array(aucs), 20, 20, reused=True)
    assert np.mean((low > 0.5) | (high < 0.5)) < 0.12


@pytest.mark.parametrize("shift", [0.5, 2.5])
def test_the_intervals_of_a_new_cohort_cover_the_truth(shift):
    rng, positive = np.random.default_rng(0), np.arange(24) < 10
    scores = rng.normal(shift * (positive - 0.5), 1, (400, 24))
    low, high = auc_interval(measure(scores, positive, ["auc"])["auc"], 10, 14)
    true = norm.cdf(shift / np.sqrt(2))
    assert 0.92 < np.mean((low < true) & (true < high)) < 0.995
    some = scores[:100]
    ends = np.array(
        [call_intervals(row > 0, positive, (10, 14), ["accuracy"])["accuracy"] for row in some]
    )
    assert np.mean((ends[:, 0] < norm.cdf(shift / 2)) & (norm.cdf(shift / 2) < ends[:, 1])) >= 0.88


def test_a_score_that_only_knows_the_batch_or_the_age_adds_nothing():
    rng, plain = np.random.default_rng(0), simulated_study(60, 60)
    ages = rng.normal(plain.positive, 1)
    splits = outer_splits(plain, replace(QUICK, iterations=100))
    for study, known in (
        (simulated_study(60, 60, batches=BATCHES), BATCHES + rng.random(120) / 10),
        (with_covariate(plain, ages), ages),
    ):
        row = held_out(study, splits, disease_groups=known).iloc[0]
        assert row["plain_auc"] > 0.7
        assert row["auc"] == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("learner", ["signature", "forest"])
def test_genes_that_follow_a_batch_make_no_claim_but_true_ones_do(learner):
    def chosen(shift):
        study = simulated_study(60, 60, shift=shift, seed=1, batches=BATCHES)
        study.values[10:60] += 3 * BATCHES
        return modeled(study, replace(QUICK, learner=learner, filter_adjusts=False)).chosen

    idle = chosen(0)
    assert idle["auc_low"]["disease_groups"] < 0.5 < idle["auc_low"]["covariates"]
    assert chosen(2)["auc_low"]["disease_groups"] > 0.8


@pytest.mark.parametrize("learner", ["signature", "forest"])
def test_a_batch_that_is_the_class_leaves_no_claim(learner):
    study = simulated_study(batches=(np.arange(30) < 15) * 1)
    assert modeled(study, replace(QUICK, learner=learner)).claimed["auc_low"] < 0.5
