"""Write a KNIME ``.table`` cell by cell, as knime-core's ``DefaultTableStoreWriter`` does."""

import gzip
import struct
from xml.sax.saxutils import quoteattr
from zipfile import ZipFile

import pyarrow as pa

CLASSES = ["StringCell", "DoubleCell", "IntCell", "LongCell", "BooleanCell"]


def _text(text):
    units = struct.iter_unpack(">H", text.encode("utf-16-be"))
    body = "".join(chr(unit) for (unit,) in units).encode("utf-8", "surrogatepass")
    body = body.replace(b"\0", b"\xc0\x80")
    if len(body) < 0xFFFF:
        return struct.pack(">H", len(body)) + body
    return struct.pack(">Hq", 0xFFFF, len(body)) + body


def _cell(value):
    if value is None:
        return b"\x80"
    if isinstance(value, str):
        return b"\x82" + _text(value)
    if isinstance(value, float):
        return b"\x83" + struct.pack(">d", value)
    if isinstance(value, bool):
        return b"\x86" + bytes([value])
    if abs(value) < 2**31:
        return b"\x84" + struct.pack(">i", value)
    return b"\x85" + struct.pack(">q", value)


def row_bytes(row_id, cells):
    blocks = [_text(row_id), *map(_cell, cells)]
    return b"".join(b.replace(b"b", b"bb").replace(b"a", b"ba") + b"a" for b in blocks) + b"\x83"


def packed(data, compression):
    if compression != "Snappy":
        return gzip.compress(data, mtime=0) if compression == "Gzip" else data
    pieces = (data[start : start + 2**15] for start in range(0, len(data), 2**15))
    blocks = (pa.compress(piece, "snappy", asbytes=True) for piece in pieces)
    header = b"\x82SNAPPY\0" + struct.pack(">ii", 1, 1)
    return header + b"".join(struct.pack(">i", len(block)) + block for block in blocks)


def _entry(key, value):
    return f'<entry key="{key}" value={quoteattr(str(value))}/>'


def _configs(prefix, key, values):
    entries = enumerate(_entry(key, value) for value in values)
    return "".join(f'<config key="{prefix}{place}">{entry}</config>' for place, entry in entries)


def members(columns, rows, compression="Snappy"):
    """The files of the ZIP. ``rows`` maps each row ID to its cells."""
    spec = _entry("number_columns", len(columns)) + _configs("column_spec_", "column_name", columns)
    meta = (
        _entry("table.size", len(rows))
        + _entry("container.format", "org.knime.core.data.container.DefaultTableStoreFormat")
        + _entry("container.compression", compression)
        + _configs("element_", "class", (f"org.knime.core.data.def.{name}" for name in CLASSES))
    )
    return {
        "spec.xml": f"<config>{spec}</config>".encode(),
        "meta.xml": f"<config>{meta}</config>".encode(),
        "data.bin": packed(b"".join(row_bytes(*row) for row in rows.items()), compression),
    }


def write_table(path, files):
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
