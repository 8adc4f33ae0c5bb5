"""Pool single cells by subject, since the cells of one person are not independent samples."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from gedinet.base.errors import InputError, listed
from gedinet.design.classes import asked_column, spellings
from gedinet.design.options import NONE
from gedinet.design.subjects import names_subjects
from gedinet.formats import limits
from gedinet.formats.studies.options import StudyOptions
from gedinet.names.titles import label_key, name_key, require_named, split_choices

FEWEST_CELLS = 10
_BARCODE = re.compile(r"[ACGT]{12}")
_CELL_COLUMN = re.compile(r"celltype|leiden|louvain|seurat")
_MOST_LEVELS, _MOST_BULK = 500, 2000
# What demultiplexing writes for a droplet that it gives to no one donor.
_NOBODY = re.compile(
    r"|(doublet|multiplet|dbl|unassigned|notassigned|unknown|undetermined|unclassified|ambiguous"
    r"|amb|negative|none|empty)s?"
)


@dataclass(frozen=True, eq=False)
class Pools:
    """``membership`` is samples × cells, 1 where the cell is in the sample."""

    membership: sparse.csc_array
    annotations: pd.DataFrame
    note: str


def are_cells(obs: pd.DataFrame, share_filled: float, options: StudyOptions) -> bool:
    """Cells have barcodes, or are many and mostly zeros, or are many to a subject."""
    if _have_barcodes(obs):
        return True
    subject = _subject_column(obs, options)
    types = [t for t in obs if _CELL_COLUMN.search(name_key(t)) and obs[t].dtype.kind != "f"]
    # Cells that were summed already have a row, or a few, for each subject and type.
    kinds = [len(obs[[subject, title]].drop_duplicates()) for title in types if subject]
    if 3 * min(kinds, default=0) > len(obs):
        return False
    if len(obs) < 100 or (options.subject_column.lower() == NONE and len(obs) <= _MOST_BULK):
        return False
    if subject and obs[subject].value_counts().median() >= (20 if share_filled < 0.35 else 60):
        return True
    is_clustered = bool(types or options.cell_type)
    return share_filled < 0.15 or (is_clustered and (share_filled < 0.3 or len(obs) > _MOST_BULK))


def _have_barcodes(obs: pd.DataFrame) -> bool:
    return all(_BARCODE.search(str(name)) for name in obs.index[:20])


def pool_cells(obs: pd.DataFrame, options: StudyOptions, name: str) -> Pools:
    """One sample for each subject, or for each of its classes if it has cells in several."""
    subject = _subject_column(obs, options)
    levels = obs.nunique()
    wanted = [t for t in obs if levels[t] <= max(_MOST_LEVELS, levels.get(subject, 0))]
    may_be_bulk = len(obs) <= _MOST_BULK and not _have_barcodes(obs)
    if_bulk = " If these are bulk samples, give ‹subject_column=none›." * may_be_bulk
    if not subject:
        raise InputError(
            f"{name} holds single cells, which are summed for each person or animal; add a column "
            f"to 'obs' that names them, or choose one of {listed(wanted, 15) or 'its columns'} "
            f"with ‹subject_column›.{if_bulk}"
        )
    limits.require_at_most(levels[subject], limits.SAMPLES, "subjects", name)
    # Cells that are described alike are one row from here on.
    kinds = obs.groupby(wanted, dropna=False, observed=True, sort=False).ngroup().to_numpy()
    _, first, kinds = np.unique(kinds, return_index=True, return_inverse=True)
    about = pd.DataFrame({title: _text(obs[title].iloc[first]) for title in wanted}, dtype=object)
    chosen, which = of_type(about, options.cell_type, name)
    nobody = np.array([bool(_NOBODY.fullmatch(name_key(label_key(s)))) for s in about[subject]])
    chosen &= ~nobody
    names = _sample_names(about[chosen], subject, options).reindex(about.index, fill_value="")
    cells = names.iloc[kinds].value_counts().drop("", errors="ignore")
    samples = pd.Index(sorted(cells.index[cells >= FEWEST_CELLS]), dtype=object)
    if not len(samples):
        raise InputError(
            f"No subject in '{subject}' has {FEWEST_CELLS} cells{which}; choose a commoner "
            f"‹cell_type›, or another ‹subject_column›.{if_bulk}"
        )
    rows = samples.get_indexer(names)[kinds]
    used = np.flatnonzero(rows >= 0)
    entries = (np.ones(len(used)), (rows[used], used))
    pooled = names.isin(samples).to_numpy()
    grouped = about[pooled].groupby(names.to_numpy()[pooled])
    annotations = grouped.first().loc[samples, grouped.nunique().max() == 1].rename_axis(None)
    note = (
        f"{len(used):,} of {len(obs):,} cells{which} make {len(samples):,} samples by '{subject}', "
        f"with {cells[samples].min():,} to {cells.max():,} cells each."
    )
    if len(cells) > len(samples):
        few = listed(sorted(cells.index.difference(samples)))
        note += f" Those with fewer than {FEWEST_CELLS} were left out: {few}."
    if words := sorted(set(about[subject][nobody]) - {""}):
        note += f" Cells that are {listed(words)} belong to no subject, and were left out."
    return Pools(sparse.csc_array(entries, shape=(len(samples), len(obs))), annotations, note)


def _subject_column(obs: pd.DataFrame, options: StudyOptions) -> str:
    if options.subject_column.lower() == NONE:
        return ""
    if options.subject_column:
        return obs.columns[require_named(obs.columns, options.subject_column, "The study")]
    levels = {title: obs[title].nunique() for title in obs if names_subjects(title)}
    return next((title for title, count in levels.items() if 2 < count < len(obs)), "")


def _text(cells: pd.Series) -> np.ndarray:
    text = [str(cell).removesuffix(".0").strip() for cell in cells]
    return np.where(cells.isna(), "", np.array(text, object))


def of_type(about: pd.DataFrame, wanted: str, name: str) -> tuple[np.ndarray, str]:
    """The rows of the types asked for, and words for them."""
    if not wanted:
        return np.ones(len(about), bool), ""
    column, _, labels = wanted.rpartition("=")
    titles = [about.columns[require_named(about.columns, column, name)]] if column else list(about)
    masks = {}
    for title in titles:
        keys = about[title].map(label_key)
        if set(choices := split_choices(labels, set(keys))) <= set(keys):
            masks[title] = keys.isin(choices).to_numpy()
    if not masks:
        typed = [title for title in titles if _CELL_COLUMN.search(name_key(title))]
        shown = "; ".join(
            f"'{title}' ({listed(spellings(about[title]).values(), 20)})"
            for title in (typed or titles)[:15]
        )
        raise InputError(f"No cell of {name} is '{labels}'; choose ‹cell_type› from {shown}.")
    if len({mask.tobytes() for mask in masks.values()}) > 1:
        raise InputError(
            f"The columns {listed(masks)} differ on which cells are '{labels}'; choose one, as in "
            f"‹cell_type={next(iter(masks))}={labels}›."
        )
    return next(iter(masks.values())).copy(), f" ('{labels}')"


def _sample_names(about: pd.DataFrame, subject: str, options: StudyOptions) -> pd.Series:
    compared = asked_column(about, options)
    if compared and about.groupby(subject)[compared].nunique().max() > 1:
        return about[subject] + " " + about[compared]
    return about[subject]
