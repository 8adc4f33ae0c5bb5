from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gedinet.report.summary import added_value, answer, separation, standing_out
from tests.simulated import simulated_study


def groups_table(findings, repeats=None, count=30):
    names = [f"D{rank}" for rank in range(1, count + 1)]
    table = pd.DataFrame({"group": names, "rank": np.arange(1.0, count + 1)})
    table["finding"] = table["group"].isin(findings)
    table["q_value"] = np.where(table["finding"], 0.01, 0.4)
    return table.assign(repeats=[(repeats or {}).get(name, "") for name in names])


def test_a_planted_disease_is_the_answer(result):
    diseases, classes, _ = answer(result)
    assert diseases == "1 of 30 tested groups stands out (q < 0.05): Planted."
    assert classes.startswith("The classes can be told apart")


def test_noise_claims_nothing(quick_run):
    diseases, classes, baselines = answer(quick_run(simulated_study(shift=0)))
    assert diseases.startswith("No disease stands out")
    assert "cannot tell the classes apart" in classes and "did not clearly beat" in baselines


def test_alerts_come_first(quick_run):
    study = simulated_study()
    study.values[:, 1] = study.values[:, 0]
    assert "nearly identical" in answer(quick_run(study, iterations=2))[0]


def test_a_finding_far_down_is_named_and_the_first_rows_are_not_called_findings():
    assert standing_out(groups_table(["D25"])).sentences == [
        "1 of 30 tested groups stands out (q < 0.05): D25 (rank 25).",
        "Also high in the table, but within chance: D1; D2; D3.",
    ]


def test_a_repeat_is_skipped_unless_what_it_repeats_is_no_finding():
    found = standing_out(groups_table(["D1", "D2", "D4"], {"D2": "D1", "D4": "D3"}))
    assert found.verdict == "D1 and 2 more"
    assert found.sentences[0].endswith("led by D1; D4.")


@pytest.mark.parametrize(
    ("best_genes", "random_sets", "verdict"),
    [
        (0.1, 0.1, "Yes"),
        (0, 0.1, "Partly"),
        (0.04, 0.04, "No clear gain"),
        (-0.1, 0.1, "No, a baseline did better"),
    ],
)
def test_a_gain_counts_only_when_its_interval_leaves_out_zero(
    result, best_genes, random_sets, verdict
):
    gain = result.baselines["method"].map({"best_genes": best_genes, "random_sets": random_sets})
    baselines = result.baselines.assign(gain_low=gain - 0.05, gain_high=gain + 0.05)
    assert added_value(replace(result.modeling, baselines=baselines)).verdict == verdict


def test_the_quoted_auc_is_that_of_the_chosen_j_with_the_corrected_interval(result):
    baselines = result.baselines.assign(auc_low=0.64, auc_high=0.86)
    baselines["auc"] = np.where(baselines["top_groups"] == 0, 0.75, 0.99)
    found = separation(replace(result.modeling, baselines=baselines))
    assert found.verdict == "Moderately: AUC 0.75"
    assert "0.64 to 0.86" in found.sentences[1]
