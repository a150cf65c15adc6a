"""A model as executor, and as judge. pydantic-ai takes a second to import, so it is loaded on first use."""

import json
from functools import cached_property
from typing import TYPE_CHECKING

from remit.errors import UsageError
from remit.executors.failure import ModelFailure
from remit.model.base import Json
from remit.model.settings import ModelSettings
from remit.model.turns import Briefing, Judgement, Reply
from remit.tools.results import as_json

if TYPE_CHECKING:
    from pydantic_ai import ModelResponse
    from pydantic_ai.models import Model

    from remit.executors.provider import Provider

VERDICT = {
    "type": "object",
    "properties": {"reason": {"type": "string"}, "met": {"type": "boolean"}},
    "required": ["reason", "met"],
}


class ModelExecutor:
    """Holds nothing of any run: one may serve many runs and threads."""

    def __init__(self, name: str, model: "Model | None" = None, settings: ModelSettings | None = None) -> None:
        self.name = name
        self._settings = settings or ModelSettings()
        self._model = model

    @cached_property
    def _provider(self) -> "Provider":
        from remit.executors.provider import Provider

        return Provider(self.name, self._settings, self._model)

    def check(self) -> None:
        """Raises UsageError for an unknown provider or a missing key. Nothing is sent."""
        _ = self._provider

    def propose(self, briefing: Briefing) -> Reply:
        from remit.executors.offer import Offer
        from remit.executors.transcript import executor_messages

        provider = self._working_provider()
        offer = Offer(briefing.tools, briefing.giving)
        messages = executor_messages(
            briefing, offer, cache_point=provider.needs_cache_points, bridge=provider.needs_bridge
        )
        response, use = provider.request(messages, offer.definitions())
        return Reply(proposals=offer.proposals(response, use), use=use)

    def judge(self, goal_text: str, briefing: Briefing) -> Judgement:
        from pydantic_ai import ToolDefinition

        from remit.executors.replies import check_no_written_call
        from remit.executors.transcript import judge_messages

        tool = ToolDefinition(
            name="verdict", description="Say whether the goal is met.", parameters_json_schema=VERDICT
        )
        response, use = self._working_provider().request(judge_messages(goal_text, briefing), [tool])
        match _verdict(response):
            case {"met": bool(met)} as verdict:
                reason = str(verdict.get("reason", ""))
            case _:
                check_no_written_call(response, use, [tool.name])
                met, reason = False, "the model gave no clear verdict"
        return Judgement(met=met, reason=as_json(reason), by=f"model:{self.name}", use=use)

    def _working_provider(self) -> "Provider":
        """A worker may lack the key that the starter of the run had."""
        try:
            return self._provider
        except UsageError as error:
            raise ModelFailure(f"{error.message}; {error.help}", retryable=False) from None


def _verdict(response: "ModelResponse") -> Json:
    from remit.executors.offer import arguments

    if calls := response.tool_calls:
        return arguments(calls[0]) if [call.tool_name for call in calls] == ["verdict"] else None
    try:
        return json.loads((response.text or "").strip().removeprefix("```json").strip("`"))
    except (ValueError, RecursionError):
        return None
