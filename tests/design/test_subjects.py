import numpy as np
import pandas as pd
import pytest

import gedinet
from gedinet.design.batches import find_batches
from gedinet.design.subjects import find_subjects
from tests.simulated import simulated_study
from tests.study_files import refusal

PAIRS, ALONE = [*range(8)] * 2, [*range(16)]
COUNTED, SPARSE = range(1, 9), [3, 17, 21, 35, 48, 52, 66, 90]


def subjects(names=None, column="", personal=0.0, seed=0, **columns):
    study = simulated_study(8, 8, genes=500, seed=seed)
    shared = np.tile(np.random.default_rng(seed + 99).normal(0, personal, (500, 8)), 2)
    study = simulated_study(
        8,
        8,
        genes=500,
        values=study.values + shared,
        samples=study.samples if names is None else np.array(names, object),
        annotations=pd.DataFrame(columns),
    )
    codes, notes = find_subjects(study, study.positive, column)
    return codes.tolist(), " ".join(notes)


def named(first, second, numbers):
    return [pattern.format(number) for pattern in (first, second) for number in numbers]


@pytest.mark.parametrize(
    "title",
    [
        "patient",
        "Patient ID",
        "donor_no",
        "bcr_patient_barcode",
        "Sample Characteristic[individual]",
        "cases.submitter_id",
        "sourcePatient",
        "Mouse",
    ],
)
def test_a_subject_column_is_used_unasked_and_can_be_turned_off(title):
    people = {title: named("P{}", "p{} ", COUNTED)}
    codes, note = subjects(**people)
    assert codes == PAIRS
    assert title in note
    assert subjects(column="None", **people) == (ALONE, "")


def test_columns_that_only_describe_people_are_not_used():
    described = {"patient age": [50, 60] * 8, "subject": ["patient"] * 8 + ["control"] * 8}
    assert subjects(**{k: list(map(str, v)) for k, v in described.items()})[0] == ALONE
    for title in ("age of patient", "outpatient", "DNA repair", "healthy donor", "mouse"):
        cells = ["a", "b"] * 8 if title[0] in "hm" else named("{}", "{}", COUNTED)
        assert subjects(**{title: cells})[0] == ALONE
    assert "'twin'" in refusal(subjects, column="family", twin=["1"] * 16)


def test_samples_without_a_subject_stand_alone():
    assert subjects(patient=["1", "1", "", "NA"] * 4)[0][:8] == [0, 0, 1, 2, 0, 0, 3, 4]


@pytest.mark.parametrize(
    "names",
    [
        named("C{:03d}", "N{:03d}", SPARSE),
        named("T{}", "N{}", COUNTED),
        named("LCS-{}A", "LCS-{}B", COUNTED),
        named("P{}_day7", "P{}_day0", COUNTED),
        named("tumor of patient {}", "adjacent tissue of patient {}", COUNTED),
        named("bam/{0}-T_S{0}_L001", "bam/{0}-N_S1{0}_L001", COUNTED),
        named("TCGA-A1-A0S{}-01A", "TCGA.A1.A0S{}.11A", "ABCDEFGH"),
    ],
    ids=lambda names: names[0],
)
def test_names_that_identify_people(names):
    assert subjects(names)[0] == PAIRS


def test_replicates_stay_with_their_person():
    names = [f"P{n}_{tissue}_rep{r}" for tissue in "TN" for n in range(4) for r in (1, 2)]
    assert subjects(names)[0] == [0, 0, 1, 1, 2, 2, 3, 3] * 2


@pytest.mark.parametrize(
    "names",
    [
        named("tumor_{}", "normal_{}", COUNTED),
        named("MCF70_drug_{}", "MCF70_ctrl_{}", COUNTED),
        named("KO_48h_rep{}", "WT_48h_rep{}", COUNTED),
    ],
    ids=lambda names: names[0],
)
def test_counters_pair_only_when_the_values_do(names):
    codes, note = subjects(names)
    assert codes == ALONE
    assert "‹subject_column›" in note
    assert subjects(names, personal=0.5)[0] == PAIRS


def test_noise_seldom_makes_pairs_of_counters():
    names = named("case{}", "control{}", COUNTED)
    assert sum(subjects(names, seed=seed)[0] == PAIRS for seed in range(200)) <= 2


def test_distinct_patients_outrank_names_that_seem_to_pair():
    assert subjects(named("T{}", "N{}", COUNTED), patient=list(map(str, range(16))))[0] == ALONE


def test_batches():
    sheet = pd.DataFrame({"Batch": ["b", "A", "a", ""], "site": list("xxyy")})
    codes, names, notes = find_batches(sheet)
    assert [names[code] for code in codes] == ["b", "A", "A", "not given"]
    assert "'Batch'" in notes[0]
    assert find_batches(sheet, "site")[0].tolist() == [0, 0, 1, 1]
    assert find_batches(sheet, "none")[1] == ()


def test_numbers_that_two_series_of_people_share_make_no_pairs():
    people = named("SLE-{}", "BAY-H{}", SPARSE)
    assert subjects(subject=people) == (ALONE, "")
    assert subjects([*people[:12], *named("BAY-H{}", "BAY-H{}0", [7, 9])])[0] == ALONE


def in_duplicate(people, **options):
    """Each person measured twice, under names that do not tell."""
    study = simulated_study(people, people, genes=500, shift=0)
    values = np.repeat(study.values.T, 2, axis=0)
    values += np.random.default_rng(1).normal(0, 0.05, values.shape)
    frame = pd.DataFrame(values, [f"S{k:02}" for k in range(len(values))], study.genes)
    frame.insert(0, "class", np.repeat(["pos", "neg"], 2 * people))
    return gedinet.read_study(frame, **options)


def test_nearly_identical_samples_are_one_subject():
    study = in_duplicate(6)
    assert study.subjects.tolist() == np.repeat(range(12), 2).tolist()
    assert "'S00 = S01'" in study.notes[-1]


@pytest.mark.parametrize(("people", "options"), [(6, {"subject_column": "none"}), (3, {})])
def test_like_samples_stay_apart_if_asked_or_if_too_few_would_be_left(people, options):
    assert len(set(in_duplicate(people, **options).subjects)) == 4 * people


def repeated(pattern, personal, each=2):
    """Twelve samples of each class, of which runs of ``each`` share a part of their noise."""
    study, owners = simulated_study(12, 12, genes=500), np.arange(24) // each
    shared = np.random.default_rng(5).normal(0, personal, (500, 24))[:, owners]
    names = [
        pattern.format(owner + 11, n % each + 1, "abcdef"[n % each])
        for n, owner in enumerate(owners)
    ]
    study = simulated_study(
        12, 12, genes=500, values=study.values + shared, samples=np.array(names, object)
    )
    return find_subjects(study, study.positive)[0].tolist()


@pytest.mark.parametrize("pattern", ["M{0}_{1}", "M{0}{2}", "M{0}-rep{1}", "M{0} tech_{1}"])
def test_replicates_that_are_far_from_identical_are_told_by_name_and_values(pattern):
    assert repeated(pattern, personal=0.6) == [n // 2 for n in range(24)]
    assert repeated(pattern, personal=0) == [*range(24)]


def test_the_many_samples_of_a_site_are_no_subject():
    assert repeated("site{0}_{1}", personal=1, each=6) == [*range(24)]
