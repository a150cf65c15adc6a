"""What the workflow and its activities say to each other. Small, and free of users' data."""

from operator import not_
from typing import Literal

from pydantic import ConfigDict, Field

from remit.model.base import Json, Value, read_json

State = Literal["pending", "ready", "executing", "escalated", "compensating", "completed", "failed"]
Exit = Literal["complete", "partial", "abstain", "timeout", "budget", "conflict", "failure", "cancelled"]
Verification = Literal["verified", "provisional", "rejected", "escalated"]
Activity = Literal[
    "enter",
    "propose",
    "consult",
    "gate",
    "dispatch",
    "record",
    "reconcile",
    "check",
    "collect",
    "plan",
    "gather",
    "clean",
    "verify",
    "judge",
    "undo",
    "finish",
]

# Who started a workflow: any client; the spec's schedule, when it was due; or a client that took a scheduled run's id.
Origin = Literal["client", "schedule", "impostor"]

WAKE_SIGNAL = "wake"
STATUS_QUERY = "status"
SIGNATURE = "remit-signature"  # in the metadata of an activity's answer
IS_SIGNED = "remit_is_signed"  # the function that a worker lends its workflows to check one
LONGEST_SIGNAL = 100_000  # bytes of its argument
SEARCH_ATTRIBUTES = ("RemitState", "RemitVerification", "RemitExit")


class Child(Value):
    run: str
    spec: str
    workflow_id: str


class Move(Value):
    """What a run does next: keep `children` running, wait, then call the activity `do`."""

    do: Activity
    summary: str = ""
    wait: float = 0  # seconds at most; a signal or a child's end cuts it short, so `do` must bear being early
    tool: str | None = None  # that it is about
    request: str | None = None  # that it waits on
    role: str | None = None  # that the request is for, or whose queue is full
    children: tuple[Child, ...] = ()
    suspended: bool = False  # it waits for a resume
    reads_people: bool = Field(default=False, exclude_if=not_)  # its request is for whom the facts name
    idle: bool = False  # it waits for its agent's next call, and none is under way

    @property
    def awaits_person(self) -> bool:
        return self.request is not None or self.suspended

    def after(self, seconds: float) -> "Move":
        return self.model_copy(update={"wait": seconds})


class Receipt(Value):
    """How one attempt at an operation went."""

    operation: str
    attempt: int
    outcome: Literal["committed", "refused", "unknown"]
    result: Json = None
    error: str | None = None
    ended: bool = True  # false when the deadline passed with the call still running
    retry_after: float | None = None  # seconds, where the service asked for a pause


class ActivityInput(Value):
    """Entitles an activity to make a run's move number `tick`, once."""

    run: str
    tick: int
    encrypted_receipt: str | None = None  # one that the ledger could not take yet
    receipt: Receipt | None = None  # the same, in a workflow that an earlier release left open
    # Only for those who read the history.
    state: State | None = None
    step: int | None = None
    tool: str | None = None


class ActivityResult(Value):
    """Where a run is after a move. It has ended when there is no next one."""

    ticket: ActivityInput
    move: Move | None
    state: State
    verification: Verification | None = None
    exit: Exit | None = None
    remarks: tuple[str, ...] = ()  # for Temporal's Web UI, newest first


class Sent(Value):
    """Holds a client's bytes. The SDK would drop a signal, or retry a start for ever, if it could not decode them."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


def read_argument(data: bytes) -> Json:
    """Raises ValueError."""
    return read_json(data) if data else None


class AdmitInput(Sent):
    """A workflow execution that asks to carry a run."""

    spec: str
    workflow_id: str
    continues: str | None = None  # the execution before, after continue-as-new
    # Used only when no Remit client made the run.
    arguments: tuple[bytes, ...] = ()  # the inputs, then a start code
    origin: Origin = "client"


class AdmitResult(Value):
    standing: ActivityResult
    searchable: bool  # whether the namespace has Remit's search attributes


class Signal(Sent):
    number: int  # among all that its execution has received, from 0
    name: str
    argument: bytes = b""


class ExternalEvent(Value):
    """Something that reached the workflow from outside Remit's doors."""

    run: str
    kind: Literal["signal", "cancel", "crash"]
    signals: tuple[Signal, ...] = ()
    error: str = ""  # of a crash
