"""Turn a file's rows into features: one for each gene of each probe, in a fixed order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gedinet.base.errors import InputError, listed
from gedinet.data.names import name_key
from gedinet.data.symbols import dates_among, dates_note, restore_names, spread
from gedinet.formats.column_names import SUMMARY_ROWS
from gedinet.formats.files import InputFile
from gedinet.formats.hgnc import read_hgnc
from gedinet.formats.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Features:
    """``rows`` is each feature's row in the matrix."""

    rows: np.ndarray
    genes: np.ndarray
    probes: np.ndarray
    notes: list[str]


def features_of(matrix: Matrix, hgnc: InputFile | None, name: str) -> Features:
    probes = matrix.probes
    summary = np.array([p.startswith("__") or name_key(p) in SUMMARY_ROWS for p in probes], bool)
    empty = ~np.isfinite(matrix.values).any(axis=1) & ~summary
    rows, genes = spread(np.where(summary | empty, "", matrix.symbols))
    if not len(rows):
        raise InputError(f"No row of {name} has both a gene and a value; check its gene names.")
    genes_in_row = np.bincount(rows, minlength=len(probes))
    notes = [
        f"{which.sum():,} of {len(probes):,} rows {what}: {listed(probes[which], 3)}."
        for which, what in (
            (summary, "are totals, not genes, and were left out"),
            (empty, "have no value and were left out"),
            ((genes_in_row == 0) & ~summary & ~empty, "have no gene and were left out"),
            (genes_in_row > 1, "name several genes and count for each"),
        )
        if which.any()
    ]
    genes, restored = restore_names(genes)
    genes, translated = current_symbols(genes, hgnc)
    if dates := dates_among(genes):
        written = dict(zip(genes, matrix.symbols[rows], strict=True))
        notes.append(dates_note([written[date] for date in dates], "the study"))
    return _ordered(matrix, rows, genes, notes + restored + translated)


def current_symbols(genes: np.ndarray, hgnc: InputFile | None) -> tuple[np.ndarray, list[str]]:
    if hgnc is None:
        return genes, []
    symbols, notes = read_hgnc(hgnc).translate(genes)
    return symbols, list(notes)


def _ordered(matrix: Matrix, rows: np.ndarray, genes: np.ndarray, notes: list[str]) -> Features:
    """Sort by gene and probe. Rows that share both go by their values, and get a number."""
    frame = pd.DataFrame({"gene": genes, "probe": matrix.probes[rows], "row": rows}, dtype=object)
    frame = frame.drop_duplicates(["gene", "row"])
    repeated = frame.duplicated(["gene", "probe"], keep=False).to_numpy()
    ties = np.zeros(len(frame), np.int64)
    if repeated.any():
        values = matrix.values[frame["row"].to_numpy(np.int64)[repeated]]
        ties[repeated] = np.argsort(np.lexsort(values.T))
    frame = frame.assign(tie=ties).sort_values(["gene", "probe", "tie"])
    probes = frame["probe"].to_numpy(object).copy()
    copies = frame.groupby(["gene", "probe"], sort=False).cumcount().to_numpy()
    for place in np.flatnonzero(copies):
        probes[place] = f"{probes[place]} #{copies[place] + 1}"
    return Features(frame["row"].to_numpy(np.int64), frame["gene"].to_numpy(object), probes, notes)
