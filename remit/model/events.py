"""What each kind of entry on the record holds.

Entries are hashed, so they are never rewritten: a field that older ones lack has a default. A field's name decides
whether it is sealed and can be erased; see `ledger/parts.py`.
"""

from typing import Any, ClassVar, Literal

from pydantic import Field

from remit.model.base import Json, JsonObject, Value
from remit.model.conditions import Facts
from remit.model.contract import Approver
from remit.model.decisions import Call, Context, Decision, Proposal
from remit.model.executor import ExecutorRef
from remit.model.handoff import Handoff
from remit.model.moves import Exit, Receipt, State, Verification
from remit.model.people import Actor, Vote
from remit.model.results import Given
from remit.model.turns import GoalState, ModelUse

ChainName = Literal["run", "project"]
KINDS: dict[tuple[ChainName, str], type["Event"]] = {}


def _if_any(default: Any = None) -> Any:
    return Field(default=default, exclude_if=lambda value: value == default)


class Event(Value):
    """Only the fields that a class names as `public` are shown to whoever may see its run. No fact is among them."""

    KIND: ClassVar[str]
    PUBLIC: ClassVar[list[str]] = []

    def __init_subclass__(cls, kind: str, public: str = "", chain: ChainName = "run") -> None:
        super().__init_subclass__()
        cls.KIND, cls.PUBLIC, KINDS[chain, kind] = kind, public.split(), cls

    def as_json(self) -> JsonObject:
        """A field that its writer did not give is absent. What was erased stays a text, whatever its field's type."""
        return self.model_dump(mode="json", include=self.model_fields_set, warnings=False)


# Starting and steering


class Admitted(Event, kind="admitted", public="spec version principal executor inputs state"):
    spec: str
    version: str
    edition: str
    principal: str
    executor: ExecutorRef
    inputs: JsonObject
    parent_id: str | None
    state: State | None = None
    earlier_tries: tuple[str, ...] = _if_any(())  # that it goes on from, latest first
    rules: str | None = _if_any()  # of a top run: the edition of the organisation's rules


class Retried(Event, kind="retry", public="person of_run"):
    person: Actor
    of_run: str


class StateChanged(Event, kind="state", public="state cause"):
    state: State
    cause: str  # the event in the table of transitions


class Amended(Event, kind="amend", public="person inputs"):
    person: Actor
    inputs: JsonObject


class Pinned(Value):
    version: str
    edition: str


class Migrated(Event, kind="migration", public="person before version holds"):
    id: str  # the same in each run of the tree
    person: Actor
    before: Pinned
    version: str
    edition: str
    executor: ExecutorRef
    inputs: JsonObject
    runs: list[str]  # its children that had no record yet, and begin theirs under the new version
    facts: Facts
    holds: dict[str, bool]  # the conditions that are new


class Cancelled(Event, kind="cancel", public="person undo"):
    person: Actor
    undo: bool


class Reset(Event, kind="reset"):
    execution: str


class EntryChecked(Event, kind="entry", public="holds state"):
    facts: Facts
    holds: dict[str, bool]
    state: State | None = None


class EffectChecked(Event, kind="check", public="spent"):
    facts: Facts
    spent: list[str]


# Proposals and decisions


class Proposed(Event, kind="proposal", public="by proposal.kind proposal.tool proposal.args proposal.text"):
    by: str
    proposal: Proposal
    serial: int | None = None  # "done" has none


class Submitted(Event, kind="submitted", public="person turn"):
    person: Actor
    turn: int


class RepeatDropped(Event, kind="repeat"):
    turn: int
    repeats: int


class ModelUsed(Event, ModelUse, kind="model", public="model input_tokens output_tokens estimated dollars"):
    pass


class ModelFailed(Event, kind="model-failure", public="error"):
    error: str
    retryable: bool


class RecordedGround(Value):
    edition: str
    facts: Facts
    context: Context


class SignOff(Value):
    position: int
    role: str | None
    also: tuple[str, ...] = _if_any(())  # the role of each further person that it needs
    people: dict[str, tuple[str, ...]] = _if_any({})  # for those of the roles that come from facts


class FromBatch(Value):
    """The approval that a run above got for this call, before this run began."""

    requests: tuple[str, ...]
    votes: tuple[str, ...]  # who gave it


class Decided(Event, kind="decision", public="operation decision observed obstacle gate.tool gate.args gate.because"):
    operation: str
    call: Call
    gate: Decision
    revision: Json = 1  # of the gate; the audit still decides the call again if this is no possible one
    grounds: list[RecordedGround]  # of the run, each ancestor, and then the organisation's rules
    obstacle: str | None
    votes: tuple[Vote, ...]
    decision: Literal["allow", "deny", "escalate"]
    starter_unknown: bool = _if_any(False)
    ahead_of: SignOff | None = _if_any()
    lapsed_votes: list[str] = _if_any([])
    batch: FromBatch | None = _if_any()
    cleanup: bool = _if_any(False)  # so it is never undone
    observed: bool = _if_any(False)  # so the call is made whatever was decided


class CallsMissed(Event, kind="missed", public="calls"):
    """An observed agent made calls that Remit could not record."""

    calls: int


class WentIdle(Event, kind="idle"):
    """Nobody has called for so long that the conversation closes."""


# Operations


class Intent(Event, kind="intent", public="operation attempt tool kind"):
    operation: str
    attempt: int
    tool: str
    kind: str


class Presumed(Intent, kind="presumed"):
    """Another copy of the ledger may have made this attempt."""


class ReceiptTaken(Event, Receipt, kind="receipt", public="operation attempt tool outcome source result error"):
    source: str
    tool: str
    retry_after: float | None = _if_any()


class Kept(Event, kind="kept", public="operation of_run tool"):
    """The proposal before it is an effect that stands, and so is not made again."""

    operation: str
    of_run: str
    tool: str
    args: Json  # as proposed now, and converted
    chosen: bool  # with `keep`, or as a finished part of a clean-up, and so its own arguments may be others


class Absent(Event, kind="absent", public="operation source"):
    operation: str
    attempt: int
    source: str


class Lapsed(Event, kind="lapsed"):
    operation: str


class LookupFailed(Event, kind="lookup-failure"):
    operation: str
    error: str


class UndoBegan(Event, kind="undo", public="operation undoes tool"):
    operation: str
    undoes: str
    tool: str
    of_run: str


class OvertookUndo(Event, kind="overtook-undo"):
    operation: str
    attempt: int


class LedgerBehind(Event, kind="ledger-behind"):
    tick: int
    workflow_tick: int


# Requests to people


class Requested(Event, kind="request", public="id kind role text deadline"):
    id: str
    kind: str
    role: str | None
    text: str
    deadline: float | None
    digest: str | None
    claim: str | None
    verbs: tuple[str, ...]
    input: str | None
    operation_id: str | None
    approvers: tuple[Approver, ...] = _if_any(())


class BatchListed(Event, kind="batch", public="request"):
    request: str
    args: Json  # by item's number, its calls


class Reassigned(Event, kind="reassigned", public="request role"):
    """The facts name other people than they did."""

    request: str
    role: str | None
    approvers: tuple[Approver, ...]


class Reminded(Event, kind="reminder", public="request"):
    request: str


class PersonDecided(Event, kind="person", public="request person verb text struck stands_in_for"):
    request: str
    person: Actor
    verb: str
    text: str | None
    edited: JsonObject | None
    results: JsonObject = _if_any({})
    struck: tuple[int, ...] = _if_any(())  # items of a batch
    stands_in_for: tuple[str, ...] = _if_any(())
    lapsed_votes: list[str] = _if_any([])  # of those who had approved, and no longer count


class ApprovalWithdrawn(Event, kind="withdrawn", public="request person"):
    request: str
    person: Actor


class DecisionRefused(Event, kind="refused-decision", public="request person verb why"):
    request: str
    person: Actor
    verb: str
    why: str


class RequestClosed(Event, kind="request-closed", public="id status why"):
    id: str
    status: str
    why: str


class Signalled(Event, kind="signal"):
    name: str | None = None
    body: Json
    trusted: bool


class SignalRefused(Event, kind="refused-signal", public="why"):
    why: str
    request: str | None = None
    person: Actor | None = None


# Remit's own steps


class StepBegan(Event, kind="step", public="position label text skipped"):
    position: int
    label: str | None = _if_any()  # where steps are nested, so that it differs from the position
    text: str
    skipped: bool
    facts: Facts


class ResultsGiven(Event, Given, kind="results", public="position results by by_agent"):
    position: int


class ResultsRefused(Event, kind="refused-results", public="why"):
    why: str


class Voided(Event, kind="void", public="positions changed keeps_effects"):
    positions: list[int]
    changed: list[str]  # names of inputs
    keeps_effects: bool


class TimerSet(Event, kind="timer", public="position"):
    position: int
    due: str
    facts: Facts


class CleanUpBegan(Event, kind="clean-up"):
    pass


class CleanUpEnded(Event, kind="cleaned-up", public="given_up"):
    given_up: list[str]


class Waited(Event, kind="waited"):
    position: int
    ran_out: bool = _if_any(False)
    facts: Facts


class Repeated(Event, kind="repeated"):
    position: int
    facts: Facts
    times: int
    holds: bool


class LeftOut(Event, kind="left-out", public="position reason"):
    position: int
    reason: str
    items: list[JsonObject]  # number, and item or inputs


class ChildrenCreated(Event, kind="children", public="position runs"):
    position: int
    round: int
    runs: list[str]


class Gathered(Event, kind="gathered"):
    position: int
    runs: dict[str, tuple[Exit | None, str]]  # each child's exit, and the head of its record


# Failures and endings


class FailureMet(Event, kind="trouble", public="cause reason response"):
    cause: str
    reason: str
    response: str


class IncidentReported(Event, kind="incident", public="id kind text"):
    id: str
    kind: str
    text: str


class WentLate(Event, kind="late"):
    """Its due date has passed."""


class GoalsVerified(Event, kind="verification", public="result goals"):
    result: Verification
    goals: tuple[GoalState, ...]
    outputs: JsonObject
    faults: tuple[str, ...]
    facts: Facts
    context: Context


class Judged(Event, kind="judgement", public="goal met reason by"):
    goal: str
    met: bool
    reason: str
    by: str


class Exited(Event, kind="exit", public="state exit verification"):
    state: State
    exit: Exit
    verification: Verification | None
    outputs: JsonObject | None
    handoff: Handoff


class HandedOff(Event, kind="handoff", public="person verb role status note"):
    person: Actor
    verb: str
    role: str | None
    status: str
    note: str | None


class Erased(Event, kind="erased"):
    person: Actor
    digests: list[str]


class UnsignedHead(Event, kind="unsigned-head"):
    length: int
    hash: str
    signature: str


KINDS["project", UnsignedHead.KIND] = UnsignedHead


# The project's own chain


class KeyReplaced(Event, kind="key-replaced", chain="project"):
    person: Actor
    before: str


class LedgerMoved(Event, kind="ledger-moved", chain="project"):
    by: str


class Recovered(Event, kind="recovered", chain="project"):
    by: str
    backup_at: float
    checkpoint: int = 0  # the last that the backup had
    checkpoint_hash: str = ""


class Archived(Event, kind="archived", chain="project"):
    by: str
    before: float
    to: str  # the folder
    runs: int


class ErasedAfterArchiving(Event, kind="archived-erased", chain="project"):
    person: Actor
    run: str


class RecoveryFinished(Event, kind="recovery-finished", chain="project"):
    by: str


class TokenRevoked(Event, kind="token-revoked", chain="project"):
    id: str
    person: str | None


class TokenIssued(Event, kind="token-issued", chain="project"):
    id: str
    person: str | None
    label: str
    expires_at: float


class Delegated(Event, kind="delegated", chain="project"):
    person: Actor
    away: str
    to: str
    until: float


class DelegationEnded(Event, kind="delegation-ended", chain="project"):
    person: Actor
    away: str
    to: str


class Suspended(Event, kind="suspended", chain="project"):
    scope: str
    by: str
    reason: str
    at: float
    person: Actor | None = None  # absent where a run did it


class Resumed(Event, kind="resumed", chain="project"):
    scope: str
    person: Actor
    reason: str


class ScheduleIncident(IncidentReported, kind="schedule-incident", chain="project"):
    spec: str


class IncidentAcknowledged(Event, kind="incident-acknowledged", chain="project"):
    id: str
    run: str
    person: Actor
    note: str


class EffortEntered(Event, kind="effort", chain="project"):
    kind: str
    subject: str
    version: str | None
    person: Actor
    seconds: float


class PublishingOn(Event, kind="publishing-on", chain="project"):
    id: str
    settings: JsonObject


class PublicationChanged(Event, kind="publication", chain="project"):
    id: str
    spec: str
    version: str
    edition: str
    prompt: str | None
    settings: JsonObject | None
    base: str | None
    changes: tuple[str, ...]
    author: str
    at: float
    role: str | None
    deadline: float | None
    state: str
    decided_by: str | None
    note: str | None
    changed_at: float
    person: Actor | None = None  # absent where it was only asked for


class PublicationDecisionRefused(PublicationChanged, kind="refused-decision", chain="project"):
    verb: str
    why: str
