"""A model's scores for new samples, whatever its outcome."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

USED, MISSING, STAND_IN = "used", "missing", "stands in"


@dataclass(frozen=True, eq=False, kw_only=True)
class Prediction:
    """One entry a sample in each array. A readout's subclass says what the scores mean.

    Attributes:
        cohort: the name of the samples' study.
        score: with stand-ins for the missing genes of a signature.
        locked_score: from the model's own genes alone; None if too many of those are missing.
        subjects: a code for each person.
        seen: the sample helped to make the model.
        genes: the model's genes and their stand-ins: ``gene``, ``status`` and ``training_change``.
        levels: those genes × samples, NaN where missing.
        level: what levels and changes are measured in.
        method: how the model came to its scores, in words.
        alerts: those of the notes that put the result in doubt.
    """

    cohort: str
    samples: np.ndarray
    score: np.ndarray
    locked_score: np.ndarray | None
    subjects: np.ndarray
    seen: np.ndarray
    genes: pd.DataFrame
    levels: np.ndarray
    level: str
    method: str
    notes: tuple[str, ...]
    alerts: tuple[str, ...]

    @property
    def missing_genes(self) -> tuple[str, ...]:
        return self.genes_that_are(MISSING)

    @property
    def adaptation(self) -> str:
        """How ``score`` departs from the model as it was locked; empty if it does not."""
        if self.genes_that_are(STAND_IN):
            return "with stand-ins"
        return "with fewer genes" * (self.locked_score is None)

    @property
    def adapted_suffix(self) -> str:
        """What ends the name of a measure of ``score``, as in ``auc_with_stand_ins``."""
        return "_" + self.adaptation.replace(" ", "_").replace("-", "_")

    @property
    def own_genes(self) -> str:
        """``27 of its 30 genes``"""
        used, missing = len(self.genes_that_are(USED)), len(self.missing_genes)
        return f"{f'{used:,} of' if missing else 'all'} its {used + missing:,} genes"

    def design_effect(self, samples: np.ndarray) -> float:
        """How many of these samples count as one, if a subject's further ones say nothing new."""
        counts = np.bincount(self.subjects[samples])
        return float(counts @ counts / counts.sum())

    def genes_that_are(self, status: str) -> tuple[str, ...]:
        return tuple(self.genes["gene"][self.genes["status"] == status])


def in_sample_order(given: pd.Series, samples: np.ndarray) -> pd.Series:
    """By name if the index names any of the samples, with the others missing; else as it is."""
    is_named = given.index.is_unique and pd.Index(samples).isin(given.index).any()
    return given.reindex(samples) if is_named else given
