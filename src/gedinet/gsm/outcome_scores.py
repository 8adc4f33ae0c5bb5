"""What a signature of survival, a trait or several classes says of new samples."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from gedinet.base.errors import InputError
from gedinet.gsm.intervals import auc_interval
from gedinet.gsm.prediction import Prediction, in_sample_order
from gedinet.gsm.signature import Signature, level_step
from gedinet.gsm.tables import HELD_OUT, NEW_PREDICTIONS
from gedinet.outcomes.classes import Classes
from gedinet.outcomes.outcome import Estimate, Observed, Outcome
from gedinet.outcomes.survival import Survival
from gedinet.outcomes.trait import Trait

# Model files hold these tags.
_KINDS: dict[str, type[Outcome]] = {"classes": Classes, "survival": Survival, "trait": Trait}


@dataclass(frozen=True)
class OutcomeReadout:
    """``details`` are the outcome's fields other than its samples' values."""

    kind: str
    details: dict[str, Any]

    def __post_init__(self) -> None:
        texts = np.hstack([np.array(one, object) for one in self.details.values()])
        if not all(isinstance(text, str) for text in [*texts, self.outcome.name]):
            raise ValueError("its outcome is not whole")

    @classmethod
    def of(cls, outcome: Outcome) -> OutcomeReadout:
        kind = next(tag for tag, known in _KINDS.items() if type(outcome) is known)
        return cls(kind, {k: v for k, v in vars(outcome).items() if not isinstance(v, np.ndarray)})

    @property
    def outcome(self) -> Outcome:
        """Of no sample."""
        kind = _KINDS[self.kind]
        empty = {field.name: np.empty(0, np.int64) for field in fields(kind)}
        return kind(**empty | self.details)

    @property
    def has_classes(self) -> bool:
        return self.outcome.has_classes

    @property
    def negative_name(self) -> str:
        return self.outcome.ends[0]

    @property
    def positive_name(self) -> str:
        return self.outcome.ends[1]

    @property
    def further_columns(self) -> list[str]:
        """Those that its predictions have beyond `NEW_PREDICTIONS`."""
        return probability_columns(self.outcome)

    def read(self, scored: Prediction, classifier: Any, known: Any) -> OutcomeScores:
        """``known`` is None, or what the outcome's `Outcome.observed` takes."""
        if known is not None and not isinstance(known, Observed):
            try:
                known = self.outcome.observed(_by_name(known, scored.samples))
            except InputError:
                raise
            except (TypeError, ValueError) as error:
                raise InputError(
                    "Give the known outcomes as a label or a number for each sample or, for "
                    "survival, as the times and the events."
                ) from error
        if known is not None and len(known.kept) != len(scored.samples):
            raise InputError(
                f"There are {len(scored.samples):,} samples but {len(known.kept):,} outcomes."
            )
        known = known or Observed(self.outcome, np.zeros(len(scored.samples), bool))
        return OutcomeScores(**vars(scored), known=known, slope=classifier.slope)

    def rule(self, signature: Signature, ranked: int) -> list[str]:
        if self.outcome.has_classes:
            return [
                level_step(ranked),
                "The sample is of the class whose mean levels of these genes are nearest, by the "
                "sum of the squared differences.",
            ]
        return [
            level_step(ranked),
            *signature.steps,
            f"The score rises {self.outcome.direction}. Half of the training samples lie above 0, "
            f"which is called '{self.positive_name}'; on another platform that point can shift.",
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class OutcomeScores(Prediction):
    """Of several classes, the scores are classes × samples."""

    known: Observed
    slope: float

    @property
    def labels(self) -> np.ndarray:
        """Each sample's known outcome, or empty text."""
        labels = np.full(len(self.samples), "", object)
        labels[self.known.kept] = self.known.outcome.texts
        return labels

    @property
    def is_tested(self) -> bool:
        """Some pair of samples differs in its outcome."""
        outcome = self.known.outcome
        return len(outcome) > 1 and bool(outcome.higher_than(slice(None, 2000)).any())

    @property
    def is_high(self) -> np.ndarray:
        strata, high = self.known.outcome.strata, self.known.kept.copy()
        high[high] = strata == strata.max()
        return high

    @property
    def tested_score(self) -> np.ndarray:
        """Of the samples of known outcome: as locked, if that can be had."""
        score = self.score if self.locked_score is None else self.locked_score
        return score[..., self.known.kept]

    @property
    def table(self) -> pd.DataFrame:
        """Several classes add a column of probabilities each, as ``probability_NAME``."""
        outcome, unknown = self.known.outcome, np.full(len(self.samples), np.nan)
        each = softmax(self.slope * self.score, axis=0) if outcome.has_classes else unknown[None]
        locked = unknown if self.locked_score is None else self.locked_score
        table = NEW_PREDICTIONS.frame(
            sample=self.samples,
            predicted=outcome.calls(self.score),
            probability=each.max(axis=0),
            actual=self.labels,
            score=np.atleast_2d(self.score).max(axis=0),
            locked_score=np.atleast_2d(locked).max(axis=0),
            label=self.labels,
            cohort=[self.cohort] * len(self.samples),
        )
        return table.assign(**dict(zip(probability_columns(outcome), each, strict=False)))

    @property
    def metrics(self) -> dict[str, float]:
        return dict(zip(self.measures["measure"], self.measures["value"], strict=True))

    @cached_property
    def measures(self) -> pd.DataFrame:
        """As for two classes: of the model as locked, and then of an adapted one."""
        if not self.is_tested:
            return HELD_OUT.frame()
        found = {} if self.locked_score is None else self.measures_of(self.locked_score)
        if self.adaptation:
            adapted = self.measures_of(self.score)
            found |= {name + self.adapted_suffix: one for name, one in adapted.items()}
        return estimates_table(found)

    def measures_of(self, score: np.ndarray) -> dict[str, Estimate]:
        outcome, kept = self.known
        score, even = score[..., kept], np.ones(len(outcome))
        answers = softmax(self.slope * score, axis=0) if outcome.has_classes else score
        [auc] = outcome.measure(answers[None], even)["auc"]
        repeats = self.design_effect(kept)
        low, high = auc_interval(auc, *outcome.effective_sizes(even / repeats))
        ordering = {outcome.ordering: Estimate(auc, float(low), float(high))}
        return outcome.estimates(score, inflation=repeats) | ordering


def _by_name(known: Any, samples: np.ndarray) -> Any:
    """Match a Series to the samples, and so each of several, or of a frame's columns."""
    if isinstance(known, pd.DataFrame):
        known = [column for _, column in known.items()]
    if isinstance(known, tuple | list):
        return [_by_name(one, samples) for one in known]
    return in_sample_order(known, samples) if isinstance(known, pd.Series) else known


def probability_columns(outcome: Outcome) -> list[str]:
    return [f"probability_{name}" for name in outcome.stratum_names] if outcome.has_classes else []


def estimates_table(estimates: dict[str, Estimate]) -> pd.DataFrame:
    ends = {name: [getattr(one, name) for one in estimates.values()] for name in Estimate._fields}
    return HELD_OUT.frame(measure=list(estimates), **ends)
