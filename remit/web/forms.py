"""Fields for a tool's arguments and a spec's inputs, and reading what was typed into them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request

from remit.language.inputs import spell_type
from remit.model.base import Json, JsonObject, read_json
from remit.model.contract import Input
from remit.model.schema import resolve
from remit.model.text import visible
from remit.model.tools import ToolSpec
from remit.web.inputs import check_each_once
from remit.web.rendering import as_text

PREFIX = "value:"  # keeps an argument's name apart from the form's own
LONG = 60  # characters, past which a field has several lines
PROSE = ("body", "text", "message", "content", "description")


@dataclass(frozen=True)
class Field:
    name: str
    value: str = ""
    hint: str = ""
    required: bool = False
    numeric: bool = False
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return PREFIX + visible(self.name)

    @property
    def is_long(self) -> bool:
        return "\n" in self.value or len(self.value) > LONG or self.name in PROSE


def argument_fields(tool: ToolSpec, values: Mapping[str, Json]) -> list[Field]:
    listed, fields = tool.parameters.get("properties", {}), []
    for name in {**listed, **values}:
        options = _alternatives(listed.get(name), tool.parameters)
        kinds = {kind for option in options for kind in _listed(option.get("type"))} - {"null"}
        value = values.get(name)
        allowed = [True, False] if kinds == {"boolean"} else [one for kind in options for one in kind.get("enum", ())]
        hint = options[0].get("description") or ("JSON" if kinds & {"array", "object"} else "")
        fields.append(
            Field(
                name=name,
                value="" if value is None else as_text(value),
                hint=hint,
                required=name in tool.parameters.get("required", ()),
                numeric=bool(kinds) and kinds <= {"number", "integer"},
                choices=tuple(as_text(one) for one in allowed if one is not None),
            )
        )
    return fields


def input_fields(inputs: tuple[Input, ...], values: Mapping[str, Json]) -> list[Field]:
    """The contract gives typed text its type, so every field is text."""
    return [
        Field(
            name=one.name,
            value="" if (value := values.get(one.name, one.default)) is None else as_text(value),
            hint="" if one.type.kind in ("text", "choice", "boolean") else spell_type(one.type),
            required=one.presence == "required",
            numeric=one.type.kind in ("number", "integer"),
            choices=("true", "false") if one.type.kind == "boolean" else one.type.choices,
        )
        for one in inputs
    ]


def changed(fields: list[Field], typed: Mapping[str, str]) -> dict[str, str]:
    """Only what differs from how the page showed it, so that an untouched value stays exactly as it was."""
    return {one.name: typed[one.key] for one in fields if typed.get(one.key) not in (None, visible(one.value))}


def changed_inputs(fields: list[Field], typed: dict[str, str]) -> dict[str, str]:
    """Without the spaces that a paste or a phone's keyboard leaves around a value."""
    return changed(
        fields, typed | {PREFIX + visible(name): text.strip() for name, text in changed(fields, typed).items()}
    )


def filled(fields: list[Field], typed: Mapping[str, str]) -> dict[str, str]:
    return {one.name: typed[one.key] for one in fields if one.key in typed}


def json_or_text(text: str) -> Json:
    """For a receipt, which may be anything."""
    try:
        return read_json(text.encode())
    except ValueError:
        return text


def _alternatives(schema: Any, root: JsonObject) -> list[JsonObject]:
    schema = schema if isinstance(schema, dict) else {}
    options = [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    options += [resolve(option["$ref"], root) for option in options if isinstance(option, dict) and "$ref" in option]
    return [option for option in options if isinstance(option, dict)]


def _listed(kind: str | list[str] | None) -> list[str]:
    return [kind] if isinstance(kind, str) else kind or []


async def _typed(request: Request) -> dict[str, str]:
    """A browser sends each line break as CRLF."""
    form = await request.form()
    check_each_once(key for key, _ in form.multi_items())
    return {key: value.replace("\r\n", "\n") for key, value in form.items() if isinstance(value, str)}


Typed = Annotated[dict[str, str], Depends(_typed)]
