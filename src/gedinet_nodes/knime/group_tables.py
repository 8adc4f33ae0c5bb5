"""Groups as an ordinary KNIME table, and back."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import knime.extension as knext

from gedinet.base.table import Column, Table
from gedinet.data.tables import OF_SIGNED_LISTS
from gedinet_nodes.knime.origins import ABOUT, with_origin, without_origin
from gedinet_nodes.knime.table_ports import schema, to_knime

if TYPE_CHECKING:
    from gedinet.data.groups import Groups

MEMBERS = Table(
    "members",
    "One row for each gene of each group, and of each of its signed lists.",
    (
        Column("group", str, "The disease, or whatever else names the group."),
        Column("gene", str, "The gene."),
        Column("group_id", str, "The group's identifier, if it has one."),
        Column("predicted", bool, "Whether a network suggested the gene."),
        Column("mondo", str, "The Mondo id of the group's disease, if it is known."),
        Column("origin", str, "The collection that the group came from."),
        *OF_SIGNED_LISTS,
        ABOUT,
    ),
)

GROUPS_INPUT = knext.input_table(
    "Groups",
    "One row for each gene of each disease, from the Disease Groups Reader or any other node. "
    "Columns such as group and gene, or diseaseName and geneSymbol, are found by name.",
)


def groups_table(groups: Groups, reading: dict[str, Any] | None = None) -> knext.Table:
    """The table `MEMBERS`."""
    frame = groups.pairs(categorical=True).rename(columns={"id": "group_id"})
    return to_knime(MEMBERS, with_origin(frame, groups, reading=reading or {}))


def groups_in(table: knext.Table, **options: Any) -> Groups:
    from gedinet.data.groups import Groups
    from gedinet.formats.groups.read import groups_from_frame

    if [(c.name, c.ktype) for c in table.schema] == [(c.name, c.ktype) for c in schema(MEMBERS)]:
        # A reader's table may have millions of rows, of a few thousand names.
        frame = table.to_pyarrow().select(MEMBERS.names).to_pandas(strings_to_categorical=True)
    else:
        frame = table.to_pandas()
    frame, origin, _ = without_origin(frame)
    if origin and not any(options.values()):
        return Groups.from_pairs(frame.rename(columns={"group_id": "id"}), **origin)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))
    groups = groups_from_frame(frame, **options)
    notes = tuple(dict.fromkeys([*origin.get("notes", ()), *groups.notes]))
    return replace(groups, notes=notes, sources=(*origin.get("sources", ()), *groups.sources))
