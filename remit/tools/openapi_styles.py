"""How a value is written into a path, a query, a header or a form. One that would arrive as another is a ValueError."""

import json
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import quote

from uritemplate import expand

from remit.expressions.values import to_json
from remit.model.base import Json, JsonObject

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}
_STYLES = ("simple", "label", "matrix", "form", "deepObject", *_DELIMITERS)
_RESERVED = ":/?@!$'()*,;"  # those that `allowReserved` can keep, without ending a value or changing it

Pair = tuple[str, list[str]]  # a name, and the texts that commas join into its value


@dataclass(frozen=True)
class Style:
    name: str
    explode: bool
    media_type: str | None = None  # the value is written as this, and then sent as one text
    reserved: bool = False


def parameter_style(parameter: JsonObject) -> Style:
    default = "form" if parameter["in"] == "query" else "simple"
    return _style(parameter, default, next(iter(parameter.get("content") or ()), None))


def field_style(encoding: JsonObject) -> Style:
    """Of a form's field. With no style given, an object is JSON and a list repeats its name."""
    styled = encoding.keys() & {"style", "explode", "allowReserved"}
    return _style(encoding, "form", None if styled else encoding.get("contentType", "").partition(",")[0])


def _style(given: JsonObject, default: str, media_type: str | None) -> Style:
    name = given.get("style", default)
    if name not in _STYLES:
        raise ValueError(f"`{name}` is not a style")
    return Style(name, given.get("explode", name == "form"), media_type, given.get("allowReserved") is True)


def is_json(media_type: str) -> bool:
    return media_type.partition(";")[0].strip().lower().endswith(("/json", "+json"))


def as_json_text(value: Json) -> str:
    """A whole number has no `.0`, which a service that wants an integer would refuse."""
    return json.dumps(to_json(value))


def in_path(name: str, value: Json, style: Style) -> str:
    """Escaping a slash is not enough: many servers unescape the path before they route it."""
    texts = _texts(name, _written(value, style))
    if style.name in _DELIMITERS:
        texts = _delimited(name, texts, _DELIMITERS[style.name])
    if style.name == "label" and style.explode and not isinstance(texts, str):
        _delimited(name, texts, ".")
    operator = {"label": ".", "matrix": ";"}.get(style.name, "")
    variable = quote(name, safe="") if style.name == "matrix" else "it"
    given: Json = list(texts.items()) if isinstance(texts, dict) else texts
    written = expand(f"{{{operator}{variable}{'*' if style.explode else ''}}}", {variable: given})
    plain = "".join(_flat(texts))
    if not plain or plain.partition(";")[0] in ("", ".", "..") or written in (".", "..") or {"/", "\\"} & set(plain):
        raise ValueError(f"`{name}` goes in the path, so it can't be empty, `.` or `..`, or hold a slash")
    return written


def in_header(name: str, value: Json, style: Style) -> str:
    texts = _texts(name, _written(value, style))
    if isinstance(texts, dict) and style.explode:
        texts = [_delimited(name, [key], "=") + f"={text}" for key, text in texts.items()]
    return _delimited(name, texts, _DELIMITERS.get(style.name, ","))


def as_pairs(name: str, value: Json, style: Style) -> list[Pair]:
    """For a query or a form."""
    if style.media_type == "" and isinstance(value, list) and value:
        return [(name, [_text(item)]) for item in value]
    value = value if style.media_type == "" and value == [] else _written(value, style)
    if style.name == "deepObject" or (style.explode and value in ([], {})):
        return _bracketed(name, value)
    if not isinstance(value, dict | list):
        return [(name, [_text(value)])]
    if not style.explode:
        texts = _texts(name, value)
        delimiter = _DELIMITERS.get(style.name)
        return [(name, [_delimited(name, texts, delimiter)] if delimiter else _flat(texts))]
    if isinstance(value, dict):
        return [pair for key, item in value.items() for pair in as_pairs(key, item, _inner(item, style))]
    if any(isinstance(item, dict | list) for item in value):
        return _bracketed(name, value)  # no style says how, and this is how services take it
    return [(name, [text]) for text in _flat(_texts(name, value))]


def encoded(pairs: list[Pair], style: Style) -> list[str]:
    safe = _RESERVED if style.reserved else ""
    return [
        f"{quote(name, safe='')}={','.join(quote(t, safe.replace(',', '') if len(texts) > 1 else safe) for t in texts)}"
        for name, texts in pairs
    ]


def _inner(value: Json, style: Style) -> Style:
    return Style("deepObject", True) if isinstance(value, dict) else style


def _bracketed(name: str, value: Json) -> list[Pair]:
    if value in ([], {}):  # "none of them" would arrive as no filter at all, and "clear it" as no change
        raise ValueError(f"`{name}` is empty, which this service can't be told; leave it out")
    if isinstance(value, dict):
        if any({"[", "]"} & set(key) or not key for key in value):
            raise ValueError(f"a key of `{name}` is empty or holds a bracket, so it would arrive as another")
        return [pair for key, item in value.items() for pair in _bracketed(f"{name}[{key}]", item)]
    if isinstance(value, list):
        return [pair for index, item in enumerate(value) for pair in _bracketed(f"{name}[{index}]", item)]
    return [(name, [_text(value)])]


def _written(value: Json, style: Style) -> Json:
    if style.media_type is None:
        return value
    return as_json_text(value) if is_json(style.media_type) else _text(value)


def _texts(name: str, value: Json) -> str | list[str] | dict[str, str]:
    if not isinstance(value, dict | list):
        return _text(value)
    items = value.values() if isinstance(value, dict) else value
    if any(item is None or isinstance(item, dict | list) for item in items):
        raise ValueError(f"`{name}` is sent as plain items, so none can be null, a list or an object")
    return {key: _text(item) for key, item in value.items()} if isinstance(value, dict) else list(map(_text, value))


def _flat(texts: str | list[str] | dict[str, str]) -> list[str]:
    if isinstance(texts, dict):
        return [text for pair in texts.items() for text in pair]
    return [texts] if isinstance(texts, str) else texts


def _delimited(name: str, texts: str | list[str] | dict[str, str], delimiter: str) -> str:
    if not isinstance(texts, str) and any(delimiter in text for text in _flat(texts)):
        raise ValueError(f"the items of `{name}` are joined by {delimiter!r}, so none can hold it")
    return delimiter.join(_flat(texts))


def _text(value: Json) -> str:
    if isinstance(value, float):
        return f"{Decimal(repr(to_json(value))):f}"
    return "" if value is None else value if isinstance(value, str) else as_json_text(value)
