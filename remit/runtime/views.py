"""Runs and requests as people and programs see them."""

import json
import shlex
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Literal, Self

from pydantic import Field

from remit.ledger import Db, handoffs, operations, requests, runs, suspensions, wakeups
from remit.ledger.handoffs import Custody
from remit.ledger.operations import Operation
from remit.ledger.record import Entry
from remit.ledger.requests import RISK_NAMES, Kind, Request
from remit.ledger.runs import Run
from remit.ledger.suspensions import Suspension
from remit.model.base import Json, JsonObject, Value
from remit.model.batch import BatchItem
from remit.model.conditions import Facts
from remit.model.contract import Approver, Contract, Result
from remit.model.events import KINDS, Event
from remit.model.executor import ExecutorRef
from remit.model.handoff import Handoff
from remit.model.moves import Exit, Move, State, Verification
from remit.model.people import Verb
from remit.model.progress import Uncounted
from remit.model.session import Mode
from remit.model.turns import GoalState
from remit.runtime.commands.deciding import command_of
from remit.runtime.core.result_views import ResultView, results_before, results_of
from remit.runtime.core.seats import roles_awaited
from remit.runtime.core.staff import Staff
from remit.runtime.core.transaction import find_run
from remit.runtime.handlers.interruptions import bound_by_deadline
from remit.runtime.handlers.lost_history import warning_for


class ActionView(Value):
    tool: str
    args: Json
    decision: Literal["allow", "deny", "escalate"]
    outcome: Literal["committed", "refused", "unknown", "undone"] | None
    kind: Literal["read", "effect"]
    operation: str
    because: tuple[str, ...]
    approved_by: tuple[str, ...]
    reversible: bool
    error: str | None
    at: datetime
    observed: bool = False  # `decision` is only what the gate would have said


class UncountedView(Value):
    """A signal that did not count."""

    name: str | None  # None: not one of Remit's
    why: str
    times: int
    at: datetime  # the last of them


class Located(Value):
    """Where its workflow is, once a door that knows has said."""

    temporal_address: str | None = None  # None too while the embedded server is stopped
    temporal_namespace: str | None = None

    def at(self, address: str | None, namespace: str | None) -> Self:
        return self.model_copy(update={"temporal_address": address, "temporal_namespace": namespace})

    def command(self, action: str, workflow_id: str) -> list[str]:
        """The first words of a `temporal workflow` command."""
        words = ["temporal", "workflow", action]
        words += ["--address", self.temporal_address] if self.temporal_address else []
        words += ["--namespace", self.temporal_namespace] if self.temporal_namespace else []
        return [*words, "--workflow-id", workflow_id]


class Subject(Value):
    """A run that a request is part of."""

    run: str
    spec: str
    title: str
    inputs: JsonObject  # without marked values, and with long ones cut short
    due_at: datetime | None = None
    late: bool = False


class RequestView(Located):
    id: str
    kind: Kind
    role: str | None
    run: str
    spec: str
    status: str
    text: str
    claim: str | None  # the executor's words, which prove nothing
    verbs: tuple[Verb, ...]
    tool: str | None
    args: Json
    reversible: bool | None
    because: tuple[str, ...]
    facts: Facts
    approvers: tuple[Approver, ...]
    approved_by: tuple[str, ...]
    items: tuple[BatchItem, ...] = ()  # of a batch, which has no `tool` or `args` of its own
    awaited: tuple[str, ...] = ()  # the roles still needed, by a task or an approval for several
    asks: tuple[Result, ...] = ()  # what a task gives
    agreed: JsonObject = {}  # the values of those, once someone has given them
    results: tuple[ResultView, ...] = ()  # of earlier steps, while it is open
    opened_at: datetime
    deadline: datetime | None
    risk: str = "medium"  # the highest of its run and the runs above that
    subject: Subject | None = None
    workflow_id: str | None = None  # a request to publish has none
    uncounted_signals: tuple[UncountedView, ...] = ()
    codes: dict[Verb, str] = Field(default={}, exclude_if=lambda codes: not codes)  # only for whose they are

    def signal_command(self, verb: Verb) -> str:
        code = self.codes[verb]
        words = [*self.command("signal", self.workflow_id or ""), "--name", command_of(verb)]
        return shlex.join([*words, "--input", json.dumps({"code": code, "text": "TEXT"} if verb == "answer" else code)])


class StepView(Value):
    position: int
    label: str  # as a person knows it, such as `4.2`
    depth: int = 0  # how many steps it is under
    cleanup: bool = False  # under `Whatever happens:`
    text: str
    state: str  # pending, running, done, skipped, exhausted, failed or void
    children: dict[str, int]  # how many are in each state
    ends_at: datetime | None = None  # of a timer that is running


class RunSummary(Located):
    id: str
    spec: str
    version: str
    state: State
    verification: Verification | None
    exit: Exit | None
    principal: str
    executor: ExecutorRef
    mode: Mode = "enforce"  # `observe`: its agent's own tools ran whatever the gate said
    inputs: JsonObject
    parent: str | None
    retry_of: str | None = None  # the failed run that it goes on from
    retried_as: str | None = None
    migrated_from: tuple[str, ...] = ()  # the versions that it had before, oldest first
    void: bool = False  # its parent has run the step again without it
    skipped: bool = False  # it was a child whose work was not needed
    workflow_id: str
    started_at: datetime
    ended_at: datetime | None
    due_at: datetime | None = None
    late: bool = False  # it had not ended by then


class RunView(RunSummary):
    actions: tuple[ActionView, ...]
    waiting: tuple[RequestView, ...]  # its own open requests, and those of the runs below it
    needs_person: bool  # nothing more will happen until one is decided, a suspension is lifted or its agent calls
    suspended: str | None = None  # the suspension that it, or a run below it, waits on
    doing: str | None
    steps: tuple[StepView, ...]
    goals: tuple[GoalState, ...]
    outputs: JsonObject | None
    results: tuple[ResultView, ...] = ()
    used: dict[str, float | None]  # `dollars` is None where any part of the cost is unknown
    tokens_estimated: bool = False
    handoff: Handoff | None
    custody: Custody | None  # who has the handoff now
    uncounted_signals: tuple[UncountedView, ...] = ()

    def at(self, address: str | None, namespace: str | None) -> Self:
        waiting = tuple(request.at(address, namespace) for request in self.waiting)
        return super().at(address, namespace).model_copy(update={"waiting": waiting})


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def summary_of(run: Run) -> RunSummary:
    alarms = run.progress.alarms
    return RunSummary(
        **run.model_dump(include=set(RunSummary.model_fields)),
        parent=run.parent_id,
        mode=run.executor.mode,
        skipped=bool(run.handoff and run.handoff.skipped),
        retry_of=next(iter(run.earlier_tries), None),
        migrated_from=tuple(run.progress.versions),
        started_at=moment(run.created_at),
        ended_at=moment(run.moved_at) if run.ended else None,
        due_at=moment(alarms.due) if alarms.due else None,
        late=alarms.is_past_due(run.moved_at if run.ended else time.time()),
    )


def view_of(db: Db, run: Run, contract: Contract, staff: Callable[[], Staff]) -> RunView:
    progress, spent = run.progress, run.progress.spending
    counts, line = runs.count_children(db, run), lineages(db)
    return RunView(
        **dict(summary_of(run)),
        actions=tuple(_action(run, contract, one) for one in operations.of_run(db, run.id) if one.kind != "undo"),
        needs_person=needs_person(db, run),
        suspended=next(map(str, _suspensions_awaited(db, run)), None),
        waiting=tuple(
            request_view(db, request, line(request.run_id), staff) for request in requests.open_below(db, run)
        ),
        doing=run.move.summary if run.move else None,
        steps=tuple(_step(run, contract, position, counts) for position in range(1, len(contract.steps) + 1)),
        goals=progress.goals.states,
        outputs=run.outputs,
        results=results_of(db, run) if contract.results else (),
        used={"proposals": spent.proposals, "tokens": spent.tokens, "dollars": spent.cost},
        tokens_estimated=spent.tokens_estimated,
        handoff=run.handoff and _as_it_stands(db, run.handoff),
        custody=handoffs.get(db, run.id) if run.ended else None,
        uncounted_signals=tuple(map(_uncounted, progress.workflow.uncounted)),
    )


def _step(run: Run, contract: Contract, position: int, counts: Mapping[tuple[int, str], int]) -> StepView:
    step, place = contract.steps[position - 1], run.progress.place
    state = place.step_states.get(position, "pending")
    if run.progress.redo.by_hand and state not in ("done", "skipped", "exhausted"):
        state = "by hand"
    due = place.timers[position][1] if position in place.timers and state == "running" and not run.ended else None
    return StepView(
        position=position,
        label=contract.outline.label(position),
        depth=step.depth,
        cleanup=step.cleanup,
        text=step.text,
        state=state,
        children={state: count for (at, state), count in counts.items() if at == position},
        ends_at=moment(due) if due else None,
    )


def lineages(db: Db) -> Callable[[str | None], list[Run]]:
    """Gives a run and the runs above it. Many requests share those, so each is read once."""

    @cache
    def line(run_id: str | None) -> list[Run]:
        run = find_run(db, run_id) if run_id else None
        return [run, *line(run.parent_id)] if run else []

    return line


def request_view(db: Db, request: Request, line: list[Run], staff: Callable[[], Staff]) -> RequestView:
    """`line` is its run and the runs above that, since a signal to any of them may have been meant for it."""

    def is_about(signal: Uncounted) -> bool:
        was_open = request.opened_at <= signal.at <= (request.closed_at or signal.at)
        return signal.request == request.id or (signal.stray and was_open)

    shared = {name: getattr(request, name) for name in RequestView.model_fields.keys() & Request.model_fields.keys()}
    is_counting = request.status == "open" and request.votes
    votes = staff().standing(request.approvers, request.votes) if is_counting else request.votes
    if request.is_batch:
        shared |= {"args": None, "items": request.items}
    if request.kind == "approval" and request.status == "open" and len(request.approvers) > 1:
        shared["awaited"] = roles_awaited(request.approvers, votes)
    if request.kind == "task":
        awaited = roles_awaited(request.approvers, votes)
        shared |= {"args": None, "asks": request.asks, "awaited": awaited, "role": next(iter(awaited), request.role)}
        shared["agreed"] = request.edited_args if isinstance(request.edited_args, dict) else {}  # it may be erased
    return RequestView.model_validate(
        shared
        | {
            "run": request.run_id,
            "text": request.text + warning_for(db, line, request),
            "risk": RISK_NAMES[request.risk],
            "results": results_before(db, line[0]) if request.status == "open" else (),
            "workflow_id": line[0].workflow_id,
            "uncounted_signals": [
                _uncounted(one) for run in line for one in run.progress.workflow.uncounted if is_about(one)
            ],
            "approved_by": [vote.person for vote in votes],
            "opened_at": moment(request.opened_at),
            "deadline": request.deadline and moment(request.deadline),
        }
    )


def needs_person(db: Db, run: Run) -> bool:
    move = run.move
    if move is None or run.cancel or not (move.awaits_person or move.children or move.idle):
        return False
    return not wakeups.pending(db, run.id) and not has_news(db, run)


def has_news(db: Db, run: Run) -> bool:
    """For a run that waits for a person, its agent or its children."""
    move = run.move
    assert move is not None
    if move.children:
        children = (runs.get(db, child.run) for child in move.children)
        return not all(child is not None and needs_person(db, child) for child in children)
    now = time.time()
    if bound_by_deadline(run.progress, move) and run.progress.checks.is_overdue(now):
        return True
    if move.idle:
        is_due = now >= run.moved_at + move.wait or run.revision != run.progress.checks.revision
        waits = (call.move for call in run.progress.aside.calls if call.move.awaits_person)
        return is_due or any(_is_over(db, run, wait, now) for wait in waits)
    return _is_over(db, run, move, now)


def _is_over(db: Db, run: Run, move: Move, now: float) -> bool:
    if move.suspended:
        return not any(_suspensions_awaited(db, run))
    request = requests.get(db, move.request)
    assert request is not None
    return request.status != "open" or (request.deadline is not None and now >= request.deadline)


def _suspensions_awaited(db: Db, run: Run) -> Iterator[Suspension]:
    tools = [call.move.tool for call in run.progress.aside.calls if call.move.suspended]
    yield from filter(None, (suspensions.covering(db, [run.spec], tool) for tool in tools))
    if run.move is None or not (run.move.suspended or (run.move.children and suspensions.in_force(db))):
        return
    for child in run.move.children:
        yield from _suspensions_awaited(db, find_run(db, child.run))
    if run.move.suspended:
        specs = (one.spec for one in (run, *runs.ancestors(db, run)))
        yield from filter(None, [suspensions.covering(db, specs, run.move.tool)])


def _uncounted(signal: Uncounted) -> UncountedView:
    return UncountedView(name=signal.name, why=signal.why, times=signal.times, at=moment(signal.at))


def _action(run: Run, contract: Contract, operation: Operation) -> ActionView:
    under_way = operation.outcome == "unknown" and operation.error is None
    return ActionView.model_validate(
        operation.model_dump(include=set(ActionView.model_fields))
        | {
            "outcome": None if under_way else operation.outcome,
            "operation": operation.id,
            "at": moment(operation.created_at),
            "observed": run.executor.observes(contract.tool(operation.tool)) and operation.attempts > 0,
        }
    )


def _as_it_stands(db: Db, handoff: Handoff) -> Handoff:
    """An effect that landed after its undo stands, though the run had ended by then."""
    again = tuple(one for one in handoff.undone if (now := operations.get(db, one.operation)) and now.overtook_undo)
    undone = tuple(one for one in handoff.undone if one not in again)
    return handoff.model_copy(update={"standing": handoff.standing + again, "undone": undone})


class EventView(Value):
    number: int
    at: datetime
    kind: str
    hash: str
    detail: JsonObject


def event_view(entry: Entry) -> EventView:
    body, detail = json.loads(entry.body), {}
    for path in KINDS.get(("run", entry.kind), Event).PUBLIC:
        part, _, name = path.rpartition(".")
        detail[name] = (body[part] if part else body).get(name)
    return EventView(number=entry.number, at=moment(entry.at), kind=entry.kind, hash=entry.hash, detail=detail)
