"""KNIME's entry point: importing a node's module registers it."""

from gedinet_nodes import (  # noqa: F401
    disease_grouper,
    disease_overlap,
    example_data,
    expression_reader,
    gene_set_enrichment,
    group_scorer,
    groups_reader,
    model_learner,
    model_reader,
    model_writer,
    pattern_clusterer,
    predictor,
    rank_aggregator,
    report_writer,
    table_aggregator,
    table_clusterer,
)
from gedinet_nodes.network import (  # noqa: F401
    disease_similarity,
    gene_network_weighter,
    gene_prioritizer,
    group_widener,
    phenotype_likeness,
    prioritization_validator,
)
