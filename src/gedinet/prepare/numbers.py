"""Turn text cells into numbers, as people in any country write them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gedinet.base.errors import InputError
from gedinet.names.titles import MISSING

# These words may be labels, but not values.
_MISSING = pa.array([*MISSING, "none", "nd", "n.d.", "missing"])
_NUMBER = r"^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_GAP = "[ '’\xa0\u202f\u2009]"
_DIGITS = re.compile(rf"[-+]?(\d{{1,3}}({_GAP}\d{{3}})+([.,]\d+)?|[\d.,]*\d([eE][-+]?\d+)?)")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_SHOWS = {
    ".": re.compile(r"(\d*|\d{1,3}(,\d{3})+)\.\d+([eE][-+]?\d+)?|\d{1,3}(,\d{3}){2,}"),
    ",": re.compile(r"(\d*|\d{1,3}(\.\d{3})+),\d+([eE][-+]?\d+)?|\d{1,3}(\.\d{3}){2,}"),
}
_HUNDREDS = re.compile(r"[1-9]\d\d([.,]\d+)?")
SAMPLED_CELLS = 3000
_OTHER = {".": ",", ",": "."}


@dataclass(frozen=True)
class Notation:
    """``grouped`` says that the other mark may set off thousands."""

    decimal: str = "."
    grouped: bool = False


def is_number(cell: str) -> bool:
    return _DIGITS.fullmatch(cell) is not None


def numbers_of(
    cells: pa.Array | pa.ChunkedArray | list[str], name: str, decimal: str = "auto"
) -> tuple[np.ndarray, np.ndarray]:
    """`parse_numbers` for one column, which shows its own notation."""
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    cells = pa.array(cells, pa.string()) if isinstance(cells, list) else cells
    sample = cells[:: len(cells) // SAMPLED_CELLS + 1].to_pylist()
    return parse_numbers(cells, find_notation(sample, decimal, name))


def find_notation(sample: Iterable[str], choice: str, name: str) -> Notation:
    """Tell the decimal mark from a sample of cells, unless the user chose it."""
    if choice != "auto":
        return Notation("." if choice == "point" else ",", grouped=True)
    cells = [re.sub(_GAP, "", cell).lstrip("-+−") for cell in sample]
    unclear = [match for cell in cells if (match := _EITHER.fullmatch(cell))]
    clear = [cell for cell in cells if not _EITHER.fullmatch(cell)]
    votes = {mark: sum(bool(p.fullmatch(cell)) for cell in clear) for mark, p in _SHOWS.items()}
    # Where no value has hundreds, a stray 8,123 is a slip and not eight thousand.
    grouped = any(map(_HUNDREDS.fullmatch, cells))
    voted = max(votes, key=votes.__getitem__)
    mark = Counter(match[1] for match in unclear).most_common(1)[0][0] if unclear else voted
    has_millions = any(c.count(_OTHER[voted]) > 1 and _SHOWS[voted].fullmatch(c) for c in clear)
    if not unclear or votes[voted] > (0 if mark == voted or has_millions else len(unclear) / 20):
        return Notation(voted, grouped or has_millions)
    # All that is left: numbers like 1,234 and whole ones. Counts have many of the latter.
    whole = [len(cell) for cell in clear if cell.isdecimal()]
    if whole.count(3) <= len(unclear) / 50:
        return Notation(mark)
    is_habit = len(unclear) >= (2 if mark == "," else 5)
    if is_habit and whole.count(3) >= len(unclear) / 4 and max(whole) == 3:
        return Notation(_OTHER[mark], grouped=True)
    raise InputError(
        f"In {name}, '{unclear[0][0]}' may be a decimal fraction or have a thousands separator; "
        "give ‹decimal=point› or ‹decimal=comma›."
    )


def parse_numbers(cells: pa.Array, notation: Notation) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number or NaN, and whether it is a word: neither a number nor missing."""
    if not len(cells):
        return np.zeros(0), np.zeros(0, bool)
    if notation.decimal == ",":
        for old, new in ((".", "\0"), (",", "."), ("\0", ",")):
            cells = pc.replace_substring(cells, old, new)
    odd, wordy = _not_plain(cells), np.zeros(len(cells), bool)
    # Marking the odd cells as absent spares a copy of all the others.
    valid = np.packbits(np.append(np.zeros(cells.offset, bool), ~odd), bitorder="little")
    buffers = [pa.py_buffer(valid), *cells.buffers()[1:]]
    plain = pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
    try:
        numbers = np.frombuffer(pc.cast(plain, pa.float64()).buffers()[1], float, len(cells))
    except pa.ArrowInvalid:  # such as 1.2.3
        return _parse_any(cells, notation.grouped)
    places = np.flatnonzero(odd)
    numbers[places], wordy[places] = _parse_any(cells.take(places), notation.grouped)
    return numbers, wordy


def _not_plain(cells: pa.Array) -> np.ndarray:
    """Nearly all cells are digits and a point, after any minus, and need no pattern."""
    _, offsets, data = cells.buffers()
    offsets = np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1]
    codes = np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]]
    offsets = offsets - offsets[0] if offsets[0] else offsets
    lengths = np.diff(offsets)
    odd = lengths == 0
    lone = np.flatnonzero(lengths == 1)
    odd[lone] = codes[offsets[lone]] < ord("0")
    others = np.subtract(codes, ord("0"), dtype=np.uint8)
    others = np.greater(others, 9, out=others.view(bool))
    others &= codes != ord(".")
    if np.count_nonzero(others) > len(cells) / 20:
        starts = offsets[:-1][~odd]
        others[starts] &= codes[starts] != ord("-")
    odd[np.searchsorted(offsets, np.flatnonzero(others).astype(np.int32), "right") - 1] = True
    return odd


def tidy(cells: pa.Array) -> pa.Array:
    """Drop surrounding spaces, and the apostrophe that keeps text from being a formula."""
    cells = pc.utf8_trim(cells, " \t\n\r\xa0\u200b\ufeff\u202f\u3000")
    if pc.any(pc.starts_with(cells, "'")).as_py():
        cells = pc.replace_substring_regex(cells, "^'([-=+@])", r"\1")
    return cells


def _parse_any(cells: pa.Array, grouped: bool) -> tuple[np.ndarray, np.ndarray]:
    cells = pc.ascii_lower(pc.replace_substring(tidy(cells), "−", "-"))
    mark = f"(,|{_GAP})" if grouped else _GAP
    spaced = pc.match_substring_regex(cells, rf"^[-+]?[1-9]\d{{0,2}}({mark}\d{{3}})+(\.\d*)?$")
    if pc.any(spaced).as_py():
        cells = pc.if_else(spaced, pc.replace_substring_regex(cells, mark, ""), cells)
    is_number = pc.match_substring_regex(cells, _NUMBER)
    numbers = pc.cast(pc.if_else(is_number, cells, "nan"), pa.float64())
    known = pc.or_(is_number, pc.is_in(cells, _MISSING))
    return numbers.to_numpy(zero_copy_only=False, writable=True), ~known.to_numpy(
        zero_copy_only=False
    )
