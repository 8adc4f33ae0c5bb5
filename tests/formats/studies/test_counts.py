import numpy as np
import pytest

from gedinet.formats.studies.folders import sort_folder
from gedinet.formats.studies.read import read_expression, read_study
from tests.study_files import BY_COLUMNS, GENES, SAMPLES, SHEET, VALUES, refusal, told, written

COUNTS = (VALUES * 100).round().astype(int)
STAR = "".join(f"N_{kind}\t9000\t90000\t9\n" for kind in ("unmapped", "multimapping", "noFeature"))
GDC = "# gene-model\ngene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\ttpm\n"
FEATURE_COUNTS = "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tx.bam\n"
TOOLS = {
    "{}.counts.txt": ("", "{gene}\t{count}", "__no_feature\t99999\n"),
    "{}.htseq": ("", "id{gene}\t{gene}\t{count}", "__ambiguous\t\t9\n"),
    "{}.tab": ("", "{gene}\t{count}\t", ""),
    "{}.count": ("", "{gene}\t{count:.4E}", ""),
    "{}.csv": ("gene,count\n", "{gene},{count}", ""),
    "{}_ReadsPerGene.out.tab": (STAR, "{gene}\t{more}\t3\t{count}", ""),
    "{}/ReadsPerGene.out.tab": (STAR, "{gene}\t{count}\t200\t210", ""),
    "{}.tsv": (GDC + "N_unmapped\t\t9\t9\t9\t\n", "id{gene}\t{gene}\t{count}\t5\t5\t0.1", ""),
    "{}.txt": (FEATURE_COUNTS, "{gene}\t1\t1\t9\t+\t9\t{count}", ""),
    "{}.counts.tsv": ("Geneid\tLength\tx.bam\n", "{gene}\t9\t{count}", ""),
    "{}.genes.results": ("gene_id\tlength\texpected_count\tTPM\n", "{gene}\t9\t{count}.00\t1", ""),
}


def write_folder(folder, pattern):
    head, line, tail = TOOLS[pattern]
    for seed, sample in enumerate(SAMPLES):
        counts = COUNTS[sample].sample(frac=1, random_state=seed).items()
        body = "".join(line.format(gene=g, count=c, more=c + 3) + "\n" for g, c in counts)
        (folder / pattern.format(sample)).parent.mkdir(exist_ok=True)
        written(folder, head + body + tail, pattern.format(sample))
    written(folder, "Counted on Monday.\n", "README")
    return written(folder, SHEET, "samples.csv")


@pytest.mark.parametrize("pattern", TOOLS)
def test_a_folder_of_each_tools_files(tmp_path, pattern):
    study = read_study(tmp_path, labels=write_folder(tmp_path, pattern))
    assert (list(study.samples), list(study.genes), study.scale) == (SAMPLES, GENES, "counts")
    np.testing.assert_array_equal(study.values, COUNTS)
    assert sort_folder(tmp_path).studies == [tmp_path]


@pytest.mark.parametrize("count", ["1456", "1,456", "1\xa0456", "1.456E+03", "1456\t"])
def test_a_lone_file_keeps_its_first_gene_however_the_count_is_written(tmp_path, count):
    text = "".join(f"{gene}\t{count}\n" for gene in GENES)
    assert read_expression(written(tmp_path, text, "a.txt")).values.tolist() == [[1456]] * 6


def test_one_samples_fractions_without_a_header_lose_no_gene_in_silence(tmp_path):
    text = VALUES.iloc[:, :1].to_csv(header=False)
    assert "first row" in refusal(read_expression, written(tmp_path, text))


def test_the_strand_is_reported_and_can_be_chosen(tmp_path):
    write_folder(tmp_path, "{}_ReadsPerGene.out.tab")
    assert "reverse" in told(read_expression(tmp_path))
    np.testing.assert_array_equal(read_expression(tmp_path, strand="unstranded").values, COUNTS + 3)


def test_a_cut_file_or_a_lone_one_is_refused(tmp_path):
    write_folder(tmp_path, "{}.counts.txt")
    assert "one sample" in refusal(read_study, tmp_path / "S01.counts.txt")
    written(tmp_path, "CDK4\t1\nEGFR\t2\n", "S05.counts.txt")
    assert "S05.counts.txt" in refusal(read_expression, tmp_path)


def test_a_damaged_file_is_not_passed_over(tmp_path):
    write_folder(tmp_path, "{}.counts.txt")
    written(tmp_path, "", "S05.counts.txt")
    assert "S05.counts.txt" in refusal(read_expression, tmp_path)


def test_a_folder_of_studies_gives_the_studies_alone(tmp_path):
    assert "no study" in refusal(sort_folder, tmp_path)
    studies = [written(tmp_path, BY_COLUMNS, name) for name in ("a.csv", "b.txt")]
    written(tmp_path, SHEET, "samples.csv")
    written(tmp_path, "Glioma\tna\tTP53\tEGFR\tPTEN\n", "groups.gmt")
    assert sort_folder(tmp_path).studies == studies
    assert "'a.csv'" in refusal(read_study, tmp_path)
