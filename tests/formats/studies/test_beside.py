import numpy as np
import pandas as pd
import pytest

from gedinet.formats.groups.read import read_groups
from gedinet.formats.studies.read import read_expression, read_study, study_from_frames
from tests.study_files import (
    BY_COLUMNS,
    CLASSES,
    GENES,
    SAMPLES,
    SHEET,
    VALUES,
    assert_is_the_study,
    told,
    written,
)

NUMBERS = [3, 140, 25, 61, 90, 12, 77, 300]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("place", "titles"),
    [
        (2, ["Gleason", "TMB"]),
        (8, ["OS_MONTHS", "pam50", "tp53_mut"]),
        (5, ["tumor.size"]),
        (2, ["CRP", "Disease duration"]),
    ],
)
def test_clinical_columns_are_no_genes(tmp_path, place, titles, turned):
    table = BY_COLUMNS.copy()
    for title in titles[::-1]:
        table.insert(place, title, [*NUMBERS[:7], "H178P"] if "mut" in title else NUMBERS)
    text = table.set_index("sample").T.to_csv() if turned else table
    study = read_study(written(tmp_path, text), covariates="none")
    assert_is_the_study(study)
    assert study.scale == "log"
    assert all(title in told(study) for title in titles)
    assert list(study.annotations[titles[0]]) == [*map(str, NUMBERS)]


def test_a_column_beside_probes_is_a_fact_and_may_be_the_trait():
    probes = VALUES.T.set_axis([f"{n}_at" for n in range(6)], axis=1)
    study = study_from_frames(probes.assign(severity=NUMBERS), trait="severity")
    assert (len(study.genes), list(study.design.outcome.values)) == (6, NUMBERS)
    assert len(study_from_frames(probes.assign(severity=NUMBERS), SHEET).genes) == 6


@pytest.mark.parametrize(
    "names",
    [
        ["AC004556.1", *GENES[:3], "XYZZY", *GENES[3:], "LOC105377"],
        [*GENES, *(f"novel_gene_{n}" for n in range(20))],
        ["citric acid", "lactate", "ATP", "malic acid", "urea", "SAM"],
        ["hsa-miR-21", "hsa-let-7a", *GENES],
    ],
    ids=range(4),
)
def test_features_that_the_dictionary_lacks_stay(names):
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (len(names), 8)), names, SAMPLES)
    assert len(study_from_frames(values, SHEET).genes) == len(names)


@pytest.mark.parametrize("first", [False, True])
def test_summaries_are_told_by_their_values_whatever_their_names(tmp_path, first):
    labelled = pd.concat([pd.DataFrame([CLASSES], ["class"], SAMPLES), VALUES])
    made = {}
    for number, label in enumerate(("pos", "neg")):
        own = VALUES.loc[:, np.array(CLASSES) == label]
        for name, row in (("M", own.mean(axis=1)), ("E", own.sem(axis=1))):
            made[f"{name}{number}"] = [label, *row.round(2)]
    parts = [labelled, pd.DataFrame(made, labelled.index)]
    study = read_study(written(tmp_path, pd.concat(parts[:: -1 if first else 1], axis=1).to_csv()))
    assert_is_the_study(study)
    assert "'E1'" in told(study)
    stale = labelled.assign(**{"case mean": ["pos", *range(6)]})
    assert_is_the_study(read_study(written(tmp_path, stale.to_csv())))


def test_a_class_may_be_named_as_a_summary_is():
    names = [
        f"{'SD' if label == 'pos' else 'WKY'}_{'abcdefgh'[n]}" for n, label in enumerate(CLASSES)
    ]
    assert len(study_from_frames(BY_COLUMNS.assign(sample=names)[1:]).samples) == 7


def test_samples_of_mostly_zeros_are_no_medians():
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice([*"ABCDEFGH"], 8)) for _ in range(600)]
    counts = pd.DataFrame(rng.poisson(0.19, (600, 200)), names).add_prefix("gene")
    assert len(study_from_frames(counts.assign(**{"class": ["pos", "neg"] * 300})).samples) == 600


def test_positions_are_no_samples_and_make_none_a_summary():
    values = VALUES.set_axis([*"abcdefgh"], axis=1)
    places = np.arange(1, 7) * 10**7
    cohort = read_expression(values.assign(txStart=range(6), locus=places, until=places + 900))
    assert list(cohort.samples) == [*"abcdefgh"]


def test_a_sample_with_a_class_may_be_named_as_a_measure_of_genes_is():
    names = ["AB", "GC", "JK", "LM", "GI", "TW", "RS", "UV"]
    assert_is_the_study(study_from_frames(BY_COLUMNS.assign(sample=names)), names)
    values = VALUES.set_axis(names, axis=1)
    assert_is_the_study(study_from_frames(values, SHEET.assign(sample=names)), names)


def transcriptome(kind):
    """1,500 genes in columns and in alphabetical order; CRP is among them only if it is 'twice'."""
    genes = sorted({*read_groups().genes} - {"CRP", "AFP"})[::5][:1500]
    rng = np.random.default_rng(0)
    values = rng.poisson(50, (8, 1500)) if kind != "logs" else rng.normal(8, 1, (8, 1500)).round(3)
    table = pd.DataFrame(values, columns=genes)
    if kind != "sorted":
        table = table.iloc[:, rng.permutation(1500)]
    return table.rename(columns={table.columns[700]: "CRP"} if kind == "twice" else {})


@pytest.mark.parametrize("is_last", [False, True])
@pytest.mark.parametrize("kind", ["logs", "sorted", "twice"])
def test_a_laboratory_value_with_a_genes_name_is_no_gene(tmp_path, kind, is_last):
    genes = transcriptome(kind)
    clinic = pd.DataFrame({"CRP": [88, 120, 3, 64, 1, 5, 97, 2]})
    if is_last:
        genes = genes.rename(columns=str.lower)
    parts = [SHEET, genes, clinic] if is_last else [SHEET, clinic, genes]
    study = read_study(written(tmp_path, pd.concat(parts, axis=1)), covariates="none")
    clean = read_study(written(tmp_path, pd.concat([SHEET, genes], axis=1), "clean.csv"))
    assert len(clean.genes) == 1500
    np.testing.assert_array_equal(study.values, clean.values)
    assert list(study.annotations["CRP"]) == [*map(str, clinic["CRP"])]


def test_the_mitochondrial_genes_after_the_sorted_ones_stay_genes(tmp_path):
    genes = transcriptome("sorted")
    late = [
        f"MT-{name}" for name in ("ND1", "ND2", "ND3", "ND4", "ND5", "CO1", "CO2", "CO3", "CYB")
    ]
    more = genes.iloc[:, :9].set_axis(late, axis=1)
    study = read_study(written(tmp_path, pd.concat([SHEET, genes, more], axis=1)))
    assert set(late) <= set(study.genes)
