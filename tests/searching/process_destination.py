"""The system that the tools act on. It keeps its own log of every call that reaches it."""

from typing import NamedTuple


class Declined(Exception):
    """Nothing happened, and the caller is told so."""


class Arrival(NamedTuple):
    operation: str
    tool: str
    args: dict
    undoes: str | None
    landed: bool
    refused: bool = False


class Destination:
    def __init__(self):
        self.clear()

    def clear(self):
        self.log, self.flags = [], set()
        self.faults = []  # for the next calls: "refuse", "fail before" or "fail after"

    def take(self, operation, tool, args, *, undoes=None, idempotent=False):
        known = idempotent and self.receipt(operation)
        fault = self.faults.pop(0) if self.faults and not known else None
        landed = not known and fault in (None, "fail after")
        self.log.append(Arrival(operation, tool, args, undoes, landed, refused=fault == "refuse"))
        if fault == "refuse":
            raise Declined("not today")
        if fault:
            raise ConnectionError(f"{fault} the write")
        return self.receipt(operation)

    def receipt(self, operation):
        return next(({"id": operation} for one in self.log if one.landed and one.operation == operation), None)

    def standing(self):
        undone = {one.undoes for one in self.log if one.landed}
        return [one for one in self.log if one.landed and not one.undoes and one.operation not in undone]


DESTINATION = Destination()
