"""The limit on an operation's schemas, in which a `$ref` can repeat a long description or list many times over."""

from remit.model.base import JsonObject
from remit.tools.results import Room, as_json

MAX_VALUES = 500_000
MAX_CHARACTERS = 10_000_000


def schema_room() -> Room:
    return Room(MAX_VALUES, MAX_CHARACTERS, "with each `$ref` written out, its schema")


def fitted(schema: JsonObject, room: Room) -> JsonObject:
    """The same schema. Raises ValueError if there is no room for it."""
    as_json(schema, room)
    return schema
