"""One operation of a document: a flat schema for its arguments, where each is sent, and the answers that it lists."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from remit.model.base import JsonObject
from remit.model.schema import COMPOSED, Document, closed, inlined, standard, subschemas, without_read_only
from remit.tools import openapi_swagger as swagger
from remit.tools.openapi_document import Route
from remit.tools.openapi_styles import FORM, MULTIPART, Style, field_style, is_json, parameter_style
from remit.tools.openapi_swagger import Part
from remit.tools.results import Room
from remit.tools.schema_size import fitted, schema_room

_RESERVED_HEADERS = ("accept", "authorization", "content-length", "content-type", "cookie", "host", "idempotency-key")


class Parameter(NamedTuple):
    place: str  # path, query or header
    style: Style


class Body(NamedTuple):
    media_type: str
    whole: bool  # it is the one argument `body`; otherwise its fields are the arguments that are no parameters
    fields: Collection[str]
    styles: dict[str, Style]  # of a form's fields


class Response(NamedTuple):
    media_types: tuple[str, ...]
    has_body: bool  # the document describes one
    schema: JsonObject  # of its JSON, with only the outermost `$ref` followed


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    server: str | None  # its own, in place of the document's
    description: str
    arguments: JsonObject
    parameters: dict[str, Parameter]
    body: Body | None
    responses: dict[str, Response]  # by status, as the document writes it
    returns: JsonObject | None
    gives_links: bool


def server_in(part: JsonObject) -> str | None:
    """The first, with the defaults of its variables."""
    if not part.get("servers"):
        return None
    server = part["servers"][0]
    defaults = {name: str(variable["default"]) for name, variable in (server.get("variables") or {}).items()}
    return re.sub(r"\{([^}]*)\}", lambda match: defaults.get(match[1], match[0]), server["url"])


def endpoint_of(route: Route, *, set_headers: Collection[str]) -> Endpoint:
    """Raises ValueError for one that Remit can't call."""
    operation, document = route.operation, route.document
    listed = [*route.item["parameters"], *map(document.resolved, operation.get("parameters") or ())]
    given = list({(each["name"], each["in"]): (each, holder) for each, holder in listed}.values())
    request = document.resolved(operation.get("requestBody") or {})
    responses = {
        str(status).upper(): document.resolved(each or {})
        for status, each in (operation.get("responses") or {}).items()
        if not str(status).startswith("x-")
    }
    if swagger.is_swagger(route.api):
        given, request = swagger.request_of(route, given)
        responses = {status: (swagger.response_of(route, each), at) for status, (each, at) in responses.items()}

    schema: JsonObject = {"type": "object", "properties": {}, "required": []}
    room = schema_room()  # for all its arguments
    parameters = _add_parameters(schema, given, {*_RESERVED_HEADERS, *(name.lower() for name in set_headers)}, room)
    for name in re.findall(r"\{([^}]*)\}", route.path):
        if name not in parameters or parameters[name].place != "path":
            raise ValueError(f"its path parameter `{name}` is not described")
    body = _add_body(schema, *request, room)
    successes = [part for status, part in responses.items() if status.startswith("2")]
    return Endpoint(
        method=route.method.upper(),
        path=route.path,
        server=server_in(operation) or server_in(route.item),
        description="\n\n".join(str(operation[key]) for key in ("summary", "description") if operation.get(key)),
        arguments=closed(schema),
        parameters=parameters,
        body=body,
        responses={status: _response(*part) for status, part in responses.items()},
        # With several successes, a field that one of them lacks is no mistake.
        returns=_returns(*successes[0]) if len(successes) == 1 else None,
        gives_links=any(name.lower() == "link" for each, _ in successes for name in each.get("headers") or ()),
    )


def _add_parameters(
    schema: JsonObject, given: list[Part], reserved: Collection[str], room: Room
) -> dict[str, Parameter]:
    parameters: dict[str, Parameter] = {}
    for parameter, document in given:
        name, place = str(parameter["name"]), parameter["in"]
        if place == "cookie" or (place == "header" and name.lower() in reserved):
            continue
        if name in parameters:
            raise ValueError(f"two of its parameters are named `{name}`")
        parameters[name] = Parameter(place, parameter_style(parameter))
        holder = next(iter((parameter.get("content") or {}).values()), parameter) or {}
        described = {"description": parameter["description"]} if "description" in parameter else {}
        schema["properties"][name] = _request_schema(holder, document, room) | fitted(described, room)
        if parameter.get("required") or place == "path":
            schema["required"].append(name)
    return parameters


def _add_body(schema: JsonObject, body: JsonObject, document: Document, room: Room) -> Body | None:
    """A plain object's fields become arguments; any other body is the one argument `body`."""
    content = body.get("content")
    if not content:
        return None
    forms = (each for kind in (FORM, MULTIPART) for each in content if each.partition(";")[0].strip() == kind)
    media_type = next(filter(is_json, content), None) or next(forms, None)
    if media_type is None:
        raise ValueError(f"its body is {next(iter(content))}, not JSON or a form")
    media = content[media_type] or {}
    shape = _request_schema(media, document, room)
    if not is_json(media_type):
        _drop_files(shape)
    fields, taken = shape.get("properties", {}), schema["properties"].keys()
    plain = not shape.keys() & set(COMPOSED) and not shape.get("additionalProperties")
    whole = not (fields and plain and not fields.keys() & taken)
    if not whole:
        schema["properties"] |= fields
        schema["required"] += [name for name in shape.get("required", ()) if name in fields]
        if shape.get("additionalProperties") == {}:
            schema["additionalProperties"] = True
    elif "body" in taken:
        raise ValueError("it has both a body and a parameter named `body`")
    else:
        schema["properties"]["body"] = shape
        schema["required"] += ["body"] if body.get("required") else []
    styles = {name: field_style(encoding or {}) for name, encoding in (media.get("encoding") or {}).items()}
    return Body(media_type, whole, tuple(fields), styles)


def _drop_files(form: JsonObject) -> None:
    for name, field in list(form.get("properties", {}).items()):
        if any(part.get("format") == "binary" or "contentMediaType" in part for part in subschemas(field)):
            if name in form.get("required", ()) or len(form["properties"]) == 1:
                raise ValueError(f"its `{name}` is a file, which Remit can't send")
            del form["properties"][name]


def _response(response: JsonObject, document: Document) -> Response:
    content = response.get("content") or {}
    try:
        schema = document.resolved(_json_in(response).get("schema") or {})[0]
    except ValueError:  # as for `_returns`
        schema = {}
    return Response(tuple(content), any((each or {}).get("schema") is not None for each in content.values()), schema)


def _returns(response: JsonObject, document: Document) -> JsonObject | None:
    try:
        return standard(_schema(_json_in(response), document, schema_room()), enforced=False) or None
    except ValueError:  # too large, or out of reach: the call works as well without it
        return None


def _json_in(response: JsonObject) -> JsonObject:
    return next((media for kind, media in (response.get("content") or {}).items() if is_json(kind)), None) or {}


def _request_schema(holder: JsonObject, document: Document, room: Room) -> JsonObject:
    return without_read_only(standard(_schema(holder, document, room)))


def _schema(holder: JsonObject, document: Document, room: Room) -> JsonObject:
    schema = inlined(holder["schema"], document) if isinstance(holder.get("schema"), dict) else {}
    for part in subschemas(schema):
        part.pop("example", None)
    return fitted(schema, room)
