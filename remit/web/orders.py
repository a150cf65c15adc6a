"""What a caller can ask for, as the API's bodies and the pages' forms both give it."""

from typing import Any

from pydantic import ConfigDict, Field, model_validator

from remit.gate.screening import flaw
from remit.ledger.requests import Verb
from remit.model.base import Json, JsonObject, Value
from remit.model.decisions import Proposal
from remit.runtime.commands.handoffs import Response
from remit.runtime.core.people import LONGEST_ANSWER


class Order(Value):
    model_config = ConfigDict(defer_build=False)

    @model_validator(mode="before")
    @classmethod
    def _is_sound(cls, given: Any) -> Any:
        if problem := flaw(given):
            raise ValueError(f"it holds {problem}")
        return given


class Start(Order):
    spec: str = Field(description="A spec's name.", examples=["refund"])
    inputs: JsonObject = {}
    executor: str | None = Field(
        default=None,
        description="steps, human, mcp or model:PROVIDER:NAME. Only an owner or operator overrides a stated one.",
    )
    id: str | None = Field(default=None, description="The same id and inputs name the run that exists.")


class Cancel(Order):
    undo: bool = False


class Amend(Order):
    inputs: JsonObject


class Decide(Order):
    verb: Verb
    text: str | None = Field(default=None, max_length=LONGEST_ANSWER, description="The answer, or a reason.")
    edits: JsonObject = Field(default={}, description="With `approve`: arguments to change. The call is gated again.")
    result: Json = Field(default=None, description="With `happened`: the receipt, which an undo may need.")


class Propose(Order):
    proposal: Proposal


class HandOff(Order):
    verb: Response
    to: str | None = Field(default=None, description="With `pass`: a role.")
    note: str | None = Field(default=None, max_length=LONGEST_ANSWER)
