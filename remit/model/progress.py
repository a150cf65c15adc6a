"""A run's place in its contract. It is stored with the run, and does not grow with the number of turns."""

from collections.abc import Iterable, Mapping, Set

from pydantic import Field

from remit.model.base import Json, Part, Value, digest
from remit.model.batch import Batch
from remit.model.calls import Aside, Backoff, PendingProposal, Sending, WaitingCall
from remit.model.cleanup import CleanUp
from remit.model.contract import Contract
from remit.model.decisions import Proposal
from remit.model.failure import RunFailure
from remit.model.moves import Move
from remit.model.place import Place, Redo
from remit.model.turns import GoalState, Judgement, ModelUse

REPEATS = 3  # of one cycle of proposals, after which the executor is going in circles
LONGEST_CYCLE = 4
REMEMBERED_EVIDENCE = 64
REMEMBERED = 10  # answers, executions and signals


class Uncounted(Value):
    """A signal that did not count. It holds none of the run's data, and no text of an unknown sender."""

    name: str | None  # None: not one of Remit's
    why: str
    request: str | None  # that it was for
    stray: bool  # whether that is no open request
    proved: bool  # whether its sender is known
    times: int = 1
    at: float  # the last of them


class Checks(Part):
    """Preconditions and assumptions, by index, and the run's clock."""

    entered: bool = False
    revision: int = 0  # of the inputs that the entry checks saw
    queue_exempt: bool = False  # it has been checked before, so a full queue does not hold it back
    began: float | None = None
    deadline: float | None = None
    held: list[int] = []  # preconditions that held before the present effect, or step
    ended: list[int] = []  # those that were false just after an effect that may have changed their facts
    spent: list[int] = []  # of those, the ones that the run was meant to end
    assumed: list[int] = []  # assumptions that were seen to hold
    unchecked: list[str] | None = None  # facts declared changed by effects since the invariants were last checked

    def enter(self) -> None:
        self.entered = True

    def enter_again(self) -> None:
        self.queue_exempt = True

    def start_clock(self, now: float) -> float:
        self.began = self.began or now
        return self.began

    def set_deadline(self, deadline: float) -> None:
        self.deadline = deadline

    def put_off(self, seconds: float) -> None:
        if self.began is not None and self.deadline is not None:
            self.began, self.deadline = self.began + seconds, self.deadline + seconds

    def is_overdue(self, now: float) -> bool:
        return self.deadline is not None and now >= self.deadline

    def assume(self, index: int) -> None:
        self.assumed.append(index)

    def rely_on(self, held: Iterable[int]) -> None:
        self.held = list(held)

    def note_changes(self, facts: list[str]) -> None:
        self.unchecked = facts

    def note_check(self, ended: list[int], spent: list[int], *, passed: bool, undecided: bool) -> None:
        self.ended, self.spent = self.ended + ended, self.spent + spent
        self.held = [index for index in self.held if undecided and index not in spent]
        self.unchecked = None if passed else self.unchecked

    def stop_relying(self, preconditions: Set[int]) -> None:
        self.held = [index for index in self.held if index not in preconditions]

    def forget(self, *, preconditions: Set[int], assumptions: Set[int]) -> None:
        """These must hold again."""
        self.stop_relying(preconditions)
        self.spent = [index for index in self.spent if index not in preconditions]
        self.ended = [index for index in self.ended if index not in preconditions]
        self.assumed = [index for index in self.assumed if index not in assumptions]

    def renumber(self, preconditions: Mapping[int, int], assumptions: Mapping[int, int]) -> None:
        for name, to in (*((name, preconditions) for name in ("held", "ended", "spent")), ("assumed", assumptions)):
            setattr(self, name, [to[index] for index in getattr(self, name) if index in to])

    def take_revision(self, revision: int, *, recheck: bool) -> None:
        self.revision = revision
        if recheck:
            self.entered, self.deadline = False, None  # which the new inputs may move


class Alarms(Part):
    """Times at which people are told something, and the run goes on."""

    since: float | None = None  # what its due date counts from
    due: float | None = None
    late: bool = False
    reminders: dict[str, float] = {}  # by open request: when the next is due

    @property
    def next(self) -> float | None:
        return min(filter(None, [None if self.late else self.due, *self.reminders.values()]), default=None)

    def is_past_due(self, now: float) -> bool:
        return self.due is not None and now >= self.due

    def set_due(self, since: float, due: float | None) -> None:
        self.since, self.due, self.late = since, due, self.late and due == self.due

    def mark_late(self) -> None:
        self.late = True

    def remind(self, request: str, at: float | None) -> None:
        self.reminders = {one: due for one, due in {**self.reminders, request: at}.items() if due}


class Turns(Part):
    """The conversation with the executor."""

    last: int = 0  # the last turn taken
    serial: int = 0  # of the last proposal or undo
    pending: PendingProposal | None = None
    task: str | None = None  # the request that a person or outside agent works under
    answers: list[str] = []  # of people, for the executor to read
    account: str | None = None  # the executor's own
    done_turn: int | None = None  # a "done" that the verifier has yet to answer

    def take(self, number: int, account: str = "") -> None:
        self.last, self.account = number, account or self.account

    def next_serial(self) -> int:
        self.serial += 1
        return self.serial

    def open(self, proposal: Proposal, turn: int | None, closing: bool) -> PendingProposal:
        self.pending = PendingProposal(serial=self.next_serial(), proposal=proposal, turn=turn, closing=closing)
        return self.pending

    def go_on_with(self, pending: PendingProposal | None) -> None:
        self.pending = pending

    def close(self) -> PendingProposal | None:
        pending, self.pending = self.pending, None
        return pending

    def work_under(self, task: str | None) -> None:
        self.task = task

    def remember(self, answer: str) -> None:
        self.answers = [*self.answers, answer][-REMEMBERED:]

    def await_verdict(self, turn: int | None) -> None:
        self.done_turn = turn


class Idling(Part):
    """Notices, from outside the executor, that it is getting nowhere."""

    recent: list[str] = []  # digests of the latest proposals
    evidence: list[str] = []  # and of what came of them
    idle: int = 0  # proposals since anything new
    warned: bool = False  # told what is unmet, and nothing new since

    def note_proposal(self, proposal: Json) -> None:
        self.idle += 1
        self.recent = [*self.recent, digest(proposal)[:12]][-REPEATS * LONGEST_CYCLE :]

    def note_evidence(self, evidence: Json, *, of_read: bool = False) -> None:
        if (mark := digest(evidence)[:12]) not in self.evidence:
            self.evidence, self.idle, self.warned = [*self.evidence, mark][-REMEMBERED_EVIDENCE:], 0, False
            if of_read:  # watching something change is not going in circles
                self.recent = self.recent[-1:]

    def warn(self) -> None:
        self.note_proposal("done")
        self.warned, self.idle = True, 0

    def forget_warning(self) -> None:
        self.warned = False

    def restart(self) -> None:
        self.idle, self.recent = 0, []

    def stalled(self, contract: Contract, waiting: int = 0) -> str | None:
        """A stated limit is the only one, and a conversation has no other. Calls still `waiting` may yet bring news."""
        idle = max(self.idle - waiting, 0)
        most_idle, is_stated = contract.budgets.idle_proposals, "idle_proposals" in contract.budgets.stated
        if contract.is_conversation and not is_stated:
            return None
        for length in () if is_stated else range(1, LONGEST_CYCLE + 1):
            if idle and not waiting and self.recent[-length * REPEATS :] == self.recent[-length:] * REPEATS:
                what = "the same proposal" if length == 1 else f"the same {length} proposals"
                return f"the executor made {what} {REPEATS} times over"
        return f"{idle} proposals in a row brought nothing new" if idle >= most_idle else None


class Spending(Part):
    proposals: int = 0
    tokens: int = 0
    tokens_estimated: bool = False
    dollars: float = 0  # of the replies whose cost is known
    priced: bool = True  # whether that is all of them
    faults: list[str] = []  # of the model's latest replies, none of which could be used

    @property
    def cost(self) -> float | None:
        return self.dollars if self.priced else None

    def count_proposal(self) -> None:
        self.proposals += 1

    def count_use(self, use: ModelUse) -> None:
        self.tokens += use.input_tokens + use.output_tokens
        self.tokens_estimated |= use.estimated
        self.dollars += use.dollars or 0
        self.priced, self.faults = self.priced and use.dollars is not None, []

    def note_faults(self, faults: list[str]) -> None:
        self.faults = faults


class Goals(Part):
    states: tuple[GoalState, ...] = ()  # as last verified
    judgements: dict[int, Judgement] = {}
    judging: int | None = None  # None: the steps whose results are provisional
    closed: list[int] = []  # goals whose closing call was made
    provisional: list[int] = []  # positions of steps with provisional results

    def note_states(self, states: tuple[GoalState, ...]) -> None:
        self.states = states

    def have_judged(self, index: int | None) -> None:
        self.judging = index

    def note_judgement(self, judgement: Judgement) -> None:
        if self.judging is not None:
            self.judgements[self.judging] = judgement
        elif judgement.met:
            self.provisional = []

    def void_judgements(self) -> None:
        self.judgements = {}

    def reopen(self) -> None:
        self.closed = []

    def note_closed(self, index: int) -> None:
        self.closed.append(index)

    def note_provisional(self, position: int) -> None:
        self.provisional = list(dict.fromkeys([*self.provisional, position]))


class Failures(Part):
    asked_about: RunFailure | None = None  # the one that a request is about
    escalated: bool = False  # that request is an escalation, and the run has not gone on since
    retries: dict[str, int] = {}  # by cause
    retrying_since: dict[str, float] = {}  # by cause, since the run last got anywhere
    cancelled: bool = False
    ending: RunFailure | None = None
    undoing: bool = False

    def ask_about(self, failure: RunFailure, *, escalated: bool = False) -> None:
        self.asked_about, self.escalated = failure, self.escalated or escalated

    def go_on(self) -> None:
        self.asked_about, self.escalated = None, False

    def count_retry(self, cause: str) -> None:
        self.retries[cause] = self.retries.get(cause, 0) + 1

    def retry_from(self, cause: str, now: float) -> float:
        """Since when it has been retrying."""
        return self.retrying_since.setdefault(cause, now)

    def stop_retrying(self, *causes: str) -> None:
        self.retrying_since = {cause: at for cause, at in self.retrying_since.items() if cause not in causes}

    def cancel(self) -> None:
        self.cancelled = True

    def end_with(self, failure: RunFailure) -> None:
        self.ending = failure

    def undo_after(self, failure: RunFailure) -> None:
        self.ending, self.undoing = self.ending or failure, True


class Workflow(Part):
    """What the run knows of the executions that carry it."""

    retired: list[str] = []  # those that carried it before
    reset: bool = False  # its workflow was reset, and nobody has been told yet
    is_behind: bool = False  # it may have gone further in a later ledger than this one
    last_signal: tuple[str, int] = ("", 0)  # the execution and number of the last one taken
    signals_refused: int = 0
    uncounted: list[Uncounted] = []  # the latest few

    def retire(self, execution: str) -> None:
        self.retired = [*self.retired, execution][-REMEMBERED:]

    def note_reset(self, reset: bool = True) -> None:
        self.reset = reset

    def note_behind(self) -> None:
        self.is_behind = True

    def take_signal(self, execution: str, number: int) -> bool:
        """False if it was taken before."""
        if execution == self.last_signal[0] and number <= self.last_signal[1]:
            return False
        self.last_signal = execution, number
        return True

    def refuse_signal(self, new: Uncounted) -> None:
        same = [one for one in self.uncounted if (one.name, one.request, one.why) == (new.name, new.request, new.why)]
        kept = [one for one in self.uncounted if one not in same]
        if len(kept) >= REMEMBERED:  # junk must not push out what a real sender needs to read
            kept.remove(next((one for one in kept if not one.proved), kept[0]))
        self.uncounted = [*kept, new.model_copy(update={"times": 1 + sum(one.times for one in same)})]
        self.signals_refused += 1


class People(Part):
    involved: list[str] = []  # those who amended it or proposed its calls, and so can't approve them
    scheduled: bool = False  # its spec's schedule started it
    starter_unknown: bool = False  # so any approver may be its starter

    def involve(self, *names: str) -> None:
        self.involved = list(dict.fromkeys([*self.involved, *names]))

    def note_start(self, *, scheduled: bool, starter_unknown: bool) -> None:
        self.scheduled, self.starter_unknown = scheduled, starter_unknown


class Progress(Part):
    """Each part is changed only by its own methods."""

    checks: Checks = Field(default_factory=Checks)
    alarms: Alarms = Field(default_factory=Alarms)
    place: Place = Field(default_factory=Place)
    batch: Batch = Field(default_factory=Batch)
    redo: Redo = Field(default_factory=Redo)
    cleanup: CleanUp = Field(default_factory=CleanUp)
    turns: Turns = Field(default_factory=Turns)
    idling: Idling = Field(default_factory=Idling)
    sending: Sending = Field(default_factory=Sending)
    backoff: Backoff = Field(default_factory=Backoff)
    aside: Aside = Field(default_factory=Aside)
    spending: Spending = Field(default_factory=Spending)
    goals: Goals = Field(default_factory=Goals)
    failures: Failures = Field(default_factory=Failures)
    workflow: Workflow = Field(default_factory=Workflow)
    people: People = Field(default_factory=People)
    rules: str | None = None  # of a top run: the edition of the organisation's rules that it began under
    versions: list[str] = []  # that it was migrated from, oldest first

    def migrate(
        self,
        version: str,
        *,
        preconditions: Mapping[int, int],
        assumptions: Mapping[int, int],
        closed: list[int],
        takes_one_step: bool,
    ) -> None:
        """From that version. The mappings say where its conditions are now, and `closed` where those goals are."""
        self.versions = [*self.versions, version]
        self.checks.renumber(preconditions, assumptions)
        self.batch.forget()
        self.goals = Goals(closed=closed, provisional=self.goals.provisional)
        if asked := self.failures.asked_about:
            index = None if asked.precondition is None else preconditions.get(asked.precondition)
            self.failures.ask_about(asked.model_copy(update={"precondition": index}))
        if takes_one_step and (until := self.place.assigned_until):  # the steps that it has not begun may be others now
            present = self.place.position + 1
            is_begun = self.place.step_states.get(present) == "running"
            self.place.assign(min(until, present) if is_begun else None, self.place.assigned_after)

    def put_aside(self, move: Move, due: float | None, sender: str | None, now: float) -> None:
        pending = self.turns.close()
        assert pending is not None
        held = {"pending": pending, "sending": self.sending, "backoff": self.backoff}
        self.aside.add(WaitingCall(**held, move=move, due=due, since=now, sender=sender))
        self.sending = Sending()

    def take_up(self, call: WaitingCall, now: float) -> None:
        self.aside.remove(call)
        self.aside.note_activity(now)
        self.go_back_to(call.pending, call.sending)

    def go_back_to(self, pending: PendingProposal | None, sending: Sending) -> None:
        self.turns.go_on_with(pending)
        self.sending = sending

    def sending_of(self, operation: str) -> Sending | None:
        """None if the run has left that operation behind."""
        held = (self.sending, *(call.sending for call in self.aside.calls))
        return next((sending for sending in held if sending.operation == operation), None)

    def begin_under(self, rules: str | None) -> None:
        self.rules = rules

    def back_off(self, backoff: Backoff) -> None:
        self.backoff = backoff

    def go_on_from(self, old: "Progress", *, preconditions: Mapping[int, int], assumptions: Mapping[int, int]) -> None:
        """The mappings say where the earlier try's conditions are in this one's contract."""

        def moved(indexes: list[int], to: Mapping[int, int] = preconditions) -> list[int]:
            return [to[index] for index in indexes if index in to]

        was = old.checks
        self.checks = Checks(
            held=moved(was.held),
            ended=moved(was.ended),
            spent=moved(was.spent),
            assumed=moved(was.assumed, assumptions),
            unchecked=was.unchecked,
        )
        self.place, self.redo = (old.cleanup.left or old.place).model_copy(deep=True), old.redo.model_copy(deep=True)
        self.place.has_children, self.cleanup = old.place.has_children, old.cleanup.for_next_try()
        self.place.reopen()
        self.alarms, self.batch = Alarms(since=old.alarms.since), Batch(struck=old.batch.struck)
        self.turns = Turns(serial=old.turns.serial, answers=old.turns.answers)
        self.goals = Goals(provisional=old.goals.provisional)
