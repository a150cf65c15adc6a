"""What a request can hold, in its query and in its body or form. What can be read in two ways is refused."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Self

from fastapi import Query, Request, params
from fastapi.dependencies.utils import get_flat_params
from pydantic import ConfigDict, Field, StrictInt, ValidationError, model_validator

from remit.errors import UsageError
from remit.gate.screening import flaw
from remit.model.base import Json, JsonObject, Value, read_json
from remit.model.decisions import Proposal
from remit.model.people import LONGEST_ANSWER, HandoffVerb, Verb

LARGEST_NUMBER = 2**31 - 1  # that an integer column takes
LONGEST_SEARCH = 200  # characters

Cursor = Annotated[str | None, Query(max_length=1000, description="The `next` of the page before.")]
Words = Annotated[str, Query(max_length=LONGEST_SEARCH, description="Only those that show each of these words.")]
Limit = Annotated[int, Query(ge=1, le=200)]
After = Annotated[int, Query(ge=0, le=LARGEST_NUMBER, description="Only entries with a higher number.")]
Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the run to end or need a person.")]


class RequestBody(Value):
    model_config = ConfigDict(defer_build=False)

    @model_validator(mode="before")
    @classmethod
    def _is_sound(cls, given: Any) -> Any:
        if problem := flaw(given):
            raise ValueError(f"it holds {problem}")
        return given

    @classmethod
    def from_form(cls, /, **fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            raise UsageError(f"{'.'.join(map(str, first['loc'])) or 'the form'}: {first['msg']}") from None


class Start(RequestBody):
    spec: str = Field(description="A spec's name.", examples=["refund"])
    inputs: JsonObject = {}
    executor: str | None = Field(
        default=None,
        description="steps, human, mcp, session, session:observed or model:PROVIDER:NAME. "
        "Only an owner or operator overrides a stated one.",
    )
    id: str | None = Field(default=None, description="The same id and inputs name the run that exists.")


class StartByName(RequestBody):
    spec: str
    workflow_id: str
    inputs: JsonObject = {}


class Cancel(RequestBody):
    undo: bool = False


class Amend(RequestBody):
    inputs: JsonObject


class Retry(RequestBody):
    inputs: JsonObject = Field(default={}, description="Those to correct.")


class Decide(RequestBody):
    verb: Verb
    text: str | None = Field(default=None, max_length=LONGEST_ANSWER, description="The answer, or a reason.")
    edits: JsonObject = Field(default={}, description="With `approve`: arguments to change. The call is gated again.")
    result: Json = Field(default=None, description="With `happened`: the receipt, which an undo may need.")
    results: JsonObject = Field(default={}, description="With `answer`: what the task gives, by name.")
    strike: list[StrictInt] = Field(default=[], description="With `approve`: the items of a batch to leave out.")


class Delegate(RequestBody):
    to: str
    until: str = Field(description="The last day, or a time.", examples=["2030-01-31"])


class Propose(RequestBody):
    proposal: Proposal


class HandOff(RequestBody):
    verb: HandoffVerb
    to: str | None = Field(default=None, description="With `pass`: a role.")
    note: str | None = Field(default=None, max_length=LONGEST_ANSWER)


class Remark(RequestBody):
    reason: str = Field(default="", max_length=LONGEST_ANSWER, description="It goes on the record.")


class Switch(Remark):
    """Exactly one of `spec`, `tool` and `all`."""

    spec: str | None = None
    tool: str | None = None
    all: bool = False


async def check_api_request(request: Request) -> None:
    given = [name for name, _ in request.query_params.multi_items()]
    check_each_once(given)
    check_each_once(name for name, _ in request.headers.items() if name in ("authorization", "idempotency-key"))
    fields = get_flat_params(request.scope["route"].dependant)
    known = [field.alias for field in fields if isinstance(field.field_info, params.Query)]
    for name in given:
        if name not in known:
            takes = f"it takes {', '.join(known)}" if known else "it takes none"
            raise UsageError(f"there is no query parameter `{name[:80]}` here", help=takes)
    check_json(await request.body())


def check_json(body: bytes) -> None:
    try:
        read_json(body or b"null")
    except ValueError as error:
        raise UsageError(f"the body can't be read as JSON in UTF-8: {str(error)[:200]}") from None


def check_each_once(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise UsageError(f"`{name[:80]}` is given twice", help="give it once")
