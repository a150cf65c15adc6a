"""Why two things that a rule compares can never be equal, and what to write instead."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import NamedTuple, Protocol
from zoneinfo import ZoneInfo

from remit.expressions.operands import Operand, Operands, kind_of
from remit.expressions.respelling import ORDERED, in_order_of, spelt
from remit.expressions.shapes import fields_of
from remit.expressions.tree import Call, Literal, Name, Node, Select, render
from remit.expressions.values import NUMBERS, is_wide
from remit.model.base import Json
from remit.model.conditions import Expr
from remit.model.formats import FORMATS, spellings
from remit.model.tools import ToolSpec

MOST_SHOWN = 20
OFFSET = re.compile(r"(Z|[+-]\d\d:\d\d)\Z")

Roles = Mapping[str, Collection[str]]  # and their members


class LoadedTools(Protocol):
    """What only the project's tools themselves can say."""

    @property
    def specs(self) -> Mapping[str, ToolSpec]: ...

    def taken_as(self, pinned: ToolSpec, name: str, value: Json) -> Json: ...


class Flaw(NamedTuple):
    why: str
    help: str
    is_slip: bool = False  # something near it would match, so this was not written just to be safe
    is_partial: bool = False  # the rule can still match by another of its alternatives
    always_fails: bool = False

    @staticmethod
    def of_any(flaws: "list[Flaw | None]") -> "Flaw | None":
        """For alternatives, of which one is enough."""
        slip = next((flaw for flaw in flaws if flaw and flaw.is_slip), None)
        if flaws and all(flaw and not flaw.is_partial for flaw in flaws):
            return slip or flaws[0]
        return slip and slip._replace(is_partial=True)


def choices_of(operand: Operand) -> list[Json] | None:
    """All that it can be but null, where its schema lists that."""
    choices = list(operand.constants)
    for form in operand.shape or ():
        listed = [form.schema["const"]] if "const" in form.schema else form.schema.get("enum")
        if not isinstance(listed, list):
            return None
        choices += listed
    return [choice for choice in choices if choice is not None] if operand.shape else None


class Mismatches:
    """`written` are the rule's constants: where it has both `42` and `'42'`, neither is a slip."""

    def __init__(
        self, tool: ToolSpec, zone: ZoneInfo, written: list[Json], loaded: LoadedTools | None, roles: Roles
    ) -> None:
        self._tool, self._zone, self._loaded, self._roles = tool, zone, loaded, roles
        self._written = set(map(_shown, written))

    def between(self, left: Node, one: Operand, right: Node, other: Operand, expr: Expr) -> Flaw | None:
        if one.is_constant and other.is_constant:
            return None  # a placeholder that chooses a branch
        if one.is_constant:
            left, one, right, other = right, other, left, one
        if _is_optional(left) and not _is_optional(right) and (other.is_constant or other.kinds):
            help = f"write `{render(left)}.orValue(null)`"
            return Flaw(f"`{render(left)}` is an optional, which equals no plain value", help, is_slip=True)
        if other.is_constant:
            placeholder = right.name if isinstance(right, Name) and right.name in expr.bound else None
            return Flaw.of_any([self._with_constant(left, one, value, placeholder) for value in other.constants])
        if one.kinds and other.kinds and one.kinds.isdisjoint(other.kinds):
            return _of_kinds(left, one, right, other)
        ours, theirs = choices_of(one), choices_of(other)
        if ours and theirs and not any(choice in theirs for choice in ours) and not (one.changes or other.changes):
            why = f"`{render(left)}` is one of {_some(ours)}, and `{render(right)}` is one of {_some(theirs)}"
            return Flaw(why, "spell the choices of the two alike", is_slip=True)
        return None

    def among(self, left: Node, item: Operand, right: Node, operands: Operands, expr: Expr) -> Flaw | None:
        whole = operands.of(right)
        if whole.is_constant and whole.constants == ([],):
            return Flaw(f"`{render(right)}` is empty", "list the values, or remove the rule")
        fields = fields_of(whole.shape) if whole.kinds == {"a map"} else None
        if fields and item.is_constant and not any(name in fields for name in item.constants):
            close = get_close_matches(str(item.constants[0]), fields, n=1)
            help = f"write `{_shown(close[0])}`" if close else f"its fields are {_some(fields)}"
            return Flaw(f"`{render(right)}` has no field `{item.constants[0]}`", help, is_slip=bool(close))
        return self.between(left, item, right, operands.items(right), expr)

    def in_order(self, node: Node, operand: Operand, other: Operand) -> Flaw | None:
        """For `<` and the like."""
        for name in (name for name in operand.formats if name in ORDERED and other.is_constant):
            for value in other.constants:
                if not isinstance(value, str) or in_order_of(name, value, self._zone) is None:
                    why = f"`{render(node)}` is of the format `{name}`, and `{_shown(value)}` is not"
                    return Flaw(why, f"write {ORDERED[name]}", is_slip=True, always_fails=True)
        return None

    def within(self, text: Node, operand: Operand, method: str, part: Operand) -> Flaw | None:
        if not (part.is_constant and len(part.constants) == 1 and isinstance(value := part.constants[0], str)):
            return None
        if choices := choices_of(operand):
            tests = {"startsWith": str.startswith, "endsWith": str.endswith, "contains": str.__contains__}
            if all(isinstance(choice, str) and not tests[method](choice, value) for choice in choices):
                return Flaw(f"`{render(text)}` is one of {_some(choices)}", "name those that you mean, with `in`")
        if "date-time" in self._enforced(operand) and (offset := OFFSET.search(value)):
            year = (spelt(f"2026-{month:02}-15T12:00:00", "date-time", self._zone) for month in range(1, 13))
            if not any(time.endswith(offset[0]) for time in year):
                why = f"`{render(text)}` is always given in the zone {self._zone.key}, which has no `{offset[0]}`"
                return Flaw(why, "compare the moment itself, with `==`, `<` or `getHours()`", is_slip=True)
        changes = () if "custom" in operand.changes or len(operand.shape or ()) != 1 else operand.changes
        is_lower = "lower" in changes or any(name.startswith(("uuid", "ipv")) for name in self._enforced(operand))
        if not (operand.path or value.isascii()):
            return None  # `lowerAscii` leaves other letters alone
        cased = value.lower() if is_lower else value.upper() if "upper" in changes else value
        if cased == value:
            return None
        return self._slip(f"`{render(text)}` is always in {'lower' if is_lower else 'upper'} case", cased)

    def _with_constant(self, node: Node, operand: Operand, value: Json, placeholder: str | None) -> Flaw | None:
        name, kinds = render(node), operand.kinds
        if value is None or is_wide(value) or value in operand.constants:
            return None
        if operand.path == ("history", "tool") and self._loaded and str(value) not in set(self._loaded.specs):
            close = get_close_matches(str(value), list(self._loaded.specs), n=1)
            why = f"there is no tool `{value}`"
            return self._slip(why, close[0]) if close else Flaw(why, "name one of the project's tools")
        is_role = operand.path == ("principal",) and isinstance(value, str) and value in self._roles
        if is_role and not any(value in members for members in self._roles.values()):
            help = f"name its members: `principal in [{', '.join(map(_shown, self._roles[value]))}]`"
            return Flaw(f"`principal` is a person, and `{value}` is a role", help, is_slip=True)
        if kinds and kind_of(value) not in kinds:
            why = f"`{name}` is {_either(kinds)}, and `{_shown(value)}` is {kind_of(value)}"
            if (meant := _as_kind(value, kinds)) is None:
                return Flaw(why, f"compare it with {_either(kinds)}")
            flaw = self._slip(why, meant)
            if placeholder and type(meant) is not bool:
                form = f"{{{placeholder}}}" if type(meant) is str else f"{{{placeholder}:number}}"
                return flaw._replace(help=f"in remit.yaml, write the placeholder as `{form}`")
            return flaw
        if (choices := choices_of(operand)) and value not in choices:
            texts = {choice.casefold(): choice for choice in choices if isinstance(choice, str)}
            close = get_close_matches(str(value).casefold(), texts, n=1, cutoff=0.8)
            why = f"`{name}` is one of {_some(choices)}, and never `{_shown(value)}`"
            if close:
                return self._slip(why, texts[close[0]])
            # A service's list of what it returns is often out of date.
            return Flaw(why, "write one of those") if operand.path[:1] in (("args",), ("inputs",)) else None
        return self._misspelt(name, operand, value) if isinstance(value, str) else None

    def _misspelt(self, name: str, operand: Operand, text: str) -> Flaw | None:
        if len(operand.shape or ()) != 1 or not (operand.path or text.isascii()):
            return None
        taken = text
        if "custom" not in operand.changes:
            taken = spelt(text, " ".join(operand.changes), self._zone)
        elif self._loaded and len(operand.path) == 2:
            is_item = self._tool.parameters["properties"].get(operand.path[1], {}).get("type") == "array"
            found = self._loaded.taken_as(self._tool, operand.path[1], [text] if is_item else text)
            found = found[0] if is_item and isinstance(found, list) and len(found) == 1 else found
            taken = found if isinstance(found, str) else text
        for form in self._enforced(operand):
            if not (found := spellings(form, taken, self._zone)):
                return Flaw(f"`{name}` is always of the format `{form}`", f"write {FORMATS[form].wanted}")
            # One moment has a spelling for each zone, and the gate reads them all as the same.
            taken = text if form == "date-time" else found[0]
        if taken == text:
            return None
        return self._slip(f"`{name}` is converted before it is judged, and is never `{_shown(text)}`", taken)

    def _enforced(self, operand: Operand) -> list[str]:
        """Its format, where the gate gives that one spelling."""
        forms = operand.shape or ()
        if operand.path[:1] != ("args",) or len(forms) != 1 or forms[0].schema.keys() & {"pattern", "enum", "const"}:
            return []
        return [name for name in operand.formats if name in FORMATS and FORMATS[name].wanted]

    def _slip(self, why: str, meant: Json) -> Flaw:
        return Flaw(why, f"write `{_shown(meant)}`", is_slip=_shown(meant) not in self._written)


def _is_optional(node: Node) -> bool:
    if isinstance(node, Select):
        return _is_optional(node.operand)
    return isinstance(node, Call) and node.function == "[?]"


def _of_kinds(left: Node, one: Operand, right: Node, other: Operand) -> Flaw | None:
    if one.path[:1] == ("inputs",):
        left, one, right, other = right, other, left, one
    assert one.kinds and other.kinds
    if any(form.schema.get("format") in ("int64", "uint64") for side in (one, other) for form in side.shape or ()):
        return None  # a large one equals its digits
    why = f"`{render(left)}` is {_either(one.kinds)}, and `{render(right)}` is {_either(other.kinds)}"
    if "a list" in one.kinds | other.kinds:
        return Flaw(why, "to look for a value in a list, write `VALUE in LIST`", is_slip=True)
    if other.path[:1] == ("inputs",) and one.shape and "a map" not in one.kinds:
        kind = one.shape[0].schema["type"].replace("string", "text")
        help = f"declare `{other.path[1]}: {kind}` under `Inputs:`, or `list of {kind}` if it is a list"
        return Flaw(why, help, is_slip=True)
    number = left if "a number" in one.kinds else right
    help = f"write `string({render(number)})`" if "text" in one.kinds | other.kinds else "compare like with like"
    return Flaw(why, help, is_slip=True)


def _as_kind(value: Json, kinds: set[str]) -> Json:
    if "text" in kinds and type(value) in (bool, *NUMBERS):
        return _shown(value)
    if "true or false" in kinds and type(value) in (str, int):
        return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}.get(str(value).lower())
    if "a number" in kinds and type(value) is str and value.lstrip("-").replace(".", "", 1).isdecimal():
        return float(value) if "." in value else int(value[:100])
    return None


def _shown(value: Json) -> str:
    if isinstance(value, str) and "'" not in value and value.isprintable():
        return f"'{value}'"
    return render(Literal(int(value) if type(value) is float and value.is_integer() else value))


def _some(values: list[Json]) -> str:
    return ", ".join(f"`{_shown(value)}`" for value in values[:MOST_SHOWN]) + (", ..." if values[MOST_SHOWN:] else "")


def _either(kinds: set[str]) -> str:
    return " or ".join(sorted(kinds))
