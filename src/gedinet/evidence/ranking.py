"""The ranked groups of a study, with their themes and genes. No forest is needed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import singledispatch

import numpy as np
import pandas as pd

from gedinet.base.parallel import one_blas_thread
from gedinet.base.progress import Progress, part, silent
from gedinet.base.ranks import ranked_by
from gedinet.base.settings import Settings
from gedinet.base.table import Stage
from gedinet.data.grouping import GroupedStudy, gene_lists
from gedinet.data.statistics import GeneStatistics
from gedinet.data.study import Study
from gedinet.evidence.by_class import among_classes, class_table, distinctness
from gedinet.evidence.effects import GeneEffects
from gedinet.evidence.from_samples import sample_effects
from gedinet.evidence.from_statistics import statistics_effects
from gedinet.evidence.leading import leading
from gedinet.evidence.programmes import theme_names
from gedinet.evidence.repeats import repeats
from gedinet.evidence.scores import Scores
from gedinet.evidence.signed import changed_signs
from gedinet.evidence.statistic import MIN_GENES
from gedinet.evidence.tables import (
    BIOLOGY,
    CLASSES,
    COVARIATES,
    DIFFERENTIAL,
    GENES,
    GROUPS,
    RESEMBLES,
    REVERSES,
    SHARES,
    THEMES,
)
from gedinet.evidence.themes import find_themes

# Between independent studies, no list of 50 genes had this share of them changed its way, and none
# with 150 changed genes had all of those go its way.
_PERFECT_SHARE, _PERFECT_SIZE, _PERFECT_CHANGED = 0.97, 50, 150


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking(Stage):
    """The tables of `gedinet.evidence.tables`. Those of genes and bands come from the splits.

    Attributes:
        gene_bands: steadily high genes × iterations, best first.
        classes: for three or more; the other tables are then of the one that differs most.
        direction: what ends "These genes are up …"; empty if the input has no signs.
        null: what the ``draws`` behind the p-values were, as a plural noun.
        method: sentences for a paper on what ran, with references as ``{cite:key}``.
        adjusted_for: the batch and covariates in the model, and ``subject`` if it is paired.
        alerts: sentences that a reader must see before any result.
    """

    TABLES = (GROUPS, BIOLOGY, THEMES, DIFFERENTIAL, COVARIATES, GENES, CLASSES)

    groups: pd.DataFrame
    biology: pd.DataFrame | None = None
    themes: pd.DataFrame | None = None
    differential: pd.DataFrame | None = None
    covariates: pd.DataFrame | None = None
    genes: pd.DataFrame | None = None
    gene_bands: pd.DataFrame | None = None
    classes: pd.DataFrame | None = None
    class_names: tuple[str, ...] = ()
    direction: str = ""
    null: str = ""
    draws: int = 0
    method: tuple[str, ...] = ()
    adjusted_for: tuple[str, ...] = ()
    alerts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def q_value(self) -> np.ndarray:
        """In the order of the groups that were ranked, which is by name."""
        return self.groups.sort_values("group")["q_value"].to_numpy()


@dataclass(frozen=True, eq=False, kw_only=True)
class Steadiness:
    """What the splits say of each group and gene; ``first`` puts their order before evidence."""

    mean_score: np.ndarray
    rra_score: np.ndarray
    mean_share: np.ndarray
    first: bool
    genes: pd.DataFrame
    gene_bands: pd.DataFrame


@singledispatch
def gene_effects(study: object) -> GeneEffects:
    raise TypeError(f"A {type(study).__name__} is no study.")


gene_effects.register(Study, sample_effects)
gene_effects.register(GeneStatistics, statistics_effects)


def rank_by_evidence(
    grouped: GroupedStudy, *, shuffles: int = 1000, seed: int = 0, progress: Progress = silent
) -> Ranking:
    """Score every group on the whole study, and test it against ``shuffles`` draws of the null."""
    return rank_groups(grouped.by_sample_name(), Settings(shuffles=shuffles, seed=seed), progress)


significance = rank_by_evidence
"""Its name in the Python API."""


def rank_groups(
    grouped: GroupedStudy,
    settings: Settings,
    progress: Progress,
    steadiness: Callable[[Scores], Steadiness] | None = None,
) -> Ranking:
    studies = grouped.study.contrasts

    def ranked(name: str, progress: Progress, *, is_last: bool) -> Ranking:
        if len(studies) > 1:
            # Of a copy, so that one class's log values are freed before the next's are made.
            effects = among_classes(gene_effects(replace(studies[name])), len(studies))
        else:
            effects = gene_effects(studies[name])
        scores = Scores.of(grouped.groups, effects)
        steady = steadiness(scores) if steadiness and is_last else None
        return ranking_of(scores, effects, settings, steady, progress)

    progress(0, "Testing the groups")
    if len(studies) == 1:
        return ranked(next(iter(studies)), progress, is_last=True)
    step = 1 / (len(studies) + 1)
    each = {
        name: ranked(name, part(progress, k * step, (k + 1) * step), is_last=False)
        for k, name in enumerate(studies)
    }
    lead = max(each, key=lambda name: distinctness(each[name]))
    found = ranked(lead, part(progress, 1 - step, 1), is_last=True) if steadiness else each[lead]
    alerts = dict.fromkeys(alert for one in each.values() for alert in one.alerts)
    return replace(found, classes=class_table(each), class_names=tuple(each), alerts=tuple(alerts))


def ranking_of(
    scores: Scores,
    effects: GeneEffects,
    settings: Settings,
    steadiness: Steadiness | None = None,
    progress: Progress = silent,
) -> Ranking:
    with one_blas_thread:
        tested = effects.null.test(scores, settings.shuffles, settings.seed, progress)
    groups, unknown = scores.groups, np.full(len(scores.groups), np.nan)
    evidence = np.where(scores.tested, scores.evidence, np.nan)
    finding = scores.findings(tested.q_value)
    reverses = finding & scores.is_signed & (evidence < 0)
    keys = by_evidence = [np.where(finding, reverses, 2), np.where(reverses, evidence, -evidence)]
    if steadiness is not None:
        keys = [*([] if steadiness.first else keys), steadiness.rra_score, steadiness.mean_share]
    # Groups that tie share a rank, and are listed by evidence, which small groups have here too.
    ranks = ranked_by(*keys)[1]
    order = ranked_by(*keys, -scores.evidence, -groups.sizes)[0]
    found = ranked_by(*by_evidence, -groups.sizes)[0][: finding.sum()]
    theme, themes = find_themes(scores, found, tested.q_value, tested.likeness)
    leading_genes, direction = leading(scores.carriers, scores.contribution, scores.log_fold_change)
    biology = scores.programmes.table(tested.programme_q, effects.is_signed)
    rising = pd.Series(scores.log_fold_change > 0, groups.genes)
    themes["biology"] = pd.Series(theme_names(themes, biology, rising), dtype=object)
    ways = np.array(["", "up", "down"], object)[changed_signs(scores.effect).astype(int)]
    if not effects.is_signed:
        direction[:], themes["direction"], ways[:] = "", "", ""
    change = pd.Series(ways, scores.programmes.genes).reindex(effects.table["gene"], fill_value="")
    lists = groups.lists.iloc[scores.membership.list_rows]
    columns = {
        "group": groups.names,
        "evidence": evidence,
        "p_value": tested.p_value,
        "q_value": tested.q_value,
        "finding": finding,
        "theme": theme,
        "direction": direction,
        "leading_genes": leading_genes,
        "repeats": repeats(groups, order, scores.is_signed),
        "mean_score": steadiness.mean_score if steadiness else unknown,
        "rra_score": steadiness.rra_score if steadiness else unknown,
        "size": groups.sizes,
        "genes": np.array(gene_lists(groups), object),
        "predicted_genes": np.array(gene_lists(groups, groups.predicted), object),
        "relation": np.select(
            [~finding, reverses, scores.is_signed], ["", REVERSES, RESEMBLES], SHARES
        ),
        "reference": scores.of_reference(lists["name"].to_numpy(object), ""),
        **{c: scores.of_reference(lists[c].to_numpy(object), "") for c in ("tissue", "accession")},
        "changed": scores.of_reference(scores.matches.changed, 0),
        "agreeing": scores.of_reference(scores.matches.agreeing, 0),
    }
    untested = (
        f"No group has {MIN_GENES} or more measured genes with one that varies, so none has "
        "evidence or a p-value; use larger groups, or a study with more genes."
    )
    signless = (
        "The input does not say which way its genes went, so every group was tested only for "
        "sharing genes with it; with fold changes, GediNET tells what it resembles or reverses."
    )
    return Ranking(
        groups=GROUPS.frame(rank=ranks, **{name: all[order] for name, all in columns.items()}),
        biology=biology,
        themes=themes,
        differential=effects.table.assign(change=change.to_numpy()),
        covariates=effects.covariates,
        genes=steadiness.genes if steadiness else None,
        gene_bands=steadiness.gene_bands if steadiness else None,
        direction=effects.direction,
        null=tested.null,
        draws=tested.draws,
        method=(effects.method, *tested.method),
        adjusted_for=effects.adjusted_for,
        alerts=effects.alerts
        + (untested,) * (not scores.tested.any())
        + _too_perfect(scores, found),
        notes=effects.notes + (signless,) * bool(len(groups.lists) and not effects.is_signed),
    )


def _too_perfect(scores: Scores, found: np.ndarray) -> tuple[str, ...]:
    """An alert for the findings whose lists may have been made from the study's own samples."""
    matches, sizes = scores.matches, scores.lists.sizes
    along = np.maximum(matches.agreeing, matches.changed - matches.agreeing)
    whole = (sizes >= _PERFECT_SIZE) & (along >= _PERFECT_SHARE * sizes)
    flawless = (along >= _PERFECT_CHANGED) & (along == matches.changed)
    perfect = scores.of_reference(whole | flawless, False)
    return tuple(
        f"The match with '{scores.groups.names[group]}' is too perfect to trust as independent: "
        f"of its reference's {sizes[row]:,.0f} measured genes, {matches.changed[row]:,} changed, "
        f"and {along[row]:,} of those go one way with it. If that list was made from these "
        "samples, the finding proves nothing, and a signature's held-out figures are too high."
        for group, row in zip(found, scores.reference[found], strict=True)
        if perfect[group]
    )[:3]
