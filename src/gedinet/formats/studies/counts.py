"""One file a sample: HTSeq, STAR, featureCounts, the GDC's, RSEM, Salmon, kallisto, StringTie."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gedinet.base.errors import InputError, listed
from gedinet.formats import column_names as known
from gedinet.formats import limits
from gedinet.formats.files import InputFile, first_text, is_text, text_blocks
from gedinet.formats.studies.long_table import is_long
from gedinet.formats.studies.matrix import Matrix, annotations_of
from gedinet.formats.studies.options import StudyOptions
from gedinet.formats.studies.sample_names import file_stem
from gedinet.formats.tables.cells import cells_of, require_size
from gedinet.formats.tables.delimited import split_text
from gedinet.formats.tables.text_table import TextTable, table_of, without_trailing_blanks
from gedinet.names.titles import first_named, name_key
from gedinet.prepare.numbers import is_number, numbers_of

_STRANDS = ("unstranded", "forward", "reverse")
_COUNT_COLUMNS = ("unstranded", "expectedcount", "numreads", "estcounts")
_ABUNDANCES = ("tpm", "fpkm")
_FEATURE_COUNTS = ["geneid", "chr", "start", "end", "strand", "length"]
_STRANDED_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class _Sample:
    """``counts`` has one column, or one for each of the three strand choices."""

    genes: pd.Index
    symbols: np.ndarray
    counts: np.ndarray
    are_reads: bool


def is_count_file(file: InputFile, *, in_folder: bool = True) -> bool:
    """On its own, a table of genes and one named column is an ordinary study of one sample."""
    if not is_text(file) or file.suffix == ".summary":
        return False
    try:
        lines = first_text(file).split("\n", 40)[:40]
        if len(next((line for line in lines if line[:1] != "#"), "")) > 1000:
            return False
        table = _table(["".join(f"{line}\n" for line in lines)], file.name)
    except InputError:
        return False
    keys = [name_key(title) for title in table.header]
    is_ordinary = known.ABOUT_GENES.issuperset(keys[:-1]) and keys[:6] != _FEATURE_COUNTS
    is_ordinary &= len(keys) == 2 or keys[-1] not in ("count", "counts", *_COUNT_COLUMNS)
    return _layout(table) is not None and (in_folder or not is_ordinary)


def read_counts(files: list[InputFile], options: StudyOptions) -> Matrix:
    limits.require_at_most(len(files), limits.SAMPLES, "count files", "The folder")
    first = _read_sample(files[0])
    require_size(len(first.genes), len(files), "The folder")
    columns = [first.counts]
    for file in files[1:]:
        sample = _read_sample(file)
        columns.append(sample.counts[_same_genes(first, sample, files[0].name, file.name)])
    strand, notes = _strand(columns, first.genes, options.strand)
    return Matrix(
        values=np.column_stack([counts[:, strand] for counts in columns]),
        probes=first.genes.to_numpy(object),
        symbols=first.symbols,
        annotations=annotations_of(_sample_names(files), {}),
        scale="counts" if first.are_reads else "linear",
        notes=tuple(notes),
    )


def _table(texts: Iterable[str], name: str) -> TextTable:
    grid = split_text(texts, name)
    table = table_of(grid, name)
    if is_number(table.header[-1]) and len(table.header) <= 4:
        return table.without_header()
    return table


def _layout(table: TextTable) -> tuple[int, list[int]] | None:
    """The column of symbols and the columns of counts, if this is one sample's file."""
    width = len(table.header)
    if not 2 <= width <= 13 or not len(table) or is_long(table.header):
        return None
    keys, rows = [name_key(title) for title in table.header], table.body.head(30)
    if keys[:6] == _FEATURE_COUNTS:
        # Between the positions and the counts stand any extra attributes.
        extra = [row[place] for row in rows for place in range(6, min(width - 1, len(row)))]
        is_one_sample = width == 7 or sum(map(is_number, extra)) < len(extra) / 2
        return (first_named(keys[:-1], known.SYMBOL) or 0, [width - 1]) if is_one_sample else None
    place = first_named(keys, _COUNT_COLUMNS)
    if place and keys[0] not in known.SAMPLE:
        stranded = keys[place : place + 3] == ["unstranded", "strandedfirst", "strandedsecond"]
        return first_named(keys, known.SYMBOL) or 0, list(range(place, place + 1 + 2 * stranded))
    # StringTie and Cufflinks give several measures, and no count.
    if "coverage" in keys and (place := first_named(keys, _ABUNDANCES)):
        return first_named(keys, known.SYMBOL) or 0, [place]
    if keys[0] == "1" and width == 4 and rows[0][0].startswith("N_"):
        return 0, [1, 2, 3]
    if width == 3 and keys[2] in ("count", "counts") and keys[0] not in known.SAMPLE:
        return first_named(keys, known.SYMBOL) or 0, [2]
    if not all(len(without_trailing_blanks(row)) == width for row in rows):
        return None
    if not (numbers_of([row[width - 1] for row in rows], table.name, "point")[0] % 1 == 0).all():
        return None
    if keys[0] == "1" and width == 3 and not any(is_number(row[1]) for row in rows):
        return 1, [2]
    if keys[0] in (*known.SYMBOL, *known.GENE_ID) and known.ABOUT_GENES.issuperset(keys[1:-1]):
        symbols = first_named(keys[:-1], known.SYMBOL) or 0
        return None if keys[-1] in known.ABOUT_GENES else (symbols, [width - 1])
    return (0, [1]) if width == 2 and keys[0] == "1" else None


def _read_sample(file: InputFile) -> _Sample:
    table = _table(text_blocks(file), file.name)
    layout = _layout(table)
    if layout is None:
        raise InputError(f"{file.name} does not hold the gene counts of one sample.")
    symbols, columns = layout
    cells = cells_of(table, "point")
    wanted = np.isin(np.arange(len(table.header)), columns)
    cells.require_numbers(np.arange(len(table) + 1) > 0, wanted)
    genes = pd.Index(table.column(0), dtype=object)
    are_reads = name_key(table.header[columns[0]]) not in _ABUNDANCES
    return _Sample(genes, table.column(symbols), cells.numbers[1:, wanted], are_reads)


def _same_genes(first: _Sample, other: _Sample, first_name: str, name: str) -> np.ndarray:
    """The rows of ``other`` in the order of ``first``."""
    if (other.counts.shape[1], other.are_reads) == (first.counts.shape[1], first.are_reads):
        if other.genes.equals(first.genes):
            return np.arange(len(first.genes))
        if other.genes.is_unique and other.genes.sort_values().equals(first.genes.sort_values()):
            return other.genes.get_indexer(first.genes)
    differing = first.genes.symmetric_difference(other.genes)
    which = f" ({listed(differing, 3)})" if len(differing) else ""
    raise InputError(
        f"{name} and {first_name} differ in their {f'genes{which}' if which else 'layout'}, with "
        f"{len(other.genes):,} and {len(first.genes):,} rows; keep in the folder one whole file "
        "for each sample, all counted in the same way."
    )


def _strand(columns: list[np.ndarray], genes: pd.Index, choice: str) -> tuple[int, list[str]]:
    if columns[0].shape[1] == 1:
        return 0, []
    if choice != "auto":
        return _STRANDS.index(choice), []
    is_gene = ~genes.str.startswith("N_")
    totals = np.array([np.nansum(counts[is_gene], axis=0) for counts in columns])
    shares = totals[:, 1:] / np.maximum(totals[:, 1:].sum(axis=1, keepdims=True), 1)
    # If the libraries differ, the unstranded column is the one that suits them all.
    stranded = (shares > _STRANDED_SHARE).all(axis=0)
    strand = int(np.argmax(stranded)) + 1 if stranded.any() else 0
    note = (
        f"STAR's {_STRANDS[strand]} counts were read, as {shares[:, 0].mean():.0%} of the reads "
        "are on the forward strand; ‹strand› chooses others."
    )
    return strand, [note]


def _sample_names(files: list[InputFile]) -> np.ndarray:
    """File names without their endings; or, where those are all alike, the folders' names."""
    for names in (
        [file_stem(file.name) for file in files],
        [file.path.parent.name for file in files],
    ):
        if all(names) and len(set(names)) == len(names):
            return np.array(names, object)
    return np.array([file.name for file in files], object)
