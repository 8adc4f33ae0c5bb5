"""The largest input that is read. Anything past a limit is refused before it fills the memory."""

from gedinet.base.errors import InputError

UNPACKED_BYTES = 4 * 2**30
LINE_CHARACTERS = 64 * 2**20
LINES = 10_000_000
CELLS = 400_000_000
SAMPLES = 20_000
FEATURES = 2_000_000
GROUPS = 100_000
ANNOTATIONS = 2_000

# Real tables pack to between a half and a fiftieth of their size.
_PACKING = 200
_ALWAYS_UNPACKED = 64 * 2**20


def require_at_most(count: int, limit: int, things: str, name: str) -> None:
    if count > limit:
        raise InputError(
            f"{name} has more than {limit:,} {things}, which is the limit; give a part of it."
        )


def require_unpackable(unpacked: int, packed: int, name: str) -> None:
    limit = min(UNPACKED_BYTES, max(_ALWAYS_UNPACKED, _PACKING * packed))
    require_at_most(unpacked, limit, "bytes when unpacked", name)
