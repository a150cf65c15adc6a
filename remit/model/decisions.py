"""What an executor proposes, and what the gate says to it."""

from datetime import datetime
from decimal import Decimal
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from remit.model.base import Json, JsonObject, Value
from remit.model.contract import Approver


class Call(Value):
    kind: Literal["call"] = "call"
    tool: str
    args: Json = {}  # as proposed, so possibly not even an object


class Ask(Value):
    kind: Literal["ask"] = "ask"
    text: str


class Abstain(Value):
    kind: Literal["abstain"] = "abstain"
    text: str


class Done(Value):
    kind: Literal["done"] = "done"
    text: str = ""
    results: Json = Field(default={}, exclude_if=not_)  # by name; as proposed, so possibly not even an object
    sources: Json = Field(default=None, exclude_if=not_)  # reads: for all the results, or under each one's name


Proposal = Annotated[Call | Ask | Abstain | Done, Field(discriminator="kind")]


class Context(Value):
    """All that an expression or the gate may know of a run, besides its facts."""

    inputs: JsonObject = {}
    now: datetime
    principal: str = ""
    history: tuple[JsonObject, ...] = ()  # tool, args, result
    steps: dict[int, Json] = {}  # by position, from 1
    results: JsonObject = Field(default={}, exclude_if=not_)  # those that have been given
    claims: tuple[str, ...] = Field(default=(), exclude_if=not_)  # what rests on an agent's result, such as `inputs.x`
    usage: dict[int, Decimal] = {}  # by index in contract.limits: how much is used, this call aside
    closing: bool = False  # Remit's own call for a `finally` goal, which needs no `May`
    # The arguments that conversion changed, as they were proposed; or why the tool's annotations refuse them.
    written: JsonObject = Field(default={}, exclude_if=not_)
    unfit: str | None = Field(default=None, exclude_if=not_)


class Decision(Value):
    tool: str
    args: Json  # normalised: the one value that is shown, hashed and sent
    decision: Literal["allow", "deny", "escalate"]
    because: tuple[str, ...]  # the deciding sentences; never a private fact's value
    forbidden: bool = False  # by a `May not`, or a tool outside the contract
    approvers: tuple[Approver, ...] = ()  # each must agree
    instead: tuple[str, ...] = ()  # for a denial, the sentences that permit this tool
    lines: tuple[int, ...] = ()  # of the sentences that matched, in the deciding contract's spec
