"""Find the facts about samples, such as ``tumor_size``, that stand among the genes of a table."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from gedinet.formats.gene_dictionary import are_genes, translate
from gedinet.formats.studies.features import is_summary
from gedinet.names.symbols import dates_among, identifier_share
from gedinet.names.titles import family

_WORDS = re.compile(r"[^\W\d_]{2}[_ .(]+[^\W\d_]{4}|[^\W\d_]{4}[_ .(]+[^\W\d_]{2}")
_SERIAL = re.compile(r"\d{4}")
_RUN = 3
_FAMILY = 20
_PANEL = 1000
_EDGE = 8
_SOME = 300


def facts_among(
    probes: np.ndarray, symbols: np.ndarray, values_of: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """A mask of the rows that measure no gene. ``values_of`` gives some rows × the samples."""
    names = np.where(symbols == "", probes, symbols)
    facts = _named_as_no_gene(probes, names)
    rows = np.flatnonzero(~facts)
    # A row that has an id beside its name is a gene.
    if len(rows) >= 2 * _EDGE + _FAMILY and np.array_equal(names, probes):
        facts[rows[_added_by_hand(names[rows], lambda some: values_of(rows[some]))]] = True
    return facts


def _added_by_hand(names: np.ndarray, values_of: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The places of those, at either end, that have a gene's name and do not fit the table.

    A laboratory's ``CRP`` or a mutation in ``TP53`` is named a second time, or has decimals that no
    gene has, or breaks the alphabetical order.
    """
    names = np.array([name.upper() for name in names], object)
    inner = np.arange(_EDGE, len(names) - _EDGE)
    some = inner[:: len(inner) // _SOME + 1]
    forms, known = _decimals(values_of(some)), set(names[inner])
    if sum(form >= 0 for form in forms) < _FAMILY:
        return inner[:0]
    usual = {*forms, -1}
    is_unique = len(known) > 0.99 * len(inner)
    order = names[some]
    is_sorted = len(names) >= _PANEL and np.mean(order[:-1] <= order[1:]) > 0.97
    found = []
    for edge, is_late in ((np.arange(_EDGE), False), (len(names) - 1 - np.arange(_EDGE), True)):
        for place, decimals in zip(edge, _decimals(values_of(edge)), strict=True):
            name = names[place]
            is_astray = is_sorted and (name < order[-3] if is_late else name > order[1])
            if not (is_astray or decimals not in usual or (is_unique and name in known)):
                break
            found.append(place)
        else:
            del found[-_EDGE:]  # so many are a second set of genes
    places = np.array(found, int)
    return places[are_genes(names[places])] if found else places


def _decimals(values: np.ndarray) -> list[int]:
    """How many each row needs, up to three; -1 for a row that does not vary."""
    values = np.where(np.abs(values) < 1e9, values, np.nan)
    needed = sum((np.abs(values - values.round(k)) > 1e-5).any(axis=1) for k in range(3))
    varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    return np.where(varies, needed, -1).tolist()


def _named_as_no_gene(probes: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Where most names are genes, the others.

    A table has many genes that the dictionary lacks, but they stand among the others, or are
    numbered. A fact stands before the first genes or after the last, or is named in words.
    """
    facts = np.zeros(len(names), bool)
    before, after = _before_genes(probes, names), _before_genes(probes[::-1], names[::-1])
    if before is None or after is None:
        return facts
    places = np.arange(len(names))
    outside = np.zeros(len(names), bool)
    for edge in (places < before, places >= len(names) - after):
        # Sorting puts odd gene names at the ends, and nobody sorts their clinical columns so.
        is_sorted = edge.sum() >= _FAMILY and list(names[edge]) == sorted(names[edge])
        outside |= edge & (not is_sorted)
    wordy = np.array([_WORDS.search(name[:200]) is not None for name in names], bool)
    facts = (outside | wordy) & (names == probes)
    if facts.any():
        counts, families = Counter(names[facts]), Counter(map(family, names[facts]))
        facts[facts] = [
            counts[name] == 1 and families[family(name)] < _FAMILY and not _SERIAL.search(name)
            for name in names[facts]
        ] & ~_are_features(probes[facts], names[facts])
    if facts.any() and len(names) < _PANEL:
        # HER2 is a gene of a panel that has no ERBB2.
        facts &= translate(names).symbols == [name.upper() for name in names]
    if not facts.any():
        return facts
    inside = np.flatnonzero(~outside)
    some = inside[:: len(inside) // _SOME + 1]
    share = _are_features(probes[some], names[some]).mean() if len(some) else 0
    if share <= 0.5 or 4 * share * len(inside) < len(names):
        return np.zeros(len(names), bool)
    # Among clinical columns, CRP is one too.
    worded = places[facts & wordy]
    facts[: worded[worded < before].max(initial=0)] = True
    facts[worded[worded >= len(names) - after].min(initial=len(names)) :] = True
    return facts


def _before_genes(probes: np.ndarray, names: np.ndarray) -> int | None:
    """How many names come before the first run of genes."""
    for count in (_RUN, 100, 2000):
        known = _are_features(probes[:count], names[:count])
        runs = np.flatnonzero(np.convolve(known, np.ones(_RUN), "full") == _RUN)
        if len(runs):
            return int(runs[0]) - _RUN + 1
    return None


def _are_features(probes: np.ndarray, names: np.ndarray) -> np.ndarray:
    known = np.array(
        [
            bool(identifier_share([probe]) or is_summary(probe) or dates_among([name.upper()]))
            for probe, name in zip(probes, names, strict=True)
        ],
        bool,
    )
    known[~known] = are_genes(names[~known])
    return known
