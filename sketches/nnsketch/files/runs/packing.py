"""Arrays and data as JSON values, exactly."""

import base64
import dataclasses
import zlib
from functools import lru_cache
from math import prod
from typing import Any, get_type_hints

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from nn_core.data import Array, Data, Glyphs, Table
from nn_core.errors import require_memory

READABLE_SIZE = 10_000  # smaller arrays of a run's state are written as plain numbers


def pack(array: Array, readable: bool = False) -> Any:
    if readable and array.size <= READABLE_SIZE:
        return array.tolist()
    little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    packed = base64.b64encode(zlib.compress(little.tobytes(), 1)).decode()
    return {"type": array.dtype.name, "shape": array.shape, "packed": packed}


def unpack(value: Any) -> Array:
    """The array that `pack` wrote. Raises ValueError unless it is all finite numbers."""
    if isinstance(value, dict):
        kind = np.dtype(str(value["type"])).newbyteorder("<")
        size = prod(int(length) for length in value["shape"]) * kind.itemsize
        require_memory(size, "this is not a run that nnsketch saved")
        raw = zlib.decompressobj().decompress(base64.b64decode(value["packed"]), max(size, 1))
        value = np.frombuffer(raw, kind).reshape(value["shape"])
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise ValueError("an array holds something other than finite numbers")
    return array


@lru_cache(maxsize=3)  # the window saves the same data again and again
def pack_data(data: Data) -> dict[str, Any] | None:
    if data is None:
        return None
    fields = {field.name: getattr(data, field.name) for field in dataclasses.fields(data)}
    packed = {
        name: pack(value) if isinstance(value, np.ndarray) else to_jsonable_python(value)
        for name, value in fields.items()
        if value is not None
    }
    return {"kind": "table" if isinstance(data, Table) else "letters", **packed}


def unpack_data(value: dict[str, Any] | None) -> Data:
    if value is None:
        return None
    kind = {"table": Table, "letters": Glyphs}[value["kind"]]
    fields: dict[str, Any] = {
        field.name: unpack(value[field.name])
        if field.type in (Array, Array | None)
        else TypeAdapter(get_type_hints(kind)[field.name]).validate_python(value[field.name])
        for field in dataclasses.fields(kind)
        if field.name in value or field.default is dataclasses.MISSING
    }
    data: Table | Glyphs = kind(**fields)
    if isinstance(data, Glyphs) and (data.pixels.ndim, len(data.pixels)) != (3, len(data.labels)):
        raise ValueError("its letters and their labels do not match")
    return data
