"""The tables of ranked groups and genes, and of their patterns."""

from gedinet.base.table import Column, Table
from gedinet.gsm.tables import GENES_OF_GROUP, GROUP, SIZE

FINDING_LEVEL = 0.05

RANK = Column("rank", float, "1 is best; ties share their mean rank.")
RRA_SCORE = Column(
    "rra_score",
    float,
    "RobustRankAggreg's score; small means steadily near the top. It is not a p-value, "
    "because iterations reuse the same samples.",
)
MEAN_SCORE = Column(
    "mean_score", float, "Mean group score over the iterations that scored it; not an accuracy."
)
FREQUENCY = Column("frequency", int, "How many iterations scored it.")
CLUSTER = Column("cluster", int, "The cluster of rank patterns; 0 is the best.")

GROUPS = Table(
    "groups",
    "Every group, best first.",
    (
        GROUP,
        RANK,
        Column(
            "evidence",
            float,
            "How much more its genes change than comparable genes do: a size of effect. "
            "Missing under five measured genes.",
        ),
        Column("p_value", float, "How often shuffled labels give as much evidence."),
        Column("q_value", float, "The same, allowing for all the groups tested."),
        Column("finding", bool, f"Whether the q-value is under {FINDING_LEVEL}."),
        Column(
            "direction",
            str,
            "up, down or mixed: how its leading genes, if any, move in the positive class.",
        ),
        Column("leading_genes", str, "The genes that carry the evidence, strongest first."),
        Column("repeats", str, "A better group with nearly the same genes, if there is one."),
        MEAN_SCORE,
        RRA_SCORE,
        SIZE,
        GENES_OF_GROUP,
        Column("predicted_genes", str, "Those of its genes that a network added."),
    ),
)

GENES = Table(
    "genes",
    "Every gene that was scored, best first. A gene takes the score of its best group.",
    (
        Column("gene", str, "The gene."),
        RANK,
        RRA_SCORE,
        FREQUENCY,
        Column("log_fold_change", float, "Positive minus negative class, on the log scale."),
    ),
)

AGGREGATED = Table(
    "aggregated",
    "The items of any ranked lists, best first.",
    (Column("item", str, "The item."), RANK, RRA_SCORE, FREQUENCY),
)

CUMULATIVE = Table(
    "cumulative",
    "Each group's record over the iterations, best cluster first.",
    (
        GROUP,
        CLUSTER,
        FREQUENCY,
        MEAN_SCORE,
        Column("mean_band", float, "Mean band over all iterations; 1 is best."),
        Column("size", int, "How many of its genes passed the filter in some iteration."),
        Column("genes", str, "Those genes, separated by semicolons."),
        Column("bands", str, "Its band in each iteration, separated by semicolons."),
    ),
)

CLUSTERS = Table(
    "clusters",
    "Clusters of groups with a like pattern of bands.",
    (
        CLUSTER,
        Column("groups", int, "How many groups it holds."),
        Column("score", float, "Its mean band; 1 is best."),
        Column("best_groups", str, "Its five groups of best mean band."),
    ),
)

PAIRS = Table(
    "pairs",
    "Pairs among the best groups whose bands move together, or in turns.",
    (
        Column("group_a", str, "The group with the better mean band."),
        Column("group_b", str, "The other group."),
        Column("pattern", str, "together or alternating."),
        Column("correlation", float, "Pearson's correlation of their bands over the iterations."),
        Column("shared_genes", int, "Filtered genes in both, which alone can tie two groups."),
    ),
)
