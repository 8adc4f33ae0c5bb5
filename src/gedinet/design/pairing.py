"""Find subjects in sample names: C035 and N035 across the classes, or P1_a and P1_b in one."""

import re
from collections import Counter

import numpy as np
from scipy.special import bdtrc

from gedinet.data.study import Expression
from gedinet.prepare.scale import plain_logs

# Folders, accessions, file endings and the numbers that a sequencer adds.
_NOISE = re.compile(r"^.*[/\\]|gsm\d+|_s\d+(_l\d{3})?(_r\d.*)?$|\.(cel|bam|txt|sorted).*")
_REPLICATE = re.compile(r"\b(rep|replicate) \d+")
_PATIENT = re.compile(r"\b(patient|subject|donor|pt|p) \d")
_LAST_PART = re.compile(r"([\W_]+((tech|rep|run|lane)[a-z]*[\W_])?[^\W_]+|(?<=\d)[a-z]+\d*)$")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_TISSUE_MARKS = ({"t", "n"}, {"pre", "post"}, {"before", "after"})
_FEWEST_PAIRS = 3
_CHANCE_Z, _CHANCE_P = 3.0, 0.005
_MOST_COMPARED, _MOST_REPEATS = 1000, 4
_VARIABLE_GENES = 2000


def pairs_in_names(
    namings: list[np.ndarray], expression: Expression, positive: np.ndarray, *, are_subjects: bool
) -> tuple[list[str] | None, list[str]]:
    """Each sample's subject and the reason, as a clause; or None, and any notes.

    Names that merely count, as tumor_1 and normal_1 do, occur in paired and in unpaired studies
    alike. They make pairs only if the values show that the samples of a pair resemble each other.
    So do names of which only some pair up, and those of a column that says they are subjects.
    """
    notes = []
    for names in namings:
        keys, marks, are_people = _without_class_marks(names, positive)
        pairs = _pairs(keys, positive)
        if pairs is None:
            continue
        example = f"'{names[pairs[0, 0]]}' and '{names[pairs[0, 1]]}'"
        most_pair = len(pairs) >= 0.75 * min(positive.sum(), (~positive).sum())
        is_telling = most_pair and not are_subjects and not _only_count(keys, positive)
        if are_people or marks in _TISSUE_MARKS or is_telling:
            return keys, [f"names such as {example} pair up"]
        if _resemble(expression, pairs):
            return keys, [f"names such as {example} pair up and their values resemble each other"]
        notes = [
            f"Samples such as {example} were taken as different subjects, since the names may "
            "agree by chance and the values show no pairing; if they are pairs, give "
            "‹subject_column›."
        ] * (not are_subjects)
    return None, notes


def repeats_in_names(
    namings: list[np.ndarray], expression: Expression, positive: np.ndarray
) -> tuple[list[str] | None, list[str]]:
    """As `pairs_in_names`, for names that differ only in their last part within a class.

    Those may as well be a litter's animals, so most must also be each other's nearest samples.
    """
    for names in namings:
        stems = (_LAST_PART.sub("", _NOISE.sub("", name.casefold()[-200:])) for name in names)
        keys = [f"{stem} {side}" for stem, side in zip(stems, positive, strict=True)]
        _, codes, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        subjects = [len(set(codes[side])) for side in (positive, ~positive)]
        repeated = np.flatnonzero(sizes[codes] > 1)[:_MOST_COMPARED]
        if (sizes > 1).sum() < _FEWEST_PAIRS or min(subjects) < _FEWEST_PAIRS:
            continue
        if np.median(sizes[sizes > 1]) > _MOST_REPEATS:  # such as a site's samples
            continue
        if len(values := _logs(expression)) < 2:
            break
        values = values[np.argsort(-values.var(axis=1), kind="stable")[:_VARIABLE_GENES]]
        values = _centred(values)
        likeness = values[:, repeated].T @ values / (np.linalg.norm(values, axis=0) + 1e-12)
        likeness[np.arange(len(repeated)), repeated] = -np.inf
        hits = codes[likeness.argmax(axis=1)] == codes[repeated]
        by_chance = (sizes[codes] - 1) / (np.bincount(positive)[positive.astype(int)] - 1)
        # Two samples that are each other's nearest are one event.
        tail = bdtrc(hits.sum() // 2 - 1, (len(hits) + 1) // 2, by_chance[repeated].mean())
        if hits.mean() > 0.5 and tail < _CHANCE_P:
            first, second = names[codes == codes[repeated[hits][0]]][:2]
            return keys, [f"samples such as '{first}' and '{second}' are alike in name and values"]
    return None, []


def _without_class_marks(
    names: np.ndarray, positive: np.ndarray
) -> tuple[list[str], set[str], bool]:
    """What is left of each name; the marks; and whether the names plainly identify people.

    They do when their number comes before the mark, as in P1_T, or follows a word like patient.
    """
    tokens = [_TOKEN.findall(_NOISE.sub("", name.casefold()[-200:])) for name in names]
    sides = [[tokens[s] for s in np.flatnonzero(side)] for side in (positive, ~positive)]
    seen = [Counter(token for name in side for token in set(name)) for side in sides]
    marks = {
        token
        for own, other in (seen, seen[::-1])
        for token, count in own.items()
        if token.isalpha() and count > 1 and token not in other
    }
    # A number can be the mark too, as in P1_day0 and P1_day7.
    places = set()
    if len(set(map(len, tokens))) == 1:
        for place in range(len(tokens[0])):
            found = [{name[place] for name in side} for side in sides]
            if len(found[0]) == len(found[1]) == 1 and found[0] != found[1]:
                places.add(place)
    keys, heads, tails = [], [], []
    for name in tokens:
        kept = ["" if t in marks or place in places else t for place, t in enumerate(name)]
        cut = kept.index("") if "" in kept else len(kept)
        keys.append(" ".join(filter(None, kept)))
        heads.append(" ".join(kept[:cut]))
        tails.append(_REPLICATE.sub("", " ".join(kept[cut:])))
    if all(map(_has_number, heads)) and not any(map(_has_number, tails)) and len(set(heads)) > 2:
        return heads, marks, True
    return keys, marks, all(map(_PATIENT.search, keys))


def _has_number(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _pairs(keys: list[str], positive: np.ndarray) -> np.ndarray | None:
    """Rows of a positive and a negative sample, if a fair part of the smaller class pairs up."""
    sides = [{keys[s]: s for s in np.flatnonzero(side)} for side in (positive, ~positive)]
    shared = sorted(sides[0].keys() & sides[1].keys() - {""})
    if len(shared) < _FEWEST_PAIRS or 4 * len(shared) < min(map(len, sides)):
        return None
    if 6 * len(set(keys)) < len(keys):  # such as 'male' and 'female'
        return None
    return np.array([[side[key] for side in sides] for key in shared])


def _only_count(keys: list[str], positive: np.ndarray) -> bool:
    """Whether a class is numbered from the start with few gaps, or by replicate, or not."""
    if any(map(_REPLICATE.search, keys)):
        return True
    for side in (positive, ~positive):
        own = {keys[sample] for sample in np.flatnonzero(side)}
        numbers = [int(digits[:18]) for key in own for digits in re.findall(r"\d+", key)]
        # A number that every name has, as in MCF7_ctrl_1, is not the count.
        shared = [number for number, count in Counter(numbers).items() if count >= len(own)]
        if max(set(numbers).difference(shared), default=0) <= 1.5 * len(own) + 1:
            return True
    return False


def _resemble(expression: Expression, pairs: np.ndarray) -> bool:
    """Whether partners correlate more than a random pairing would, once class means are gone."""
    values = _logs(expression)
    if len(values) < 2:
        return False
    sides = [_centred(values[:, samples]) for samples in pairs[:_MOST_COMPARED].T]
    # Weight by the mean too, or the noise of genes that are hardly expressed would lead.
    spread = sum((side**2).sum(axis=1) for side in sides) * (
        values.mean(axis=1) >= np.median(values)
    )
    chosen = np.argsort(-spread, kind="stable")[:_VARIABLE_GENES]
    first, second = (s[chosen] / (np.linalg.norm(s[chosen], axis=0) + 1e-12) for s in sides)
    likeness = _centred(first.T @ second)
    # Hoeffding's variance of the trace over all pairings.
    deviation = np.sqrt((likeness**2).sum() / (len(likeness) - 1))
    return bool(np.trace(likeness) > _CHANCE_Z * deviation)


def _logs(expression: Expression) -> np.ndarray:
    """Of some of the genes that have no gap."""
    values = expression.values[:: len(expression.values) // (10 * _VARIABLE_GENES) + 1]
    if expression.scale != "log":
        values = plain_logs(values)
    return values[np.isfinite(values).all(axis=1)]


def _centred(values: np.ndarray) -> np.ndarray:
    values = values - values.mean(axis=0)
    return values - values.mean(axis=1, keepdims=True)
