"""What all the recorded calls of one tool have in common, as conditions in CEL."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from remit.model.base import Json, JsonObject

DEEPEST = 3  # fields within a fact
MOST_CHOICES = 6
CALLS_FOR_EACH_CHOICE = 3  # with fewer, a text is not taken to come from a short list
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
RESERVED = frozenset(("in", "null", "true", "false"))
ID = re.compile(r"(?i:(.*_)?(id|ids|uuid|key|number|no|code|ref))|.*[a-z]Id")
PLAIN = re.compile(r"[\w@./+-]{1,40}( [\w@./+-]{1,20})?", re.ASCII)


class SeenCall(NamedTuple):
    run: str
    args: JsonObject
    inputs: JsonObject
    facts: JsonObject  # those that could be read
    secret: frozenset[str]  # the arguments whose values must not be written down


class Patterns(NamedTuple):
    conditions: list[str]
    free: list[str]  # the arguments that none of them holds to anything


def patterns_of(calls: Sequence[SeenCall], schema: JsonObject, read_with: Mapping[str, set[str]]) -> Patterns:
    """`read_with` has, for each fact, the arguments that it is read with."""
    inputs = _common([dict(_fields("inputs", call.inputs)) for call in calls])
    facts = _common([dict(_fields("", call.facts)) for call in calls])
    given = dict.fromkeys(name for call in calls for name in call.args)
    names = [name for name in {**schema.get("properties", {}), **given} if name in given]  # in the tool's own order
    conditions, held = [], set()
    for name in filter(_is_name, names):
        values = [call.args.get(name) for call in calls]
        others = inputs | {path: it for path, it in facts.items() if name not in read_with[_fact_of(path)]}
        is_secret = any(name in call.secret for call in calls)
        found = _relation(name, values, others) or (None if is_secret else _bounds(name, values, schema))
        if found:
            conditions.append(found)
            held.add(name)
    # As in "the order is this customer's".
    for path, values in facts.items():
        arguments = read_with[_fact_of(path)]
        same = next((ours for ours, theirs in inputs.items() if _are_same(values, theirs)), None)
        is_echo = any(_are_same(values, [call.args.get(name) for call in calls]) for name in arguments)
        if same and arguments and not is_echo:
            conditions.append(f"{path} == {same}")
            held |= arguments
    return Patterns(conditions, [name for name in names if name not in held])


def _relation(name: str, values: list[Json], others: Mapping[str, list[Json]]) -> str | None:
    """Inputs come first, then the shortest way to a fact."""
    paths = sorted(others, key=lambda path: (not path.startswith("inputs."), path.count("."), path))
    for path in (path for path in paths if _are_same(values, others[path])):
        return f"args.{name} == {path}"
    for path in (path for path in paths if all(isinstance(items, list) for items in others[path])):
        if all(any(_is_same(value, item) for item in items) for value, items in zip(values, others[path], strict=True)):
            return f"args.{name} in {path}"
        records = [item for items in others[path] for item in items]
        for key in filter(_is_name, records[0] if records and all(isinstance(one, dict) for one in records) else ()):
            pairs = zip(values, others[path], strict=True)
            if all(key in one for one in records) and all(
                any(_is_same(v, one[key]) for one in its) for v, its in pairs
            ):
                return f"{path}.exists(item, item.{key} == args.{name})"
    return None


def _bounds(name: str, values: list[Json], schema: JsonObject) -> str | None:
    given = [value for value in values if value is not None]
    found = _range(name, given) or _choices(name, given, schema.get("properties", {}).get(name, {}))
    if found is None or ID.fullmatch(name):
        return None
    return found if len(given) == len(values) else f"args.?{name}.orValue(null) == null || ({found})"


def _range(name: str, values: list[Json]) -> str | None:
    if not values or any(type(value) not in (int, float) for value in values):
        return None
    least, most = (str(int(one)) if one == int(one) else repr(one) for one in (min(values), max(values)))
    return f"args.{name} == {least}" if least == most else f"args.{name} >= {least} && args.{name} <= {most}"


def _choices(name: str, values: list[Json], field: Json) -> str | None:
    if values and all(type(value) is bool and value == values[0] for value in values):
        return f"args.{name} == {str(values[0]).lower()}"
    if not values or not all(isinstance(value, str) and PLAIN.fullmatch(value) for value in values):
        return None
    choices, listed = sorted(set(values)), field.get("enum") if isinstance(field, dict) else None
    is_short_list = len(choices) <= MOST_CHOICES and len(values) >= CALLS_FOR_EACH_CHOICE * len(choices)
    if not (len(choices) < len(listed) if listed else is_short_list):
        return None
    quoted = [f"'{choice}'" for choice in choices]
    return f"args.{name} == {quoted[0]}" if len(quoted) == 1 else f"args.{name} in [{', '.join(quoted)}]"


def _fields(path: str, value: Json, depth: int = 0) -> Iterator[tuple[str, Json]]:
    if not isinstance(value, dict):
        yield path, value
    elif depth <= DEEPEST:
        for key in filter(_is_name, value):
            yield from _fields(f"{path}.{key}".lstrip("."), value[key], depth + 1)


def _common(each: Sequence[JsonObject]) -> dict[str, list[Json]]:
    return {path: [one[path] for one in each] for path in each[0] if all(path in one for one in each)}


def _are_same(values: list[Json], others: list[Json]) -> bool:
    return all(map(_is_same, values, others))


def _is_same(value: Json, other: Json) -> bool:
    """That two flags or two empty values agree says nothing."""
    return bool(value == other and value) and not isinstance(value, bool) and not isinstance(other, bool)


def _fact_of(path: str) -> str:
    return path.partition(".")[0]


def _is_name(key: str) -> bool:
    return NAME.fullmatch(key) is not None and key not in RESERVED
