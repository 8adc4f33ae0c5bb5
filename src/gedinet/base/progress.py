"""Progress and cancelling, which reach the core as one callback."""

from collections.abc import Callable
from contextvars import ContextVar

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is being done. It cancels by raising."""


def silent(_share: float, _doing: str) -> None:
    """The progress callback that shows nothing."""


download_progress: ContextVar[Progress] = ContextVar("download_progress", default=silent)
"""Where downloads report. A front sets it, since any reader may turn out to need a download."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that covers ``start`` to ``end`` of a larger job."""
    return lambda share, doing: progress(start + share * (end - start), doing)
