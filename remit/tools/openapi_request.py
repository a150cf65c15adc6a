"""A call's arguments as an HTTP request. Raises ValueError for any that can't be sent as they were gated."""

import re
from collections.abc import Collection, Mapping

import httpx

from remit.model.base import Json, JsonObject
from remit.tools.openapi_endpoint import Endpoint
from remit.tools.openapi_styles import (
    JSON,
    MULTIPART,
    Pair,
    Style,
    as_json_text,
    as_pairs,
    encoded,
    field_style,
    in_header,
    in_path,
    is_json,
)


def url_of(endpoint: Endpoint, base: httpx.URL, args: JsonObject) -> httpx.URL:
    parameters = endpoint.parameters
    path, _, fixed = endpoint.path.partition("#")[0].partition("?")
    path = re.sub(r"\{([^}]*)\}", lambda match: in_path(match[1], args[match[1]], parameters[match[1]].style), path)
    styles = {name: each.style for name, each in parameters.items() if each.place == "query"}
    given = {name: args[name] for name in styles if args.get(name) is not None}
    pairs = _pairs(given, styles, {*styles, *base.params, *httpx.QueryParams(fixed)})
    query = [base.query.decode(), fixed, *(text for name in pairs for text in encoded(pairs[name], styles[name]))]
    address = str(base.copy_with(query=None, fragment=None)).rstrip("/") + path
    return httpx.URL(f"{address}?{joined}" if (joined := "&".join(filter(None, query))) else address)


def headers_of(endpoint: Endpoint, configured: Mapping[str, str], args: JsonObject) -> httpx.Headers:
    listed = [kind for status, each in endpoint.responses.items() if status[0] == "2" for kind in each.media_types]
    wanted = next(filter(is_json, listed), None) or ", ".join(dict.fromkeys(listed))
    headers = {"accept": JSON if JSON in listed or not listed else wanted}
    headers |= {name.lower(): value for name, value in configured.items()}
    for name, parameter in endpoint.parameters.items():
        if parameter.place == "header" and args.get(name) is not None:
            headers[name] = in_header(name, args[name], parameter.style)
    for name, value in headers.items():
        if not (value.isascii() and value.replace("\t", " ").isprintable() and value == value.strip()):
            raise ValueError(f"the header `{name}` must be one line of ASCII, with no space around it")
    return httpx.Headers(headers)


def body_of(endpoint: Endpoint, args: JsonObject) -> tuple[str, bytes] | None:
    """Its media type and its content."""
    body = endpoint.body
    if body is None or (body.whole and "body" not in args):
        return None
    value = args["body"] if body.whole else {name: args[name] for name in args if name not in endpoint.parameters}
    if is_json(body.media_type):
        return body.media_type.replace("*+", ""), as_json_text(value).encode()
    if not isinstance(value, dict):
        raise ValueError("a form's `body` must be an object")
    styles = {name: body.styles.get(name) or field_style({}) for name in value}
    pairs = _pairs(value, styles, {*body.fields, *value})
    if body.media_type.startswith(MULTIPART):
        return _multipart(value, styles, pairs)
    return body.media_type, "&".join(text for name in pairs for text in encoded(pairs[name], styles[name])).encode()


def _pairs(values: JsonObject, styles: Mapping[str, Style], names: Collection[str]) -> dict[str, list[Pair]]:
    """An exploded object's keys become names of their own, and must not pose as another argument."""
    pairs = {name: as_pairs(name, value, styles[name]) for name, value in values.items()}
    for name, own in pairs.items():
        for key, _ in own:
            if (other := next((n for n in (key, key.partition("[")[0]) if n in names), name)) != name and key != name:
                raise ValueError(f"a key of `{name}` would arrive as the argument `{other}`")
    return pairs


def _multipart(values: JsonObject, styles: dict[str, Style], pairs: dict[str, list[Pair]]) -> tuple[str, bytes] | None:
    def media_type(name: str, value: Json) -> str | None:
        stated = styles[name].media_type
        first = value[0] if isinstance(value, list) and value else value
        return stated or (JSON if stated == "" and isinstance(first, dict) else None)

    parts = [
        (key, (None, ",".join(texts).encode(), media_type(name, values[name])))
        for name, own in pairs.items()
        for key, texts in own
    ]
    written = httpx.Request("POST", "/", files=parts)
    return (written.headers["content-type"], written.read()) if parts else None
