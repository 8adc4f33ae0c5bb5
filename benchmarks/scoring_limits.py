"""What the default's limits on scoring do to its cost and stability, against unlimited forests.

Each figure of stability is a mean over many ways to halve the iterations. To save time, every
fourth group is scored.
"""

import time

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from studies import load_groups, load_study, parser, print_table

import gedinet
from gedinet.base.ranks import mean_ranks
from gedinet.forest.votes import compile_kernels
from gedinet.gsm.bands import ABSENT, bands
from gedinet.patterns.record import Record

STUDIES = [
    "kidney_gse781",
    "bladder_dyrskjot",
    "all_bcrabl_chiaretti",
    "prostate_singh",
    "lupus_gse65391",
    "tcga_brca_paired",
    "tcga_brca_luma_lumb",
]
UNLIMITED = {"inner_splits": 3, "scoring_trees": 0, "tree_draws": 0, "inner_test_samples": 0}
TOP, HALVINGS = 50, 30


def best(scores: np.ndarray) -> set[int]:
    record = Record.of(mean_ranks(-scores))
    return set(np.lexsort((record.mean_share, record.rra_score))[:TOP])


def stability(scores: np.ndarray) -> dict[str, float]:
    """Of the groups that every iteration scored."""
    rng, found = np.random.default_rng(0), []
    for _ in range(HALVINGS):
        one, other = np.array_split(rng.permutation(scores), 2)
        order = spearmanr(mean_ranks(one).mean(axis=0), mean_ranks(other).mean(axis=0))[0]
        found.append({"top": len(best(one) & best(other)) / TOP, "order": order})
    banded = bands(scores)
    same = (banded[:, None] == banded)[np.triu_indices(len(scores), 1)]
    return {**pd.DataFrame(found).mean(), "band": same[:, (banded != ABSENT).all(axis=0)].mean()}


def compare(grouped, iterations: int) -> list[str]:
    """Each figure without and with the limits."""
    found, ranks = [], []
    for changes in (UNLIMITED, {}):
        settings, began = (
            gedinet.Settings(score_by="forest", iterations=iterations, **changes),
            time.process_time(),
        )
        scores = gedinet.score(grouped, settings, jobs=1).scores
        seconds = time.process_time() - began
        scores = scores[:, ~np.isnan(scores).any(axis=0)]
        found.append(stability(scores) | {"seconds": seconds})
        ranks.append(mean_ranks(scores).mean(axis=0))
    then, now = found
    forms = {"order": ".3f", "band": ".0%", "top": ".0%"}
    return [
        f"{len(grouped.study.samples)}",
        f"{now['seconds'] / then['seconds']:.0%}",
        *(f"{then[name]:{form}} to {now[name]:{form}}" for name, form in forms.items()),
        f"{spearmanr(*ranks)[0]:.3f}",
    ]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--iterations", type=int, default=20)
    given = options.parse_args()
    groups = load_groups(given.data)
    groups = groups.keeping(groups.owners % 4 == 0)
    compile_kernels(lambda: None)
    print_table(
        ["Study", "Samples", "Time", "Order", "Same band", f"Top {TOP} shared", "Agreement"],
        (
            [name, *compare(gedinet.group(load_study(given.data, name), groups), given.iterations)]
            for name in STUDIES
        ),
    )
