"""What a run leaves behind."""

from remit.model.base import Json, JsonObject, Value
from remit.model.turns import GoalState


class Effect(Value):
    run: str
    tool: str
    args: Json
    operation: str
    reversible: bool


class Handoff(Value):
    """What the next person needs to know when a run ends."""

    reason: str
    cause: str | None = None
    goals: tuple[GoalState, ...] = ()
    evidence: JsonObject = {}  # the non-private facts behind the goals
    standing: tuple[Effect, ...] = ()
    undone: tuple[Effect, ...] = ()
    unknown: tuple[Effect, ...] = ()
    questions: tuple[str, ...] = ()
    next: str | None = None  # a role, or "an operator"
    account: str | None = None  # what the executor says; no part of the evidence
    skipped: bool = False
