"""A laboratory's own studies as signed lists: results folders, and tables of statistics."""

import hashlib
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gedinet.base.errors import InputError, listed
from gedinet.base.p_values import benjamini_hochberg
from gedinet.base.wording import is_routine, routine, settings_in
from gedinet.data.accessions import list_accession, study_accessions
from gedinet.data.groups import Groups
from gedinet.data.source import Source
from gedinet.data.tables import QUANTITIES
from gedinet.formats.files import InputFile, reading, reading_with_library, study_name
from gedinet.formats.tables.text_table import read_table
from gedinet.names.titles import require_named

GENES_EACH_WAY = 200
FALSE_DISCOVERY_RATE = 0.05
FEWEST_GENES = 10
_RECORD, _CHANGES, _OF_CLASSES = "run.json", "differential.csv", "classes.csv"


def results_folders(folder: Path) -> list[Path]:
    """The folder if it holds one study's results, or else those up to two levels inside it."""
    with reading(str(folder)):
        tables = (folder.glob(depth * "[!.]*/" + _CHANGES) for depth in range(3))
        found = sorted(one.parent for some in tables for one in some)
        found = [one for one in found if (one / _RECORD).is_file()]
    return [folder] if folder in found else found


def folder_groups(folder: Path) -> Groups:
    """One group a study, called as its results folder is."""
    folders = results_folders(folder)
    counts = Counter(study_name(one) for one in folders)
    names = [
        study_name(one) if counts[study_name(one)] == 1 else one.relative_to(folder).as_posix()
        for one in folders
    ]
    named = dict(zip(names, folders, strict=True))
    several = [name for name, one in named.items() if (one / _OF_CLASSES).is_file()]
    unfit = (
        f"A study of several classes has no one direction, and is no reference: {listed(several)}; "
        "rank it with ‹positive=each› to make one of each class."
    )
    if len(several) == len(named):
        raise InputError(unfit)
    lists = {name: _folder_list(one) for name, one in named.items() if name not in several}
    groups = _groups(lists, study_name(folder))
    return replace(groups, notes=groups.notes + (unfit,) * bool(several))


def statistics_groups(file: InputFile) -> Groups:
    """One group, called as the file is. The notes say which way the table was read."""
    from gedinet.formats.studies.statistics import read_statistics

    try:
        study = read_statistics(f"{file.path}#{file.sheet}" if file.sheet else file.path)
    except InputError as error:
        if not settings_in(str(error)):
            raise
        raise InputError(
            f"{error} A setting would go to the study and not to this reference, so rank "
            f"{file.name} first, and give its results folder."
        ) from error
    table = pd.DataFrame({name: getattr(study, name) for name in QUANTITIES})
    if study.listed is not None:
        # Whoever made the list has tested its genes.
        table["q_value"] = np.where(study.listed, 0.0, 1.0)
    genes = _changed(table.assign(gene=study.genes)).assign(
        accession=list_accession(study.accessions)
    )
    groups = _groups({file.sheet or file.stem: genes}, file.name)
    # The reader's advice names settings, which would go to the study and not to this table.
    read = [
        routine(note, when=not is_routine(note)) for note in study.notes if not settings_in(note)
    ]
    way = (
        f"In the reference {file.name}, a positive value was taken as higher in the cases, so that "
        f"{listed(genes['gene'][genes['sign'] > 0].tolist()[:3]) or 'no genes'} rose. If it is the "
        "other way round, rank that table with ‹higher_in=controls› and give its results folder."
    )
    return replace(groups, notes=(*groups.notes, *read, way))


def folder_digest(folder: Path) -> str:
    digests = (InputFile(one / _CHANGES).source("").sha256 for one in results_folders(folder))
    return hashlib.sha256("".join(digests).encode()).hexdigest()


def _folder_list(folder: Path) -> pd.DataFrame:
    """Our own table needs none of the guesses that another program's gets."""
    with reading_with_library(f"{study_name(folder)}/{_RECORD}", "JSON"):
        record = json.loads((folder / _RECORD).read_text("utf-8"))
        inputs = [Source(**one) for one in record["inputs"]]
        accessions = record.get("accessions", study_accessions(record["study"], inputs))
    with reading(f"{study_name(folder)}/{_CHANGES}"):
        table = read_table(folder / _CHANGES)
    places = {name: require_named(table.header, name, table.name) for name in ("gene", *QUANTITIES)}
    changes = pd.DataFrame({name: table.column(place) for name, place in places.items()})
    changes[[*QUANTITIES]] = changes[[*QUANTITIES]].apply(pd.to_numeric, errors="coerce")
    return _changed(changes).assign(accession=list_accession(accessions))


def _changed(table: pd.DataFrame) -> pd.DataFrame:
    """``gene`` and ``sign``: of the significant genes, those that rise and fall most."""
    q_values = table["q_value"]
    if q_values.isna().all() and table["p_value"].notna().any():
        q_values = pd.Series(benjamini_hochberg(table["p_value"].fillna(1).to_numpy()))
    change = table["log_fold_change" if table["log_fold_change"].notna().any() else "t"]
    # A ranked list has no test, and its ends are taken.
    change = change[(q_values < FALSE_DISCOVERY_RATE) | q_values.isna().all()]
    change = change.groupby(table["gene"]).mean()
    # A list of up and down genes has no magnitudes, so all its genes tie.
    ways = ((sign * change[sign * change > 0], sign) for sign in (1, -1))
    return pd.concat(
        pd.DataFrame({"gene": way.nlargest(GENES_EACH_WAY, keep="all").index, "sign": sign})
        for way, sign in ways
    )


def _groups(lists: dict[str, pd.DataFrame], source: str) -> Groups:
    empty = [name for name, genes in lists.items() if len(genes) < FEWEST_GENES]
    lack = (
        f"Fewer than {FEWEST_GENES} genes rise or fall at a false discovery rate of "
        f"{FALSE_DISCOVERY_RATE:.0%} in {listed(empty)}"
    )
    if len(empty) == len(lists):
        raise InputError(f"{lack}, which is too few for a reference; give other ‹groups›.")
    note = (
        f"Each study of {source} is a signed reference: its significant genes that rise and fall "
        f"most, up to {GENES_EACH_WAY} each way."
    )
    kept = (
        genes.assign(group=name, list=name) for name, genes in lists.items() if name not in empty
    )
    notes = (note, f"{lack}, which therefore gave no reference.") if empty else (note,)
    return Groups.from_pairs(pd.concat(kept), notes=notes)
