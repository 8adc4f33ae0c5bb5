"""Read any table, delimited or a workbook, as text cells under a header."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gedinet.base.errors import InputError
from gedinet.formats.files import InputFile, PathLike, find_file, first_text, text_blocks
from gedinet.formats.tables.delimited import split_text
from gedinet.formats.tables.grid import Grid
from gedinet.formats.tables.workbook import is_workbook, read_workbook
from gedinet.names.titles import family, name_key
from gedinet.prepare.numbers import is_number

_RULE = re.compile(r"^[-+=_*]{3,}$")
_NOT_A_COMMENT = r"^#(\d|N/?A$|NV$|[A-Z/0]+[!?]$)"  # a number, or a spreadsheet's error


@dataclass(frozen=True)
class TextTable:
    """Cells are trimmed text, never missing: an absent cell is empty."""

    name: str
    header: list[str]
    body: Grid
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.body)

    def column(self, place: int) -> np.ndarray:
        codes, distinct = self.coded(place)
        return distinct[codes]

    def coded(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """A column as codes into its distinct cells."""
        return self.body.coded(place)

    def frame(self) -> pd.DataFrame:
        columns = {place: self.column(place) for place in range(len(self.header))}
        return pd.DataFrame(columns, dtype=object).set_axis(self.header, axis=1)

    def without_header(self) -> "TextTable":
        """For a table whose first row turns out to be data; columns are numbered from 1."""
        first = pa.array([self.header], pa.list_(pa.string()))
        numbers = [str(place + 1) for place in range(len(self.header))]
        return replace(self, header=numbers, body=Grid((first, *self.body.blocks)))

    def first_columns(self, count: int) -> "TextTable":
        if count == len(self.header):
            return self
        return replace(self, header=self.header[:count], body=self.body.columns(0, int(count)))

    def require_no_long_row(self) -> None:
        """Cells beyond the header mean that a separator inside a name has shifted the row."""
        if row := _first_long_row(self.body, len(self.header)):
            raise InputError(
                f"The row that starts '{row[0][:60]}' in {self.name} has {len(row):,} cells but "
                f"the header has {len(self.header):,}; put quotes around cells that hold the "
                "separator, or complete the header."
            )

    def require_no_short_row(self) -> None:
        """Nobody can tell which value a short row lacks. A lone cell is a remark, and may stay."""
        lengths, width = self.body.lengths, len(self.header)
        short = lengths < width
        remarks = lengths == 1
        if short.sum() <= 20:
            for row in np.flatnonzero(short):
                cells = self.body.row(int(row))[1:]
                remarks[row] = all(" " in cell or cell.isalpha() or not cell for cell in cells)
        broken = short & ~remarks if remarks.mean() < 0.5 else short
        for row in np.flatnonzero(broken)[:1]:
            raise InputError(
                f"The row that starts '{self.body.row(int(row))[0][:60]}' in {self.name} "
                f"has {lengths[row]:,} cells but the header has {width:,}; complete it, or get the "
                "file again if it was cut short."
            )


def read_table(source: PathLike | InputFile, known: Collection[str] = ()) -> TextTable:
    """Read a table, skipping titles, comments and blank rows.

    ``known`` are column names that mark the header, in any case and spacing. The header of R's
    ``write.table``, which is one cell short, gets an empty first name.
    """
    file = source if isinstance(source, InputFile) else find_file(source)
    grid, notes = read_grid(file)
    return replace(table_of(grid, file.name, known), notes=tuple(notes))


def read_grid(file: InputFile) -> tuple[Grid, list[str]]:
    if is_workbook(file):
        return read_workbook(file)
    first_text(file)  # refuses a web page
    return split_text(text_blocks(file), file.name), []


def table_of(grid: Grid, name: str, known: Collection[str] = ()) -> TextTable:
    if not len(grid):
        raise InputError(f"{name} is empty; give a file with a table in it.")
    grid = _without_margin(_without_rules(grid))
    comments = _comments(grid)
    first = int(np.argmin(comments))
    as_wide = np.flatnonzero(grid.lengths[:first] == grid.lengths[first])
    if len(as_wide) and as_wide[-1] + 1 < first and grid.lengths[first] > 2:
        # Further comments may follow a header that is one of them, as in CTD's files.
        kept = ~np.isin(np.arange(len(grid)), range(as_wide[-1] + 1, first))
        grid, comments, first = grid.keeping(kept), comments[kept], int(as_wide[-1]) + 1
    # The last of the opening comments may be the header.
    skipped = max(first - 1, 0)
    head = grid.from_row(skipped).head(100)
    place, is_short = _find_header(head, {name_key(word) for word in known})
    header = [""] * is_short + head[place]
    header[0] = header[0].lstrip("# ")
    body = grid.keeping(~comments & (np.arange(len(grid)) > skipped + place))
    named = len(without_trailing_blanks(header))
    if named < len(header) and _first_long_row(body, named) is None:
        header = header[:named]
    return TextTable(name, header, body)


def without_trailing_blanks(row: list[str]) -> list[str]:
    return row[: next((n for n in range(len(row), 0, -1) if row[n - 1]), 1)]


def _first_long_row(grid: Grid, width: int) -> list[str] | None:
    """The first row that has something beyond ``width`` cells."""
    for block in grid.keeping(grid.lengths > width).blocks:
        beyond = pc.list_slice(block, width)
        filled = pc.not_equal(pc.utf8_trim_whitespace(beyond.flatten()), "")
        if pc.any(filled).as_py():
            return block[pc.list_parent_indices(beyond).filter(filled)[0].as_py()].as_py()
    return None


def _without_rules(grid: Grid) -> Grid:
    """Drop the lines of dashes or the like that set off a header."""
    ruled = np.zeros(len(grid), bool)
    firsts = pc.match_substring_regex(
        Grid(grid.blocks[:1]).column(0)[:100], _RULE.pattern
    ).to_numpy()
    for row in np.flatnonzero(firsts):
        ruled[row] = all(_RULE.match(cell) for cell in grid.row(int(row)) if cell)
    return grid if ruled.all() else grid.keeping(~ruled)


def _without_margin(grid: Grid) -> Grid:
    """Drop the empty columns to the left of a table."""
    indent = next((place for place, cell in enumerate(grid.row(0)[:20]) if cell), 0)
    margin = next((place for place in range(indent) if not _is_blank(grid, place)), indent)
    return grid.columns(margin) if 0 < margin < grid.lengths.min() else grid


def _comments(grid: Grid) -> np.ndarray:
    firsts = grid.column(0)
    marked = pc.starts_with(firsts, "#").to_numpy().copy()
    opening = int(np.argmin(np.append(marked, False)))
    marked[marked] = ~pc.match_substring_regex(firsts.filter(marked), _NOT_A_COMMENT).to_numpy()
    # Between comments and a header, even '#1' is one, as in cBioPortal's files.
    if 2 < opening < len(grid) and marked[: opening - 1].all():
        marked[opening - 1] |= not any(map(is_number, grid.row(opening)))
    return marked


def _is_blank(body: Grid, column: int) -> bool:
    return not pc.any(pc.not_equal(body.column(column), "")).as_py()


def _starts_with_one_of_many(row: list[str]) -> bool:
    """Like S1 in ``S1,S2,S3,``: R's short header, after a spreadsheet has padded it."""
    shapes = [family(cell) for cell in row[:200]]
    return bool(row[0]) and shapes[0] in shapes[1:]


def _find_header(head: list[list[str]], known: set[str]) -> tuple[int, bool]:
    """The first row that is as wide as the table, and whether it lacks the first name."""
    extents = [len(without_trailing_blanks(row)) for row in head]
    later = Counter(extent for extent in extents[len(head) // 3 :] if extent > 1)
    width = max(later, key=lambda extent: (later[extent], extent), default=1)

    def marks(row: list[str]) -> int:
        return sum(name_key(cell) in known for cell in row[:50] + row[50:][-50:])

    def heads(place: int) -> bool:
        """Whether a row is plainly a header: it has known names, or words above numbers."""
        row, below = head[place][1:200], head[min(place + 1, len(head) - 1)][1:200]
        has_words = not any(map(is_number, row)) and any(map(is_number, below))
        return has_words or marks(head[place]) > 0

    for place, row in enumerate(head[:-1]):
        filled = sum(map(bool, row))
        fits = extents[place] in (width, len(head[-1]))
        if row[0].startswith("#") and (not fits or heads(place + 1)):
            continue
        if width > 3 and extents[place] == width - 1 and filled > width / 2:
            lengths = {len(other) for other in head[place + 1 :]}
            if len(row) < min(lengths) or not heads(place + 1):
                is_short = len(row) + 1 in lengths and len(row) not in lengths
                return place, is_short or _starts_with_one_of_many(row)
        if len(row) == filled == width - 1 and not heads(place + 1) and (filled > 1 or marks(row)):
            return place, True
        # Two cells above a table of two columns may be a title with a comma in it.
        outranked = width <= 3 and not marks(row) and marks(head[place + 1]) > 1
        if extents[place] >= width and filled >= max(width / 2, 1) and not outranked:
            return place, False
    return 0, False
