"""What follows the ranking: overlap, known associations and enrichment of the top groups."""

from dataclasses import dataclass

import pandas as pd

from gedinet.data.groups import Groups
from gedinet.data.source import Source
from gedinet.formats.disease_pairs import read_disease_pairs
from gedinet.formats.group_files import read_groups
from gedinet.gsm.grouping import GroupedStudy
from gedinet.ranking.association_settings import AssociationSettings
from gedinet.ranking.association_tables import CANDIDATES, ENRICHMENT, OVERLAP, RELATIVES
from gedinet.ranking.candidates import StudiedDisease, candidates, relatives, studied_disease
from gedinet.ranking.enrichment import enrichment, pathway_gene_graph, require_common_genes
from gedinet.ranking.overlap import disease_gene_graph, overlap

DISEASE_GRAPH, PATHWAY_GRAPH = "disease_genes", "pathway_genes"


@dataclass(frozen=True, eq=False, kw_only=True)
class References:
    """What the top groups are held against."""

    settings: AssociationSettings
    disease: StudiedDisease | None = None
    pathways: Groups | None = None
    sources: tuple[Source, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Associations:
    """Tables and GraphML texts by file stem, of the groups named in ``top``."""

    top: tuple[str, ...]
    disease: str
    tables: dict[str, pd.DataFrame]
    graphs: dict[str, str]
    notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()


def references(groups: Groups, settings: AssociationSettings) -> References:
    """Read and check all that the settings name, so that a slip shows before the long run."""
    pairs = read_disease_pairs(settings.disease_pairs) if settings.disease_pairs else None
    disease = studied_disease(groups, settings.disease, pairs) if settings.disease.strip() else None
    pathways, sources = None, [pairs.source] if pairs else []
    if settings.pathways:
        pathways = read_groups(settings.pathways)
        require_common_genes(groups, pathways)
        sources += [Source("pathways", s.name, s.sha256, s.url) for s in pathways.sources]
    return References(settings=settings, disease=disease, pathways=pathways, sources=tuple(sources))


def associate(
    grouped: GroupedStudy, ranked_groups: pd.DataFrame, references: References
) -> Associations:
    first = ranked_groups.head(references.settings.top)
    top, disease, notes = tuple(first["group"]), references.disease, list[str]()
    tables = {OVERLAP.name: overlap(grouped, top)}
    graphs = {DISEASE_GRAPH: disease_gene_graph(grouped, first)}
    if disease is not None:
        tables[CANDIDATES.name] = candidates(disease, top)
        tables[RELATIVES.name] = relatives(disease, ranked_groups)
        notes += disease.notes
    if references.pathways is not None:
        notes += [f"Pathways: {note}" for note in references.pathways.notes]
        if pd.Index(references.pathways.genes).isin(grouped.groups.genes).any():
            tables[ENRICHMENT.name] = enrichment(grouped, top, references.pathways)
        else:
            # Not worth losing a finished run over.
            tables[ENRICHMENT.name] = ENRICHMENT.frame()
            notes.append("No gene of any pathway is both measured and in a group.")
        graphs[PATHWAY_GRAPH] = pathway_gene_graph(tables[ENRICHMENT.name])
    return Associations(
        top=top,
        disease=disease.name if disease else "",
        tables=tables,
        graphs=graphs,
        notes=tuple(notes),
        sources=references.sources,
    )
