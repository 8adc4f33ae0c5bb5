"""Evidence for every group, and whether shuffled labels could give it."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from gedinet.base.progress import Progress, silent
from gedinet.data.normalisation import log_values
from gedinet.gsm.contrast import Contrast
from gedinet.gsm.evidence import SetScorer
from gedinet.gsm.grouping import GroupedStudy, gene_lists
from gedinet.ranking.labellings import Labellings


@dataclass(frozen=True, eq=False, kw_only=True)
class Significance:
    """Arrays follow ``grouped.groups``; ``log_fold_change`` follows its ``genes``."""

    evidence: np.ndarray
    p_value: np.ndarray
    q_value: np.ndarray
    direction: np.ndarray
    leading_genes: np.ndarray
    log_fold_change: np.ndarray
    notes: tuple[str, ...]
    alerts: tuple[str, ...]


def significance(
    grouped: GroupedStudy, *, shuffles: int = 1000, seed: int = 0, progress: Progress = silent
) -> Significance:
    study, groups = grouped.study, grouped.groups
    progress(0, "Shuffling labels")
    values, usable = log_values(study)
    contrast = Contrast.of(study, np.arange(len(study.samples)))
    signs = 2.0 * Labellings(contrast).draw(shuffles, seed) - 1
    change = contrast.terms(values) @ signs.T
    scores = SetScorer(grouped).scores(change, usable)
    tested = (groups.sizes >= 5) & np.isfinite(scores[:, 0])
    p = np.where(tested, (scores >= scores[:, :1]).mean(axis=1), np.nan)
    q = p.copy()
    q[tested] = stats.false_discovery_control(p[tested])
    held = grouped.gene_of_feature >= 0
    genes = grouped.gene_of_feature[held]
    fold = np.bincount(genes, change[held, 0]) / np.bincount(genes)
    leading = (np.abs(fold) > np.quantile(np.abs(fold), 0.95))[groups.members]
    lean = np.bincount(groups.owners, leading * fold[groups.members])
    return Significance(
        evidence=np.where(tested, scores[:, 0], np.nan),
        p_value=p,
        q_value=q,
        direction=np.select([lean > 0, lean < 0], ["up", "down"], "").astype(object),
        leading_genes=np.array(gene_lists(groups, leading), object),
        log_fold_change=fold,
        notes=(),
        alerts=(),
    )
