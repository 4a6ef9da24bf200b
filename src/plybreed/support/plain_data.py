"""JSON that can hold arrays, for checkpoints and for hashing a brain."""

import base64
import json
from typing import Any

import numpy as np

ARRAY_KEY = "base64"


def to_json(data: object, **options: Any) -> str:
    return json.dumps(data, default=_write_array, **options)


def from_json(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_read_array)


def _write_array(array: np.ndarray[Any, Any]) -> dict[str, Any]:
    text = base64.b64encode(array.tobytes()).decode()
    return {"type": array.dtype.str, "shape": array.shape, ARRAY_KEY: text}


def _read_array(fields: dict[str, Any]) -> Any:
    if fields.keys() != {"type", "shape", ARRAY_KEY}:
        return fields
    data = bytearray(base64.b64decode(fields[ARRAY_KEY]))
    return np.frombuffer(data, fields["type"]).reshape(fields["shape"])
