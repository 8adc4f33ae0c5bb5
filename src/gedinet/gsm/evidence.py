"""Evidence: how much more a group's genes change than comparable genes do."""

import numpy as np
from scipy import sparse

from gedinet.gsm.contrast import Contrast
from gedinet.gsm.grouping import GroupedStudy


class SetScorer:
    """Scores every group of a study on any of its samples."""

    def __init__(self, grouped: GroupedStudy) -> None:
        self.study = grouped.study
        self.gene_of_feature = grouped.gene_of_feature
        member = grouped.groups.membership()
        self.weights = (member.sum(axis=0) + 5.0) ** -0.5
        self.member = sparse.csr_array(member)

    def evidence(self, values: np.ndarray, usable: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """One score a group, NaN without a usable gene; ``values`` is features × ``samples``."""
        change = np.einsum("fs,s->f", values, Contrast.of(self.study, samples).weights())
        return self.scores(change[:, None], usable)[:, 0]

    def scores(self, change: np.ndarray, usable: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(usable & (self.gene_of_feature >= 0))
        genes = self.gene_of_feature[rows]
        probes = np.bincount(genes, minlength=len(self.weights))
        shape = (len(probes), len(change))
        size = sparse.csr_array((1 / probes[genes], (genes, rows)), shape=shape) @ np.abs(change)
        seen = size[probes > 0]
        z = (size - seen.mean(axis=0)) / np.maximum(seen.std(axis=0), 1e-12)
        weights = self.weights * (probes > 0)
        norm = np.sqrt(self.member @ weights**2)
        return self.member @ (weights[:, None] * z) / np.where(norm > 0, norm, np.nan)[:, None]
