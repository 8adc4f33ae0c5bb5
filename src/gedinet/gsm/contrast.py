"""The comparison of the two classes that subjects and batches allow."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gedinet.data.study import Study


@dataclass(frozen=True, eq=False, kw_only=True)
class Contrast:
    """Positive against negative within batches, over units: one subject's samples of one class.

    Attributes:
        unit_of_sample: the unit of each of the samples compared.
        positive: the class of each unit.
        subjects: the subject of each unit.
        batches: a code from 0, equal for units whose samples divide alike among the batches.
    """

    unit_of_sample: np.ndarray
    positive: np.ndarray
    subjects: np.ndarray
    batches: np.ndarray

    @classmethod
    def of(cls, study: Study, samples: np.ndarray) -> Contrast:
        keys, unit = np.unique(
            2 * study.subjects[samples].astype(np.int64) + study.positive[samples],
            return_inverse=True,
        )
        _, batch = np.unique(study.batches[samples], return_inverse=True)
        counts = np.zeros((len(keys), batch.max() + 1))
        np.add.at(counts, (unit, batch), 1)
        shares = counts / counts.sum(axis=1, keepdims=True)
        batches = np.unique(shares, axis=0, return_inverse=True)[1].ravel()
        return cls(unit_of_sample=unit, positive=keys % 2 == 1, subjects=keys // 2, batches=batches)

    @property
    def compared(self) -> np.ndarray:
        """True for the units whose batch holds both classes; the others say nothing of class."""
        return self._centred_classes() != 0

    def weights(self) -> np.ndarray:
        """A weight for each sample, such that the weighted sum is the difference of the classes.

        It is the least-squares effect of class on the units' means, given their batches.
        """
        centred = self._centred_classes()
        per_unit = centred / ((centred**2).sum() or 1) / np.bincount(self.unit_of_sample)
        return per_unit[self.unit_of_sample]

    def terms(self, values: np.ndarray) -> np.ndarray:
        """Features × units; signed by a labelling (+1 positive, −1 negative), they sum to the
        difference of its classes. This holds for any labelling that keeps each batch's classes.
        """
        means = _averaging(self.unit_of_sample) @ values.T
        means -= (_averaging(self.batches) @ means)[self.batches]
        means[~self.compared] = 0
        return means.T / (2 * (self._centred_classes() ** 2).sum() or 1)

    def _centred_classes(self) -> np.ndarray:
        share = np.bincount(self.batches, self.positive) / np.bincount(self.batches)
        return self.positive - share[self.batches]


def _averaging(codes: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((1 / np.bincount(codes)[codes], (codes, np.arange(len(codes)))))
