"""What a request used, also where the server doesn't say, and whether the server read all of it."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from pydantic_ai import ModelMessage, ModelResponse, ToolCallPart, ToolDefinition

from remit.executors.failure import ModelFailure
from remit.model.turns import ModelUse
from remit.tools.results import as_json

BYTES_PER_TOKEN = 3  # on the high side for English, and about right for JSON
SMALLEST_CONTEXT = 256  # a lower count is of something else, such as only the part that was not cached
# Tokenizers split text at least this finely.
_PIECE = re.compile(
    r"""
      [\u3040-\u9fff]{1,4}                # Chinese and Japanese have no spaces
    | [^\x00-@\[-`{-\x7f\u3040-\u9fff]+   # a word, with its accents and vowel signs
    | [0-9]{1,3}
    | [!-/:-@\[-`{-~](?:[!-/:-@\[-`{-~]+|(?=[ ]))  # punctuation, but for one mark that may join the next word
    """,
    re.VERBOSE,
)
MARGIN = 0.9


def use_of(
    name: str,
    messages: Sequence[ModelMessage],
    tools: Sequence[ToolDefinition],
    response: ModelResponse,
    seconds: float,
) -> ModelUse:
    usage = response.usage
    offered = [json.dumps([tool.name, tool.description, tool.parameters_json_schema]) for tool in tools]
    output_tokens = usage.output_tokens or _estimate(_texts([response]))
    estimated = not usage.input_tokens or output_tokens != usage.output_tokens
    return ModelUse(
        model=name,
        version=as_json(response.model_name),
        input_tokens=usage.input_tokens or _estimate([*_texts(messages), *offered]),
        output_tokens=output_tokens,
        estimated=estimated,
        dollars=None if estimated else _dollars(response),
        seconds=seconds,
    )


def check_all_read(
    messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition], response: ModelResponse, use: ModelUse
) -> None:
    """A server that drops part of a prompt to fit its context gives no sign of it but the count."""
    read, cached = response.usage.input_tokens, response.usage.cache_read_tokens
    if cached > read:  # then this server counts them apart
        read += cached
    least = int(MARGIN * sum(len(_PIECE.findall(text)) for text in (*_texts(messages), *_words_of(tools))))
    if SMALLEST_CONTEXT <= read < least:
        raise ModelFailure(
            f"the server of {use.model} cut the prompt short: it read {read:,} tokens of at least {least:,}; "
            "raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH or num_ctx)",
            retryable=False,
            use=use,
        )


def _texts(messages: Sequence[ModelMessage]) -> Iterator[str]:
    for part in (part for message in messages for part in message.parts):
        content = [part.tool_name, str(part.args)] if isinstance(part, ToolCallPart) else vars(part).get("content")
        yield from (text for text in (content if isinstance(content, list) else [content]) if isinstance(text, str))


def _words_of(tools: Sequence[ToolDefinition]) -> Iterator[str]:
    """Only those that every server shows: each has its own way to write a schema."""
    for tool in tools:
        yield f"{tool.name} {tool.description or ''}"
        for name, schema in tool.parameters_json_schema.get("properties", {}).items():
            yield f"{name} {schema.get('description', '')}"


def _estimate(texts: Iterable[str]) -> int:
    return math.ceil(sum(len(text.encode(errors="replace")) for text in texts) / BYTES_PER_TOKEN)


def _dollars(response: ModelResponse) -> float | None:
    if response.usage.cost is not None:
        return float(response.usage.cost)
    with suppress(LookupError, ValueError):  # no price is known
        return float(response.cost().total_price)
    return None
