"""Classification metrics for many models at once."""

from collections.abc import Iterable

import numpy as np

from gedinet.base.ranks import mean_ranks


def called_positive(probabilities: np.ndarray) -> np.ndarray:
    """An even vote goes to the negative class."""
    return probabilities > 0.5


def measure(
    probabilities: np.ndarray, positive: np.ndarray, names: Iterable[str]
) -> dict[str, np.ndarray]:
    """The named metrics for each row of models × samples; both classes must be present.

    Precision is 0 for a model that calls nothing positive.
    """
    called = called_positive(probabilities)
    positives, negatives, samples = positive.sum(), (~positive).sum(), len(positive)
    hits, false_alarms = called[:, positive].sum(axis=1), called[:, ~positive].sum(axis=1)
    calls, right = hits + false_alarms, hits + negatives - false_alarms

    def kappa() -> np.ndarray:
        by_chance = (calls * positives + (samples - calls) * negatives) / samples
        return (right - by_chance) / (samples - by_chance)

    def auc() -> np.ndarray:
        rank_sums = mean_ranks(probabilities)[:, positive].sum(axis=1)
        return (rank_sums - positives * (positives + 1) / 2) / (positives * negatives)

    formulas = {
        "accuracy": lambda: right / samples,
        "balanced_accuracy": lambda: (hits / positives + 1 - false_alarms / negatives) / 2,
        "sensitivity": lambda: hits / positives,
        "specificity": lambda: 1 - false_alarms / negatives,
        "precision": lambda: hits / np.maximum(calls, 1),
        "f1": lambda: 2 * hits / (calls + positives),
        "kappa": kappa,
        "auc": auc,
    }
    return {name: formulas[name]() for name in names}
