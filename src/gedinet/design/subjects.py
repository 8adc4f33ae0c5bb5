"""Find which samples come from one person."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gedinet.base.errors import listed
from gedinet.data.study import Expression, Study
from gedinet.design.options import NONE
from gedinet.design.pairing import pairs_in_names, repeats_in_names
from gedinet.names.titles import label_key, name_key, name_keys, require_named
from gedinet.prepare.quality import quality

_PERSON = (
    r"(patient|subject|subj|donor|individual|indiv|participant|person|proband|volunteer|animal"
    r"|mouse|rat|case|pair|twinpair)s?"
)
_ID = r"(submitter)?(id|ids|no|nr|num|number|code|name|barcode|identifier|uuid|label|alias)"
_SUBJECT = re.compile(rf"({_PERSON}|.{{0,20}}{_PERSON}{_ID}|(pat|pt){_ID}|pid)(anonymi[sz]ed|ch1)?")
# The last word says what a column holds, unless it is as in 'age of patient'.
_LAST_WORD = re.compile(rf"(?!.*\b(of|per|in|by|for|is)\b).* {_PERSON}( ?{_ID})?( ch1)?")
_MENTION = re.compile(rf"{_PERSON}|pat|pt|pid")
_BARCODE = re.compile(r"TCGA[-._ ]\w\w[-._ ]\w{4}|TARGET[-._]\d\d[-._]\w{6}|GTEX[-._][A-Z\d]{4,5}")
_ACCESSION = re.compile(r"(SAM[NED][A-Z]?|[SED]R[SX]|GSM)\d+")
_OFF = "; ‹subject_column=none› turns this off."
# A class that would shrink further is uniform, as cultures of one cell line are.
_FEWEST_LEFT = 4


def names_subjects(title: str) -> bool:
    """True for ``patient_id`` and ``Characteristic[individual]``, and not for ``patient_age``."""
    key = name_key(title[-100:])
    if not _MENTION.search(key):
        return False
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", title[-100:]).strip().lower()
    return bool(_SUBJECT.fullmatch(key) or _LAST_WORD.fullmatch(words))


def subjects_among(titles: np.ndarray) -> np.ndarray:
    """`names_subjects` of each of many titles, most of which are genes."""
    found = np.array([_MENTION.search(key) is not None for key in name_keys(titles)], bool)
    found[found] = [names_subjects(title) for title in titles[found]]
    return found


def find_subjects(
    expression: Expression, positive: np.ndarray, column: str = ""
) -> tuple[np.ndarray, list[str]]:
    """A code for each sample, and notes. ``column`` may be ``none``, or empty to search."""
    annotations, alone = expression.annotations, np.arange(len(positive))
    if column.lower() == NONE:
        return alone, []
    if column:
        title = annotations.columns[require_named(annotations.columns, column, "The study")]
        codes = _codes(annotations[title])
        return codes, [f"{_summary(codes)}, by the column '{title}'."]
    titles = [title for title in annotations if names_subjects(title)]
    titles = [title for title in titles if not _describes(annotations[title], positive)]
    # SRA has a row for each run, and a sample may have been run several times.
    archived = [t for t in annotations if all(map(_ACCESSION.fullmatch, annotations[t]))]
    archived = [title for title in archived if not _describes(annotations[title], positive)]
    for title in (*titles, *sorted(archived, key=lambda title: annotations[title].nunique())):
        if (codes := _codes(annotations[title])).max() < len(codes) - 1:
            return codes, [f"{_summary(codes)}, by the column '{title}'{_OFF}"]
    barcodes = [_BARCODE.search(sample.upper()) for sample in expression.samples]
    if any(barcodes):
        codes = _codes([name_key(found[0]) if found else "" for found in barcodes])
        note = f"{_summary(codes)}, by the patient part of their barcodes{_OFF}"
        return codes, [note] if codes.max() < len(codes) - 1 else []
    # A subject column without repeats outranks the sample names, but may hold 12A and 12B itself.
    namings = [annotations[title].to_numpy() for title in titles] or [
        expression.samples,
        *(
            annotations[title].to_numpy()
            for title in ("title", "source name")
            if title in annotations
        ),
    ]
    keys, notes = pairs_in_names(namings, expression, positive, are_subjects=bool(titles))
    keys, reasons = (keys, notes) if keys else repeats_in_names(namings, expression, positive)
    if keys is None:
        return alone, notes
    codes = _codes(keys)
    return codes, [f"{_summary(codes)}, as {reasons[0]}{_OFF}"]


def with_replicates_joined(study: Study) -> Study:
    """Nearly identical samples of a class become one subject, so no model is tested on a copy."""
    outcome, subjects, pairs = study.design.outcome, study.subjects.copy(), []
    sides = outcome.strata * outcome.has_classes
    # Of a copy, so that nothing is remembered of a study that its reader may yet change.
    for a, b in quality(replace(study)).duplicates:
        if sides[a] == sides[b] and subjects[a] != subjects[b]:
            subjects[subjects == subjects[b]] = subjects[a]
            pairs.append(f"{study.samples[a]} = {study.samples[b]}")
    if not pairs or pd.Series(subjects).groupby(sides).nunique().min() < _FEWEST_LEFT:
        return study
    codes = pd.factorize(subjects)[0]
    note = f"{_summary(codes)}, as some are nearly identical ({listed(pairs, 3)}){_OFF}"
    return replace(study, design=replace(study.design, subjects=codes), notes=(*study.notes, note))


def _describes(labels: pd.Series, positive: np.ndarray) -> bool:
    """A 'subject' column of words such as 'patient' and 'control' does not tell the person."""
    keys = labels.map(label_key).to_numpy(object)
    sides = set(keys[positive]), set(keys[~positive])
    has_numbers = any(character.isdecimal() for key in sides[0] | sides[1] for character in key)
    counts = sorted(map(len, sides))
    # Two or three words, such as strains or answers, are categories.
    are_few = len(sides[0] | sides[1]) <= 3 and not has_numbers and len(keys) > 9
    is_flag = sides[0] | sides[1] <= {"0", "1"}
    return are_few or is_flag or counts == [1, 1] or (counts[0] == 1 and not has_numbers)


def _codes(labels: Sequence[str] | pd.Series) -> np.ndarray:
    """Codes in order of appearance; a sample with no label is a subject of its own."""
    codes: dict[object, int] = {}
    keys = (label_key(label) or place for place, label in enumerate(labels))
    return np.array([codes.setdefault(key, len(codes)) for key in keys], np.int64)


def _summary(codes: np.ndarray) -> str:
    return (
        f"The {len(codes):,} samples come from {codes.max() + 1:,} subjects, whose samples stay "
        "together in every split"
    )
