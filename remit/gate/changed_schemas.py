"""Whether a tool whose schema has changed takes a call as the one in a contract did. No reason quotes a value."""

from collections.abc import Collection, Iterator

from remit.gate.arguments import NOTES, InvalidArguments, normalise, with_defaults, without_unknown
from remit.model.base import Json, JsonObject
from remit.model.schema import ALTERNATIVES
from remit.model.tools import ToolSpec

LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def in_zone_of(tool: ToolSpec, pinned: ToolSpec) -> ToolSpec:
    return tool.in_zone(pinned.zone.key) if pinned.zone else tool


def misreading(tool: ToolSpec, pinned: ToolSpec, args: JsonObject, *, defaults: bool = True) -> str | None:
    """`args` are normalised by `pinned`. With `defaults`, what they leave out must mean what it did too.

    A new optional parameter is no difference: no rule could read it, so its default is as much the tool's own
    business as its code is.
    """
    if tool.parameters == pinned.parameters:
        return None
    tool = in_zone_of(tool, pinned)
    try:
        taken = without_unknown(pinned, with_defaults(tool, normalise(tool, args)))
    except InvalidArguments as error:
        return str(error)
    if place := next(_differences(args, taken, "", both_ways=False), None):
        return f"`{place}` would become another value"
    place = next(_differences(with_defaults(pinned, args), taken, "", both_ways=True), None) if defaults else None
    return place and f"`{place}` has another default"


def narrowing(tool: ToolSpec, pinned: ToolSpec, names: Collection[str]) -> str | None:
    """For arguments whose values are not known yet: why one that `pinned` takes might not be taken."""
    was, now = (one.parameters.get("properties", {}) for one in (pinned, tool))
    for name in sorted(was.keys() & set(names)):
        if name not in now:
            return f"`{name}` is not known"
        if not _covers(now[name], was[name]):
            return f"`{name}` may not take every value that it did"
    return None


def without_parameters(tool: ToolSpec, names: Collection[str]) -> ToolSpec:
    """So that the rest of a call can be tried."""
    schema = dict(tool.parameters)
    if not names or "properties" not in schema:
        return tool
    schema["properties"] = {name: field for name, field in schema["properties"].items() if name not in names}
    schema["required"] = [name for name in schema.get("required", ()) if name not in names]
    return tool.model_copy(update={"parameters": schema})


def _differences(judged: Json, taken: Json, place: str, *, both_ways: bool) -> Iterator[str]:
    """A key that is null may be absent, and 30 is 30.0."""
    if isinstance(judged, dict) and isinstance(taken, dict):
        for key in judged | taken if both_ways else judged:
            yield from _differences(judged.get(key), taken.get(key), f"{place}.{key}", both_ways=both_ways)
    elif isinstance(judged, list) and isinstance(taken, list) and len(judged) == len(taken):
        for index, pair in enumerate(zip(judged, taken, strict=True)):
            yield from _differences(*pair, f"{place}[{index}]", both_ways=both_ways)
    elif judged != taken or (type(judged) is bool) != (type(taken) is bool):
        yield place[1:201]


def _covers(new: Json, old: Json) -> bool:
    """True only where `new` plainly takes every value that `old` does."""
    if new == old or new is True or old is False:
        return True
    if not isinstance(new, dict) or not isinstance(old, dict):
        return False
    new, old = _demands(new), _demands(old)
    for keyword in ALTERNATIVES:
        if old.keys() == {keyword}:
            return all(_covers(new, one) for one in old[keyword])
    return all(_meets(old, keyword, demand) for keyword, demand in new.items()) and _keeps_fields(new, old)


def _demands(schema: JsonObject) -> JsonObject:
    demands = {key: value for key, value in schema.items() if key == "format" or key not in NOTES}
    if "const" in demands:
        demands["enum"] = [demands.pop("const")]
    return demands


def _meets(old: JsonObject, keyword: str, demand: Json) -> bool:
    had = old.get(keyword)
    if had == demand or keyword == "properties":
        return True
    if keyword == "anyOf":
        return any(_covers(one, old) for one in demand)
    if keyword == "required":
        return set(demand) <= set(had or ())
    if had is None:
        return False
    if keyword == "type":
        was, now = ({kinds} if isinstance(kinds, str) else set(kinds) for kinds in (had, demand))
        return was <= now | ({"integer"} if "number" in now else set())
    if keyword == "enum":
        return all(value in demand for value in had)
    if keyword in ("items", "additionalProperties"):
        return _covers(demand, had)
    return (keyword in LOWER and demand <= had) or (keyword in UPPER and demand >= had)


def _keeps_fields(new: JsonObject, old: JsonObject) -> bool:
    if "properties" not in new:
        return True
    was, now = old.get("properties", {}), new["properties"]
    return bool(was) and all(
        name in now and _covers(now[name], field) and _default(now[name]) == _default(field)
        for name, field in was.items()
    )


def _default(schema: Json) -> Json:
    return schema.get("default") if isinstance(schema, dict) else None
