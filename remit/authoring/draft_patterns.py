"""What all the recorded calls of one tool have in common, as conditions in CEL."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from remit.language.words import NAME
from remit.model.base import Json, JsonObject
from remit.model.schema import parts_of

DEEPEST = 3  # fields within a fact or an argument
MOST_CHOICES = 6
CALLS_FOR_EACH_CHOICE = 3  # with fewer, a text is not taken to come from a short list
RESERVED = frozenset(("in", "null", "true", "false"))
ID = re.compile(r"(?i:(.*_)?(id|ids|uuid|key|number|no|code|ref))|.*[a-z](Id|ID)s?")
PLAIN = re.compile(r"(?=.{1,60}\Z)[\w@./+&'-]+( [\w@./+&'-]+){0,2}")
Others = Mapping[str, list[Json]]  # by path, with a value for each of an argument's


class SeenCall(NamedTuple):
    run: str
    args: JsonObject
    inputs: JsonObject
    facts: JsonObject  # those that could be read
    secret: frozenset[str]  # the arguments whose values must not be written down


class Patterns(NamedTuple):
    conditions: list[str]
    free: list[str]  # the arguments, and parts of them, that none of those holds to anything


def patterns_of(
    calls: Sequence[SeenCall], schema: JsonObject, read_with: Mapping[str, set[str]], secrets: Set[Json]
) -> Patterns:
    """`read_with` has, for each fact, the arguments that it is read with. No value of `secrets` is written down."""
    inputs = _common([dict(_fields("inputs", call.inputs)) for call in calls])
    facts = _common([dict(_fields("", call.facts)) for call in calls])
    conditions, search = [], _Search(secrets)
    for name in _names([call.args for call in calls], schema):
        others = inputs | {path: it for path, it in facts.items() if name not in read_with[_fact_of(path)]}
        search.is_secret = any(name in call.secret for call in calls)
        conditions += search.of_field("args", name, [call.args.get(name) for call in calls], schema, others)
    # As in "the order is this customer's".
    for path, values in facts.items():
        arguments = read_with[_fact_of(path)]
        same = next((ours for ours, theirs in inputs.items() if _are_same(values, theirs)), None)
        is_echo = any(_are_same(values, [call.args.get(name) for call in calls]) for name in arguments)
        if same and arguments and not is_echo:
            conditions.append(f"{path} == {same}")
            search.free = [name for name in search.free if name not in arguments]
    return Patterns(conditions, search.free)


@dataclass
class _Search:
    secrets: Set[Json]
    is_secret: bool = False
    free: list[str] = field(default_factory=list)
    within: list[str] = field(default_factory=list)  # the names down to the value that is being looked at

    def of_field(self, owner: str, name: str, values: list[Json], schema: Json, others: Others) -> list[str]:
        """`schema` is its owner's. A field that is sometimes left out is held to what it was when it was given."""
        given = [at for at, value in enumerate(values) if value is not None]
        self.within.append(name)
        if not _is_name(name) or len(self.within) > DEEPEST:
            found = self._unheld()
        elif not given:
            found = [f"{owner}.?{name}.orValue(null) == null"]
        else:
            own = _part(schema, "properties").get(name)
            found = self._of_value(f"{owner}.{name}", [values[at] for at in given], own, _at(others, given))
            if found and len(given) < len(values):
                found = [f"{owner}.?{name}.orValue(null) == null || ({' && '.join(map(_bracketed, found))})"]
        self.within.pop()
        return found

    def _of_value(self, path: str, values: list[Json], schema: Json, others: Others) -> list[str]:
        if related := _relation(path, values, others):
            return [related]
        if all(isinstance(value, dict) for value in values):
            each = ((name, [value.get(name) for value in values]) for name in _names(values, schema))
            return [found for name, own in each for found in self.of_field(path, name, own, schema, others)]
        if all(isinstance(value, list) for value in values) and any(values) and not path.startswith("each"):
            items = [item for value in values for item in value]
            calls = [at for at, value in enumerate(values) for _ in value]
            found = self._of_value("each", items, _part(schema, "items"), _at(others, calls))
            return [f"{path}.all(each, {' && '.join(map(_bracketed, found))})"] if found else []
        is_secret = self.is_secret or any(part.get("writeOnly") for part in parts_of(schema))
        is_secret |= any(value in self.secrets for value in values if not isinstance(value, dict | list))
        bounds = _range(path, values) or _choices(path, values, schema)
        return [bounds] if bounds and not (is_secret or ID.fullmatch(self.within[-1])) else self._unheld()

    def _unheld(self) -> list[str]:
        self.free.append(".".join(self.within))
        return []


def _relation(path: str, values: list[Json], others: Others) -> str | None:
    """Inputs come first, then the shortest way to a fact."""
    sources = sorted(others, key=lambda source: (not source.startswith("inputs."), source.count("."), source))
    for source in (source for source in sources if _are_same(values, others[source])):
        return f"{path} == {source}"
    for source in (source for source in sources if all(isinstance(items, list) for items in others[source])):
        pairs = list(zip(values, others[source], strict=True))
        if all(any(_is_same(value, item) for item in items) for value, items in pairs):
            return f"{path} in {source}"
        records = [item for items in others[source] for item in items]
        for key in filter(_is_name, records[0] if records and all(isinstance(one, dict) for one in records) else ()):
            is_everywhere = all(key in one for one in records)
            if is_everywhere and all(any(_is_same(value, one[key]) for one in items) for value, items in pairs):
                return f"{source}.exists(item, item.{key} == {path})"
    return None


def _range(path: str, values: list[Json]) -> str | None:
    if any(type(value) not in (int, float) for value in values):
        return None
    least, most = (repr(one).removesuffix(".0") for one in (min(values), max(values)))
    return f"{path} == {least}" if least == most else f"{path} >= {least} && {path} <= {most}"


def _choices(path: str, values: list[Json], schema: Json) -> str | None:
    if all(type(value) is bool and value == values[0] for value in values):
        return f"{path} == {str(values[0]).lower()}"
    if not all(isinstance(value, str) and PLAIN.fullmatch(value) for value in values) or _is_time(schema):
        return None
    choices, listed = sorted(set(values)), _part(schema, "enum")
    is_short_list = len(choices) <= MOST_CHOICES and len(values) >= CALLS_FOR_EACH_CHOICE * len(choices)
    if not (len(choices) < len(listed) if listed else is_short_list):
        return None
    quoted = [f'"{choice}"' if "'" in choice else f"'{choice}'" for choice in choices]
    return f"{path} == {quoted[0]}" if len(quoted) == 1 else f"{path} in [{', '.join(quoted)}]"


def _fields(path: str, value: Json, depth: int = 0) -> Iterator[tuple[str, Json]]:
    if not isinstance(value, dict):
        yield path, value
    elif depth <= DEEPEST:
        for key in filter(_is_name, value):
            yield from _fields(f"{path}.{key}".lstrip("."), value[key], depth + 1)


def _names(objects: Sequence[JsonObject], schema: Json) -> list[str]:
    """In the tool's own order."""
    given = dict.fromkeys(name for one in objects for name in one)
    return [name for name in {**_part(schema, "properties"), **given} if name in given]


def _part(schema: Json, keyword: str) -> Json:
    return next((part[keyword] for part in parts_of(schema) if keyword in part), {})


def _is_time(schema: Json) -> bool:
    return _part(schema, "format") in ("date", "date-time", "time")


def _at(others: Others, places: list[int]) -> Others:
    return {source: [values[at] for at in places] for source, values in others.items()}


def _bracketed(condition: str) -> str:
    return f"({condition})" if "||" in condition else condition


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
    return re.fullmatch(NAME, key) is not None and key not in RESERVED
