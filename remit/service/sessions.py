"""What a guarded agent can do to its run: ask to make a call, report how it went, and finish. It decides no request."""

import asyncio
import logging
import time
from collections.abc import Mapping
from pathlib import Path
from zoneinfo import ZoneInfo

from remit.errors import IdTaken, NotAllowed, NotFound, Unreachable, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db, LedgerUnavailable, operations, requests, runs
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model.base import Json, digest
from remit.model.decisions import Call, Done
from remit.model.executor import OBSERVED_SESSION, SESSION
from remit.model.moves import Receipt
from remit.model.session import (
    Allowed,
    Answer,
    Busy,
    CallReply,
    CallReport,
    CallRequest,
    Mode,
    Permit,
    RunStatus,
    Terms,
)
from remit.model.turns import Turn
from remit.runtime import session
from remit.runtime.commands import observing
from remit.runtime.commands.session_turns import stored_key, turn_with
from remit.runtime.commands.steering import check_size
from remit.runtime.core.pinning import pinned_tool, sender_for
from remit.runtime.core.published import spec_name
from remit.runtime.core.transaction import find_run, transaction
from remit.runtime.handlers import dispatch
from remit.runtime.handlers.briefing import offered_tools
from remit.runtime.lifecycle.proposals import identity
from remit.runtime.views import needs_person
from remit.service import runs as run_service
from remit.service.agent_run import PATIENCE, feedback_for_agent
from remit.service.caller import Caller
from remit.service.watch import wait_until
from remit.tools import agent as agent_tools
from remit.tools.loop import on_thread
from remit.tools.results import as_json, as_proposed

POLL = (0.01, 0.25)  # seconds, at first and at most
SIGNAL_SECONDS = 1
BUSY = Busy()
log = logging.getLogger(__name__)


async def open_run(
    caller: Caller, spec: str | Path, inputs: Mapping[str, Json] | None, run_id: str, mode: Mode
) -> None:
    """Makes the run, unless it exists. An observed one is stored even while Temporal is down."""
    executor = OBSERVED_SESSION if mode == "observe" else SESSION
    if await on_thread(_exists, caller, spec, inputs, run_id, mode):
        return
    if mode == "observe":
        await on_thread(run_service.store, caller, spec, inputs or {}, executor, run_id)
    else:
        await run_service.start(caller, spec, inputs or {}, executor=executor, run_id=run_id)


async def launch(caller: Caller) -> None:
    await caller.server().temporal()
    await run_service.launch(caller, await on_thread(_run, caller))


def terms(caller: Caller) -> Terms:
    contract = caller.contract(run := _run(caller))
    offered = offered_tools(contract, caller.withholding.screen(run).reads)
    return Terms(
        run=run.id,
        mode=run.executor.mode,
        timezone=contract.timezone,
        tools=tuple(tool for tool in offered if tool.name in contract.permitted),
        held=tuple(name for name, tool in contract.tools.items() if not tool.in_agent),
    )


async def call(caller: Caller, request: CallRequest) -> CallReply:
    """Waits a while for other calls and for Remit's own work, but never for a person."""
    request = request.model_copy(update={"tool": as_json(request.tool), "args": as_proposed(request.args)})
    check_size(Call(tool=request.tool, args=request.args))
    give_up, pause, signalled = time.monotonic() + PATIENCE, POLL[0], None
    while True:
        is_late = time.monotonic() >= give_up
        reply, run = await on_thread(_call, caller, request, is_late)
        if _needs_workflow(run, reply) and run.tick != signalled:
            signalled = run.tick
            await _signal(caller, run)
        if not isinstance(reply, Busy) or is_late:
            return reply
        request = request.model_copy(update={"renews": ()})
        await asyncio.sleep(pause := min(pause * 1.5, POLL[1]))


async def report(caller: Caller, reported: CallReport) -> Answer | None:
    """Gives the call's answer if that settles it."""
    return await on_thread(_report, caller, reported)


async def finish(caller: Caller, done: Done) -> RunStatus | None:
    """None while its calls or Remit's own steps are under way, so that nothing was said."""
    check_size(done)
    run = await on_thread(_run, caller)
    found = await on_thread(session.finish, caller.deps, run.id, caller.actor, done)
    await _signal(caller, found.run)
    if found.turn is None and not await on_thread(_is_still, caller):
        await asyncio.sleep(POLL[1])
        return None
    return await status(caller, found.turn.number if found.turn else 0)


async def status(caller: Caller, turn: int = 0) -> RunStatus:
    """Once the run has ended or waits for someone, or as it is when the time is up."""

    def read(is_still: bool) -> RunStatus:
        run = _run(caller)
        told = caller.read(lambda db: feedback_for_agent(db, run.id, turn, caller.withholding.screen(run)))
        said = run.model_dump(include={"id", "state", "exit", "verification"})
        return RunStatus(**said, mode=run.executor.mode, is_still=is_still, message=told.message if told else "")

    return await on_thread(read, await wait_until(lambda: _is_still(caller), timeout=PATIENCE))


def _exists(caller: Caller, spec: str | Path, inputs: Mapping[str, Json] | None, run_id: str, mode: Mode) -> bool:
    """It is attached to under its own contract, whatever has become of the spec."""
    with caller.reading() as db:
        run = runs.get(db, run_id) if run_id.isprintable() else None
    if run is not None and not (run.executor.is_session and run.executor.mode != mode):  # the session refuses that
        given = None if inputs is None else parse_inputs(caller.contract(run), inputs)
        is_same = given is None or given == run.inputs or digest([run.spec, given]) == run.origin
        if run.spec != spec_name(spec) or not is_same or not run.executor.is_session:
            raise IdTaken(f"the run `{run_id}` exists, with another spec, inputs or executor", help="choose another id")
    return run is not None


def _run(caller: Caller) -> Run:
    if caller.agent_of is None:
        raise NotAllowed("this needs a run's token")
    with caller.reading() as db:
        run = runs.latest_try(db, find_run(db, caller.agent_of))
    if not run.executor.is_session:
        help = "start another with the executor `session`"
        raise NotAllowed(f"the run `{run.id}` has the executor `{run.executor}`, so it has no session", help=help)
    return run


def _is_still(caller: Caller) -> bool:
    run = _run(caller)
    return run.ended or caller.read(lambda db: needs_person(db, run))


def _call(caller: Caller, request: CallRequest, is_late: bool) -> tuple[CallReply, Run]:
    deps, run = caller.deps, _run(caller)
    contract, can_pause = caller.contract(run), request.by_guard
    with deps.current.in_use():
        tools = deps.current.refresh().tools
        filled = agent_tools.filled_in(tools, request.tool)
        if filled and isinstance(request.args, dict):
            request = request.model_copy(update={"args": {k: v for k, v in request.args.items() if k != filled}})
        if request.key is None:
            made = tools.prepare(contract.tools.get(request.tool), Call(tool=request.tool, args=request.args)).call
            request = request.model_copy(update={"key": identity(contract, made)[0], "by_guard": True})
        if request.sender and run.executor.observes(contract.tool(request.tool)):
            return _observe(caller, run, request), run
        found = session.ask(deps, run.id, caller.actor, request)
        operation, run = found.claimed, found.run
        if operation is not None and not contract.tool(operation.tool).in_agent:
            run = _make(caller, run, operation)
            if run is found.run:  # the ledger is down
                raise Unreachable(f"{operation.tool} was called, but its receipt is not on the record yet")
            found = session.ask(deps, run.id, caller.actor, request.model_copy(update={"renews": (), "ask_only": True}))
        elif operation is not None:
            assert found.turn is not None
            is_same = found.turn.proposal == Call(tool=request.tool, args=request.args)
            permit = Permit(
                operation=operation.id,
                attempt=operation.attempts,
                args=operation.args | ({filled: operation.id} if filled else {}),
                as_asked=is_same and not (found.edited_by or filled),
                message=f"{found.edited_by}." if found.edited_by else "",
                after_approval=bool(operation.approved_by) and operation.attempts == 1,
            )
            return permit, run
        elif found.is_allowed:
            return Allowed(), run
    with caller.reading() as db:
        answer = _answer(caller, db, found, is_late)
        if can_pause and isinstance(answer, Answer) and _is_approved_and_in_doubt(db, found, answer):
            answer = answer.model_copy(update={"status": "pending"})
    return answer, found.run


def _is_approved_and_in_doubt(db: Db, found: session.Position, answer: Answer) -> bool:
    """Its agent has paused once, so it can again. If it went on, a call that did not happen would never be made."""
    is_asked_about = answer.status == "unknown" and answer.request is not None and found.turn is not None
    operation = operations.of_turn(db, found.of_run, found.turn.number) if is_asked_about and found.turn else None
    return operation is not None and bool(operation.approved_by)


def _observe(caller: Caller, run: Run, request: CallRequest) -> CallReply:
    assert request.sender is not None
    key, proposed = stored_key(request), Call(tool=request.tool, args=request.args)
    with caller.reading() as db:
        _, earlier = (None, None) if request.by_guard or request.renews else turn_with(db, run, key)
        if earlier is not None:
            session.check_same_call(caller.contract(run), earlier, proposed)
            return _told(caller, db, run, run.id, earlier) or BUSY
    run = session.enter(caller.deps, run.id) if run.state == "pending" else run
    operation = observing.observe(caller.deps, run, caller.actor, proposed, key, request.sender, request.missed)
    return Permit(operation=operation.id, attempt=operation.attempts, args=request.args, as_asked=True)


def _make(caller: Caller, run: Run, operation: Operation) -> Run:
    """A call of a tool that Remit holds. Gives the same run if its receipt can't be recorded yet."""
    deps = caller.deps
    sender = sender_for(deps, pinned_tool(deps, operation), operation)
    assert sender is not None
    receipt = dispatch.send(deps, sender, operation, run.principal)
    try:
        return session.take_receipt(deps, run.id, receipt)
    except LedgerUnavailable:
        dispatch.keep_trying(lambda: session.take_receipt(deps, run.id, receipt), operation.id)
        return run


def _answer(caller: Caller, db: Db, found: session.Position, is_late: bool) -> Answer | Busy:
    run, turn = found.run, found.turn
    waiting = run.progress.aside.of_turn(turn.number) if turn and found.of_run == run.id else None
    if turn is not None and (told := _told(caller, db, run, found.of_run, turn)):
        return told
    if run.move is None:
        return Answer(status="error", message="Not made: the run has ended.")
    move = waiting.move if waiting and not run.move.awaits_person else run.move
    request = requests.get(db, move.request) if move.request else None
    if request is not None and request.status == "open":
        message = f"Not made yet: it waits for {request.role or 'a person'} to decide {request.id}."
        return Answer(status="pending", message=message, request=request.id)
    if move.suspended:
        return Answer(status="pending", message="Not made yet: it waits for a suspension to be lifted.")
    is_under_way = waiting is not None and waiting.is_under_way
    if request is None and not is_under_way and move.do != "propose" and move.wait > PATIENCE:
        return Answer(status="pending", message="Not made yet: Remit is waiting. Ask again later.")
    if is_late and waiting is None:
        return Answer(status="pending", message="Not made yet: Remit is taking steps of its own. Ask again later.")
    return BUSY


def _told(caller: Caller, db: Db, run: Run, of_run: str, turn: Turn) -> Answer | None:
    """What is known of the call itself. Its outcome can be settled after its turn has been answered."""
    told = feedback_for_agent(db, of_run, turn.number, caller.withholding.screen(run))
    operation = operations.of_turn(db, of_run, turn.number)  # read second, as a receipt may come between the two
    is_doubted = operation is not None and operation.outcome == "unknown" and operation.kind != "read"
    asked = requests.open_about(db, operation.id) if operation and is_doubted else None
    if asked is not None or (is_doubted and told is not None):
        message = "Nobody knows whether it happened, so do not make it again." + " A person has been asked." * bool(
            asked
        )
        return Answer(status="unknown", message=message, request=asked and asked.id)
    if told is None:
        return None
    if told.status == "unknown" and operation is not None and operation.outcome in (None, "refused"):
        return Answer(status="failed", message="It did not happen.")
    return Answer.model_validate(dict(told))


def _report(caller: Caller, reported: CallReport) -> Answer | None:
    deps = caller.deps
    assert caller.agent_of is not None
    with caller.reading() as db:
        operation = operations.get(db, reported.operation) if reported.operation.isprintable() else None
        is_its_own = operation is not None and (
            operation.run_id == caller.agent_of or operation.run_id in _run(caller).tries
        )
    if operation is None or not is_its_own or operation.kind == "undo" or not pinned_tool(deps, operation).in_agent:
        raise NotFound("that is no call of this agent's own")
    is_running = any(attempt.number == reported.attempt for attempt in operation.running)
    is_awaited = operation.kind == "read" and (operation.attempts, operation.outcome) == (reported.attempt, "unknown")
    if not (is_running or is_awaited):
        return None  # it has been reported before
    if reported.outcome == "running":
        with transaction(deps, operation.run_id) as tx:
            operations.prolong(tx.db, operation.id, reported.attempt, tx.now + dispatch.SILENCE)
        return None
    receipt = _receipt(caller, operation, reported)
    run = session.take_receipt(deps, operation.run_id, receipt, is_final=reported.outcome != "unmade")
    if receipt.outcome == "committed":
        return Answer(status="ok", result=receipt.result)
    if run.executor.is_observed:
        is_unknown = receipt.outcome == "unknown" and operation.kind != "read"
        return Answer(status="unknown" if is_unknown else "failed", message=receipt.error or "")
    return None


def _receipt(caller: Caller, operation: Operation, reported: CallReport) -> Receipt:
    zone = ZoneInfo(caller.deps.contract(operation.edition).timezone)
    pinned = pinned_tool(caller.deps, operation)
    outcome = agent_tools.outcome_of(caller.deps.tools, pinned, operation.args, reported, zone)
    return Receipt(operation=operation.id, attempt=reported.attempt, ended=reported.ended, **outcome._asdict())


def _needs_workflow(run: Run, reply: CallReply) -> bool:
    """Whether it has a timer to set, or a move to make."""
    if run.move is None or isinstance(reply, Permit | Allowed):
        return False
    return run.move.do != "propose" or (isinstance(reply, Answer) and reply.status in ("pending", "unknown"))


async def _signal(caller: Caller, run: Run) -> None:
    """Only to save time: the ledger has a note of it, for a worker to send."""
    try:
        async with asyncio.timeout(SIGNAL_SECONDS):
            await caller.server().wake(run.workflow_id)
    except (Unreachable, UsageError, TimeoutError) as error:
        log.warning("could not signal %s: %s", run.workflow_id, error or "no answer")
