"""The command that ends the methods paragraph gives the same files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gedinet as api
from tests.mirror import DISEASES, dataset_soft, diseases_tsv, mirror  # noqa: F401
from tests.repeating import repeat_sentence, repeats

QUICK = ["--shuffles", 200, "--out", "first"]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch, rank, study_file):
    """A workbook whose first sheets are decoys, a folder of counts, and files with odd names."""
    monkeypatch.chdir(tmp_path)
    study = pd.read_csv(study_file("-x.csv"), index_col=0)
    study_file("data/a b.csv", lambda frame: frame.replace({"pos": "very ill", "neg": "it's $5"}))
    pairs = pd.read_csv("groups.tsv", sep="\t")
    return study, pairs


def test_sheets_of_a_workbook(gedinet, inputs, tmp_path):
    study, pairs = inputs
    with pd.ExcelWriter("book.xlsx") as book:
        study.iloc[::2].to_excel(book, sheet_name="Pilot")
        study.drop(columns="class").to_excel(book, sheet_name="Values")
        study[["class"]].to_excel(book, sheet_name="My labels")
        pairs.to_excel(book, sheet_name="Groups", index=False)
    path = tmp_path / "book.xlsx"
    given = [f"{path}#Values", "--labels", f"{path}#My labels", "--groups", f"{path}#Groups"]
    assert gedinet("rank", *given, *QUICK).code == 0
    assert str(tmp_path) not in repeats("first")


def test_a_folder_of_counts_with_its_labels(gedinet, inputs, tmp_path):
    study, folder = inputs[0], tmp_path / "counts"
    folder.mkdir()
    for sample, row in study.drop(columns="class").iterrows():
        (2**row).round().astype(int).to_csv(folder / f"{sample}.txt", sep="\t", header=False)
    study[["class"]].to_csv(folder / "labels.csv")
    given = [folder, "--labels", folder / "labels.csv", "--groups", "groups.tsv"]
    assert gedinet("rank", *given, *QUICK).code == 0
    assert str(tmp_path) not in repeats("first")


@pytest.mark.parametrize(
    "given",
    [
        ["./-x.csv", "--min-genes", 6, "--seed", 3, "--top", 4],
        ["data/a b.csv", "--positive", "very ill", "--negative", "it's $5"],
    ],
)
def test_names_that_a_shell_or_the_command_would_misread(gedinet, given):
    assert gedinet("rank", *given, "--groups", "groups.tsv", *QUICK).code == 0
    repeats("first")


def test_downloads(gedinet, request):
    server = request.getfixturevalue("mirror")
    server.serve_dataset("GDS1962", dataset_soft("GDS1962", {"control": 6, "glioma": 6}))
    server.serve(DISEASES, diseases_tsv({"Glioma": [f"G{n}" for n in range(1, 7)]}))
    assert (
        gedinet("rank", "GDS1962", "--positive", "glioma", "--groups", "diseases", *QUICK).code == 0
    )
    repeats("first")


def test_cohorts_together_on_chosen_genes(gedinet, study_file, tmp_path):
    def with_levels(frame):
        return frame.assign(**(frame.iloc[:, 1:] + np.linspace(0, 8, 1200)))

    cohorts = [study_file(f"{seed}.csv", with_levels, seed=seed, genes=1200) for seed in (1, 2)]
    (tmp_path / "panel.txt").write_text("".join(f"G{k:05d}\n" for k in range(300)))
    given = [*cohorts, "--together", "--genes", tmp_path / "panel.txt", "--groups", "groups.tsv"]
    assert gedinet("run", *given, "--iterations", 2, *QUICK).code == 0
    assert str(tmp_path) not in repeats("first")


def test_the_example(gedinet):
    assert gedinet("example", "--iterations", 2, "--out", "first").code == 0
    repeats("first")


def test_a_run_in_python():
    study = api.read_study(Path("data/a b.csv"), positive="it's $5", negative=["very ill"])
    groups = api.read_groups("groups.tsv", min_genes=6)
    settings = api.Settings(iterations=3, shuffles=200, trees=20, score_by="evidence")
    api.run(study, groups, settings, out="first")
    repeats("first")


def test_tables_that_no_file_held_are_to_be_saved_first(inputs):
    study, pairs = inputs
    read = api.study_from_frames(study, positive="neg", negative="pos")
    api.rank_diseases(read, api.groups_from_frame(pairs), shuffles=200, out="first")
    assert "save the study as STUDY.csv and the groups as GROUPS.csv" in repeat_sentence("first")
    study.to_csv("STUDY.csv")
    pairs.to_csv("GROUPS.csv", index=False)
    repeats("first", but={"group_sources.csv"})


def test_two_files_of_one_name_are_both_in_the_command(gedinet, inputs, tmp_path):
    given = []
    for folder, pairs in (("old", inputs[1].iloc[::2]), ("new", inputs[1].iloc[1::2])):
        (tmp_path / folder).mkdir()
        pairs.to_csv(tmp_path / folder / "sets.csv", index=False)
        given += ["--groups", tmp_path / folder / "sets.csv"]
    assert gedinet("rank", "./-x.csv", *given, *QUICK).code == 0
    assert "--groups FOLDER1/sets.csv --groups FOLDER2/sets.csv" in repeat_sentence("first")
