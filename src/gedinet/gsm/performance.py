"""Sum up the splits' held-out predictions as tables.

Every metric is computed within one model's test samples and then averaged: pooling the
predictions of different models would bias the AUC.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from gedinet.data.study import Study
from gedinet.gsm.evaluation import Evaluation
from gedinet.gsm.metrics import called_positive, measure
from gedinet.gsm.splits import Split
from gedinet.gsm.tables import BASELINES, DISEASE_GROUPS, METRICS, PERFORMANCE, PREDICTIONS

Measures = dict[str, np.ndarray]
"""The gene count and each metric, as splits × j."""


def measures(
    study: Study, splits: Sequence[Split], evaluations: Sequence[Evaluation], method: str
) -> Measures:
    rows = [
        {"genes": one.genes[method]}
        | measure(one.probabilities[method], study.positive[split.test], METRICS)
        for split, one in zip(splits, evaluations, strict=True)
    ]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def performance_table(measured: Measures) -> pd.DataFrame:
    columns = {"top_groups": np.arange(1, measured["auc"].shape[1] + 1)}
    for name, values in measured.items():
        columns |= {name: values.mean(axis=0), f"{name}_sd": _sd(values)}
    return PERFORMANCE.frame(**columns)


def predictions_table(
    study: Study, splits: Sequence[Split], evaluations: Sequence[Evaluation]
) -> pd.DataFrame:
    answers = [one.probabilities[DISEASE_GROUPS] for one in evaluations]
    sizes = [answer.size for answer in answers]
    j = np.concatenate([np.indices(answer.shape)[0].ravel() + 1 for answer in answers])
    samples = np.concatenate([np.tile(split.test, len(answers[0])) for split in splits])
    probability = np.concatenate([answer.ravel() for answer in answers])
    names = np.array([study.negative_name, study.positive_name], object)
    return PREDICTIONS.frame(
        iteration=np.repeat([split.number for split in splits], sizes),
        top_groups=j,
        chosen=j == np.repeat([one.chosen for one in evaluations], sizes),
        sample=study.samples[samples],
        actual=names[study.positive[samples].astype(int)],
        predicted=names[called_positive(probability).astype(int)],
        probability=probability,
    )


def baselines_table(
    by_method: dict[str, Measures], splits: Sequence[Split], chosen: np.ndarray
) -> pd.DataFrame:
    def with_chosen(values: np.ndarray) -> np.ndarray:
        return np.column_stack([values[np.arange(len(chosen)), chosen - 1], values])

    ours, frames = with_chosen(by_method[DISEASE_GROUPS]["auc"]), []
    for method, measured in by_method.items():
        auc = with_chosen(measured["auc"])
        gain = ours - auc if method != DISEASE_GROUPS else np.full_like(auc, np.nan)
        margin, auc_margin = corrected_margin(gain, splits), corrected_margin(auc, splits)
        frame = BASELINES.frame(
            method=[method] * auc.shape[1],
            top_groups=np.arange(auc.shape[1]),
            genes=with_chosen(measured["genes"]).mean(axis=0),
            accuracy=with_chosen(measured["accuracy"]).mean(axis=0),
            auc=auc.mean(axis=0),
            auc_sd=_sd(auc),
            auc_low=np.maximum(auc.mean(axis=0) - auc_margin, 0),
            auc_high=np.minimum(auc.mean(axis=0) + auc_margin, 1),
            auc_gain=gain.mean(axis=0),
            gain_low=gain.mean(axis=0) - margin,
            gain_high=gain.mean(axis=0) + margin,
        )
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def corrected_margin(values: np.ndarray, splits: Sequence[Split]) -> np.ndarray:
    """Half the 95% interval of each column's mean, by Nadeau and Bengio's (2003) correction.

    Splits share their samples, so the interval does not shrink to nothing with more of them.
    """
    overlap = np.mean([len(split.test) / len(split.train) for split in splits])
    quantile = special.stdtrit(max(len(splits) - 1, 1), 0.975)
    return quantile * _sd(values) * np.sqrt(1 / len(splits) + overlap)


def _sd(values: np.ndarray) -> np.ndarray:
    return values.std(axis=0, ddof=1) if len(values) > 1 else np.full(values.shape[1], np.nan)
