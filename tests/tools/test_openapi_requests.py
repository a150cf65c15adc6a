"""What is sent is what was gated, written as the document says."""

import json
from email import message_from_string
from urllib.parse import parse_qsl, unquote

import pytest

from remit import Refused
from remit.gate import InvalidArguments, normalise
from remit.tools import ToolError
from tests.support.service import Service, content, document, parameter

FORM = "application/x-www-form-urlencoded"
LIST, OBJECT = ["a", "b c"], {"x": 1, "y": True}
BIG = 2**63 - 25


def posting(schema, media_type="application/json", **details):
    return document("post", requestBody=content(schema, media_type, **details))


def fields(**properties):
    return {"type": "object", "properties": properties}


@pytest.mark.parametrize(
    ("details", "value", "query"),
    [
        ({}, LIST, "v=a&v=b%20c"),
        ({}, OBJECT, "x=1&y=true"),
        ({}, "a&b=c#", "v=a%26b%3Dc%23"),
        ({}, 17.0, "v=17"),
        ({}, 1e-7, "v=0.0000001"),
        ({"explode": False}, ["a,b", "c"], "v=a%2Cb,c"),
        ({"explode": False}, OBJECT, "v=x,1,y,true"),
        ({"explode": False}, [], "v="),
        ({"explode": False}, False, "v=false"),
        ({"style": "spaceDelimited"}, [1, 2], "v=1%202"),
        ({"style": "pipeDelimited"}, LIST, "v=a%7Cb%20c"),
        ({"style": "pipeDelimited"}, OBJECT, "v=x%7C1%7Cy%7Ctrue"),
        ({"style": "pipeDelimited", "explode": True}, [1, 2], "v=1&v=2"),
        ({"style": "deepObject"}, {"x": {"y": [1]}}, "v%5Bx%5D%5By%5D%5B0%5D=1"),
        ({"style": "deepObject"}, 5, "v=5"),
        ({"allowReserved": True}, "a/b:c&d", "v=a/b:c%26d"),
        (content({}), {"x": [1]}, "v=%7B%22x%22%3A%20%5B1%5D%7D"),
    ],
)
def test_a_query_follows_its_style(sent, details, value, query):
    assert sent(document(parameters=[parameter("v", **details)]), {"v": value}).target == f"/things?{query}"


@pytest.mark.parametrize(
    ("style", "explode", "value", "segment"),
    [
        ("simple", False, LIST, "a,b%20c"),
        ("simple", False, OBJECT, "x,1,y,true"),
        ("simple", True, OBJECT, "x=1,y=true"),
        ("label", False, "a", ".a"),
        ("label", False, LIST, ".a,b%20c"),
        ("label", True, LIST, ".a.b%20c"),
        ("label", True, OBJECT, ".x=1.y=true"),
        ("matrix", False, 0, ";v=0"),
        ("matrix", False, LIST, ";v=a,b%20c"),
        ("matrix", True, LIST, ";v=a;v=b%20c"),
        ("matrix", True, OBJECT, ";x=1;y=true"),
    ],
)
def test_a_path_follows_its_style(sent, style, explode, value, segment):
    api = document(path="/things/{v}", parameters=[parameter("v", "path", style=style, explode=explode)])
    assert sent(api, {"v": value}).target == f"/things/{segment}"


@pytest.mark.parametrize(
    ("explode", "value", "text"), [(False, LIST, "a,b c"), (False, OBJECT, "x,1,y,true"), (True, OBJECT, "x=1,y=true")]
)
def test_a_header_follows_its_style(sent, explode, value, text):
    api = document(parameters=[parameter("X-V", "header", explode=explode)])
    assert sent(api, {"X-V": value}).headers["X-V"] == text


@pytest.mark.parametrize(
    ("encoding", "value", "pairs"),
    [
        ({}, LIST, [("v", "a"), ("v", "b c")]),
        ({}, OBJECT, [("v", '{"x": 1, "y": true}')]),
        ({}, None, [("v", "")]),
        ({"contentType": "application/json"}, LIST, [("v", '["a", "b c"]')]),
        ({"explode": False}, LIST, [("v", "a,b c")]),
        ({"style": "form"}, OBJECT, [("x", "1"), ("y", "true")]),
        ({"style": "deepObject"}, [{"p": "a"}, {"q": [2]}], [("v[0][p]", "a"), ("v[1][q][0]", "2")]),
    ],
)
def test_a_form_follows_its_encoding(sent, encoding, value, pairs):
    request = sent(posting(fields(v={}), FORM, encoding={"v": encoding}), {"v": value})
    assert (request.headers["Content-Type"], parse_qsl(request.body, keep_blank_values=True)) == (FORM, pairs)


def test_a_multipart_form_is_sent_without_its_files(sent):
    api = posting(fields(to={}, tags={}, scan={"type": "string", "format": "binary"}), "multipart/form-data")
    request = sent(api, {"to": ["a", "b"], "tags": {"k": 1}})
    form = message_from_string(f"Content-Type: {request.headers['Content-Type']}\n\n{request.body}")
    parts = [(part.get_param("name", header="content-disposition"), part.get_payload()) for part in form.get_payload()]
    assert parts == [("to", "a"), ("to", "b"), ("tags", '{"k": 1}')]
    with pytest.raises(InvalidArguments, match="`scan` is not known"):
        sent(api, {"scan": "x"})


@pytest.mark.parametrize(
    ("described", "value"),
    [
        (parameter("v"), {"role": "admin"}),
        (parameter("v"), {"role[]": "admin"}),
        (parameter("v", style="pipeDelimited"), ["a|b"]),
        (parameter("v", style="spaceDelimited"), ["a b"]),
        (parameter("v", style="deepObject"), {"a][b": 1}),
        (parameter("v", explode=False), [["a"]]),
        (parameter("v"), ["a", None]),
        (parameter("v"), []),
        (parameter("v", style="deepObject"), {"a": {}}),
        (parameter("v", "header"), ["a,b"]),
    ],
)
def test_a_value_that_would_arrive_as_another_is_not_sent(sent, service, described, value):
    with pytest.raises(Refused):
        sent(document(parameters=[described, parameter("role")]), {"v": value})
    assert service.seen == []


def test_an_empty_list_does_not_vanish_from_a_form(sent):
    with pytest.raises(Refused, match="`v` is empty"):
        sent(posting(fields(v={}), FORM), {"v": []})


def test_no_default_is_sent_at_any_depth(sent):
    flag = {"type": "boolean", "default": False}
    body = content(fields(name={}, private=flag, rules=fields(name={}, strict=flag)))
    api = document("patch", parameters=[parameter("force", schema=flag)], requestBody=body)
    request = sent(api, {"rules": {"name": "x"}})
    assert (request.target, json.loads(request.body)) == ("/things", {"rules": {"name": "x"}})


@pytest.mark.parametrize("given", [BIG, str(BIG)])
def test_a_64_bit_id_is_sent_exact_and_as_an_integer(sent, given):
    whole = {"type": "integer", "format": "int64", "maximum": 2**63 - 1}
    body = content(fields(ids={"type": "array", "items": whole}, text={"type": "string"}, amount={"type": "number"}))
    api = document("post", "/things/{id}", parameters=[parameter("id", "path", whole)], requestBody=body)
    request = sent(api, {"id": given, "ids": [given], "text": str(BIG), "amount": 30})
    assert (request.target, request.body) == (f"/things/{BIG}", f'{{"ids": [{BIG}], "text": "{BIG}", "amount": 30}}')


def test_an_undo_sends_back_the_64_bit_id_of_its_receipt(api, service):
    both = posting({})
    both["paths"]["/void"] = {"post": {"operationId": "void", "requestBody": content(fields(id={"type": "integer"}))}}
    tool = api(both, effects={"it": {"undo": {"call": "void", "with": {"id": "result.id"}}}}).get("it")
    service.answers(200, {"id": BIG})
    tool.undoer.send({}, "undo", tool.send({}, "op").result()).result()
    assert json.loads(service.seen[-1].body) == {"id": BIG}


PERSON = fields(name={"type": "string"})
SERVER_SET = {"type": "string", "readOnly": True}


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"type": "string", "enum": ["a"], "nullable": True}, None, "b"),
        ({"allOf": [PERSON], "nullable": True}, None, {"age": 1}),
        ({"type": "object", "oneOf": [PERSON], "nullable": True}, None, 5),
        ({"type": "string", "x-nullable": True}, None, 5),
        ({"type": "string", "nullable": False}, "a", None),
        (fields(id=SERVER_SET, name={}) | {"required": ["id"]}, {"name": "a"}, {"id": "1"}),
        ({"allOf": [fields(id=SERVER_SET), PERSON | {"required": ["id"]}]}, {"name": "a"}, {"id": "1"}),
        ({"items": fields(id={"allOf": [SERVER_SET]}) | {"required": ["id"]}}, [{}], [{"id": "1"}]),
        ({"allOf": [fields(r=fields(a={})), fields(r=fields(b={}))]}, {"r": {"a": 1, "b": 2}}, {"r": {"c": 1}}),
        ({"allOf": [{"items": fields(a={})}, {"items": fields(b={})}]}, [{"a": 1, "b": 2}], [{"c": 1}]),
        (PERSON | {"oneOf": [fields(a={}) | {"required": ["a"]}]}, {"name": "n", "a": 1}, {"name": "n"}),
        ({"allOf": [{"oneOf": [fields(a={})]}, {"oneOf": [fields(b={})]}]}, {"a": 1, "b": 2}, {"c": 1}),
        (fields(a={}, b={}) | {"not": fields(a={"const": 1}) | {"required": ["a"]}}, {"a": 2}, {"a": 1, "b": 1}),
        ({"type": "object"}, {"any": {"thing": 1}}, 5),
        ({"type": "object", "properties": {}}, {"any": 1}, 5),
        (PERSON | {"additionalProperties": {}}, {"any": 1}, {"name": 1}),
        ({"type": "string", "required": True}, "a", 5),
    ],
)
def test_a_body_means_what_its_schema_means(sent, schema, valid, invalid):
    assert json.loads(sent(posting(fields(v=schema)), {"v": valid}).body) == {"v": valid}
    with pytest.raises(InvalidArguments):
        sent(posting(fields(v=schema)), {"v": invalid})


def test_a_body_that_is_open_takes_fields_that_it_does_not_list(sent):
    assert json.loads(sent(posting(PERSON | {"additionalProperties": {}}), {"any": 1}).body) == {"any": 1}


def test_yaml_is_read_as_version_1_2(api):
    text = """
openapi: 3.1.0
paths:
  /things:
    get:
      operationId: it
      parameters: [{name: on, in: query, schema: {enum: [NO, yes, 2024-06-20, 12:30, 1_000, 1e3, 0x10, True, !!str 5]}}]
"""
    assert api(text).specs["it"].parameters["properties"] == {
        "on": {"enum": ["NO", "yes", "2024-06-20", "12:30", "1_000", 1000, 16, True, "5"]}
    }


def test_a_reference_leads_to_files_beside_the_document_and_on_from_there(sent, tmp_path):
    (tmp_path / "parts").mkdir()
    item = {"post": {"operationId": "it", "requestBody": content({"$ref": "all types.yaml#/Order"})}}
    (tmp_path / "parts/things.json").write_text(json.dumps(item).replace("all types", "all%20types"))
    (tmp_path / "parts/all types.yaml").write_text(
        "Order: {properties: {total: {$ref: '#/Money'}, by: {$ref: '../api.json#/Name'}}}\nMoney: {type: number}"
    )
    api = {"openapi": "3.1.0", "paths": {"/things": {"$ref": "parts/things.json"}}, "Name": {"type": "string"}}
    assert sent(api, {"total": "5", "by": "ana"}).body == '{"total": 5, "by": "ana"}'


@pytest.mark.parametrize(
    ("reference", "said"),
    [("../outside.json", "outside the project"), ("{url}/a.json", "fetches nothing"), ("gone.json", "can't read")],
)
def test_a_reference_leads_nowhere_else(api, service, reference, said):
    with pytest.raises(ToolError, match=said):
        api(posting({"$ref": reference.format(url=service.url)}), only=["it"])
    assert service.seen == []


def swagger(*parameters, **details):
    operation = {"operationId": "it", "parameters": list(parameters), **details}
    return {
        "swagger": "2.0",
        "basePath": "/v1",
        "paths": {"/things": {"post": operation}},
        "definitions": {"P": PERSON},
    }


@pytest.mark.parametrize(
    ("joined", "text"), [(None, "v=1,2"), ("ssv", "v=1 2"), ("tsv", "v=1\t2"), ("pipes", "v=1|2"), ("multi", "v=1&v=2")]
)
def test_swagger_joins_a_list_as_its_collection_format_says(sent, joined, text):
    listed = {"name": "v", "type": "array", "items": {"type": "integer"}} | (
        {"collectionFormat": joined} if joined else {}
    )
    assert unquote(sent(swagger(listed | {"in": "query"}), {"v": [1, 2]}).target) == f"/v1/things?{text}"
    assert unquote(sent(swagger(listed | {"in": "formData"}), {"v": [1, 2]}).body) == text


def test_swagger_has_a_body_a_host_and_a_base_path(sent, service):
    api = swagger({"name": "person", "in": "body", "schema": {"$ref": "#/definitions/P"}})
    assert sent(api, {"name": "ana"}, url=f"{service.url}/git/v1")[1::2] == ("/git/v1/things", '{"name": "ana"}')
    hosted = api | {"host": service.url.removeprefix("http://"), "schemes": ["http"]}
    assert sent(hosted, {}, url=None).target == "/v1/things"


def test_an_operation_is_sent_to_its_own_server(sent, service):
    own = [{"url": service.url + "/{zone}", "variables": {"zone": {"default": "files"}}}]
    api = document(servers=own) | {"servers": [{"url": "http://127.0.0.1:1/main"}]}
    assert sent(api, {}, url=None).target == "/files/things"
    assert sent(document(servers=[{"url": "/v2"}]), {}, url=f"{service.url}/v1").target == "/v2/things"


def test_a_url_that_replaces_the_documents_server_lets_no_call_slip_back_to_one_of_its_own(sent, service):
    with Service() as live, Service() as live_files:
        main = {"servers": [{"url": f"{live.url}/v1"}]}
        assert sent(document(servers=[{"url": f"{live.url}/v2"}]) | main, {}).target == "/v2/things"
        elsewhere = document(servers=[{"url": live_files.url}]) | main
        with pytest.raises(Refused, match="add `servers: "):
            sent(elsewhere, {})
        assert sent(elsewhere, {}, servers={live_files.url: f"{service.url}/files"}).target == "/files/things"
        assert live.seen == live_files.seen == []


def test_an_operation_is_built_only_when_it_is_used(api):
    both = document()
    both["paths"]["/broken"] = {"post": {"operationId": "broken", "requestBody": content({"$ref": "#/nothing"})}}
    tools = api(both)
    assert (list(tools.specs), tools.effects, normalise(tools.specs["it"], {})) == (["it", "broken"], ["broken"], {})
    with pytest.raises(ToolError, match="points at nothing"):
        tools.specs["broken"]
