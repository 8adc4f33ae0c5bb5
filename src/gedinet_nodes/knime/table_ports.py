"""Declared tables as KNIME's ports, schemas and tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import knime.extension as knext

from gedinet.base.table import Column, Table

if TYPE_CHECKING:
    import pandas as pd

_KNIME_TYPES = {str: knext.string, int: knext.int32, float: knext.double, bool: knext.bool_}
_ARROW_TYPES = {str: "string", int: "int32", float: "float64", bool: "bool"}


def output_table(name: str, table: Table) -> Callable[[type], Any]:
    """An output port whose help explains each column."""
    columns = "\n".join(f"- `{column.name}`: {column.help}" for column in table.columns)

    def add(node: Any) -> Any:
        node.output_tables = (table.name, *node.output_tables)
        return knext.output_table(name, f"{table.help}\n\n{columns}")(node)

    return add


def with_further(table: Table, names: Iterable[str], kind: type) -> Table:
    """The table with those of ``names`` that it lacks as its last columns."""
    further = [Column(name, kind, "") for name in names if name not in table.names]
    return replace(table, columns=(*table.columns, *further))


def schema(table: Table) -> knext.Schema:
    return knext.Schema([_KNIME_TYPES[column.kind]() for column in table.columns], table.names)


def to_knime(table: Table, frame: pd.DataFrame | None, row_ids: str | None = None) -> knext.Table:
    """``frame`` with the types that `schema` promised, even when it is empty or None.

    NaN and None become missing cells. ``row_ids`` names a column of unique text.
    """
    import pyarrow as pa

    rows = table.frame() if frame is None else frame

    def cells(name: str, kind: type) -> pa.Array:
        if rows[name].dtype == "category":
            return pa.array(rows[name].array).cast(_ARROW_TYPES[kind])
        # Through numpy, since KNIME refuses the chunks and large strings of Arrow-backed text.
        return pa.array(rows[name].to_numpy(), _ARROW_TYPES[kind], from_pandas=True)

    columns = {"<RowID>": cells(row_ids, str)} if row_ids else {}
    columns |= {column.name: cells(column.name, column.kind) for column in table.columns}
    return knext.Table.from_pyarrow(pa.table(columns))
