"""A function's signature as a schema, and JSON as the values that the function asks for."""

import inspect
import json
import re
import typing
import warnings
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any

from pydantic import ConfigDict, Field, PydanticUserError, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from remit.errors import Refused
from remit.model.base import Json, JsonObject
from remit.model.schema import closed, inlined, parts_of
from remit.model.tools import ANY, Change
from remit.tools.context import Context, ContextInArgument
from remit.tools.decorators import Function
from remit.tools.results import as_receipt
from remit.tools.secrets import holds_mask, mask_in
from remit.tools.toolbox import ToolError

# From a call's arguments, context and receipt to the function's keyword arguments.
Binder = Callable[[JsonObject, Context, Json], dict[str, Any]]
_GIVEN = ("operation_id", "args", "result")
_CHANGES = "x-changes"
_OFFSET = re.compile(r"(?:Z|[-+]\d\d:\d\d)\Z")


class Schemas(GenerateJsonSchema):
    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        """A number only, never text: conditions and limits do arithmetic on it."""
        bounds = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
        given: dict[str, Any] = dict(schema)
        return {"type": "number"} | {word: float(given[key]) for key, word in bounds.items() if key in given}


class _Changes(Schemas):
    """Adds to each part of a schema what pydantic does to its value."""

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        found, changes = super().generate_inner(schema), []
        if schema["type"] == "str":
            for change, key in (("strip", "strip_whitespace"), ("lower", "to_lower"), ("upper", "to_upper")):
                if schema.get(key, getattr(self._config, f"str_{key}")):
                    changes.append(change)
        elif schema["type"].startswith("function-") or schema.get("post_init") or schema.get("custom_init"):
            function = schema.get("function", {}).get("function")
            if not (getattr(function, "__module__", None) or "").startswith(("pydantic", "pathlib", "ipaddress")):
                changes.append("custom")
        return found | {_CHANGES: [*found.get(_CHANGES, ()), *changes]} if changes else found


def _changes_in(schema: Json, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Change]]:
    for part in parts_of(schema):
        yield from ((".".join(path), change) for change in part.get(_CHANGES, ()))
        for name, field in part.get("properties", {}).items():
            yield from _changes_in(field, (*path, name))
        yield from _changes_in(part.get("additionalProperties"), (*path, ANY))
        for item in (part.get("items"), *part.get("prefixItems", ())):
            yield from _changes_in(item, path)


class Arguments:
    """A tool's arguments: their schema, and how to convert them. Conversion raises `Refused`."""

    def __init__(self, function: Function) -> None:
        self._filled = _FilledIn(function)
        self.takes_context = bool(self._filled.contexts)
        parameters = {name: one for name, one in _parameters(function).items() if name not in self._filled.names}
        # Fields go by alias, since an argument may have a name that pydantic keeps for itself.
        self._names = {name: f"field{index}" for index, name in enumerate(parameters)}
        self._fields: dict[str, Any] = {}
        for name, parameter in parameters.items():
            annotation = Annotated[_resolve(function, parameter.annotation), Field(alias=name)]  # type: ignore[valid-type]
            default = ... if parameter.default is parameter.empty else parameter.default
            self._fields[self._names[name]] = (annotation, default)
        self.decimals = tuple(name for name, field in self._names.items() if _is(Decimal, self._fields[field][0]))
        try:
            model = create_model("Arguments", __config__=ConfigDict(extra="forbid"), **self._fields)
            self.schema = closed(inlined(model.model_json_schema(schema_generator=Schemas)))
        except ContextInArgument:
            raise ToolError(
                f"an argument of `{name_of(function)}` has a Context inside it, which an executor could then set",
                "give the Context a parameter of its own, like `context: remit.Context`",
            ) from None
        except PydanticUserError as error:
            raise ToolError(
                f"an argument of `{name_of(function)}` can't be given as JSON: {error.message.split('. ')[0]}",
                "use text, numbers, dates, enums, lists, dicts, dataclasses or pydantic models",
            ) from error
        self._adapter = TypeAdapter(model)
        self.changes: dict[str, tuple[Change, ...]] = {}
        with warnings.catch_warnings(action="ignore"):  # each was given once already
            marked = inlined(model.model_json_schema(schema_generator=_Changes))
        for path, change in dict.fromkeys(_changes_in(marked)):
            self.changes[path] = (*self.changes.get(path, ()), change)

    def read(self, args: JsonObject) -> dict[str, Any]:
        converted = _convert(self._adapter, args, "the arguments")
        return {name: getattr(converted, field) for name, field in self._names.items()}

    def read_one(self, name: str, value: Json) -> Any:
        if name not in self._names:
            raise Refused(f"there is no argument `{name}`")
        alone = create_model("Argument", it=self._fields[self._names[name]])
        return _convert(TypeAdapter(alone), {name: value}, f"`{name}`").it

    def write(self, args: JsonObject, name: str) -> Json:
        """One of them, converted and then serialized by its own type."""
        converted, field = _convert(self._adapter, args, "the arguments"), self._names[name]
        return converted.model_dump(mode="json", include={field}, by_alias=True, round_trip=True, warnings=False)[name]

    def bind(self, args: JsonObject, context: Context) -> dict[str, Any]:
        return self.read(args) | self._filled.bind(context)


class _FilledIn:
    """The parameters that are no arguments: each of type Context, and one named `operation_id`."""

    def __init__(self, function: Function) -> None:
        parameters = _parameters(function)
        self.contexts = {name for name, one in parameters.items() if _asks_for_context(function, one)}
        self.names = self.contexts | (parameters.keys() & {"operation_id"})

    def bind(self, context: Context) -> dict[str, Any]:
        return {name: context if name in self.contexts else context.operation_id for name in self.names}


def _asks_for_context(function: Function, parameter: inspect.Parameter) -> bool:
    try:
        return _is(Context, _resolve(function, parameter.annotation))
    except ToolError:
        return False  # it is raised again wherever the type is needed


def _is(kind: type, annotation: Any) -> bool:
    """Optional or annotated too, as a `Context | None` is so that the function can be called directly."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return _is(kind, parts[0])
    if origin in (typing.Union, UnionType):
        return all(part is NoneType or _is(kind, part) for part in parts)
    return annotation is kind


def result_of(function: Function) -> JsonObject | None:
    """The schema of what it returns, where the annotation gives one."""
    annotation = inspect.signature(function).return_annotation
    try:
        adapter = TypeAdapter(_resolve(function, annotation))
        return inlined(adapter.json_schema(mode="serialization", schema_generator=Schemas)) or None
    except (PydanticUserError, ToolError, ContextInArgument):
        return None


def helper_binder(function: Function, *, first: str) -> Binder:
    """For a lookup or an undo, which ask for things by name. A first parameter of any other name gets `first`."""
    wanted: dict[str, tuple[str, TypeAdapter[Any]]] = {}
    contexts = _FilledIn(function).contexts
    others = {name: parameter for name, parameter in _parameters(function).items() if name not in contexts}
    for position, (name, parameter) in enumerate(others.items()):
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
                "a lookup or an undo may ask for `operation_id`, `args`, `result` and a `remit.Context`",
            )

    def bind(args: JsonObject, context: Context, result: Json) -> dict[str, Any]:
        given = {"operation_id": context.operation_id, "args": args, "result": result}
        return dict.fromkeys(contexts, context) | {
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
        naive = value
        for each in error.errors():
            naive = _without_offset(naive, each["loc"]) if each["type"] == "timezone_naive" else naive
        if naive != value:
            return _convert(adapter, naive, what)
        raise Refused(f"{what} did not fit the function's types: {problems(error)}") from error
    except Exception as error:  # from a validator of the user's; the function itself has still not been called
        raise Refused(f"{what} could not be converted: {error!r}") from error


def _without_offset(value: Json, place: Sequence[str | int]) -> Json:
    """The gate writes a time in the project's zone, so a `NaiveDatetime` gets the time on the project's clocks."""
    if isinstance(value, str):
        return _OFFSET.sub("", value)
    for index, step in enumerate(place):  # some steps name a member of a union
        if isinstance(value, dict) and step in value:
            return value | {step: _without_offset(value[step], place[index + 1 :])}
        if isinstance(value, list) and isinstance(step, int):
            return [*value[:step], _without_offset(value[step], place[index + 1 :]), *value[step + 1 :]]
    return value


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
