"""The conversation between Remit and an executor."""

from operator import not_
from typing import Literal

from pydantic import Field

from remit.model.base import Json, JsonObject, Value
from remit.model.contract import Result
from remit.model.decisions import Proposal
from remit.model.tools import ToolSpec


class Feedback(Value):
    """What the executor is told of one proposal."""

    status: Literal["ok", "denied", "rejected", "expired", "failed", "unknown", "answered", "unmet", "dropped"]
    message: str = ""
    result: Json = None


class Turn(Value):
    number: int
    batch: int  # proposals made in one reply share a batch
    proposal: Proposal
    feedback: Feedback | None = None


class GoalState(Value):
    text: str
    line: int = 0
    status: Literal["met", "provisional", "unmet", "unknown", "unjudged"]
    reason: str = ""
    judged_by: str | None = None


class Briefing(Value):
    """Everything that an executor may see. No private fact is in it, nor anything made from one."""

    run: str
    spec: str  # its text
    inputs: JsonObject
    facts: JsonObject
    unreadable: tuple[str, ...] = ()  # facts
    goals: tuple[GoalState, ...]
    steps: tuple[str, ...] = ()  # those that are the executor's to do now
    giving: tuple[Result, ...] = Field(default=(), exclude_if=not_)  # what its "done" must hand over
    results: JsonObject = Field(default={}, exclude_if=not_)  # of earlier steps
    pending: tuple[str, ...] = ()
    left: dict[str, float | None] = {}  # budget or limit sentence -> what remains of it, if that is known
    tools: tuple[ToolSpec, ...]
    turns: tuple[Turn, ...] = ()  # the latest, oldest first
    earlier_turns: int = 0  # how many came before those
    effects: tuple[JsonObject, ...] = ()  # the latest that stand: tool, args
    # For Remit's own prompts.
    unstated: tuple[str, ...] = Field(default=(), exclude=True)  # budgets that are only defaults
    fault: str | None = Field(default=None, exclude=True)  # why the model's last reply could not be used


class ModelUse(Value):
    model: str  # as asked for
    version: str | None = None  # as the provider named it
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False  # the tokens, since the server didn't count them
    dollars: float | None = None  # None: unknown
    seconds: float = 0


class Reply(Value):
    proposals: tuple[Proposal, ...]  # at least one
    use: ModelUse


class Judgement(Value):
    met: bool
    reason: str = ""
    by: str
    use: ModelUse | None = None  # set when a model judged, which makes it provisional
