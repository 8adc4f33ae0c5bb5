"""What every kind of outcome gives to the ranking, the models and the report."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from gedinet.base.blocks import row_blocks

NORMAL_95 = 1.959963984540054
MIN_SUBJECTS = 4


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float


class Observed(NamedTuple):
    """The outcome of those of a cohort's samples that ``kept`` marks."""

    outcome: Outcome
    kept: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome(ABC):
    """Every array among the fields has one entry a sample."""

    has_classes: ClassVar[bool] = False
    """The strata are classes that the samples belong to, and not just a way to divide them."""

    ordering: ClassVar[str] = "concordance"
    """What the field calls the share of pairs that a score puts in the right order."""

    method: ClassVar[str] = ""
    """For a paper: its response and `gene_tests`, where those are not the usual ones."""

    def __len__(self) -> int:
        return next(len(one) for one in vars(self).values() if isinstance(one, np.ndarray))

    def of(self, samples: np.ndarray) -> Self:
        """All that these samples say, and nothing of the others."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        cut: dict[str, Any] = {
            k: v[samples] for k, v in values.items() if isinstance(v, np.ndarray)
        }
        return replace(self, **cut)

    def observed(self, values: Any) -> Observed:
        """An outcome like this one in other samples, whose values may be missing."""
        raise NotImplementedError

    @property
    def columns(self) -> dict[str, str]:
        """The reading options that name its columns."""
        return {}

    @abstractmethod
    def response(self, nuisance: np.ndarray) -> np.ndarray:
        """Samples × the numbers that genes are regressed on, given samples × covariates."""

    @property
    def plain_response(self) -> np.ndarray:
        return self.response(np.empty((len(self), 0)))

    def gene_tests(
        self, values: np.ndarray, nuisance: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray] | None:
        """Each feature's effect and normal deviate, if limma's are not the field's test."""
        return None

    @property
    def contrasts(self) -> tuple[Outcome, ...]:
        """The outcomes of one response each that this one consists of."""
        return (self,)

    @property
    @abstractmethod
    def strata(self) -> np.ndarray:
        """A code from 0 for each sample; splits and plots keep these apart."""

    @property
    @abstractmethod
    def stratum_names(self) -> tuple[str, ...]: ...

    @property
    def ends(self) -> tuple[str, ...]:
        """What a low and a high score stand for."""
        return self.stratum_names

    @property
    @abstractmethod
    def order(self) -> np.ndarray:
        """The samples from the low end of the outcome to the high end."""

    @property
    @abstractmethod
    def name(self) -> str:
        """As it stands in a sentence: ``the class``."""

    @property
    @abstractmethod
    def direction(self) -> str:
        """What ends "These genes are up …", and so what ``resembles`` refers to."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """``37 'pos' against 42 'neg' samples``"""

    @property
    @abstractmethod
    def record(self) -> dict[str, Any]:
        """Its part of ``run.json``."""

    @property
    def texts(self) -> np.ndarray:
        """Each sample's outcome, for a table."""
        return np.array(self.stratum_names, object)[self.strata]

    def shortfall(self, subjects: np.ndarray) -> str:
        """Why these samples are too few for a model; empty if they are enough."""
        for code, name in reversed([*enumerate(self.stratum_names)]):
            own = subjects[self.strata == code]
            if (count := len(np.unique(own))) < MIN_SUBJECTS:
                unit = "samples" if count == len(own) else "subjects"
                return (
                    f"Class '{name}' has too few {unit} ({count}); at least {MIN_SUBJECTS} are "
                    "needed in each class, as one is held out to test and three to learn from."
                )
        return ""

    def higher_than(self, some: slice) -> np.ndarray:
        """Some samples × all: True where a model should give the first the higher score."""
        values = self.plain_response[:, 0]
        return values[some, None] > values

    def measure(self, answers: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
        """For each row of models × samples. ``auc`` is the concordance: the share of comparable
        pairs that are in the right order, with ties as half. Without such a pair it is 0.5.
        """
        right, total = np.zeros(len(answers)), 1e-12
        for some in row_blocks(len(self), answers.size):
            pairs = self.higher_than(some) * weights[some, None] * weights
            right += (np.sign(answers[:, some, None] - answers[:, None]) * pairs).sum(axis=(1, 2))
            total += pairs.sum()
        return {"auc": (1 + right / total) / 2}

    def effective_sizes(self, weights: np.ndarray) -> tuple[float, float]:
        """The sizes of two classes whose AUC would be as precise as this outcome's concordance."""
        low, high = np.bincount(self.strata, weights, 2)
        return low, high

    def estimates(self, scores: np.ndarray, inflation: float = 1) -> dict[str, Estimate]:
        """What the field reports of one model beside its concordance.

        ``inflation`` multiplies the variances, for samples that are not independent.
        """
        return {}

    def calls(self, scores: np.ndarray) -> np.ndarray:
        """What a model with these scores says of each sample, in words."""
        return np.array(self.ends, object)[(scores > 0).astype(int)]
