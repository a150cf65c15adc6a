"""What all values have in common: immutability and a canonical digest."""

import hashlib
from typing import Any, TypeAlias

import rfc8785
from pydantic import BaseModel, ConfigDict

# What json.loads returns. Not pydantic's JsonValue, which would copy every large result on each validation.
Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def digest(value: Json) -> str:
    """SHA-256 of the value's RFC 8785 form."""
    return hashlib.sha256(rfc8785.dumps(value)).hexdigest()
