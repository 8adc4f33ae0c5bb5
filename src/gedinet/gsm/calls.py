"""All that is particular to two classes: the threshold, the calls, and how right they were."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import expit

from gedinet.base.errors import InputError
from gedinet.base.phrases import counted
from gedinet.design.classes import codes_by_name
from gedinet.gsm.intervals import auc_interval, brier_interval, call_intervals, pooled_auc
from gedinet.gsm.learners import Classifier
from gedinet.gsm.metrics import called_positive, measure
from gedinet.gsm.prediction import Prediction, in_sample_order
from gedinet.gsm.signature import Signature, level_step
from gedinet.gsm.tables import METRICS, NEW_PREDICTIONS

MEASURES = ("auc", "balanced_accuracy", *(name for name in METRICS if name != "auc"), "brier")

# These four rest on benchmarks/threshold.py.
MIN_TO_SET, ENOUGH_TO_SET = 3, 5
# The training classes lie 1 apart, another cohort's about 0.7, and cases vary more than controls.
_ABOVE_CONTROLS = 0.3
_SPREAD_OF_BOTH_CLASSES = 0.35

_NEARLY_ALL, _MIN_FOR_SPREAD = 0.9, 10


@dataclass(frozen=True)
class TwoClassReadout:
    """Turns scores into calls.

    Attributes:
        threshold: the score of a signature above which a sample is positive.
        basis: the samples on which a laboratory set it, in words; empty if it is as trained.
    """

    positive_name: str
    negative_name: str
    threshold: float = 0.0
    basis: str = ""

    def __post_init__(self) -> None:
        texts = self.positive_name, self.negative_name, self.basis
        if not all(isinstance(text, str) for text in texts) or not np.isfinite(self.threshold):
            raise ValueError("its classes or its threshold are not whole")

    has_classes: ClassVar[bool] = True
    further_columns: ClassVar[tuple[str, ...]] = ()

    def read(self, scored: Prediction, classifier: Classifier, known: Any) -> Calls:
        """``known`` is None, or for each sample its label or 1, 0 or -1 (unknown)."""
        classes, labels = self._classes(known, scored.samples)
        is_signature = isinstance(classifier, Signature)
        how = f"set on {self.basis}" if self.basis else "that of training"
        method = f"{scored.method} The threshold was {how}."
        levels = pd.DataFrame(scored.levels)
        negative, positive = (levels.loc[:, classes == side].mean(axis=1) for side in (0, 1))
        genes = scored.genes.assign(change=(positive - negative).astype(float))
        calls = Calls(
            **vars(replace(scored, method=method, genes=genes)),
            classes=classes,
            labels=labels,
            positive_name=self.positive_name,
            negative_name=self.negative_name,
            threshold=self.threshold if is_signature else 0.5,
            slope=classifier.slope if isinstance(classifier, Signature) else None,
        )
        alerts = _one_call_alerts(calls) if is_signature else ()
        return replace(calls, notes=(*calls.notes, *alerts), alerts=(*calls.alerts, *alerts))

    def set_on(self, calls: Calls) -> TwoClassReadout:
        """Halfway between the classes' median scores, or a fixed step above that of controls."""
        controls, cases = (calls.score[calls.classes == side] for side in (0, 1))
        if len(controls) < MIN_TO_SET:
            raise InputError(
                f"Setting a threshold takes at least {MIN_TO_SET} samples known to be "
                f"'{self.negative_name}', and {calls.cohort} has {len(controls)}; "
                f"{ENOUGH_TO_SET} of each class are best. If it words its classes differently, "
                "give ‹positive› and ‹negative›."
            )
        negative, positive = calls.class_words
        threshold = np.median(controls) + _ABOVE_CONTROLS
        basis = f"{len(controls):,} '{negative}' samples of {calls.cohort}"
        if len(cases) >= MIN_TO_SET:
            if np.median(cases) <= np.median(controls):
                raise InputError(
                    f"The '{positive}' samples score no higher than the '{negative}' ones, so no "
                    "threshold separates them; check which class is ‹positive›."
                )
            threshold = (np.median(controls) + np.median(cases)) / 2
            basis = f"{len(cases):,} '{positive}' and {basis}"
        return replace(self, threshold=round(float(threshold), 4), basis=basis)

    def rule(self, signature: Signature, ranked: int) -> list[str]:
        """A signature in words. ``ranked`` is how many genes training ranked; 0 for log values."""
        margin = f"(score − {self.threshold:g})" if self.threshold else "score"
        steps = [
            level_step(ranked),
            *signature.steps,
            f"A score above {self.threshold:g} calls the sample '{self.positive_name}', and any "
            f"other '{self.negative_name}'. The probability of '{self.positive_name}' is 1 / (1 + "
            f"exp(−{signature.slope:g} × {margin})), if both classes were equally likely "
            "beforehand.",
        ]
        limit = (
            f"The midpoints hold only for samples that are ranked among about the same {ranked:,} "
            "genes as the study's. With another list of genes the scores still order the samples, "
            "but the threshold can be wrong for all of them: set your own on samples of known "
            "class, or let GediNET predict, which corrects for the list and replaces missing genes."
        )
        return [limit, *steps] if ranked else steps

    def _classes(self, known: Any, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        given = pd.Series(np.full(len(samples), -1) if known is None else known)
        given = in_sample_order(given, samples)
        if len(given) != len(samples):
            raise InputError(f"There are {len(samples):,} samples but {len(given):,} classes.")
        if given.dropna().isin([1, 0, -1]).all():
            classes = given.astype(float).fillna(-1).to_numpy(int)
            return classes, np.array([self.negative_name, self.positive_name, ""], object)[classes]
        labels = given.astype(object).where(given.notna(), "").map(str)
        classes = codes_by_name(labels, self.positive_name, self.negative_name)
        return classes, labels.to_numpy(object)


@dataclass(frozen=True, eq=False, kw_only=True)
class Calls(Prediction):
    """A prediction of two classes.

    Attributes:
        genes: also ``change``, the positive less the negative class's mean level here.
        classes: 1, 0, or -1 for neither and where the class is not known.
        labels: the cohort's own word for each sample's class, or empty text.
        class_column: where those were read.
        slope: the log odds of a score 1 above the threshold; None if scores are probabilities.
    """

    classes: np.ndarray
    labels: np.ndarray
    class_column: str = ""
    positive_name: str
    negative_name: str
    threshold: float
    slope: float | None

    @property
    def probability(self) -> np.ndarray:
        return self.probability_of(self.score)

    def probability_of(self, score: np.ndarray) -> np.ndarray:
        return score if self.slope is None else expit(self.slope * (score - self.threshold))

    @property
    def has_both_classes(self) -> bool:
        return 0 in self.classes and 1 in self.classes

    is_tested = has_both_classes

    @property
    def is_high(self) -> np.ndarray:
        return self.classes == 1

    @property
    def effective_sizes(self) -> tuple[float, float]:
        """How many independent samples the positive and the negative class are worth."""
        high, low = self.classes == 1, self.classes == 0
        return high.sum() / self.design_effect(high), low.sum() / self.design_effect(low)

    @property
    def tested_score(self) -> np.ndarray:
        """What a validation reports first: the score as locked, if that can be had."""
        return self.score if self.locked_score is None else self.locked_score

    @property
    def class_words(self) -> list[str]:
        """The cohort's words for the negative and the positive class, or else the model's."""
        return [
            " or ".join(pd.unique(self.labels[self.classes == code])) or name
            for code, name in enumerate((self.negative_name, self.positive_name))
        ]

    @property
    def table(self) -> pd.DataFrame:
        names = np.array([self.negative_name, self.positive_name, ""], object)
        locked = self.score * np.nan if self.locked_score is None else self.locked_score
        return NEW_PREDICTIONS.frame(
            sample=self.samples,
            predicted=names[called_positive(self.probability).astype(int)],
            probability=self.probability,
            actual=names[self.classes],
            score=self.score,
            locked_score=locked,
            label=self.labels,
            cohort=[self.cohort] * len(self.samples),
        )

    @property
    def metrics(self) -> dict[str, float]:
        """`measures` without the intervals."""
        return dict(zip(self.measures["measure"], self.measures["value"], strict=True))

    @cached_property
    def measures(self) -> pd.DataFrame:
        """Each measure with its 95% interval; none unless both classes came with their labels.

        The plain names are of the model as it was locked, and NaN if that could not be tested.
        Those of an adapted signature follow, as in ``auc_with_stand_ins``.
        """
        if not self.has_both_classes:
            return pd.DataFrame(columns=["measure", "value", "low", "high"])
        parts = [self.measures_of(self.locked_score)]
        if self.adaptation:
            parts.append(self.measures_of(self.score).add_suffix(self.adapted_suffix, axis=0))
        return pd.concat(parts).reset_index()

    def measures_of(self, score: np.ndarray | None) -> pd.DataFrame:
        """By measure: ``value``, ``low`` and ``high``."""
        names = pd.Index(MEASURES, name="measure")
        table = pd.DataFrame(np.nan, names, ["value", "low", "high"])
        if score is None:
            return table
        known, of_calls = self.classes >= 0, MEASURES[1:-1]
        probability, positive = self.probability_of(score[known]), self.classes[known] == 1
        found = measure(probability[None], positive, of_calls)
        sizes = self.effective_sizes
        ends = call_intervals(called_positive(probability), positive, sizes, of_calls)
        for name, [value] in found.items():
            table.loc[name] = value, min(ends[name][0], value), max(ends[name][1], value)
        auc = _auc(score[known], positive)
        table.loc["auc"] = auc, *auc_interval(np.array(auc), *sizes)
        table.loc["brier"] = brier_interval(probability, positive, sizes)
        return table

    @property
    def by_class(self) -> pd.DataFrame:
        """A row for each label, with further classes after the model's two, and then no label.

        For a further class, the AUCs of the positive class against it, and of it against the
        negative class, are ``below_positive`` and ``above_negative``.
        """
        rows, score, positive = [], self.tested_score, self.classes == 1
        called = called_positive(self.probability_of(score))
        kinds = {*zip(self.classes, self.labels, strict=True)}
        for code, label in sorted(kinds, key=lambda kind: (kind[0] % 3, not kind[1], kind[1])):
            own = (self.labels == label) & (self.classes == code)
            row = {"label": label, "code": code, "samples": own.sum()}
            row |= {"median_score": np.median(score[own]), "called_positive": called[own].sum()}
            pairs = {"below_positive": (positive, own), "above_negative": (own, self.classes == 0)}
            for name, (high, low) in pairs.items():
                is_compared = label and code < 0 and high.any() and low.any()
                row[name] = _auc(score[high | low], high[high | low]) if is_compared else np.nan
            rows.append(row)
        return pd.DataFrame(rows)


def pooled(cohorts: Sequence[Calls]) -> pd.DataFrame:
    """The AUC over independent cohorts: of the locked model, and then of the adapted one.

    A row has ``version``, its ``cohorts``, ``value``, ``low`` and ``high``, and needs two cohorts.
    """
    usable = [one for one in cohorts if one.has_both_classes and not one.seen.any()]
    versions = {"as locked": [(c, c.locked_score) for c in usable if c.locked_score is not None]}
    if adaptation := max((one.adaptation for one in usable), default=""):
        versions[adaptation] = [(one, one.score) for one in usable]
    rows = []
    for version, scored in versions.items():
        if len(scored) > 1:
            aucs = [_auc(s[c.classes >= 0], c.classes[c.classes >= 0] == 1) for c, s in scored]
            sizes = np.array([one.effective_sizes for one, _ in scored]).T
            rows.append((version, len(scored), *pooled_auc(np.array(aucs), *sizes)))
    return pd.DataFrame(rows, columns=["version", "cohorts", "value", "low", "high"])


def _auc(score: np.ndarray, positive: np.ndarray) -> float:
    return float(measure(score[None], positive, ["auc"])["auc"][0])


def _one_call_alerts(calls: Calls) -> tuple[str, ...]:
    called = called_positive(calls.probability).astype(int)
    side = int(called.mean() > 0.5)
    if (
        len(called) < _MIN_FOR_SPREAD
        or (called == side).mean() < _NEARLY_ALL
        or calls.score.std() < _SPREAD_OF_BOTH_CLASSES
        or (calls.classes == side).mean() >= _NEARLY_ALL
    ):
        return ()
    name = calls.positive_name if side else calls.negative_name
    return (
        f"{(called == side).sum():,} of {counted(len(called), 'sample')} are called '{name}', yet "
        "their scores spread as widely as those of two classes do. If the cohort holds both, the "
        "threshold is off here: set your own on a few samples of known class.",
    )
