"""A document as a zip of JSON and .npy. All arrays of one type share a member, so there are only ever a few."""

import json
import math
import zipfile
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from learnerapp.common.invariants import require
from learnerapp.storage.codec import Document

_HEADER, _RECORDS, _ARRAYS = "header.json", "records.json", "arrays.json"
_TYPES = {np.dtype(code).name: np.dtype(code).newbyteorder("<") for code in "?bBhHiIqQefd"}
_BLOCK_BYTES = 1 << 22
_HEADER_BYTES = 1 << 16


def write_archive(stream: IO[bytes], header: dict[str, Any], document: Document) -> None:
    """Nothing is compressed: measurements barely shrink, and saving then takes no longer than copying."""
    by_type: dict[str, list[NDArray[Any]]] = {}
    listed = []
    for array in document.arrays:
        name = array.dtype.name
        by_type.setdefault(name, []).append(array)
        listed.append({"type": name, "shape": array.shape})
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header))
        archive.writestr(zipfile.ZipInfo(_RECORDS), _lines(document.records))
        archive.writestr(zipfile.ZipInfo(_ARRAYS), _lines(listed))
        for name, arrays in by_type.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                member.write(_npy_header(_TYPES[name], sum(array.size for array in arrays)))
                for block in _blocks(arrays, _TYPES[name]):
                    member.write(block)


def _lines(entries: list[dict[str, Any]]) -> str:
    # One call for each entry, because json holds the interpreter's lock for the whole of a call.
    dump = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
    return "[\n" + ",\n".join([dump(entry) for entry in entries]) + "\n]\n"


def _npy_header(dtype: np.dtype[Any], size: int) -> bytes:
    """Always the same bytes, so that reading can compare them and need not parse what a file claims."""
    text = f"{{'descr': '{dtype.str}', 'fortran_order': False, 'shape': ({size},), }}".ljust(117) + "\n"
    return npy.magic(1, 0) + len(text).to_bytes(2, "little") + text.encode()


def _blocks(arrays: list[NDArray[Any]], dtype: np.dtype[Any]) -> Iterator[bytearray]:
    """Large arrays in pieces and small ones together: each write has to win the interpreter's lock back."""
    block = bytearray()
    for array in filter(np.size, map(np.atleast_1d, arrays)):
        step = max(1, _BLOCK_BYTES * len(array) // array.nbytes)
        for start in range(0, len(array), step):
            block += array[start : start + step].astype(dtype, copy=False).tobytes()
            if len(block) >= _BLOCK_BYTES:
                yield block
                block = bytearray()
    yield block


def read_header(archive: zipfile.ZipFile) -> dict[str, Any]:
    """Empty for a zip that this app did not write."""
    if _HEADER not in archive.namelist():
        return {}
    require(archive.getinfo(_HEADER).file_size <= _HEADER_BYTES, "the header is too long")
    header = _read_json(archive, _HEADER)
    return header if isinstance(header, dict) else {}


def read_document(archive: zipfile.ZipFile) -> Document:
    listed = _read_json(archive, _ARRAYS)
    require(isinstance(listed, list) and all(map(_describes_array, listed)), "the list of arrays is malformed")
    pools = {}
    for name in {entry["type"] for entry in listed}:
        shapes = [entry["shape"] for entry in listed if entry["type"] == name]
        pools[name] = iter(_read_arrays(archive, name, shapes))
    return Document(_read_json(archive, _RECORDS), [next(pools[entry["type"]]) for entry in listed])


def _describes_array(entry: Any) -> bool:
    if not (isinstance(entry, dict) and str(entry.get("type")) in _TYPES and isinstance(entry.get("shape"), list)):
        return False
    return len(entry["shape"]) <= 4 and all(type(length) is int and 0 <= length < 2**40 for length in entry["shape"])


def _read_arrays(archive: zipfile.ZipFile, name: str, shapes: list[list[int]]) -> list[NDArray[Any]]:
    dtype, size = _TYPES[name], sum(map(math.prod, shapes))
    header = _npy_header(dtype, size)
    with _open(archive, f"{name}.npy") as member:
        stored = archive.getinfo(member.name).file_size
        require(stored == len(header) + size * dtype.itemsize and member.read(len(header)) == header, "sizes disagree")
        arrays = [np.empty(shape, dtype) for shape in shapes]
        for array in arrays:
            raw = array.reshape(-1).view(np.uint8)
            for start in range(0, len(raw), _BLOCK_BYTES):
                block = raw[start : start + _BLOCK_BYTES]
                block.data[:] = member.read(len(block))
            require(name != "bool" or (raw <= 1).all(), "a flag is neither true nor false")
    return arrays


def _read_json(archive: zipfile.ZipFile, name: str) -> Any:
    with _open(archive, name) as member:
        # Without a length, read() would unpack all that the member holds, whatever size it declares.
        return json.loads(member.read(archive.getinfo(name).file_size + 1))


def _open(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    require(name in archive.namelist(), f"{name} is missing")
    # zipfile puts no bound on what a block of bzip2 or LZMA unpacks to.
    require(archive.getinfo(name).compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "unknown compression")
    return archive.open(name)
