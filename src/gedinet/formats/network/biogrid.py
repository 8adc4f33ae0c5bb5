"""BioGRID's tab2 and tab3 files: one row for each piece of evidence."""

from __future__ import annotations

import numpy as np

from gedinet.base.errors import InputError
from gedinet.data.names import first_named, require_named
from gedinet.formats.files import InputFile
from gedinet.formats.network.cells import is_filled
from gedinet.formats.network.columns import tab_columns
from gedinet.formats.network.content import Network

_SYMBOLS = ("Official Symbol Interactor A", "Official Symbol Interactor B")
_HUMAN = "9606"


def is_biogrid(start: str) -> bool:
    return "\t".join(_SYMBOLS) in start.partition("\n")[0]


def read_biogrid(file: InputFile, start: str) -> Network:
    """Physical interactions within one organism: human if there are any, else the commonest."""
    header = start.partition("\n")[0].split("\t")
    wanted = {
        "first": require_named(header, _SYMBOLS[0], file.name),
        "second": require_named(header, _SYMBOLS[1], file.name),
        "type": first_named(header, ["experimentalsystemtype"]),
        "host": first_named(header, ["organismidinteractora", "organisminteractora"]),
        "guest": first_named(header, ["organismidinteractorb", "organisminteractorb"]),
    }
    found = tab_columns(file, {name: at for name, at in wanted.items() if at is not None}, "#")
    defaults = {"type": "physical", "host": _HUMAN, "guest": _HUMAN}
    found = found.assign(**{name: cell for name, cell in defaults.items() if name not in found})
    named = is_filled(found["first"]) & is_filled(found["second"]) & (found["first"] != _SYMBOLS[0])
    rows = found[named & (found["type"] == "physical") & (found["host"] == found["guest"])]
    if rows.empty:
        raise InputError(f"The gene network is empty: {file.name} has no physical interaction.")
    organism = _HUMAN if (rows["host"] == _HUMAN).any() else rows["host"].mode()[0]
    rows = rows[rows["host"] == organism]
    note = (
        f"{len(found) - len(rows):,} of {len(found):,} BioGRID rows are dropped: they are genetic "
        f"interactions, lack a symbol, or are not within the organism {organism}."
    )
    sources = (file.source("gene network"),)
    weights = np.ones(len(rows))
    return Network.from_edges(
        rows["first"], rows["second"], weights, "gene", notes=(note,), sources=sources
    )
