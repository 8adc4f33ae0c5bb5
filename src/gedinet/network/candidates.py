"""Rank a disease's candidate genes."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import quote_plus

import numpy as np
import pandas as pd
from scipy import sparse

from gedinet.base.errors import InputError
from gedinet.base.progress import Progress, silent
from gedinet.network.corpus import Corpus
from gedinet.network.graph import Graph
from gedinet.network.reasons import reasons
from gedinet.network.seeds import find_seeds
from gedinet.network.settings import Query, SimilaritySettings
from gedinet.network.tables import CANDIDATES

PUBMED = "https://pubmed.ncbi.nlm.nih.gov/?term="


@dataclass(frozen=True, eq=False, kw_only=True)
class Candidates:
    """``topic`` names what was asked for; ``seeds`` are the genes that the walk started from."""

    table: pd.DataFrame
    topic: str
    seeds: tuple[str, ...]
    notes: tuple[str, ...]


def rank_genes(
    graph: Graph,
    query: Query | str,
    *,
    phenotypes: Corpus | None = None,
    similarity: SimilaritySettings | None = None,
    progress: Progress = silent,
) -> Candidates:
    """``query`` may be just a disease's id or name; ``phenotypes`` is needed for HPO terms."""
    query = Query(disease=query) if isinstance(query, str) else query
    seeds = find_seeds(graph, query, phenotypes, similarity or SimilaritySettings())
    start = graph.starts(*(sparse.csr_array(side[None]) for side in (seeds.genes, seeds.diseases)))
    scores = graph.walk.scores(start.toarray()[0])
    genes = np.flatnonzero(seeds.genes == 0)
    if not scores[genes].any():
        raise InputError(
            "The walk reaches no candidate gene from these seeds; give other seed genes, or a "
            "larger network."
        )
    notes = graph.notes + seeds.notes
    if unreached := (scores[genes] == 0).sum():
        notes += (f"{unreached:,} genes are out of the walk's reach and score 0.",)
    genes = genes[np.argsort(-scores[genes].round(12), kind="stable")][: query.top or None]
    labels, seeded = graph.gene_labels[genes], tuple(graph.gene_labels[seeds.genes > 0])
    search = _search_for(seeds.topics or seeded)
    table = CANDIDATES.frame(
        rank=np.arange(1, len(genes) + 1),
        gene=labels,
        score=scores[genes],
        **reasons(graph, seeds, scores, genes, progress),
        pubmed=[f"{PUBMED}{quote_plus(gene)}{search}" for gene in labels],
    )
    topic = "; ".join(seeds.topics) or "the seed genes"
    return Candidates(table=table, topic=topic, seeds=seeded, notes=notes)


def _search_for(topics: tuple[str, ...]) -> str:
    """Brackets, quotes and capitals are PubMed's syntax, so a name is stripped of them."""
    plain = [topic.lower().translate(str.maketrans('()[]"*', "      ")) for topic in topics[:5]]
    return quote_plus(" AND (" + " OR ".join(f"({topic.strip()})" for topic in plain) + ")")
