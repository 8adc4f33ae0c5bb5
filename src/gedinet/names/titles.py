"""Compare the names of columns and labels as people type them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from gedinet.base.errors import InputError, listed

_PUNCTUATION = re.compile(r"[\W_]+")
# How people and programs write that a cell is empty, in lower case.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "<na>", "?", ".", "-", "--", "---", "–", "—"}
    | {"#n/a", "#na", "#nv", "#div/0!", "#num!", "#value!"}
)
_NO_NAME = MISSING - {"na", "nan"} | {"none", "--control"}


def words(text: str) -> tuple[str, ...]:
    """Spell out a long list of names without a line for each."""
    return tuple(text.split())


def name_key(name: object) -> str:
    """The same for ``Gene Symbol``, ``gene_symbol`` and ``geneSymbol``."""
    key = str(name).casefold()
    return key if key.isalnum() else _PUNCTUATION.sub("", key)


def name_keys(names: Collection[str]) -> list[str]:
    """`name_key` of each, which is quick for the many names of genes."""
    keys = re.sub(r"[^\w\0]+|_", "", "\0".join(names).casefold()).split("\0")
    return keys if len(keys) == len(names) else [*map(name_key, names)]


def label_key(label: str) -> str:
    """Ignores letter case and spacing, but keeps ER+ and ER- apart. Empty for no value."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return "" if key in MISSING else re.sub(r"^(-?\d+)[.,]0+$", r"\1", key)


def family(name: str) -> str:
    """The same for names that differ only in their numbers, such as ``WT_1`` and ``WT_12``."""
    return re.sub(r"\d+", "0", name)


def is_name(cell: str) -> bool:
    """False for a missing gene or disease. NA and nan are genes of the fly."""
    return cell.lower() not in _NO_NAME


def first_named(names: Iterable[str], keys: Sequence[str]) -> int | None:
    """The place of the name that has the earliest of ``keys``."""
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        places.setdefault(name_key(name), place)
    return next((places[key] for key in keys if key in places), None)


def require_named(names: Collection[str], wanted: str, owner: str) -> int:
    """The place of the column that the user named."""
    place = list(names).index(wanted) if wanted in names else None
    place = first_named(names, [name_key(wanted)]) if place is None else place
    if place is None:
        choices = f"choose from {listed(names, 20)}" if len(names) else "it has none to choose"
        raise InputError(f"{owner} has no column '{wanted}'; {choices}.")
    return place


def split_choices(text: str, known: Collection[str]) -> list[str]:
    """The keys of labels given with commas between; a ``known`` key may hold commas itself."""
    tight = {re.sub(" ?, ?", ",", key): key for key in known}
    pieces, found, start = [label_key(piece) for piece in text.split(",")], [], 0
    while start < len(pieces):
        ends = range(len(pieces), start, -1)
        end = next((e for e in ends if ",".join(pieces[start:e]) in tight), start + 1)
        joined = ",".join(pieces[start:end])
        found.append(tight.get(joined, joined))
        start = end
    return [key for key in dict.fromkeys(found) if key]
