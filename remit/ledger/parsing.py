"""Reading an entry's body as its event. Nothing else may know an older shape of a body."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import cache
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import AfterValidator, Field, InstanceOf, Strict, StrictStr, TypeAdapter, ValidationError, create_model

from remit.errors import RemitError
from remit.ledger.parts import DATA, ERASED, NAMED_DATA, OWN_WORDS, REDACTED
from remit.model.base import Json, JsonObject, Value
from remit.model.events import KINDS, ChainName, Event


class MalformedEntry(RemitError):
    """No release wrote it."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"an entry of the record is damaged: {problem}", help="`remit audit verify` says where")
        self.problem = problem


def parse_event(chain: ChainName, kind: str, body: Json, *, whole: bool = False) -> Event:
    """Raises MalformedEntry, and coerces nothing. The event shares its data with the body: treat both as read-only.

    Unless the body is known to be `whole`, ERASED or REDACTED may stand wherever data did, whatever the field's type:
    for a text, a number in `usage`, an object such as `inputs`, or a stretch of a list.
    """
    if (chain, kind) not in KINDS:
        raise MalformedEntry(f"this release knows no entry of the kind {kind!a:.100}")
    try:
        return _parser(KINDS[chain, kind], not whole)(body)
    except ValidationError as error:
        field = next(iter(error.errors()[0]["loc"]), "body")
        raise MalformedEntry(f"it is not a well-formed `{kind}` entry: it has no possible {field!s:.100}") from error


@cache
def _parser(event: type[Event], erasable: bool) -> Callable[[Json], Event]:
    return TypeAdapter(_stored(event, erasable)).validate_python


def _stored(shape: Any, erasable: bool) -> Any:
    """The type that takes only the JSON of a `shape`. Pydantic's strict mode takes that only as text, to copy it."""
    origin, inner = get_origin(shape), get_args(shape)
    if shape in (bool, int, float, str):
        return Annotated[shape, Strict()]
    if shape in (datetime, Decimal):
        return _or_gone(Annotated[StrictStr, AfterValidator(TypeAdapter(shape).validate_python)], erasable)
    if shape == JsonObject:
        return _or_gone(InstanceOf[JsonObject], erasable)  # not copied, so that a long history is held once
    if origin is dict:
        return _or_gone(GenericAlias(dict, (inner[0], _stored(inner[1], erasable))), erasable)
    if origin in (list, tuple):
        items = (item if item is ... else _or_gone(_stored(item, erasable), erasable) for item in inner)
        return GenericAlias(origin, tuple(items))
    if origin in (Union, UnionType):
        return Union[tuple(_stored(choice, erasable) for choice in inner)]  # noqa: UP007 (it is no annotation)
    if isinstance(shape, type) and issubclass(shape, Value):
        return _stored_value(shape, erasable)
    return shape


def _stored_value(value: type[Value], erasable: bool) -> Any:
    fields: dict[str, Any] = {}
    for name, field in value.model_fields.items():
        shape = _stored(field.annotation, erasable and name not in OWN_WORDS)
        fields[name] = (_or_gone(shape, erasable and name in DATA | NAMED_DATA), field.default)
    twin = create_model(value.__name__, __base__=Value, **fields)
    return Annotated[twin, AfterValidator(lambda read: value.model_construct(read.model_fields_set, **vars(read)))]


def _or_gone(shape: Any, erasable: bool) -> Any:
    if not erasable or shape is Any:
        return shape
    return Annotated[shape | Literal[ERASED, REDACTED], Field(union_mode="left_to_right")]
