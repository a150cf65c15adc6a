"""What a tool declares about itself. A contract pins this."""

import json
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import PrivateAttr

from remit.model.base import JsonObject, Value

DEFAULT_TIMEOUT = 30.0
ANY = "*"  # in a path: each value of a map

Change = Literal["strip", "lower", "upper", "custom"]  # `custom` is a validator, which may do anything


class Recovery(Value):
    """What can be done when nobody knows whether a call landed."""

    timeout: float = DEFAULT_TIMEOUT
    idempotent: bool = False
    lookup: bool = False
    settle: float | None = None

    @property
    def is_automatic(self) -> bool:
        """Whether Remit can settle an unknown outcome without a person."""
        return self.idempotent or self.lookup


class ToolSpec(Value):
    name: str
    kind: Literal["read", "effect"]
    description: str = ""
    parameters: JsonObject  # JSON Schema of the arguments, without operation_id
    returns: JsonObject | None = None  # JSON Schema of the result, where known
    recovery: Recovery = Recovery()
    undo: Recovery | None = None  # None: irreversible
    resource: str | None = None  # CEL over args, naming what to lease
    changes: tuple[str, ...] | None = None  # None: any fact
    predicts: dict[str, str] = {}  # fact -> CEL for its value afterwards
    sensitive: tuple[str, ...] = ()  # arguments that can be redacted from the record
    # A function is given its parameters' defaults whether or not a call names them, so the call shows them too.
    shows_defaults: bool = False
    # What a function's annotations do to an argument that its schema does not say, by path, such as `order.iban`.
    converts: dict[str, tuple[Change, ...]] = {}
    decimals: tuple[str, ...] = ()  # its `Decimal` parameters, which take more digits than a double has, as text
    takes_context: bool = False  # so the same arguments may get another answer in another run
    in_agent: bool = False  # an agent's own: its calls are made in that agent's process

    _zone: str | None = PrivateAttr(None)

    @property
    def zone(self) -> ZoneInfo | None:
        """In which its date-time arguments are read and written. A contract gives its tools its own."""
        return ZoneInfo(self._zone) if self._zone else None

    def in_zone(self, zone: str) -> "ToolSpec":
        if zone == self._zone or '"date-time"' not in json.dumps(self.parameters):
            return self
        zoned = self.model_copy()
        zoned._zone = zone
        return zoned

    @property
    def irreversible(self) -> bool:
        return self.kind == "effect" and self.undo is None
