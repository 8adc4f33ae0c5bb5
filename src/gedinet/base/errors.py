"""The error that a user can act on, and help with wording it."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the value and the remedy, and is shown with no traceback."""


def listed(items: Iterable[object], limit: int = 5) -> str:
    """Quote the first few items: ``'a', 'b' and 3 more``."""
    quoted = [f"'{item}'" for item in items]
    shown = ", ".join(quoted[:limit])
    return shown if len(quoted) <= limit else f"{shown} and {len(quoted) - limit:,} more"
