"""One request to any provider that pydantic-ai reaches, with its cost, or a failure that says whether to retry."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress

from pydantic_ai import ModelMessage, ModelResponse, ModelSettings, ToolDefinition, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters, infer_model

from remit.errors import UsageError
from remit.executors.failure import ModelFailure
from remit.model.turns import ModelUse
from remit.tools.loop import submit
from remit.tools.results import as_json
from remit.tools.secrets import scrub

REQUEST_SECONDS = 240.0
ANTHROPIC_OUTPUT_TOKENS = 16_000  # its API wants a number; a fixed one would overflow a small local model
LONGEST_MESSAGE = 600
EXAMPLES = "such as anthropic:claude-sonnet-5-5 or openai:gpt-5; for a local server, openai:NAME with OPENAI_BASE_URL"


class Provider:
    def __init__(self, name: str, model: Model | None = None) -> None:
        """Raises UsageError for an unknown provider or a missing key. Nothing is sent."""
        self.name = name
        self._model = model or _model_named(name)
        self.needs_cache_points = self._model.system == "anthropic"

    def request(
        self, messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition]
    ) -> tuple[ModelResponse, ModelUse]:
        settings = ModelSettings(max_retries=0, request_timeout=REQUEST_SECONDS)
        if self.needs_cache_points:
            settings |= ModelSettings(max_tokens=ANTHROPIC_OUTPUT_TOKENS, cache={"messages": False})
        parameters = ModelRequestParameters(function_tools=list(tools))
        started = time.monotonic()
        try:
            response = submit(
                model_request(self._model, messages, model_settings=settings, model_request_parameters=parameters)
            ).result()
        except Exception as error:  # noqa: BLE001 - each provider's SDK has errors of its own
            raise self._failure(error) from None  # the cause may quote a key
        use = ModelUse(
            model=self.name,
            version=as_json(response.model_name),
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            dollars=_dollars(response),
            seconds=time.monotonic() - started,
        )
        return response, use

    def _failure(self, error: Exception) -> ModelFailure:
        if isinstance(error, exceptions.ModelHTTPError):
            what = f"answered HTTP {error.status_code}: {error.body}"
            retryable = error.status_code in (408, 409, 429) or error.status_code >= 500
        else:
            what = f"gave no answer: {error}"
            retryable = isinstance(error, exceptions.ModelAPIError | TimeoutError | ConnectionError)
        if isinstance(error, exceptions.ModelQuotaExceededError | exceptions.ModelRequestRejectedError):
            retryable = False
        message = as_json(scrub(f"the model {self.name} {what}")[:LONGEST_MESSAGE])
        return ModelFailure(message, retryable, retry_after=getattr(error, "retry_after", None))


def _model_named(name: str) -> Model:
    provider, _, model = name.partition(":")
    if not provider or not model.strip():
        raise UsageError(f"`{name}` doesn't name a model", help=f"write PROVIDER:NAME, {EXAMPLES}")
    if provider == "openai" and os.environ.get("OPENAI_BASE_URL"):
        return _compatible_server(model)
    if provider in ("openai", "anthropic") and not os.environ.get(key := f"{provider.upper()}_API_KEY", "").strip():
        raise UsageError(f"the model {name} needs a key", help=f"set {key} in the environment of the worker")
    try:
        return infer_model(name)
    except ImportError as error:
        raise UsageError(f"the provider `{provider}` needs a package that isn't installed", help=str(error)) from None
    except (exceptions.UserError, ValueError) as error:
        raise UsageError(
            scrub(f"can't use the model {name}: {error}"), help=f"name a provider whose key is set, {EXAMPLES}"
        ) from None


def _compatible_server(model: str) -> Model:
    """Such servers have chat completions but rarely OpenAI's newer API, and often want no key."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    if not os.environ["OPENAI_BASE_URL"].lower().startswith(("http://", "https://")):
        raise UsageError("OPENAI_BASE_URL is not a URL", help="write it like http://127.0.0.1:8000/v1")
    return OpenAIChatModel(model, provider=OpenAIProvider(api_key=os.environ.get("OPENAI_API_KEY") or "unused"))


def _dollars(response: ModelResponse) -> float | None:
    if response.usage.cost is not None:
        return float(response.usage.cost)
    with suppress(LookupError, ValueError):  # no price is known, or the server didn't count tokens
        return float(response.cost().total_price)
    return None
