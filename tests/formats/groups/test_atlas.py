import json
import shutil

import numpy as np
import pandas as pd
import pytest

import gedinet
from gedinet.data.grouping import group
from gedinet.formats.groups import atlas
from gedinet.formats.groups.read import read_groups
from gedinet.formats.studies.statistics import read_statistics
from tests.signed_lists import signed
from tests.study_files import members, refusal, told, written

GENES = read_groups().genes[::8]
UP, DOWN = GENES[:12], GENES[12:24]
SIGNS = dict.fromkeys(UP, 1) | dict.fromkeys(DOWN, -1)


def statistics(effect=1.0, seed=0):
    change = np.random.default_rng(seed).normal(0, 0.1, len(GENES))
    change[:24] += effect * np.repeat([2, -2], 12)
    p_values = np.where(abs(change) > 1, 1e-9, np.linspace(0.01, 1, len(GENES)))
    return pd.DataFrame({"gene": GENES, "logFC": change, "P.Value": p_values, "biotype": "coding"})


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Three studies, of which the last changes nothing."""
    folder = tmp_path_factory.mktemp("lab")
    for seed, (name, effect) in enumerate({"ill": 1, "treated_GSE7": -1, "sham": 0}.items()):
        file = written(folder, statistics(effect, seed), f"{name}.csv")
        gedinet.run(read_statistics(file), shuffles=100, out=folder / "results" / name)
    return folder / "results"


def test_a_table_of_statistics_is_a_signed_reference(tmp_path, monkeypatch):
    file = written(tmp_path, statistics(), "psoriasis_GSE9.csv")
    groups = read_groups(["packaged", file])
    assert signed(groups.of_origin(file.stem)) == {(file.stem, file.stem): SIGNS}
    assert "'logFC'" in told(groups)
    monkeypatch.setattr(atlas, "GENES_EACH_WAY", 6)
    changes = statistics().set_index("gene")["logFC"]
    expected = sorted([*changes.nlargest(6).index, *changes.nsmallest(6).index])
    assert list(read_groups(file).genes) == expected


def test_a_table_without_changes_gives_no_list(tmp_path):
    assert "too few for a reference" in refusal(read_groups, written(tmp_path, statistics(0)))


def test_a_table_that_needs_a_setting_is_to_be_ranked_first(tmp_path):
    table = statistics().rename(columns={"gene": "Gene.symbol"})
    table = table.assign(**{"ID": table.index, "adj.P.Val": table["P.Value"], "Gene.title": "a"})
    assert "rank study.csv first" in refusal(read_groups, written(tmp_path, table))


def test_a_table_of_groups_may_have_p_values(tmp_path):
    text = "Description,pvalue,geneID\nGout,0.01,ABCG2/GCKR\nMyopia,0.02,GJD2/KIT\n"
    assert members(read_groups(written(tmp_path, text)))["Gout"] == ["ABCG2", "GCKR"]


def test_a_folder_of_results_is_an_atlas(results):
    groups = read_groups(results)
    opposite = {gene: -sign for gene, sign in SIGNS.items()}
    assert list(signed(groups).values()) == [SIGNS, opposite]
    assert list(groups.names) == ["ill", "treated_GSE7"]
    assert "'sham'" in told(groups)
    assert signed(read_groups(results / "ill")) == {("ill", "ill"): SIGNS}


def test_a_study_is_not_held_against_its_own_results(results):
    study = read_statistics(results.parent / "ill.csv")
    assert list(group(study, read_groups(results)).groups.names) == ["treated_GSE7"]
    assert "resemble itself" in refusal(group, study, read_groups(results / "ill"))


def test_older_results_tell_their_accession_by_the_files_name(results, tmp_path):
    record = shutil.copytree(results / "treated_GSE7", tmp_path / "old") / "run.json"
    older = {k: v for k, v in json.loads(record.read_text("utf-8")).items() if k != "accessions"}
    record.write_text(json.dumps(older))
    assert read_groups(record.parent).lists["accession"].tolist() == ["GSE7"]
    record.write_text("[1, 2")
    assert "old/run.json" in refusal(read_groups, record.parent)


def test_a_study_of_several_classes_is_no_reference(results, tmp_path):
    lab = shutil.copytree(results, tmp_path / "lab")
    (lab / "ill/classes.csv").touch()
    assert list(read_groups(lab).names) == ["treated_GSE7"]
    assert "positive=each" in refusal(read_groups, lab / "ill")


def test_any_other_folder_is_refused(tmp_path):
    assert "differential.csv" in refusal(read_groups, tmp_path)
