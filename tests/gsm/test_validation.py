import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

import gedinet
from gedinet.base.errors import InputError
from gedinet.data.grouping import group
from gedinet.data.groups import Groups
from gedinet.gsm import cohort as reading
from gedinet.gsm.calls import pooled
from gedinet.gsm.intervals import auc_interval, pooled_auc
from gedinet.gsm.model import Model
from gedinet.gsm.provenance import Provenance
from gedinet.report.validation_page import validation_html, validation_lead
from tests.gsm.cohorts import GENES, ranked_study
from tests.gsm.test_model import fitted
from tests.gsm.test_signature import columns, rows

TRAINING, COHORT = ranked_study(30, 30), ranked_study(30, 30, seed=1)
CLASSES = COHORT.positive.astype(int)


@pytest.fixture(scope="module")
def model():
    return Model.from_bytes(fitted(TRAINING, learner="signature", top_groups=0).to_bytes())


def without(genes):
    return rows(COHORT, ~np.isin(COHORT.genes, genes))


def shifted(by):
    """Another laboratory, where the planted genes read higher in everybody."""
    return replace(COHORT, values=COHORT.values + by * (np.arange(GENES) < 10)[:, None])


def test_the_locked_signature_comes_first_and_stand_ins_under_their_own_name(model):
    calls = model.predict(without(model.genes[:4]), CLASSES)
    table, metrics = calls.table, calls.metrics
    own = calls.genes["status"] == "used"
    weights = model.classifier.weights[4:30]
    by_hand = weights @ (calls.levels[own] - model.classifier.midpoints[4:30, None])
    np.testing.assert_allclose(table["locked_score"], by_hand / (weights @ weights))
    assert not np.allclose(table["locked_score"], table["score"])
    assert metrics["auc"] == pytest.approx(roc_auc_score(CLASSES, table["locked_score"]))
    brier = brier_score_loss(CLASSES, table["probability"])
    assert metrics["brier_with_stand_ins"] == pytest.approx(brier)
    first, second, *_ = validation_lead([calls])
    assert "as locked, with 26 of its 30 genes" in first and "With 4 stand-ins" in second


def test_a_signature_that_lacks_most_genes_is_said_to_be_untested(model):
    calls = model.predict(without(model.genes[8:]), CLASSES)
    assert np.isnan(calls.metrics["auc"]) and calls.metrics["auc_with_stand_ins"] > 0.9
    assert "could not be tested" in validation_lead([calls])[0]
    assert "applied as locked" not in validation_html([calls])


def test_training_samples_are_known_under_other_names_and_scales(model):
    mixed = replace(
        COHORT, values=np.hstack([2 ** TRAINING.values[:, :7], 2 ** COHORT.values[:, 7:]])
    )
    calls = model.predict(replace(mixed, scale="linear", samples=mixed.samples + "x"), CLASSES)
    assert np.flatnonzero(calls.seen).tolist() == list(range(7))
    assert calls.alerts[0].startswith("7 of these samples")
    assert "<h1>Not a validation" in validation_html([calls])
    assert not model.predict(COHORT).alerts


def test_a_sample_is_known_by_its_accession_however_it_was_processed():
    names = np.array([f"GSM{1000 + k}" for k in range(60)], object)
    model = fitted(replace(TRAINING, samples=names), learner="signature")
    assert b"GSM1000" not in model.to_bytes()
    assert model.predict(replace(COHORT, samples=np.roll(names, 1) + "_rep.CEL")).seen.all()


def test_a_cohort_that_gave_one_of_the_groups_is_named(model):
    pairs = {"group": "Planted", "gene": TRAINING.genes[:10], "list": "A", "sign": 1}
    groups = Groups.from_pairs(pd.DataFrame(pairs | {"accession": "GSE12;GSE34"}))
    model = replace(model, provenance=Provenance.of(group(TRAINING, groups), ["Planted"]))
    model = Model.from_bytes(model.to_bytes())
    [alert] = model.predict(replace(COHORT, accessions=("GSE34",))).alerts
    assert "GSE34" in alert and "'Planted'" in alert
    assert not model.predict(replace(COHORT, accessions=("GSE345",))).alerts


@pytest.mark.parametrize("known", [[*range(5), *range(55, 60)], range(55, 60)])
def test_a_local_threshold_mends_the_calls_of_the_other_samples(model, known):
    cohort, given = shifted(1.8), np.isin(np.arange(60), known)
    rest, classes = columns(cohort, ~given), CLASSES[~given]
    before = model.predict(rest, classes)
    local = Model.from_bytes(model.with_threshold(cohort, np.where(given, CLASSES, -1)).to_bytes())
    after = local.predict(rest, classes)
    assert before.metrics["balanced_accuracy"] < 0.7 < 0.9 < after.metrics["balanced_accuracy"]
    assert (after.score == before.score).all() and not after.seen.any()
    assert f"above {local.readout.threshold:g}" in " ".join(local.rule)
    assert (local.predict(cohort).seen == given).all()


@pytest.mark.parametrize(
    ("classes", "cause"), [(np.where(CLASSES, 1, -1), "at least 3"), (1 - CLASSES, "no higher")]
)
def test_a_threshold_needs_controls_that_score_lower(model, classes, cause):
    with pytest.raises(InputError, match=cause):
        model.with_threshold(COHORT, classes)


def test_one_call_for_scores_of_two_classes_is_warned_of(model):
    off = replace(model, readout=replace(model.readout, threshold=-1.2))
    assert "threshold is off" in off.predict(COHORT).alerts[0]
    assert not model.predict(columns(COHORT, CLASSES == 1)).alerts


def test_a_frame_with_labels_of_further_classes(model, tmp_path):
    frame = pd.DataFrame(COHORT.values.T, COHORT.samples, COHORT.genes)
    labels = pd.Series(["pos"] * 20 + ["other"] * 10 + ["neg"] * 29, COHORT.samples[:59])
    (tmp_path / "model.gedinet").write_bytes(model.to_bytes())
    calls = gedinet.read_model(tmp_path).predict(frame, labels[::-1])
    np.testing.assert_allclose(calls.score, model.predict(COHORT).score)
    assert calls.table["label"].tolist() == [*labels, ""]
    other = calls.by_class.set_index("label").loc["other"]
    assert (other["samples"], other["called_positive"], other["above_negative"]) == (10, 10, 1)
    assert "10 of 10 'other' samples 'pos'" in " ".join(validation_lead([calls]))


def test_the_pooled_auc_leaves_out_training_samples(model):
    cohorts = [model.predict(ranked_study(30, 30, 0.5, seed), CLASSES) for seed in (1, 2)]
    [row] = pooled([*cohorts, model.predict(TRAINING, CLASSES)]).itertuples()
    assert row.cohorts == 2
    assert row.value == pytest.approx(np.mean([one.metrics["auc"] for one in cohorts]))


def test_the_pooled_interval_narrows_with_cohorts_and_widens_when_they_differ():
    sizes = np.full(4, 30)
    alike, unlike = (
        np.ptp(pooled_auc(np.array(aucs), sizes, sizes)[1:]) for aucs in ([0.8] * 4, [0.6, 1] * 2)
    )
    assert alike == pytest.approx(np.ptp(auc_interval(np.array(0.8), 120, 120)), abs=0.003)
    assert unlike > 3 * alike


@pytest.mark.parametrize("learner", ["signature", "logistic"])
def test_a_cohort_is_read_in_blocks(monkeypatch, learner):
    model, large = fitted(TRAINING, learner=learner), ranked_study(600, 600, seed=2)
    monkeypatch.setattr(reading, "_SAMPLES_TO_JUDGE", 50)
    whole = model.predict(large).score
    monkeypatch.setattr(reading, "_CELLS_AT_ONCE", 40 * GENES)
    tracemalloc.start()
    in_blocks = model.predict(large).score
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(in_blocks, whole)
    assert peak < 1.2 * large.values.nbytes


def test_further_samples_of_the_same_people_narrow_no_interval(model):
    people = np.tile(np.arange(60), 3)
    thrice = replace(
        columns(COHORT, people),
        samples=np.array([f"X{n}" for n in range(180)], object),
        annotations=pd.DataFrame({"patient": [f"P{person}" for person in people]}),
    )
    once, calls = model.predict(COHORT, CLASSES), model.predict(thrice, CLASSES[people])
    pd.testing.assert_frame_equal(calls.measures, once.measures)
    pd.testing.assert_frame_equal(pooled([calls, once]), pooled([once, once]))
    assert "180 samples come from 60 subjects" in validation_html([calls])
    apart = model.predict(replace(thrice, reading={"subject_column": "none"}), CLASSES[people])
    assert (apart.measures["low"] > once.measures["low"]).all()
