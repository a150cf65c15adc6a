"""The endpoints of an OpenAPI 3 document, each with one flat schema for its arguments."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from remit.model.base import Json, JsonObject
from remit.tools.schemas import closed, follow, inlined, subschemas
from remit.tools.toolbox import ToolError

MAX_BYTES = 32 * 2**20
FORM = "application/x-www-form-urlencoded"
_METHODS = ("get", "post", "put", "patch", "delete")
_RESERVED_HEADERS = ("accept", "authorization", "content-length", "content-type", "cookie", "host", "idempotency-key")


class Unsupported(Exception):
    """Remit can't call this endpoint."""


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    description: str
    parameters: JsonObject
    returns: JsonObject | None
    places: dict[str, str]  # argument -> path, query, header or body (the whole of it); any other is a body's field
    joined: frozenset[str]  # query arguments whose lists are sent with commas
    media_type: str | None


def read_document(path: Path) -> JsonObject:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ToolError(f"`{path.name}` is larger than {MAX_BYTES // 2**20} MB", "keep only the paths that you use")
        text = path.read_text(encoding="utf-8-sig")
        document = json.loads(text) if path.suffix == ".json" else yaml.safe_load(text)
    except OSError as error:
        raise ToolError(f"can't read `{path.name}`: {error.strerror}", "`spec` is a file in the project") from error
    except json.JSONDecodeError as error:
        raise ToolError(f"this is not valid JSON: {error.msg}", None, str(path), error.lineno) from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ToolError(f"this is not valid YAML: {error.problem}", None, str(path), line) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ToolError(f"this can't be read as UTF-8 YAML or JSON: {error}", None, str(path)) from error
    if not isinstance(document, dict) or not str(document.get("openapi")).startswith("3"):
        raise ToolError("this is not an OpenAPI 3 document", "convert Swagger 2 to OpenAPI 3 first", str(path))
    return document


def operations_in(document: JsonObject) -> Iterator[tuple[str, str, str]]:
    """The name, method and path of each."""
    for path, item in (document.get("paths") or {}).items():
        if path.startswith("/"):
            for method, operation in _resolved(item, document).items():
                if method in _METHODS:
                    name = operation.get("operationId") or f"{method} {path}"
                    yield re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_"), method, path


def endpoint_of(document: JsonObject, method: str, path: str, *, set_headers: Collection[str]) -> Endpoint:
    item = _resolved(document["paths"][path], document)
    operation = item[method]
    reserved = {*_RESERVED_HEADERS, *(name.lower() for name in set_headers)}
    listed = [_resolved(each, document) for each in (*item.get("parameters", ()), *operation.get("parameters", ()))]
    schema: JsonObject = {"type": "object", "properties": {}, "required": []}
    places: dict[str, str] = {}
    joined = set()
    for (name, place), parameter in {(each["name"], each["in"]): each for each in listed}.items():
        if place == "cookie" or (place == "header" and name.lower() in reserved):
            continue
        if name in places:
            raise Unsupported(f"two of its parameters are named `{name}`")
        places[name] = place
        described = {"description": parameter["description"]} if "description" in parameter else {}
        schema["properties"][name] = _schema(parameter.get("schema", {}), document) | described
        if parameter.get("required") or place == "path":
            schema["required"].append(name)
        if parameter.get("explode") is False:
            joined.add(name)
    if missing := [name for name in re.findall(r"\{([^}]*)\}", path) if places.get(name) != "path"]:
        raise Unsupported(f"its path parameter `{missing[0]}` is not described")
    media_type = _add_body(schema, places, _resolved(operation.get("requestBody", {}), document), document)
    description = "\n\n".join(str(operation[key]) for key in ("summary", "description") if operation.get(key))
    returns = _returns(operation, document)
    return Endpoint(method.upper(), path, description, closed(schema), returns, places, frozenset(joined), media_type)


def _add_body(schema: JsonObject, places: dict[str, str], body: JsonObject, document: JsonObject) -> str | None:
    """A plain object's fields become arguments; any other body is the one argument `body`."""
    content = body.get("content")
    if not content:
        return None
    media_type = _json_type(content) or (FORM if FORM in content else None)
    if media_type is None:
        raise Unsupported(f"its body is {next(iter(content))}, not JSON or a form")
    shape = _schema((content[media_type] or {}).get("schema", {}), document)
    fields = {name: each for name, each in shape.get("properties", {}).items() if not _read_only(each)}
    plain = not shape.keys() & {"allOf", "anyOf", "oneOf"} and not shape.get("additionalProperties")
    if fields and plain and not fields.keys() & places.keys():
        schema["properties"] |= fields
        schema["required"] += [name for name in shape.get("required", ()) if name in fields]
    elif "body" in places:
        raise Unsupported("it has both a body and a parameter named `body`")
    else:
        places["body"] = "body"
        schema["properties"]["body"] = shape
        schema["required"] += ["body"] if body.get("required") else []
    return media_type


def _returns(operation: JsonObject, document: JsonObject) -> JsonObject | None:
    """Only where one answer means success; with several, a field that one of them lacks is no mistake."""
    successes = [each for status, each in operation.get("responses", {}).items() if str(status).startswith("2")]
    content = _resolved(successes[0], document).get("content") or {} if len(successes) == 1 else {}
    media_type = _json_type(content)
    try:
        return (_schema((content[media_type] or {}).get("schema", {}), document) or None) if media_type else None
    except ValueError:  # too large, or in another file: the call works as well without it
        return None


def _schema(schema: JsonObject, document: JsonObject) -> JsonObject:
    """As JSON Schema, from which OpenAPI 3.0 differs in two ways."""
    result = inlined(schema, document)
    for part in subschemas(result):
        if part.pop("nullable", False) and isinstance(part.get("type"), str):
            part["type"] = [part["type"], "null"]
        for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            if isinstance(part.get(exclusive), bool) and part.pop(exclusive) and bound in part:
                part[exclusive] = part.pop(bound)
        part.pop("example", None)
    return result


def _read_only(schema: Json) -> bool:
    return isinstance(schema, dict) and schema.get("readOnly") is True


def _json_type(content: JsonObject) -> str | None:
    return next((each for each in content if each.partition(";")[0].endswith(("/json", "+json"))), None)


def _resolved(node: JsonObject, document: JsonObject) -> JsonObject:
    return _resolved(follow(node["$ref"], document), document) if "$ref" in node else node
