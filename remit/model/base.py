"""What all values have in common: immutability and a canonical digest."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeAlias

import jiter
import rfc8785
from pydantic import BaseModel, ConfigDict

from remit.model.numbers import exact_float

# What json.loads returns. Not pydantic's JsonValue, which would copy every large result on each validation.
Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def read_json(data: bytes, number: Callable[[str], Json] = exact_float) -> Json:
    """Raises ValueError, also for a number that would be rounded, and for a key that is given twice."""
    jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=True)
    return json.loads(data, parse_float=number)


def digest(value: Json) -> str:
    """SHA-256 of the value's RFC 8785 form."""
    return hashlib.sha256(rfc8785.dumps(value)).hexdigest()


class Part(BaseModel):
    """Of a run's progress. An unknown key is refused: a renamed `in_doubt` would send an effect twice."""

    model_config = ConfigDict(extra="forbid")
