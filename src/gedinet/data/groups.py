"""Named sets of genes, and the signed lists that they were made of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from gedinet.data.source import Source

# The columns of `Groups.lists`, and what `Groups.pairs` calls them.
_LIST_COLUMNS = {
    "name": "list",
    "group": "group",
    "tissue": "tissue",
    "accession": "accession",
    "origin": "list_origin",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Groups:
    """Group k holds ``genes[members[starts[k]:starts[k + 1]]]``; no group is empty.

    A group may hold signed lists: the genes that rose and fell in one study each. Its members are
    all their genes, and any others. A group without a list is unsigned.

    Attributes:
        names: unique and sorted.
        ids: each group's identifier (``OMIM:104300``, a UMLS id), or empty text.
        genes: unique, upper-case and sorted; each is in some group.
        members: ascending within a group.
        predicted: True for a member that a network suggested, False for a known one.
        mondo: the Mondo id of each group's disease, or empty text.
        origins: the collection that each group came from (a file's name), or empty text.
        lists: one row a signed list, sorted by ``group`` and ``name``, with its ``tissue``,
            ``accession`` (several are joined by semicolons) and ``origin``, or empty text.
        list_entries: one row for each gene of each list, sorted: the row of ``lists``, the place
            in ``members``, and the sign, which is 0 for a gene that the list has both ways.
        unsigned: True for a member that would be one without the lists.
        symbols: the current human symbol of each gene that is written some other way.
        filters: the reading options that were not at their defaults.
    """

    names: np.ndarray
    ids: np.ndarray
    genes: np.ndarray
    starts: np.ndarray
    members: np.ndarray
    predicted: np.ndarray
    mondo: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    origins: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    lists: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=[*_LIST_COLUMNS]))
    list_entries: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.int32))
    unsigned: np.ndarray = field(default_factory=lambda: np.empty(0, bool))
    symbols: Mapping[str, str] = field(default_factory=dict)
    filters: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()

    def __post_init__(self) -> None:
        for name in ("mondo", "origins"):
            if not len(getattr(self, name)):
                object.__setattr__(self, name, np.full(len(self), "", object))
        if not len(self.unsigned):
            object.__setattr__(self, "unsigned", np.ones(len(self.members), bool))

    @classmethod
    def from_pairs(cls, pairs: pd.DataFrame, **details: Any) -> Groups:
        """Build from clean text in ``group`` and ``gene``; the other columns of `pairs` may lack.

        A repeated pair counts once, as its first row. A row with a ``list`` needs a ``sign``.
        """
        group, names = _sorted_codes(pairs["group"])
        gene, genes = _sorted_codes(pairs["gene"])
        keys = group * len(genes) + gene
        distinct, rows = np.unique(keys, return_index=True)
        starts = np.searchsorted(group[rows], np.arange(len(names) + 1))
        ids, mondo, origins = (
            pairs[column].iloc[rows[starts[:-1]]].to_numpy(object)
            if column in pairs
            else np.full(len(names), "", object)
            for column in ("id", "mondo", "origin")
        )
        predicted = np.zeros(len(rows), bool)
        if "predicted" in pairs:
            predicted = pairs["predicted"].to_numpy(bool)[rows]
        members = gene[rows].astype(np.int32)
        of_lists = pairs["list"] if "list" in pairs else pd.Series([], dtype=object)
        if (listed := (of_lists.notna() & (of_lists != "")).to_numpy(bool)).any():
            places = np.searchsorted(distinct, keys)
            details["lists"], details["list_entries"] = _lists(pairs[listed], places[listed])
            details["unsigned"] = np.bincount(places[~listed], minlength=len(rows)) > 0
        return cls(
            names=names,
            ids=ids,
            genes=genes,
            starts=starts,
            members=members,
            predicted=predicted,
            mondo=mondo,
            origins=origins,
            **details,
        )

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def owners(self) -> np.ndarray:
        """The group of each entry of ``members``."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def entries_of(self, group: int) -> slice:
        """Where the group lies in ``members`` and ``predicted``."""
        return slice(self.starts[group], self.starts[group + 1])

    def genes_of(self, group: int) -> np.ndarray:
        return self.genes[self.members[self.entries_of(group)]]

    def membership(self) -> sparse.csr_array:
        """Groups × genes, 1.0 where the group holds the gene."""
        entries = (np.ones(len(self.members)), self.members, self.starts)
        return sparse.csr_array(entries, shape=(len(self), len(self.genes)))

    @property
    def list_owners(self) -> np.ndarray:
        """The group of each row of ``lists``, ascending."""
        return np.searchsorted(self.names, self.lists["group"].to_numpy(object))

    def signs(self) -> sparse.csr_array:
        """Lists × genes: 1.0 where the gene is up in the list, and -1.0 where it is down."""
        rows, places, signs = self.list_entries[self.list_entries[:, 2] != 0].T
        entries = (signs.astype(float), (rows, self.members[places]))
        return sparse.csr_array(entries, shape=(len(self.lists), len(self.genes)))

    def pairs(self, *, categorical: bool = False) -> pd.DataFrame:
        """The inverse of `from_pairs`, in the order of ``members``.

        A member has a row for each list that holds it, and one with no list if it is ``unsigned``.
        ``categorical`` text takes far less time and memory.
        """

        def text(values: np.ndarray, places: np.ndarray) -> Any:
            return pd.Categorical(values)[places] if categorical else values[places]

        alone = np.flatnonzero(self.unsigned)
        unlisted = np.column_stack([np.full_like(alone, -1), alone, np.zeros_like(alone)])
        entries = np.concatenate([unlisted, self.list_entries])
        rows, places, signs = entries[np.argsort(entries[:, 1], kind="stable")].T
        owners = self.owners[places]
        of_lists = {
            column: text(np.array([*self.lists[name], ""], object), rows)
            for name, column in _LIST_COLUMNS.items()
            if name != "group"
        }
        return pd.DataFrame(
            {
                "group": text(self.names, owners),
                "gene": text(self.genes, self.members[places]),
                "id": text(self.ids, owners),
                "predicted": self.predicted[places],
                "mondo": text(self.mondo, owners),
                "origin": text(self.origins, owners),
                "sign": signs,
                **of_lists,
            }
        )

    def renamed(self, names: np.ndarray) -> Groups:
        """With a new name for each of ``genes``. Members that become one are known if any was."""
        if np.array_equal(names, self.genes):
            return self
        gene, genes = _sorted_codes(pd.Series(names, dtype=object))
        keys, places = np.unique(self.owners * len(genes) + gene[self.members], return_inverse=True)
        rows, old_places, signs = self.list_entries.T
        return replace(
            self,
            genes=genes,
            starts=np.searchsorted(keys, np.arange(len(self) + 1) * len(genes)),
            members=(keys % len(genes)).astype(np.int32),
            predicted=np.bincount(places, ~self.predicted) == 0,
            list_entries=_entries(rows, places[old_places], signs),
            unsigned=np.bincount(places, self.unsigned) > 0,
        )

    def keeping(self, wanted: np.ndarray) -> Groups:
        """Keep the entries of ``members`` that the mask marks; what is emptied goes."""
        sizes = np.bincount(self.owners[wanted], minlength=len(self))
        used = np.bincount(self.members[wanted], minlength=len(self.genes)) > 0
        rows, places, signs = self.list_entries[wanted[self.list_entries[:, 1]]].T
        filled = np.bincount(rows, minlength=len(self.lists)) > 0
        return replace(
            self,
            names=self.names[sizes > 0],
            ids=self.ids[sizes > 0],
            mondo=self.mondo[sizes > 0],
            origins=self.origins[sizes > 0],
            genes=self.genes[used],
            starts=np.concatenate([[0], np.cumsum(sizes[sizes > 0])]),
            members=_renumbered(self.members[wanted], used),
            predicted=self.predicted[wanted],
            lists=self.lists[filled].reset_index(drop=True),
            list_entries=np.column_stack(
                [_renumbered(rows, filled), _renumbered(places, wanted), signs]
            ),
            unsigned=self.unsigned[wanted],
        )

    def keeping_lists(self, wanted: np.ndarray) -> Groups:
        """Keep the rows of ``lists`` that the mask marks. A gene that only others gave goes."""
        entries = self.list_entries[wanted[self.list_entries[:, 0]]]
        listed = np.bincount(entries[:, 1], minlength=len(self.members)) > 0
        return replace(self, list_entries=entries).keeping(listed | self.unsigned)

    def of_origin(self, origin: str) -> Groups:
        """What one collection gave, also to groups that hold the lists of several."""
        own = replace(self, unsigned=self.unsigned & (self.origins == origin)[self.owners])
        return own.keeping_lists((self.lists["origin"] == origin).to_numpy(bool))


def _lists(pairs: pd.DataFrame, places: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """``lists`` and ``list_entries`` of rows that have a list, given their places as members."""
    keys = np.zeros(len(pairs), np.int64)
    for column in ("group", "list", "list_origin"):
        if column in pairs:
            codes, distinct = _sorted_codes(pairs[column])
            keys = keys * len(distinct) + codes
    _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
    first = pairs.iloc[firsts].reindex(columns=[*_LIST_COLUMNS.values()], fill_value="")
    lists = pd.DataFrame(first.to_numpy(object), columns=[*_LIST_COLUMNS], dtype=object)
    return lists, _entries(rows, places, pairs["sign"].to_numpy(np.int32))


def _entries(rows: np.ndarray, places: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Each member once a list, with the sign that most of its mentions have."""
    keys, repeats = np.unique(rows.astype(np.int64) << 32 | places, return_inverse=True)
    votes = np.sign(np.bincount(repeats, signs))
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF, votes]).astype(np.int32)


def _renumbered(places: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return (np.cumsum(kept, dtype=np.int32) - 1)[places]


def _sorted_codes(text: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = pd.factorize(text)
    distinct = np.asarray(distinct, object)
    order = np.argsort(distinct)
    return np.argsort(order)[codes], distinct[order]
