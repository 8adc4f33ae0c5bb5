"""Survival, a trait and several classes, from the Grouper to the Predictor."""

import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from gedinet.cli.main import app
from tests.nodes.chain import QUICK, group_pairs, run_chain, with_outcomes
from tests.nodes.dialogs import offered, visible

SURVIVAL = {"time": "months", "event": "status"}


def command(*arguments):
    ran = CliRunner().invoke(app, [str(one) for one in arguments])
    assert ran.exit_code == 0, ran.exception


def written(folder, name, values, sheet):
    values.to_csv(folder / f"{name}.csv", index=False)
    sheet.to_csv(folder / f"{name}_sheet.csv", index=False)
    return {"source": str(folder / f"{name}.csv"), "labels": str(folder / f"{name}_sheet.csv")}


@pytest.mark.parametrize(
    ("compared", "measure", "least"),
    [
        (SURVIVAL, "concordance", 0.65),
        ({"trait": "dose"}, "correlation", 0.7),
        ({"class_column": "stage"}, "balanced_accuracy", 0.8),
    ],
    ids=["survival", "trait", "classes"],
)
def test_each_outcome_goes_through_the_nodes_as_through_the_commands(
    knime, tmp_path, compared, measure, least
):
    first, second = (written(tmp_path, f"cohort_{k}", *with_outcomes(k)) for k in (0, 1))
    group_pairs().to_csv(groups := tmp_path / "groups.csv", index=False)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in compared.items()]
    theirs, ours = tmp_path / "command", tmp_path / "nodes"
    shared = ["--groups", groups, "--iterations=20", "--pathways=none", "--out", theirs]
    command("run", first["source"], "--labels", first["labels"], *shared, *options)

    study = knime.run("expression_reader", [], first).outputs[0]
    inputs = [study, *knime.run("groups_reader", [], {"source": str(groups)}).outputs, None]
    chain = run_chain(knime, inputs, grouper=compared, scorer={"iterations": 20})
    knime.run("report_writer", chain.for_report, {"folder": str(ours), "pathways": "none"})
    records = [json.loads((folder / "run.json").read_text("utf-8")) for folder in (ours, theirs)]
    assert records[0] == records[1]  # which has every file's checksum
    assert "Planted" in chain.aggregator.outputs[0].query("finding")["group"].tolist()
    held_out = pd.read_csv(ours / "held_out.csv").set_index("measure")["value"][measure]
    assert chain.learner.flow_variables[f"gedinet_{measure}"] == pytest.approx(held_out)
    assert held_out > least
    assert measure.replace("_", " ") in chain.learner.view.lower()
    assert ("gedinet_auc" in chain.learner.flow_variables) == ("class_column" in compared)
    assert pd.notna([*chain.learner.flow_variables.values()]).all()

    path = {"path": str(tmp_path / "model.gedinet")}
    knime.run("model_writer", chain.learner.outputs[2:3], path)
    [model] = knime.run("model_reader", [], path).outputs
    cohort = knime.run("expression_reader", [], second).outputs[0]
    predictor = knime.run("predictor", [model, cohort, None])
    assert predictor.flow_variables[f"gedinet_test_{measure}"] > least
    said = tmp_path / "said.csv"
    command("predict", path["path"], second["source"], "--labels", second["labels"], "--out", said)
    table, expected = predictor.outputs[0], pd.read_csv(said)
    assert list(table) == list(expected)
    assert ("probability_early" in table) == ("class_column" in compared)
    assert table["predicted"].tolist() == expected["predicted"].tolist()
    assert table["score"].tolist() == pytest.approx(expected["score"].tolist())


@pytest.fixture(scope="module")
def survival(knime):
    values, sheet = with_outcomes()
    return run_chain(knime, [values, group_pairs(), sheet], grouper=SURVIVAL)


def test_a_cohort_may_name_its_survival_otherwise_or_have_none(knime, survival):
    model, (values, sheet) = survival.learner.outputs[2], with_outcomes(1)
    inputs = [model, values, sheet.rename(columns={"months": "os", "status": "vital"})]
    unknown = knime.run("predictor", inputs)
    assert unknown.flow_variables == {}
    assert unknown.outputs[0]["actual"].isna().all()
    known = knime.run("predictor", inputs, {"time": "os", "event": "vital"})
    assert known.flow_variables["gedinet_test_concordance"] > 0.65
    assert known.outputs[0]["score"].equals(unknown.outputs[0]["score"])


def test_time_and_event_are_picked_from_the_sheets_columns(knime, survival):
    values, sheet = with_outcomes()
    for node, inputs in [
        ("disease_grouper", [values, group_pairs(), sheet]),
        ("predictor", [survival.learner.outputs[2], values, sheet]),
    ]:
        shown = visible(knime.dialog(node, inputs))
        for name in SURVIVAL:
            assert offered(shown[name]) == ["", "stage", "dose", "months", "status"]


def test_a_time_as_a_trait_and_forests_for_survival_are_refused(knime, survival, node_error):
    values, sheet = with_outcomes()
    with pytest.raises(node_error, match="the setting 'Survival time' as 'months'"):
        knime.run("disease_grouper", [values, group_pairs(), sheet], {"trait": "months"})
    for node, port, settings in [
        ("group_scorer", survival.grouper, {**QUICK, "preset": "paper"}),
        ("model_learner", survival.scorer, {"learner": "svm"}),
    ]:
        with pytest.raises(node_error, match="tell two classes apart"):
            knime.run(node, port.outputs[:1], settings)
