"""Requests keep to the rules that providers publish. The provider is a scripted stand-in."""

import re

import pytest
from jsonschema import Draft7Validator, Draft202012Validator

from remit.executors.model import ModelExecutor
from remit.executors.parameters import Parameters
from remit.model.decisions import Call
from remit.model.schema import subschemas
from remit.model.settings import ModelSettings
from remit.model.tools import ToolSpec
from tests.support.briefings import ANTHROPIC, OPENAI, briefing, turn
from tests.support.model_server import ToolCall

pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")
TEXT = {"type": "string"}


def having(properties, *required):
    return {"type": "object", "properties": properties, "required": list(required)}


AWKWARD = ["DateSent<", "DateSent>", "DateSent_", "DateSent__2", "include[]", "2fa", "größe", "", "x" * 70, "x" * 71]
# A schema, and arguments that it accepts.
CASES = {
    "names": (having(dict.fromkeys(AWKWARD, TEXT), "DateSent>"), {name: f"of {name}" for name in AWKWARD}),
    "nested": (
        having({"rows[]": {"type": "array", "items": {"oneOf": [having({"a.b": TEXT}), having({"a-b": TEXT})]}}}),
        {"rows[]": [{"a.b": "dot"}, {"a-b": "dash"}]},
    ),
    "free-form": (
        having({"$top": TEXT, "tags": {"type": "object", "additionalProperties": having({"@id": TEXT})}}),
        {"$top": "1", "tags": {"_top": {"@id": "x"}, "any key": {}}},
    ),
    "oneOf": ({"oneOf": [having({"id": TEXT}, "id"), having({"e-mail": TEXT}, "e-mail")]}, {"e-mail": "x"}),
    "allOf": (
        {"allOf": [{"$ref": "#/$defs/a"}, {"anyOf": [having({"c": TEXT})]}], "$defs": {"a": having({"a b": TEXT})}},
        {"a b": "x", "c": "y"},
    ),
    "arrays": (
        having(
            {"a": {"type": "array"}, "b": {"type": ["array", "null"]}, "c": {"prefixItems": [TEXT], "items": False}}
        ),
        {"a": [1], "b": None, "c": ["x"]},
    ),
    "keywords": (
        having(
            {"a": {"type": "string", "pattern": r"^\p{L}+$", "default": "x"}, "b": {"maximum": str(2**63)}, "c": True},
            "unlisted",
        ),
        {"a": "x", "unlisted": 1},
    ),
    "nothing": ({}, {}),
}


@pytest.mark.parametrize(("schema", "args"), CASES.values(), ids=CASES)
def test_any_schema_is_offered_in_a_form_that_all_accept_and_calls_come_back_exact(executor, server, schema, args):
    as_offered = Parameters(schema).as_offered(args)
    server.script(ToolCall("send", as_offered))
    reply = executor.propose(briefing(tools=(ToolSpec(name="send", kind="effect", parameters=schema),)))

    tool = server.requests[0]["tools"][0]
    offered = tool["input_schema"] if "input_schema" in tool else tool["function"]["parameters"]
    Draft7Validator.check_schema(offered)  # as Mistral's servers do, compiling each pattern as Python's
    assert offered["type"] == "object"
    assert offered.keys().isdisjoint({"oneOf", "anyOf", "allOf", "not", "enum"})
    for part in subschemas(offered):
        assert all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", name) for name in part.get("properties", ()))
        assert set(part.get("required", ())) <= set(part.get("properties", ()))
        assert "items" in part or "array" not in part.get("type", ())
    Draft202012Validator(offered).validate(as_offered)
    assert as_offered.keys() <= offered["properties"].keys()
    assert reply.proposals == (Call(tool="send", args=args),)


def test_what_is_taken_out_of_a_schema_is_said_in_words():
    names, keywords, choice = (Parameters(CASES[name][0]).schema for name in ("names", "keywords", "oneOf"))
    assert names["properties"][names["required"][0]]["description"] == "Stands for `DateSent>`."
    assert keywords["properties"]["a"] == {"type": "string", "description": r'(pattern: ^\p{L}+$) (default: "x")'}
    assert choice["description"] == "Give (id) or (e-mail)."


def test_earlier_calls_show_the_offered_names_and_an_argument_under_both_is_malformed(server):
    tools = (ToolSpec(name="send", kind="effect", parameters=having({"a[]": TEXT})),)
    server.script(ToolCall("send", {"a[]": "one", "a__": "two"}))
    earlier = turn(1, 1, Call(tool="send", args={"a[]": "x"}))
    (proposal,) = ModelExecutor(OPENAI).propose(briefing(tools=tools, turns=(earlier,))).proposals
    assert isinstance(proposal.args, str)
    assert server.requests[0]["messages"][2]["tool_calls"][0]["function"]["arguments"] == '{"a__":"x"}'


def test_a_compatible_server_gets_an_order_that_mistrals_accept(server):
    server.script("Done.")
    ModelExecutor("openai:local").propose(briefing(turns=(turn(1, 1), turn(2, 1), turn(3, 3)), fault="was empty"))
    messages = server.requests[0]["messages"]
    roles = " ".join(message["role"] for message in messages)
    assert roles == "system user assistant tool tool assistant tool assistant user"
    said = [message for message in messages if message["role"] == "assistant"]
    assert all(bool(message["content"]) != ("tool_calls" in message) for message in said)
    assert all(re.fullmatch("[a-z0-9]{9}", each["tool_call_id"]) for each in messages if each["role"] == "tool")


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        (OPENAI, {"store": False, "max_completion_tokens": 400}),
        ("openai-responses:any", {"store": False, "max_output_tokens": 400}),
        ("openai:mistral-small", {"max_tokens": 400}),
        ("openai:gpt-oss:20b", {"max_tokens": 400}),
        (ANTHROPIC, {"max_tokens": 400}),
    ],
)
def test_each_server_gets_the_settings_in_its_own_words_and_openai_is_told_not_to_store(server, name, sent):
    server.script("Done.")
    ModelExecutor(name, settings=ModelSettings(timeout=1200, max_output_tokens=400, temperature=0)).propose(briefing())
    (request,) = server.requests
    assert {key: value for key, value in request.items() if key == "store" or key.startswith("max_")} == sent
    assert request.get("temperature") == (None if name == ANTHROPIC else 0)  # its API refuses one
    assert server.headers[0]["x-stainless-read-timeout"] == "1200.0"  # the HTTP client's own
