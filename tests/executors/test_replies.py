"""Replies that must not be acted on, and what a request used. The provider is a scripted stand-in."""

import json

import pytest

from remit.executors.failure import ModelFailure, UnusableReply
from remit.executors.model import ModelExecutor
from remit.executors.prompt import BRIDGE
from remit.model.decisions import Call, Done
from tests.support.briefings import OPENAI, briefing
from tests.support.model_server import Stopped, ToolCall, call

pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")
CLOSE, FINISH = call("close_loan", id="L-7"), call("remit_finish", text="Closed.")
LONG = briefing(facts={"notes": "The book came back late and wet. " * 1000})  # about 8,000 tokens


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Stopped([], "length"), "cut off"),
        (Stopped(["I have closed"], "length"), "cut off"),
        (Stopped([FINISH], "length"), "cut off"),
        (Stopped([CLOSE, CLOSE], "length"), "cut off"),
        (Stopped(["Done."], "abort"), "broken off"),
        (Stopped([CLOSE], "error"), "broken off"),
        (Stopped([CLOSE], "content_filter"), "refusal"),
        ([], "empty"),
        (" \n...", "empty"),
        (BRIDGE, "empty"),
        (['<tool_call>{"name": "close_loan"}', FINISH], "as text"),
    ],
)
def test_a_reply_that_is_not_whole_proposes_nothing_but_is_counted(executor, server, reply, fault):
    server.script(reply)
    with pytest.raises(UnusableReply, match=fault) as raised:
        executor.propose(briefing())
    assert raised.value.use.input_tokens == 100


@pytest.mark.parametrize(
    "reply",
    [
        '{"name": "close_loan", "arguments": {"id": "L-7"}}',
        '{"id": "L-7"}',
        'Sure: [{"name": "other", "parameters": {}}]',
        'I will call {"tool": "close_loan"}',
        "<tool_call>other</tool_call>",
        "<function=other><parameter=id>L-7",
        "<|python_tag|>other",
        "[TOOL_CALLS]other[ARGS]{}",
        'Here it is:\n```json\n{"id": "L-7"}\n```',
        "```python\nother(id='L-7')\n```",
        "Next I run close_loan(id='L-7').",
        "[other(id='L-7')]",
        'close_loan {"id": "L-7"}',
        "<close_loan><id>L-7</id></close_loan>",
        "Thought: it is back.\nAction: close_loan\nAction Input: L-7",
        "remit_abstain(text='No.')",
        "<think>First I should close the loan.</think>",
        Stopped(["Closing it."], "tool_calls"),
        ToolCall("remit_finish", '{"text": "Clo'),
    ],
)
def test_a_call_that_was_written_as_text_or_lost_is_neither_made_nor_done(server, reply):
    server.script(reply)
    with pytest.raises(UnusableReply):
        ModelExecutor(OPENAI).propose(briefing())


@pytest.mark.parametrize("text", ["Done.", "I used `close_loan` (once), and it worked.", "Loan(s) closed.", "已完成"])
@pytest.mark.parametrize("end", ["stop", "eos_token"])
def test_an_account_in_words_is_done(server, text, end):
    server.script(Stopped([text], end))
    assert ModelExecutor(OPENAI).propose(briefing()).proposals == (Done(text=text),)


def test_a_real_call_may_be_described_too(server):
    server.script(["Calling close_loan(id='L-7').", CLOSE])
    assert ModelExecutor(OPENAI).propose(briefing()).proposals == (Call(tool="close_loan", args={"id": "L-7"}),)


@pytest.mark.parametrize("status", ["incomplete", "cancelled", "failed"])
def test_a_response_that_did_not_complete_is_not_done(server, status):
    server.script(Stopped(["Done."], status))
    with pytest.raises(UnusableReply, match="broken off"):
        ModelExecutor("openai-responses:gpt-4o").propose(briefing())


@pytest.mark.parametrize("reply", [Stopped([call("verdict", met=True)], "length"), [], "verdict(met=True)"])
def test_a_judges_unusable_reply_is_no_verdict_either_way(executor, server, reply):
    server.script(reply)
    with pytest.raises(UnusableReply):
        executor.judge("The letter is polite", briefing())


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_tokens_that_a_server_does_not_count_are_estimated_and_not_priced(server, usage):
    server.usage = usage
    server.script(CLOSE)
    use = ModelExecutor(OPENAI).propose(LONG).use
    assert 8000 < use.input_tokens < len(json.dumps(server.requests[0])) / 2
    assert (use.output_tokens > 0, use.estimated, use.dollars) == (True, True, None)


@pytest.mark.parametrize("cached", [0, 4000])
def test_a_reply_to_part_of_the_prompt_is_not_acted_on(server, cached):
    server.usage = {"prompt_tokens": 4096, "prompt_tokens_details": {"cached_tokens": cached}}
    server.script(CLOSE)
    with pytest.raises(ModelFailure, match="cut the prompt short: it read 4,096") as raised:
        ModelExecutor(OPENAI).propose(LONG)
    assert (raised.value.retryable, raised.value.use.input_tokens) == (False, 4096)


@pytest.mark.parametrize(
    ("name", "usage"),
    [
        (OPENAI, {"prompt_tokens": 8200, "prompt_tokens_details": {"cached_tokens": 7900}}),
        (OPENAI, {"prompt_tokens": 300, "prompt_tokens_details": {"cached_tokens": 7900}}),
        ("anthropic:any", {"input_tokens": 300, "cache_read_input_tokens": 7900}),
        ("anthropic:any", {"input_tokens": 300, "cache_creation_input_tokens": 7900}),
    ],
)
def test_cached_tokens_count_as_read(server, name, usage):
    server.usage = usage
    server.script(CLOSE)
    assert ModelExecutor(name).propose(LONG).proposals[0].tool == "close_loan"


def test_a_script_with_vowel_signs_gives_no_false_alarm(server):
    server.usage = {"prompt_tokens": 3500}  # a token for each word, and the rest of the prompt
    server.script(CLOSE)
    assert ModelExecutor(OPENAI).propose(briefing(facts={"notes": "किताब वापस मिली " * 1000})).proposals
