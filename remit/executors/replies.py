"""Telling a whole reply from one that must not be acted on."""

import re
from collections.abc import Iterable

from pydantic_ai import ModelResponse

from remit.executors.failure import UnusableReply
from remit.executors.prompt import BRIDGE
from remit.model.turns import ModelUse

# What compatible servers call an ordinary end. pydantic-ai knows only each provider's own words.
ORDINARY_ENDS = {"stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete", "tool_use"}
# How models write a call that their server then fails to pick out, whatever its tool.
WRITTEN_CALL = re.compile(
    r"""
      <[^<>\s]{0,20}(?:tool.?(?:call|use|code)|function|invoke|python_tag)  # a tag, or a special token
    | \[TOOL_(?:CALLS|REQUEST)\] | \bto=functions\. | ```tool
    | ["'](?:arguments|parameters|args|tool_calls|action_input)["']\s*:
    | (?:\A|```\w*\n)\s*(?:\{|\[\s*\{|\[?[\w.]+\((?!s\)))                   # begins as JSON or as name(
    """,
    re.IGNORECASE | re.VERBOSE,
)


def check_whole(response: ModelResponse, use: ModelUse) -> None:
    end = response.finish_reason or str((response.provider_details or {}).get("finish_reason") or "stop").lower()
    if end == "content_filter":
        raise UnusableReply("was a refusal, or was stopped by the provider's filter", use, refused=True)
    if end == "length":
        advice = "raise `max_output_tokens` under `models:` in remit.yaml, or the server's context length"
        raise UnusableReply("was cut off for length", use, advice=advice)
    if response.state != "complete" or end not in (*ORDINARY_ENDS, "tool_call"):
        raise UnusableReply("was broken off by the server", use)
    if response.tool_calls:
        return
    if end in ("tool_call", "tool_use"):
        raise UnusableReply("lost its tool call", use)
    text = (response.text or "").strip()
    if text == BRIDGE or not any(map(str.isalnum, text)):
        raise UnusableReply("was empty", use)


def check_no_written_call(response: ModelResponse, use: ModelUse, tools: Iterable[str]) -> None:
    """Such a call is never made, since the text may only be quoting it."""
    text, names = (response.text or "").strip(), "|".join(map(re.escape, tools))
    used = rf"""(?<!\w)(?:{names})(?:\(|\s*\{{|\[ARGS\]|["']\s*[:,}}]|>)"""
    alone = rf"(?im)^[ `*]*(?:action|tool|name)[ `*:]+(?:{names})[ `*]*$"
    if any(re.search(form, text) for form in (WRITTEN_CALL, used, alone)):
        raise UnusableReply("held a tool call as text", use, advice="check that the server has tool calling turned on")
