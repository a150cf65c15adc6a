"""A Swagger 2 operation in the terms of OpenAPI 3."""

from remit.model.base import JsonObject
from remit.model.schema import Document
from remit.tools.openapi_document import Route
from remit.tools.openapi_styles import FORM, JSON, MULTIPART

Part = tuple[JsonObject, Document]  # with the document that its references start from

_NOT_SCHEMA = ("name", "in", "description", "required", "collectionFormat", "allowEmptyValue")
_STYLES = {"csv": "form", "ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited", "multi": "form"}


def is_swagger(api: JsonObject) -> bool:
    return "openapi" not in api


def server_of(api: JsonObject) -> str:
    scheme = "https" if "https" in (api.get("schemes") or ["https"]) else "http"
    return (f"{scheme}://{api['host']}" if api.get("host") else "") + str(api.get("basePath") or "")


def request_of(route: Route, parameters: list[Part]) -> tuple[list[Part], Part]:
    """Its parameters proper, and its request body."""
    consumes = route.operation.get("consumes", route.api.get("consumes")) or ()
    proper = [(_parameter(each), holder) for each, holder in parameters if each["in"] not in ("body", "formData")]
    for each, holder in parameters:
        if each["in"] == "body":
            content = {kind: {"schema": each.get("schema", {})} for kind in consumes or [JSON]}
            return proper, ({"required": each.get("required"), "content": content}, holder)
    fields = {each["name"]: _parameter(each) for each, _ in parameters if each["in"] == "formData"}
    if not fields:
        return proper, ({}, route.document)
    schema = {
        "type": "object",
        "properties": {name: field["schema"] | _described(field) for name, field in fields.items()},
        "required": [name for name, field in fields.items() if field.get("required")],
    }
    kind = MULTIPART if MULTIPART in consumes and FORM not in consumes else FORM
    return proper, ({"content": {kind: {"schema": schema, "encoding": fields}}}, route.document)


def response_of(route: Route, response: JsonObject) -> JsonObject:
    """`produces` is said of every answer, so one with no `schema` may have such a body, or none."""
    produces = route.operation.get("produces", route.api.get("produces")) or ([JSON] if "schema" in response else ())
    media = {"schema": response["schema"]} if "schema" in response else {}
    return response | {"content": dict.fromkeys(produces, media)}


def _parameter(parameter: JsonObject) -> JsonObject:
    schema = parameter.get("schema") or {key: value for key, value in parameter.items() if key not in _NOT_SCHEMA}
    if schema.get("type") == "file":
        schema = {"type": "string", "format": "binary"}
    joined = parameter.get("collectionFormat", "csv")
    style = "simple" if joined == "csv" and parameter["in"] in ("path", "header") else _STYLES[joined]
    return parameter | {"schema": schema, "style": style, "explode": joined == "multi"}


def _described(parameter: JsonObject) -> JsonObject:
    return {"description": parameter["description"]} if "description" in parameter else {}
