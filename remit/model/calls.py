"""The parts of a run's progress that are about one call, on its way from proposal to outcome."""

from remit.model.base import Part, Value
from remit.model.decisions import Proposal
from remit.model.moves import Move
from remit.model.people import Vote
from remit.model.turns import Feedback

MOST_WAITS = 10  # in a row, for one reading or one call; then it has failed
LONGEST_WAIT = 86_400  # seconds; a service that asks for more has failed too


class PendingProposal(Part):
    """The proposal that is on its way through the gate."""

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
    is_resent: bool = False  # by its agent, after a person was asked whether it happened
    lapses: int = 0  # allows that were never used
    feedback: Feedback | None = None  # what the executor will hear unless the call is tried again


class Sending(Part):
    """The operation that the run is on."""

    operation: str | None = None  # holds a lease, an allow or an attempt
    in_doubt: bool = False  # it may have happened
    lease_since: float | None = None
    checking: str | None = None  # an effect that keeps its leases until the preconditions have been read after it
    presumed: str | None = None  # the latest operation that another copy of the ledger was taken to have sent
    plain_receipt: tuple[str, int] | None = None  # an attempt made by a release that did not encrypt its receipts

    def take(self, operation: str) -> None:
        self.operation = operation

    def leave(self) -> str | None:
        left, self.operation, self.in_doubt, self.lease_since = self.operation, None, False, None
        return left

    def doubt(self, in_doubt: bool = True) -> None:
        self.in_doubt = in_doubt

    def presume(self, operation: str) -> None:
        self.in_doubt, self.presumed = True, operation

    def wait_for_lease(self, now: float) -> float:
        """How long it has waited."""
        self.lease_since = self.lease_since or now
        return now - self.lease_since

    def stop_waiting(self) -> None:
        self.lease_since = None

    def keep_leases_of(self, operation: str | None) -> None:
        self.checking = operation


class Backoff(Value):
    """Of the present move. The time is kept here, since a signal or a restart cuts a move's own wait short."""

    consecutive_failures: int = 0  # of reads or model calls
    throttles: int = 0  # waits in a row that a service asked for
    not_before: float | None = None  # when the latest of them is over

    def will_wait(self, seconds: float | None) -> bool:
        return seconds is not None and 0 <= seconds <= LONGEST_WAIT and self.throttles < MOST_WAITS


class WaitingCall(Part):
    """All that the run held of a call when it put it aside."""

    pending: PendingProposal
    sending: Sending
    backoff: Backoff
    move: Move  # that it goes on with
    due: float | None  # None: it goes on only when its agent asks again
    since: float
    sender: str | None = None  # the process that is making it, and has yet to report

    @property
    def is_under_way(self) -> bool:
        """Whether Remit expects to learn its outcome without a person."""
        return self.sender is not None or (self.sending.in_doubt and self.move.request is None)

    def note_reported(self, now: float) -> None:
        self.sender, self.due = None, now

    def go_back_to(self, move: Move) -> None:
        """It was not made after all."""
        self.sending.leave()
        self.move, self.sender, self.due = move, None, None


class Aside(Part):
    """The calls of a session or a conversation that wait, while the run takes others."""

    calls: list[WaitingCall] = []
    active_at: float | None = None  # when a call last came, or went on

    @property
    def is_busy(self) -> bool:
        return any(call.is_under_way for call in self.calls)

    @property
    def awaits_person(self) -> bool:
        return any(call.move.awaits_person for call in self.calls)

    def of_turn(self, number: int) -> WaitingCall | None:
        return next((call for call in self.calls if call.pending.turn == number), None)

    def add(self, call: WaitingCall) -> None:
        self.calls = [*self.calls, call]

    def remove(self, call: WaitingCall) -> None:
        self.calls = [other for other in self.calls if other is not call]

    def note_activity(self, now: float) -> None:
        self.active_at = now
