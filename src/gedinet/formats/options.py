"""How to read a study and gene groups. Empty text stands for 'not given'."""

import os
from dataclasses import dataclass
from typing import Any, TypeVar

from gedinet.base.errors import InputError, listed
from gedinet.base.setting import Checked, declared, setting


@dataclass(frozen=True, kw_only=True)
class StudyOptions(Checked):
    labels: str = setting(
        "",
        "Sample sheet",
        "A table with one row a sample, matched to the study by name; or a CLS file.",
        stage="files",
    )
    class_column: str = setting(
        "",
        "Class column",
        "The column, GEO characteristic or subset type that holds the classes. By default, the "
        "one named 'class', or else the one that holds the positive label.",
        stage="samples",
    )
    positive: str = setting(
        "",
        "Positive class",
        "The label of the cases, or several with commas between. Needed unless the labels are "
        "pos and neg.",
        stage="samples",
    )
    negative: str = setting(
        "",
        "Negative class",
        "The label of the controls, several with commas between, or 'rest'. When both classes "
        "are named, samples with another label or with none are left out.",
        stage="samples",
    )
    subject_column: str = setting(
        "",
        "Subject column",
        "The column that tells which samples come from one person. By default it is found from "
        "column and sample names; 'none' treats all samples as independent.",
        stage="samples",
    )
    batch_column: str = setting(
        "",
        "Batch column",
        "The column that holds the processing batch. By default, one named 'batch'; 'none' "
        "ignores batches.",
        stage="samples",
    )
    platform: str = setting(
        "",
        "Platform",
        "A table that gives each probe's gene symbol, or a GEO platform such as GPL570.",
        stage="files",
    )
    hgnc: str = setting(
        "",
        "HGNC table",
        "HGNC's complete set, or 'download'. It turns old symbols, aliases, Ensembl ids and "
        "Entrez ids into current symbols, in the study and in the groups.",
        stage="files",
    )
    scale: str = setting(
        "auto",
        "Scale",
        "What the values are.",
        choices={
            "auto": "Tell from the values.",
            "log": "Already on a log scale.",
            "linear": "Unlogged intensities, FPKM or TPM.",
            "counts": "Read counts, whole or estimated.",
        },
        stage="values",
    )
    genes_in: str = setting(
        "auto",
        "Genes are in",
        "Which way round the table is.",
        choices={
            "auto": "Tell from the place of the classes and the names.",
            "rows": "One row a gene.",
            "columns": "One column a gene.",
        },
        stage="values",
        advanced=True,
    )
    gene_column: str = setting(
        "",
        "Gene column",
        "The column of the study, or of its platform, that names the genes. By default, the one "
        "with symbols.",
        stage="values",
        advanced=True,
    )
    decimal: str = setting(
        "auto",
        "Decimal mark",
        "How to read numbers that are written as text.",
        choices={
            "auto": "Tell from the values.",
            "point": "1,234.5",
            "comma": "1.234,5",
        },
        stage="values",
        advanced=True,
    )
    strand: str = setting(
        "auto",
        "Strand",
        "Which of the three columns of STAR's gene counts to read.",
        choices={
            "auto": "The strand that holds most reads, if one does.",
            "unstranded": "Reads of both strands.",
            "forward": "The first read is on the gene's strand.",
            "reverse": "The second read is on the gene's strand.",
        },
        stage="files",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class GroupOptions(Checked):
    group_filter: str = setting(
        "none",
        "Named filter",
        "A ready-made choice of DisGeNET's rows.",
        choices={
            "none": "Every row.",
            "paper": "As in the GediNET papers: type 'disease' and semantic type "
            "'Neoplastic Process', which leaves cancers only.",
        },
    )
    min_score: float = setting(
        0.0,
        "Lowest score",
        "Keep associations with at least this score: 0 to 1 in DisGeNET, 0 to 5 in DISEASES.",
        low=0,
    )
    min_genes: int = setting(
        1, "Smallest group", "Leave out groups that list fewer genes than this.", low=1
    )
    max_genes: int = setting(
        0, "Largest group", "Leave out groups that list more genes than this; 0 keeps all.", low=0
    )
    association_source: str = setting(
        "",
        "Sources",
        "Keep associations from these sources, with commas between, such as CTD_human,UNIPROT.",
        advanced=True,
    )
    disease_type: str = setting(
        "",
        "Disease types",
        "Keep these DisGeNET types, with commas between: disease, group, phenotype.",
        advanced=True,
    )
    semantic_type: str = setting(
        "",
        "Semantic types",
        "Keep these DisGeNET semantic types, with commas between, such as Neoplastic Process.",
        advanced=True,
    )
    name_contains: str = setting(
        "",
        "Name contains",
        "Keep groups whose name holds one of these words, with commas between.",
        advanced=True,
    )
    group_column: str = setting(
        "",
        "Group name column",
        "The column of the groups table that names the groups. By default it is found.",
        advanced=True,
    )
    member_column: str = setting(
        "",
        "Group gene column",
        "The column of the groups table that names the genes. By default it is found.",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 < self.max_genes < self.min_genes:
            raise InputError(
                f"The smallest group ({self.min_genes}) is above the largest ({self.max_genes}); "
                "change --min-genes or --max-genes."
            )


Options = TypeVar("Options", StudyOptions, GroupOptions)


def options_from(kind: type[Options], given: dict[str, Any]) -> Options:
    """Take keyword arguments as Python users write them: paths, lists of labels, None."""
    known = declared(kind)
    if unknown := given.keys() - known.keys():
        raise InputError(f"{listed(unknown)} is not an option; choose from {listed(known, 20)}.")
    values: dict[str, Any] = {
        name: _as_text(value) if isinstance(known[name].default, str) else value
        for name, value in given.items()
        if value is not None
    }
    return kind(**values)


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
