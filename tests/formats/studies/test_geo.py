import csv
import gzip
import io
from pathlib import Path

import numpy as np
import pytest

from gedinet.formats.studies.read import read_expression, read_study
from tests.mirror import GEO, mirror  # noqa: F401
from tests.study_files import (
    CLASSES,
    GENES,
    SAMPLES,
    VALUES,
    assert_is_the_study,
    refusal,
    told,
    written,
)

CASES = Path(__file__).parents[2] / "cases"
SERIES = (CASES / "01-series-matrix-ragged/series_matrix.txt").read_text()
PLATFORM = CASES / "01-series-matrix-ragged/platform.txt"
DATASET = (CASES / "03-gds-subsets-nulls/dataset.soft").read_text()
ACCESSIONS = [f"GSM{number}" for number in range(1, 9)]


def series(tmp_path, text=SERIES, platform=PLATFORM, **options):
    return read_study(
        written(tmp_path, text, "s.txt"), platform=platform, positive="tumor", **options
    )


def test_a_full_dataset_takes_its_symbol_column_whatever_its_descriptions_hold(tmp_path):
    head, table = DATASET.split("!dataset_table_begin\n")
    header, *rows, end = table.splitlines()
    extras = ['\t"an open quote\tHBA1///HBA2\t3039', "\t\t\t", *["\t#5' end\tMYC"] * 8]
    lines = [header + "\tGene title\tGene symbol\tGene ID", *map(str.__add__, rows, extras), end]
    text = head + "!dataset_table_begin\n" + "\n".join(lines)
    study = read_study(written(tmp_path, text, "full.soft"), positive="glioma")
    assert list(study.genes) == ["HBA1", "HBA2", *["MYC"] * 8]
    assert study.values.shape == (10, 12)
    assert study.values[0, 0] == 7.39


def test_a_genbank_accession_is_no_gene(tmp_path):
    text = DATASET.replace("KRAS", "AI341344").replace("MYC", "--Control")
    genes = read_expression(written(tmp_path, text, "d.soft")).genes
    assert set(genes) == {"CDK4", "EGFR", "PTEN", "TP53", "VEGFA"}


def test_an_unclear_choice_lists_the_subset_types(tmp_path):
    message = refusal(read_study, written(tmp_path, DATASET, "d.soft"))
    assert all(word in message for word in ("disease state", "glioma", "gender", "female"))


@pytest.mark.parametrize("text", [DATASET, SERIES], ids=["dataset", "series"])
def test_a_download_cut_at_a_line_end_is_refused(tmp_path, text):
    cut = "".join(text.splitlines(keepends=True)[:-2])
    assert "truncated" in refusal(read_expression, written(tmp_path, cut, "cut.txt"))


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_series_matrix_that_a_spreadsheet_saved_again(tmp_path, separator):
    text = io.StringIO()
    rows = csv.reader(SERIES.splitlines(), delimiter="\t")
    csv.writer(text, delimiter=separator).writerows((row + [""] * 12)[:12] for row in rows)
    again, original = series(tmp_path, text.getvalue()), series(tmp_path)
    np.testing.assert_array_equal(again.values, original.values)
    assert again.annotations.equals(original.annotations)


def test_characteristics_that_share_a_cell_or_differ_in_case(tmp_path):
    text = SERIES.replace('"tissue: colon"', '"tissue: colon; time: 10:30"').replace(
        "disease state", "Disease State", 3
    )
    study = series(tmp_path, text)
    assert study.positive.sum() == 5
    assert study.annotations[["tissue", "time"]].iloc[0].tolist() == ["colon", "10:30"]


@pytest.mark.parametrize(
    "platform",
    [
        "^PLATFORM = GPL1\n!platform_table_begin\nID\tGENE_SYMBOL\n"
        "900001_at\tTP53\n900002_at\tA1///B2\n"
        "!platform_table_end\n",
        "ID\tgene_assignment\n900001_at\tNM_1 // TP53 // p53\n"
        "900002_at\tN // A1 // x /// M // B2 // y\n",
        "SYMBOL,PROBEID\nTP53,900001_at\nA1,900002_at\nB2,900002_at\nNA,900003_at\n",
        "900001_at\tTP53\n900002_at\tA1; B2\n",
        "ID,GENE_NAME,other\n900001_at,tumor protein,TP53\n900002_at,kinase,A1 /// B2\n",
    ],
    ids=range(5),
)
def test_platform_tables(tmp_path, platform):
    study = series(tmp_path, platform=written(tmp_path, platform, "platform.txt"))
    assert list(study.genes) == ["A1", "B2", "TP53"]
    assert study.values[:, 0].tolist() == [9.49, 9.49, 8.48]


def test_a_missing_or_wrong_platform_is_named(tmp_path):
    assert "‹platform=GPL990001›" in told(series(tmp_path, platform=None))
    other = written(tmp_path, "ID,Symbol\nILMN_1,TP53\n", "other.csv")
    assert "'ILMN_1'" in refusal(series, tmp_path, platform=other)


def test_an_accession_brings_its_platform(mirror):  # noqa: F811
    matrix = f"{GEO}/series/GSE9900nnn/GSE9900001/matrix/GSE9900001_series_matrix.txt.gz"
    mirror.serve(matrix, gzip.compress(SERIES.encode()))
    table = PLATFORM.read_text().split("measures\n")[1]
    annotation = f"^Annotation\n!platform_table_begin\n{table}!platform_table_end\n"
    address = f"{GEO}/platforms/GPL990nnn/GPL990001/annot/GPL990001.annot.gz"
    mirror.serve(address, gzip.compress(annotation.encode()))
    study = read_study("gse9900001", positive="tumor")
    assert (study.name, study.genes[0]) == ("GSE9900001", "DDR1")
    assert [(s.role, s.url.rsplit("/")[-1]) for s in study.sources] == [
        ("study", "GSE9900001_series_matrix.txt.gz"),
        ("platform", "GPL990001.annot.gz"),
    ]
    mirror.serve_dataset("GDS990003", DATASET)
    assert "own gene symbols" in told(read_study("GDS990003", positive="glioma"))


def test_a_series_matrix_serves_as_the_sheet_of_its_counts(tmp_path):
    lines = {
        "geo_accession": ACCESSIONS,
        "title": SAMPLES,
        "characteristics_ch1": [f"state: {label}" for label in CLASSES],
    }
    text = "".join("\t".join([f"!Sample_{key}", *cells]) + "\n" for key, cells in lines.items())
    sheet = written(tmp_path, "!Series_title\tx\n" + text, "matrix.txt")
    assert_is_the_study(read_study(written(tmp_path, VALUES.to_csv()), labels=sheet))


def family(platforms):
    text = "^SERIES = GSE1\n^PLATFORM = GPL1\n!platform_table_begin\nID\tGene Symbol\n"
    text += "".join(f"p{gene}\t{gene}\n" for gene in GENES) + "!platform_table_end\n"
    for name, sample, label, platform in zip(ACCESSIONS, SAMPLES, CLASSES, platforms, strict=True):
        column = VALUES[sample].sample(frac=1, random_state=int(name[3:]))
        text += f"^SAMPLE = {name}\n!Sample_characteristics_ch1 = state: {label}\n"
        text += f"!Sample_platform_id = {platform}\n!sample_table_begin\nID_REF\tVALUE\tABS_CALL\n"
        text += "".join(f"p{gene}\t{value}\tP\n" for gene, value in column.items())
        text += "!sample_table_end\n"
    return text


def test_a_family_file_on_one_platform_or_two(tmp_path):
    assert_is_the_study(read_study(written(tmp_path, family(["GPL1"] * 8), "f.soft")), ACCESSIONS)
    mixed = written(tmp_path, family(["GPL1"] * 6 + ["GPL2"] * 2), "f.soft")
    assert "'GPL2'" in refusal(read_study, mixed)
    assert list(read_study(mixed, platform="gpl1").samples) == ACCESSIONS[:6]


@pytest.mark.parametrize("stray", [b"\r", b"\n", b"\xb5"])
def test_a_stray_byte_in_a_description_costs_no_sample_its_label(tmp_path, stray):
    before, mark, after = SERIES.encode().partition(b'!Sample_characteristics_ch1\t"')
    damaged = series(tmp_path, before + mark + b"dose: 5" + stray + b"g; " + after)
    whole = series(tmp_path)
    assert damaged.annotations[whole.annotations.columns].equals(whole.annotations)


def test_an_array_of_a_mixed_series_has_no_counts(tmp_path):
    values = (2**VALUES).round().set_axis(ACCESSIONS, axis=1).to_csv(sep="\t", index_label="ID_REF")
    kinds = "!Series_type\tExpression profiling by high throughput sequencing\n!Sample_type"
    table = f"\n!series_matrix_table_begin\n{values}!series_matrix_table_end\n"
    for kind, scale in (("RNA", "linear"), ("SRA", "counts")):
        path = written(tmp_path, kinds + f'\t"{kind}"' * 8 + table)
        assert read_expression(path).scale == scale


def test_a_stray_mark_after_the_last_sample_does_not_drop_it(tmp_path):
    head, table = DATASET.split("!dataset_table_begin\n")
    text = head + "!dataset_table_begin\n" + table.replace("\n", ",\n")
    assert "among its numbers" in refusal(read_expression, written(tmp_path, text, "a.soft"))
