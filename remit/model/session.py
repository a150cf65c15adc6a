"""What a session and Remit say to each other, in one process or over HTTP."""

from typing import Annotated, Literal

from pydantic import Field

from remit.model.base import Json, Value
from remit.model.moves import Exit, State, Verification
from remit.model.tools import ToolSpec

Mode = Literal["enforce", "observe"]
Status = Literal["ok", "pending", "denied", "rejected", "expired", "failed", "unknown", "dropped", "error"]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]


class Terms(Value):
    """What a session needs to know of its run."""

    run: str
    mode: Mode
    timezone: str
    tools: tuple[ToolSpec, ...]  # that Remit holds, and the spec permits
    held: tuple[str, ...]  # the names of all that Remit holds for the run


class CallRequest(Value):
    tool: Name
    args: Json = {}
    key: Annotated[str, Field(min_length=1, max_length=1000)] | None = None  # None: the call is its own key
    sender: Name | None = None  # the process that will make the call, if it is the agent's tool and one can
    ask_only: bool = False  # an allow is neither recorded nor used
    by_guard: bool = False  # its key covers its arguments, which may be converted differently each time
    renews: tuple[Status, ...] = ()  # answers after which its key is a new call; never for an effect that was made
    missed: Count = 0  # calls that an observed agent has made unrecorded since its last


class Answer(Value):
    """What became of a call.

    Attributes:
        status: `pending`, `unknown` and `error` may change when the same key is asked about again. The rest are final.
        result: the tool's, if it is `ok`.
        message: why, in words for a model.
        request: the id of the request that a person must decide, if one must.
    """

    kind: Literal["answer"] = Field(default="answer", repr=False)
    status: Status
    result: Json = None
    message: str = ""
    request: str | None = None


class Permit(Value):
    """The intent is on the record: make this call once, now, and report how it went."""

    kind: Literal["permit"] = "permit"
    operation: str
    attempt: int
    args: Json
    as_asked: bool  # whether those are the arguments of this very request, but for their spelling
    message: str = ""  # for the model, if a person edited the call
    after_approval: bool = False  # this is its first attempt, and a person approved it


class Allowed(Value):
    """It would get a permit, if it were asked for by someone who could make it."""

    kind: Literal["allowed"] = "allowed"


class Busy(Value):
    """Another call is in its way, or it is under way itself. Ask again."""

    kind: Literal["busy"] = "busy"


CallReply = Annotated[Answer | Permit | Allowed | Busy, Field(discriminator="kind")]


class CallReport(Value):
    """`refused`: it did nothing. `unmade`: nor is that final. `running`: it has not ended yet."""

    operation: Name
    attempt: Count
    outcome: Literal["returned", "raised", "refused", "unmade", "running"]
    result: Json = None
    error: Annotated[str, Field(max_length=10_000)] | None = None
    ended: bool = True  # false where it was given up on, and may be running still


class RunStatus(Value):
    """As much of a run as its agent may see."""

    id: str
    mode: Mode
    state: State
    exit: Exit | None
    verification: Verification | None
    is_still: bool  # it has ended, or waits for a person or its agent
    message: str = ""  # what came of `finish`
