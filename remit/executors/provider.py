"""One request to any provider that pydantic-ai reaches, with its cost, or a failure that says whether to retry."""

import os
import re
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

from openai.types.chat import ChatCompletion
from pydantic_ai import ModelMessage, ModelResponse, ToolDefinition, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.models.openai import (
    LenientChatCompletion,
    OpenAIChatModel,
    OpenAIChatModelSettings,
    OpenAIResponsesModel,
)
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider

from remit.errors import UsageError
from remit.executors.failure import ModelFailure
from remit.executors.metering import check_all_read, use_of
from remit.executors.replies import check_whole
from remit.model.settings import ModelSettings
from remit.model.turns import ModelUse
from remit.tools.clear_text import is_read_by_proxy, may_carry_secrets
from remit.tools.loop import submit
from remit.tools.results import as_json
from remit.tools.secrets import scrub

ANTHROPIC_OUTPUT_TOKENS = 16_000  # its API wants a number; a fixed one would overflow a small local model
LONGEST_MESSAGE = 600
NO_KEY = ("unused", "api-key-not-set")  # what Remit and pydantic-ai send to a server that was given none
OPENAI_NAME = re.compile(r"ft:|gpt-(?!oss)|chatgpt-|o\d")
EXAMPLES = (
    "such as anthropic:claude-sonnet-5-5 or openai:gpt-6.2-sol; for a local server, openai:NAME with OPENAI_BASE_URL"
)


class Provider:
    def __init__(self, name: str, settings: ModelSettings, model: Model | None = None) -> None:
        """Raises UsageError for an unknown provider or a missing key. Nothing is sent."""
        self.name = name
        self._model = model or _model_named(name)
        _refuse_clear_text(name, self._model)
        self.needs_cache_points = self._model.system == "anthropic"
        openai = self._model.system == "openai" and _is_openai(self._model.model_name, self._model.base_url or "")
        # Mistral's servers refuse a user's message straight after a tool's, and any compatible server may be one.
        self.needs_bridge = not (self.needs_cache_points or openai)
        # `timeout` is the HTTP client's, which would otherwise give up after 10 minutes.
        sent = OpenAIChatModelSettings(max_retries=0, request_timeout=settings.timeout, timeout=settings.timeout)
        if self.needs_cache_points:
            sent |= OpenAIChatModelSettings(max_tokens=ANTHROPIC_OUTPUT_TOKENS, cache={"messages": False})
        if settings.max_output_tokens is not None:
            sent["max_tokens"] = settings.max_output_tokens
        if settings.temperature is not None:
            sent["temperature"] = settings.temperature
        if openai or isinstance(self._model, OpenAIResponsesModel):  # some compatible servers refuse the field
            sent["openai_store"] = False
        self._settings = sent

    def request(
        self, messages: Sequence[ModelMessage], tools: Sequence[ToolDefinition]
    ) -> tuple[ModelResponse, ModelUse]:
        """A whole reply to the whole prompt. Anything less is a ModelFailure."""
        parameters = ModelRequestParameters(function_tools=list(tools))
        started = time.monotonic()
        try:
            response = submit(
                model_request(self._model, messages, model_settings=self._settings, model_request_parameters=parameters)
            ).result()
        except Exception as error:  # noqa: BLE001 - each provider's SDK has errors of its own
            raise self._failure(error) from None  # the cause may quote a key
        use = use_of(self.name, messages, tools, response, time.monotonic() - started)
        check_all_read(messages, tools, response, use)
        check_whole(response, use)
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


def _refuse_clear_text(name: str, model: Model) -> None:
    url = model.base_url or ""
    has_key = getattr(getattr(model, "client", None), "api_key", None) not in NO_KEY or "@" in urlsplit(url).netloc
    if not has_key or not url.lower().startswith("http:"):
        return
    host = urlsplit(url).hostname
    if not may_carry_secrets(url):
        help = "give its server an https address; if the server wants no key, unset the key"
        raise UsageError(f"the key of the model {name} would go to {host} in clear text", help=help)
    if is_read_by_proxy(url):
        help = f"add {host} to NO_PROXY"
        raise UsageError(f"the key of the model {name} would go through a proxy in clear text", help=help)


class _CompatibleModel(OpenAIChatModel):
    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        """Usage with a count missing would make the whole reply invalid. Without it, the tokens are estimated."""
        counts = (getattr(response.usage, f"{name}_tokens", None) for name in ("prompt", "completion", "total"))
        if not all(type(count) is int for count in counts):
            response.usage = None
        return super().validate_completion(response)


def _compatible_server(model: str) -> Model:
    """Such servers have chat completions but rarely OpenAI's newer API, and often want no key."""
    url = os.environ["OPENAI_BASE_URL"]
    if not url.lower().startswith(("http://", "https://")):
        raise UsageError("OPENAI_BASE_URL is not a URL", help="write it like http://127.0.0.1:8000/v1")
    provider = OpenAIProvider(api_key=os.environ.get("OPENAI_API_KEY") or NO_KEY[0])
    # Ollama ignores the newer name for the cap on output, and OpenAI's reasoning models refuse the older.
    profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=_is_openai(model, url))
    return _CompatibleModel(model, provider=provider, profile=profile)


def _is_openai(model: str, url: str) -> bool:
    """At its own address, or behind a gateway."""
    return (urlsplit(url).hostname or "").endswith(".openai.com") or bool(OPENAI_NAME.match(model))
