"""The container for all that we store: a ZIP of JSON and plain arrays, never a pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from gedinet.base.errors import InputError

_HEADER = "header.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def pack(kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> bytes:
    """The same content always gives the same bytes. Text goes in ``header``, not in arrays."""
    layout, buffer = {}, io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            layout[name] = {"dtype": array.dtype.str, "shape": array.shape}
            archive.writestr(zipfile.ZipInfo(f"{name}.bin"), array.tobytes())
        text = json.dumps({"kind": kind, "format": version, "arrays": layout, "content": header})
        archive.writestr(zipfile.ZipInfo(_HEADER), text)
    return buffer.getvalue()


@contextmanager
def unpacked(
    data: bytes, kind: str, version: int
) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Yield the header and the arrays; whatever fails inside the block is reported as damage."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # We store without compression, so a larger claim is damage or a ZIP bomb.
            if sum(entry.file_size for entry in archive.infolist()) > 100 * len(data):
                raise ValueError("it claims to unpack to far more than its size")
            header = json.loads(archive.read(_HEADER))
            if header["kind"] != kind:
                raise InputError(f"This is a GediNET {header['kind']}, not a {kind}.")
            if header["format"] > version:
                raise InputError(
                    f"This {kind} has format {header['format']}, from a newer GediNET; "
                    "upgrade to open it."
                )
            arrays = {
                name: _array(archive.read(f"{name}.bin"), **layout)
                for name, layout in header["arrays"].items()
            }
        yield header["content"], arrays
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"This is not a GediNET {kind}, or it is damaged ({error}).") from error


def _array(data: bytes, dtype: str, shape: list[int]) -> np.ndarray:
    if np.dtype(dtype).kind not in "biuf":
        raise ValueError(f"an array has the type {dtype}")
    return np.frombuffer(data, dtype).reshape(shape).copy()
