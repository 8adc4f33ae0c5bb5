"""Pair a study's sample names with those of a sheet, however each was spelled."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from gedinet.names.titles import family, label_key

Names = Sequence[str] | np.ndarray

_FILE_ENDING = re.compile(
    r"([._-]?(aligned|readspergene)\..*|([._-](bam|sam|cram|cel|gz|txt|tsv|csv|tab|out|sf|fastq|fq"
    r"|sorted|sort|dedup|markdup|genes?|results|quant|star|htseq|(feature)?counts?))+)$",
    re.IGNORECASE,
)
# Of several measures of each sample, the first of these is read.
_MEASURES = (
    "lfq",
    "intensit|abundance|signal|quantity",
    "count|reads",
    "tpm",
    "[fr]pkm|cpm|expression",
)
_MOST_WORDS = 30
_TCGA_SAMPLE = r"tcga\.\w\w\.\w{4}\.\d\d"


def file_stem(name: str) -> str:
    """``bam/WT_1.sorted.bam`` is the sample ``WT_1``, and so is ``WT_1/Aligned.out.bam``."""
    *folders, last = re.split(r"[/\\]", name[-200:])
    return _FILE_ENDING.sub("", last) or "".join(folders[-1:])


def as_r_writes(name: str) -> str:
    return re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", name.casefold()))


def loosely(name: str) -> str:
    return as_r_writes(file_stem(name))


def shape_of(name: str) -> str:
    """The same for ``WT_1`` and ``KO_12``, and not for ``gene_length``."""
    return family(re.sub(r"[^\W\d_]+", "a", name))


def _start(pattern: str) -> Callable[[str], str]:
    return lambda name: found[0] if (found := re.match(pattern, loosely(name))) else ""


# Ever looser spellings of a name. The last undoes a spreadsheet's dropping of leading zeros.
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    label_key,
    as_r_writes,
    loosely,
    _start(rf"{_TCGA_SAMPLE}[a-z]"),  # with its vial
    _start(rf"gsm\d+|{_TCGA_SAMPLE}"),
    lambda name: label_key(name.removeprefix("X")).lstrip("0") if name[1:2].isdecimal() else name,
)


def match_names(samples: Names, names: Names) -> np.ndarray:
    """Each sample's place in ``names``, or -1. A name pairs only with its one possible partner."""
    rows = np.full(len(samples), -1)
    for spelled in _SPELLINGS:
        taken = set(rows.tolist())
        ours = {place: spelled(samples[place]) for place in np.flatnonzero(rows < 0)}
        if not ours:
            break
        theirs = {row: spelled(name) for row, name in enumerate(names) if row not in taken}
        counts = Counter(ours.values()), Counter(theirs.values())
        row_of = {key: row for row, key in theirs.items()}
        for place, key in ours.items():
            if key and counts[0][key] == counts[1][key] == 1:
                rows[place] = row_of[key]
    return rows


def match_parts(samples: Names, names: Names) -> np.ndarray:
    """As `match_names`, where one side's names are part of the other's, as in ``S1_FPKM``."""
    rows, others = np.full(len(samples), -1), np.full(len(samples), -1)
    within = longer_names(samples, names)
    affixes = Counter(affix for found in within.values() for affix in found)
    measures = sorted((a for a, count in affixes.items() if 2 * count > len(within)), key=len)
    measure = next((a for m in _MEASURES for a in measures if re.search(m, a)), None)
    for row, found in within.items():
        if measure in found:
            rows[found[measure]] = row
        elif measure is None and len(found) == 1:
            rows[found.popitem()[1]] = row
    for place, found in longer_names(names, samples).items():
        if len(found) == 1:
            others[place] = found.popitem()[1]
    return rows if (rows >= 0).sum() >= (others >= 0).sum() else others


def longer_names(long: Names, short: Names) -> dict[int, dict[str, int]]:
    """For each short name, the long ones that hold it, by the words that they add."""
    keys = [_words(name) for name in short]
    counts = Counter(keys)
    if {("1",), ("2",), ("3",)} <= counts.keys():  # row numbers
        return {}
    place_of = {key: place for place, key in enumerate(keys) if key and counts[key] == 1}
    lengths = sorted(set(map(len, place_of)), reverse=True)
    found: dict[int, dict[str, int]] = defaultdict(dict)
    for place, words in enumerate(map(_words, long)):
        for length in lengths:
            starts = [s for s in range(len(words)) if words[s : s + length] in place_of]
            if len(starts) == 1:
                start, end = starts[0], starts[0] + length
                affix = re.sub(r"\d", "", " ".join([*words[:start], "*", *words[end:]]))
                holders = found[place_of[words[start:end]]]
                holders[affix + " " * len(holders) * (affix in holders)] = place
            if starts:
                break
    return found


def _words(name: str) -> tuple[str, ...]:
    return tuple(filter(None, as_r_writes(name[-200:]).split(".")))[:_MOST_WORDS]
