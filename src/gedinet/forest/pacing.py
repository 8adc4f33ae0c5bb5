"""Cutting long compiled work into short calls, between which it can be cancelled."""

import time
from collections.abc import Callable, Iterator

_SECONDS = 0.05


def short_steps(total: int, checkpoint: Callable[[], None]) -> Iterator[tuple[int, int]]:
    """Cover ``range(total)`` with starts and ends, each sized by how long the last one took."""
    start, size = 0, 1
    while start < total:
        began, end = time.perf_counter(), min(start + size, total)
        yield start, end
        taken = time.perf_counter() - began
        start, size = end, max(1, int(size * _SECONDS / max(taken, _SECONDS / 16)))
        checkpoint()
