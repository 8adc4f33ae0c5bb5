"""One iteration of the published protocol in plain SciPy and scikit-learn, with none of our code.

scikit-learn has no gain ratio, so its trees split on information gain.
"""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score

INNER_TEST_SHARE = {"paper": 0.1, "workflow": 0.2}


@dataclass(frozen=True)
class Iteration:
    """The genes that passed the filter, each group's score, and the top two groups' test AUC."""

    kept: np.ndarray
    scores: np.ndarray
    auc: float


def filter_genes(values: np.ndarray, labels: np.ndarray, preset: str) -> np.ndarray:
    cases, controls = values[labels], values[~labels]
    pairs = zip(cases.T, controls.T, strict=True)
    levene = np.array([stats.levene(*pair, center="mean").pvalue for pair in pairs])
    if preset == "workflow":
        return np.argsort(levene)[:1001]
    student, welch = (stats.ttest_ind(cases, controls, equal_var=e).pvalue for e in (True, False))
    p = np.where(levene < 0.05, welch, student)
    return np.argsort(p)[: min(2000, (p < 0.05).sum())]


def iterate(
    train: np.ndarray,
    train_labels: np.ndarray,
    test: np.ndarray,
    test_labels: np.ndarray,
    usable: np.ndarray,
    groups: list[np.ndarray],
    preset: str,
    seed: int,
) -> Iteration:
    """Values are samples × genes; ``usable`` and each group are masks over the genes."""
    kept = np.flatnonzero(usable)[filter_genes(train[:, usable], train_labels, preset)]
    forest = RandomForestClassifier(100, criterion="entropy", random_state=seed)
    inner = StratifiedShuffleSplit(5, test_size=INNER_TEST_SHARE[preset], random_state=seed)
    genes = [kept[members[kept]] for members in groups]
    scores = np.full(len(groups), np.nan)
    for place, columns in enumerate(genes):
        if len(columns):
            accuracies = cross_val_score(forest, train[:, columns], train_labels, cv=inner)
            scores[place] = accuracies.mean()
    top = np.unique(np.concatenate([genes[place] for place in np.argsort(-scores)[:2]]))
    chances = forest.fit(train[:, top], train_labels).predict_proba(test[:, top])[:, 1]
    return Iteration(kept, scores, roc_auc_score(test_labels, chances))
