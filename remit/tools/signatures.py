"""A function's signature as a schema, and JSON as the values that the function asks for."""

import inspect
import json
import typing
from collections.abc import Callable
from types import SimpleNamespace
from typing import Annotated, Any

from pydantic import ConfigDict, Field, PydanticUserError, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from remit.errors import Refused
from remit.model.base import Json, JsonObject
from remit.model.schema import closed, inlined
from remit.tools.decorators import Function
from remit.tools.results import as_receipt
from remit.tools.secrets import holds_mask, mask_in
from remit.tools.toolbox import ToolError

# From a call's arguments, operation id and receipt to the function's keyword arguments.
Binder = Callable[[JsonObject, str, Json], dict[str, Any]]
_GIVEN = ("operation_id", "args", "result")


class _Schemas(GenerateJsonSchema):
    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        """A number only, never text: conditions and limits do arithmetic on it."""
        bounds = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
        given: dict[str, Any] = dict(schema)
        return {"type": "number"} | {word: float(given[key]) for key, word in bounds.items() if key in given}


def arguments_of(function: Function) -> tuple[JsonObject, Binder]:
    """The schema of a tool's arguments, and how to convert them."""
    parameters = _parameters(function)
    wants_id = parameters.pop("operation_id", None) is not None
    # Fields go by alias, since an argument may have a name that pydantic keeps for itself.
    names = {f"field{index}": name for index, name in enumerate(parameters)}
    fields: dict[str, Any] = {}
    for field, name in names.items():
        parameter = parameters[name]
        annotation = Annotated[_resolve(function, parameter.annotation), Field(alias=name)]  # type: ignore[valid-type]
        fields[field] = (annotation, ... if parameter.default is parameter.empty else parameter.default)
    try:
        model = create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields)
        schema = closed(inlined(model.model_json_schema(schema_generator=_Schemas)))
    except PydanticUserError as error:
        raise ToolError(
            f"an argument of `{name_of(function)}` can't be given as JSON: {error.message.split('. ')[0]}",
            "use text, numbers, dates, enums, lists, dicts, dataclasses or pydantic models",
        ) from error
    adapter = TypeAdapter(model)

    def bind(args: JsonObject, operation_id: str, _result: Json) -> dict[str, Any]:
        converted = _convert(adapter, args, "the arguments")
        values = {name: getattr(converted, field) for field, name in names.items()}
        return values | {"operation_id": operation_id} if wants_id else values

    return schema, bind


def result_of(function: Function) -> JsonObject | None:
    """The schema of what it returns, where the annotation gives one."""
    annotation = inspect.signature(function).return_annotation
    try:
        adapter = TypeAdapter(_resolve(function, annotation))
        return inlined(adapter.json_schema(mode="serialization", schema_generator=_Schemas)) or None
    except (PydanticUserError, ToolError):
        return None


def helper_binder(function: Function, *, first: str) -> Binder:
    """For a lookup or an undo, which ask for things by name. A first parameter of any other name gets `first`."""
    wanted: dict[str, tuple[str, TypeAdapter[Any]]] = {}
    for position, (name, parameter) in enumerate(_parameters(function).items()):
        if name in _GIVEN or position == 0:
            try:
                adapter = TypeAdapter(_resolve(function, parameter.annotation))
            except PydanticUserError as error:
                raise ToolError(
                    f"`{name}` of `{name_of(function)}` can't be rebuilt from JSON",
                    "annotate it as a dict, a dataclass or a pydantic model",
                ) from error
            wanted[name] = (name if name in _GIVEN else first, adapter)
        elif parameter.default is parameter.empty:
            raise ToolError(
                f"Remit has nothing to give `{name_of(function)}` for `{name}`",
                "a lookup or an undo may ask for `operation_id`, `args` and `result`",
            )

    def bind(args: JsonObject, operation_id: str, result: Json) -> dict[str, Any]:
        given = {"operation_id": operation_id, "args": args, "result": result}
        return {
            name: _without_masks(_convert(adapter, given[what], f"`{name}`"), f"`{name}`")
            for name, (what, adapter) in wanted.items()
        }

    return bind


def name_of(function: Function) -> str:
    return str(getattr(function, "__name__", function))


def problems(error: ValidationError) -> str:
    """Without the values, which may be sensitive."""
    return "; ".join(
        f"{'.'.join(map(str, each['loc']))}: {each['msg']}" if each["loc"] else each["msg"] for each in error.errors()
    )


class _Withheld(dict[Any, Any]):
    """A result as an undo or a lookup is given it: without its masked fields, and loud about one that is asked for."""

    def __init__(self, whole: dict[Any, Any]) -> None:
        super().__init__()
        self._reasons: dict[Any, str] = {}
        for name, value in whole.items():
            try:
                self[_without_masks(name, "a key")] = _without_masks(value, f"the result's `{name}`")
            except Refused as refusal:
                self._reasons[name] = str(refusal)

    def __missing__(self, name: Any) -> Any:
        # Not `Refused`: the function is under way, and may have done something.
        raise ValueError(self._reasons[name]) if name in self._reasons else KeyError(name)

    def get(self, name: Any, default: Any = None, /) -> Any:
        return self[name] if name in self or name in self._reasons else default


def _without_masks(value: Any, what: str) -> Any:
    """An undo mostly needs an id, and not the token echoed beside it. Refuses a mask that can't be left out."""
    mask = mask_in(as_receipt(value))
    if mask is None:
        return value
    if isinstance(value, dict):
        return _Withheld(value)
    if isinstance(value, list):
        return [_without_masks(item, what) for item in value]
    raise Refused(holds_mask(what, mask))


def _convert(adapter: TypeAdapter[Any], value: Json, what: str) -> Any:
    try:
        return adapter.validate_json(json.dumps(value))
    except ValidationError as error:
        raise Refused(f"{what} did not fit the function's types: {problems(error)}") from error
    except Exception as error:  # from a validator of the user's; the function itself has still not been called
        raise Refused(f"{what} could not be converted: {error!r}") from error


def _parameters(function: Function) -> dict[str, inspect.Parameter]:
    parameters = dict(inspect.signature(function).parameters)
    for parameter in parameters.values():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ToolError(
                f"`{name_of(function)}` takes `{parameter}`, which can't be passed by name",
                "give each argument a name of its own, with no *, ** or /",
            )
    return parameters


def _resolve(function: Function, annotation: object) -> Any:
    if annotation is inspect.Parameter.empty:
        return Any
    holder = SimpleNamespace(__annotations__={"it": annotation})
    scope = getattr(inspect.unwrap(function), "__globals__", {})
    try:
        return typing.get_type_hints(holder, scope, include_extras=True)["it"]
    except Exception as error:
        raise ToolError(
            f"the annotation `{annotation}` of `{name_of(function)}` can't be resolved: {error}",
            "import or define the type at the top level of the module",
        ) from error
