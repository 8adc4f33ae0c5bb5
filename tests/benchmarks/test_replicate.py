from pathlib import Path

import pandas as pd
import pytest

from benchmarks import replicate
from tests.mirror import dataset_soft, mirror  # noqa: F401

TABLE = pd.read_csv(Path(replicate.__file__).with_suffix(".tsv"), sep="\t")


@pytest.fixture
def geo(request):
    """Made-up DataSets with the paper's accessions and class sizes."""
    server = request.getfixturevalue("mirror")
    for row in TABLE[TABLE.class_column.isna()].itertuples():
        *others, last = row.negative.split(",")
        subsets = {last: row.negatives - len(others), **dict.fromkeys(others, 1)}
        subsets |= {"early": 10, "late": row.positives - 10}
        server.serve_dataset(row.study, dataset_soft(row.study, subsets))
    server.serve_dataset("GDS4516", dataset_soft("GDS4516", {"stage 1": 4, "stage 2": 100}))
    server.serve_dataset("GDS4718", dataset_soft("GDS4718", {"stage 1": 44}, 28, 500))
    return server


@pytest.fixture
def disgenet(tmp_path):
    rows = [
        (
            f"G{gene}",
            f"Disease {gene % 4}",
            "disease",
            "Neoplastic Process" if gene % 4 else "Other",
        )
        for gene in range(1, 30)
    ]
    header = ["geneSymbol", "diseaseName", "diseaseType", "diseaseSemanticType"]
    pd.DataFrame(rows, columns=header).to_csv(tmp_path / "disgenet.tsv", sep="\t", index=False)
    return str(tmp_path / "disgenet.tsv")


def test_all_ten_studies_are_run_beside_their_published_figures(geo, disgenet, capsys):
    replicate.main([disgenet, "--iterations", "2"])
    printed = capsys.readouterr().out
    assert "Top 2 of 3 groups" in printed
    assert "| GDS1962 | 157/23 | published | 46 | 0.93 | 0.93 | 0.93 | 0.97 |" in printed
    assert "| GDS4516+GDS4718 | 104/44 | published |" in printed
    aucs = [float(line.split("|")[-2]) for line in printed.splitlines() if "`" in line]
    assert len(aucs) == 20
    assert min(aucs) > 0.85  # every made-up study has five genes that tell its classes apart
    assert len(geo.asked) == 11


def test_counts_that_differ_from_the_papers_stop_the_run(geo, disgenet, capsys):
    geo.serve_dataset("GDS3257", dataset_soft("GDS3257", {"normal": 50, "tumor": 57}))
    geo.serve_dataset("GDS5499", dataset_soft("GDS5499", {"healthy": 41, "PAH": 99}))
    with pytest.raises(SystemExit) as stop:
        replicate.main([disgenet])
    first, second, advice = str(stop.value).splitlines()
    assert "GDS3257: It has 57/50 positive/negative samples, but the paper has 58/49" in first
    assert second.startswith("GDS5499") and "healthy" in second
    assert "replicate.tsv" in advice
    assert capsys.readouterr().out == ""


def test_an_edited_table_and_saved_files_need_no_server(geo, disgenet, tmp_path, capsys):
    (tmp_path / "GDS5499.soft").write_text(dataset_soft("GDS5499", {"healthy": 41, "PAH": 99}))
    TABLE.replace("control", "healthy").to_csv(tmp_path / "mine.csv", index=False)
    options = ["--subsets", str(tmp_path / "mine.csv"), "--datasets", str(tmp_path)]
    replicate.main([disgenet, *options, "--only", "GDS5499", "--iterations", "1"])
    assert "| GDS5499 | 99/41 |" in capsys.readouterr().out
    assert geo.asked == []
