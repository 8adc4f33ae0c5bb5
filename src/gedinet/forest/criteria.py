"""How good a cut is. Both engines score through here, so they agree to the last bit."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gedinet.forest.compiled import inlined
from gedinet.forest.lanes import maximum, minimum
from gedinet.forest.simd import at, float_bits, gather, ints, look_up, to_floats, where

CRITERIA = ("gini", "gain_ratio")
NO_CUT = -1
"""The gain of a cut that leaves one side empty. Every other gain is at least 0."""
_PAIRED = 512


class Rule(NamedTuple):
    """The criterion, with its tables in fixed point. They overflow int32; a gain does not."""

    gain_ratio: bool
    x_log_x: np.ndarray
    pairs: np.ndarray  # [total, part] = x_log_x[part] + x_log_x[total - part], up to half the total


def split_rule(criterion: str, draws: int) -> Rule:
    """The rule for trees that draw at most ``draws`` samples."""
    if criterion not in CRITERIA:
        raise ValueError(f"The criterion is '{criterion}'; choose 'gini' or 'gain_ratio'.")
    return Rule(criterion == "gain_ratio", *_entropy_tables(draws.bit_length()))


@lru_cache(maxsize=4)
def _entropy_tables(bits: int) -> tuple[np.ndarray, np.ndarray]:
    x = np.arange(max(1 << bits, _PAIRED))
    x_log_x = np.rint(x * np.log2(np.maximum(x, 1)) * 2.0 ** (31 - bits)).astype(np.int64)
    total, part = np.ogrid[:_PAIRED, : _PAIRED // 2]
    pairs = x_log_x[part] + x_log_x[np.abs(total - part)]
    return x_log_x.astype(np.int32), pairs.astype(np.int32)


@inlined
def gini_gains(left_pos: Any, left_neg: Any, pos: int, neg: int) -> Any:
    """For a vector of cuts, integers in the order of their fall in Gini impurity."""
    p, n = to_floats(left_pos), to_floats(left_neg)
    all_p, all_n = to_floats(ints(pos)), to_floats(ints(neg))
    lean, left = p * all_n - n * all_p, p + n
    sizes = left * (all_p + all_n - left)
    return where(sizes > 0, float_bits(lean * lean / sizes), NO_CUT)


@inlined
def _both_parts(rule: Rule, part: Any, total: int) -> Any:
    rest = ints(total) - part
    if total < _PAIRED:
        return look_up(at(rule.pairs, total), minimum(part, rest), total >> 1)
    return gather(at(rule.x_log_x, 0), part) + gather(at(rule.x_log_x, 0), rest)


@inlined
def information_gains(rule: Rule, left_pos: Any, left_neg: Any, pos: int, neg: int) -> Any:
    """For a vector of cuts, the fall in entropy times the node's size."""
    x_log_x, left = at(rule.x_log_x, 0), left_pos + left_neg
    gains = _both_parts(rule, left_pos, pos) + _both_parts(rule, left_neg, neg)
    gains -= _both_parts(rule, left, pos + neg)
    gains += x_log_x[pos + neg] - x_log_x[pos] - x_log_x[neg]
    return where((left > 0) & (left < pos + neg), maximum(gains, 0), NO_CUT)


@inlined
def merit(rule: Rule, gain: int, left: int, total: int) -> float:
    """What a feature's best cut is worth against another feature's; negative if it has none."""
    if not rule.gain_ratio or gain == NO_CUT:
        return np.float64(gain)
    x_log_x = at(rule.x_log_x, 0)
    return gain / np.int32(x_log_x[total] - x_log_x[left] - x_log_x[total - left])


@inlined
def midpoint(below: float, above: float) -> float:
    """The threshold between two neighbouring values: at most this goes left."""
    middle = np.float32((np.float64(below) + np.float64(above)) / 2)
    return middle if middle < above else below
