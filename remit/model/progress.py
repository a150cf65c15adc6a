"""A run's place in its contract. It is stored with the run, and does not grow with the number of turns."""

from typing import Literal

from pydantic import BaseModel

from remit.model.base import Json, JsonObject, Value
from remit.model.decisions import Proposal
from remit.model.failure import Cause, Response
from remit.model.moves import Exit
from remit.model.turns import Feedback, GoalState, Judgement

# Besides the causes that a spec can name, those that are Remit's own business.
OwnCause = Literal[
    "abstained", "executor failure", "tool changed", "reset", "failed undo", "unverifiable", "abandoned", "fault",
    "lost authority",
]  # fmt: skip


class RunFailure(Value):
    cause: Cause | OwnCause
    reason: str
    precondition: int | None = None
    input: str | None = None  # the one that is missing
    exit: Exit | None = None  # where the cause alone doesn't decide it
    response: Response | None = None  # where the contract has no say


class Actor(Value):
    """A person, as a door knows them. On the command line the name is an operator's claim."""

    name: str
    door: str
    operator: bool = False


class Vote(Value):
    """One person's yes, with the roles that they held when they gave it."""

    person: str
    roles: tuple[str, ...]
    requester: bool = False
    at: float


class Uncounted(Value):
    """A signal that did not count. It holds none of the run's data, and no text of an unknown sender."""

    name: str | None  # None: not one of Remit's
    why: str
    request: str | None  # that it was for
    stray: bool  # whether that is no open request
    proved: bool  # whether its sender is known
    times: int
    at: float  # the last of them


class PendingProposal(BaseModel):
    """The proposal in hand."""

    serial: int
    proposal: Proposal
    turn: int | None = None
    closing: bool = False
    goal: int | None = None  # the one that a closing call is for
    gated: bool = False
    edited_by: str | None = None
    votes: tuple[Vote, ...] = ()
    votes_digest: str | None = None  # the exact action that they are for
    votes_expire: float = 0
    refilled: bool = False  # a step's arguments differed from its facts at the last reading
    repeats: str | None = None  # the operation that those who are asked were shown to stand already
    lapses: int = 0  # allows that were never used
    feedback: Feedback | None = None  # what the executor will hear unless the call is tried again


class Progress(BaseModel):
    entered: bool = False
    revision: int = 0  # of the inputs that the entry checks saw
    began: float | None = None
    deadline: float | None = None
    spent: list[int] = []  # preconditions
    ended: list[int] = []  # preconditions that were false just after an effect that may have changed their facts
    assumed: list[int] = []  # assumptions that were seen to hold

    position: int = 0  # index of the current step
    stretch_end: int | None = None  # while the executor has the floor, the index after its last step
    stretch_began: int = 0  # the serial of the last proposal before it
    call: int = 0  # of the current step, for `steps`
    step_states: dict[int, str] = {}  # by position, from 1
    step_began: float | None = None
    guarded: int | None = None  # the index of a step whose `If` held, until the step has had an effect
    rounds: int = 0  # of the current step
    repeats: int = 0
    held: list[int] = []  # preconditions that held when the current step began
    has_children: bool = False
    halted: bool = False  # the current step's children were told to stop

    turn: int = 0  # the last one taken
    serial: int = 0
    action: PendingProposal | None = None
    operation: str | None = None  # holds a lease, an allow or an attempt
    in_doubt: bool = False  # that operation may have happened
    unchecked: list[str] | None = None  # facts declared changed by effects since the invariants were last checked
    checking: str | None = None  # an effect that keeps its leases until the preconditions have been read after it
    lease_since: float | None = None
    setbacks: int = 0  # failed reads or model calls in a row
    throttles: int = 0  # waits in a row that a service asked for
    not_before: float | None = None  # when the latest of them is over
    task: str | None = None  # the request that a person or outside agent works under

    proposals: int = 0
    tokens: int = 0
    tokens_estimated: bool = False
    dollars: float = 0  # of the replies whose cost is known
    priced: bool | None = None  # whether that is all of them
    faults: list[str] = []  # of the model's latest replies, none of which could be used
    recent: list[str] = []  # digests of the latest proposals and what came of them
    evidence: list[str] = []
    idle: int = 0
    answers: list[str] = []

    account: str | None = None  # the executor's own
    done_turn: int | None = None
    warned: bool = False  # told what is unmet, and nothing new since
    goals: tuple[GoalState, ...] = ()  # as last verified
    judgements: dict[int, Judgement] = {}
    judging: int | None = None
    closed: list[int] = []  # goals whose closing call was made
    provisional: list[int] = []  # positions of steps with provisional results

    trouble: RunFailure | None = None  # the one that a request is about
    escalated: bool = False
    cancelled: bool = False
    reset: bool = False  # its workflow was reset, and nobody has been told yet
    is_behind: bool = False  # its workflow has seen a later ledger than this one
    presumed: str | None = None  # the latest operation that another copy of the ledger was taken to have sent
    retired: list[str] = []  # executions that carried it before
    involved: list[str] = []  # people who amended it or proposed its calls, and so can't approve them
    scheduled: bool = False  # its spec's schedule started it
    starter_unknown: bool = False  # so any approver may be its starter
    last_signal: tuple[str, int] = ("", 0)  # the execution and number of the last one taken
    signals_refused: int = 0
    uncounted: list[Uncounted] = []  # the latest few
    retries: dict[str, int] = {}
    ending: RunFailure | None = None
    undoing: bool = False

    @property
    def cost(self) -> float | None:
        """None if any part is unknown. A run that was stored without `priced` is judged by its dollars."""
        known = (self.dollars or not self.tokens) if self.priced is None else self.priced
        return self.dollars if known else None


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
