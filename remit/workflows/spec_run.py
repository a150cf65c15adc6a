"""The one workflow class. Each spec is a workflow type that it serves."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from temporalio import workflow
from temporalio.common import RawValue, SearchAttributeKey, WorkflowIDReusePolicy
from temporalio.exceptions import ActivityError, ApplicationError, WorkflowAlreadyStartedError

from remit.model.moves import (
    LONGEST_SIGNAL,
    SEARCH_ATTRIBUTES,
    STATUS_QUERY,
    WAKE_SIGNAL,
    ActivityResult,
    AdmitInput,
    Child,
    ExternalEvent,
    Move,
    Signal,
)
from remit.workflows import stubs

KEYS = [SearchAttributeKey.for_keyword(name) for name in SEARCH_ATTRIBUTES]
BRIEF_RUN = 20  # moves; one that ends within them, and never waits, publishes only its end
LONGEST_HISTORY = 2000  # events, all of which a worker replays when it takes the run over
LONGEST_LULL = 5  # seconds for which it starts no child, so that those under way end before it continues as new
BATCH_SIGNALS = 200  # for one activity
BATCH_BYTES = 200_000
MOST_UNBATCHED = 100  # unread signals, in a history from before batches


# No sandbox: the import contracts keep this package pure, and a sandbox would be rebuilt for every run.
@workflow.defn(dynamic=True, sandboxed=False)
class SpecRun:
    """Waits, starts children and calls activities, as each move says. All that it must remember is in the ledger."""

    def __init__(self) -> None:
        self._woken = False
        self._unread: list[tuple[Literal["signal", "cancel"], list[Signal]]] = []
        self._signals = 0
        self._moves = 0
        self._children: set[str] = set()
        self._running = 0  # of the children that this execution started
        self._searchable = False
        self._last: ActivityResult | None = None
        self._published: list[str | None] = [None] * len(KEYS)

    @workflow.run
    async def run(self, arguments: Sequence[RawValue]) -> dict[str, Any]:
        following = asyncio.create_task(self._follow(arguments))
        while True:
            try:
                return await asyncio.shield(following)
            except asyncio.CancelledError:
                if following.done() or workflow.cancellation_reason() is None:
                    raise
                # A cancel is one more piece of news: an effect under way is still seen to its end.
                self._unread.append(("cancel", []))
                self._woken = True

    @workflow.signal(dynamic=True)
    def signal(self, name: str, arguments: Sequence[RawValue]) -> None:
        number, self._signals, self._woken = self._signals, self._signals + 1, True
        if name == WAKE_SIGNAL:
            return
        # Several arguments are then no JSON value, and are refused rather than passed over.
        data = b" ".join(argument.payload.data for argument in arguments)[: LONGEST_SIGNAL + 1]
        signal = Signal(number=number, name=name, argument=data)
        # None is dropped, since only an activity can tell junk from a decision. Batches keep the history short.
        batching = workflow.patched("signal-batches")
        batch = self._unread[-1][1] if batching and self._unread else []
        if 0 < len(batch) < BATCH_SIGNALS and sum(len(one.argument) for one in batch) < BATCH_BYTES:
            batch.append(signal)
        elif batching or len(self._unread) < MOST_UNBATCHED:
            self._unread.append(("signal", [signal]))

    @workflow.query(name=STATUS_QUERY)
    def status(self) -> dict[str, Any]:
        """As of the last activity to finish. The state is null for the moment after continue-as-new."""
        last, move = self._last, self._last.move if self._last else None
        return {
            "id": last and last.ticket.run,
            "state": last.state if last else stubs.first_state(),
            "activity": move.do if move else None if last else "admit",
            "doing": move and move.summary,
            "step": last and last.ticket.step,
            **{name: move and getattr(move, name) for name in ("tool", "request", "role")},
            **{name: last and getattr(last, name) for name in ("verification", "exit")},
        }

    async def _follow(self, arguments: Sequence[RawValue]) -> dict[str, Any]:
        info = workflow.info()
        admitted = await stubs.admit(
            AdmitInput(
                spec=info.workflow_type,
                workflow_id=info.workflow_id,
                continues=info.continued_run_id,
                arguments=tuple(argument.payload.data for argument in arguments[:2]),
            )
        )
        result, self._searchable = admitted.standing, admitted.searchable
        try:
            while result.move is not None:
                result = await self._make(result, result.move)
        except (ActivityError, ApplicationError) as error:
            # Only a fault in Remit gets here. The run must not look alive in the ledger.
            await stubs.notify(ExternalEvent(run=result.ticket.run, kind="crash", error=str(error.cause or error)))
            raise
        self._publish(result)
        self._show(result)
        outcome = {"id": result.ticket.run, **result.model_dump(include={"state", "verification", "exit"})}
        if result.state == "failed":
            message = f"exit {result.exit}; see `remit show {result.ticket.run}`"
            raise ApplicationError(message, outcome, type="RunFailed", non_retryable=True)
        return outcome

    async def _make(self, result: ActivityResult, move: Move) -> ActivityResult:
        info = workflow.info()
        long = info.is_continue_as_new_suggested() or info.get_current_history_length() > LONGEST_HISTORY
        if long and self._running and workflow.patched("children-end-first"):
            # News of a child fails the task that continues as new, and the worker then replays the whole history.
            with suppress(TimeoutError):
                await workflow.wait_condition(lambda: not self._running or bool(self._unread), timeout=LONGEST_LULL)
        if long and not self._unread and move.do != "record":
            workflow.continue_as_new(args=[])
        if move.wait or (move.do in stubs.REGULAR and (result.ticket.tick > BRIEF_RUN or self._is_stale(result))):
            self._publish(result)
        self._show(result)
        await asyncio.gather(*(self._start(child) for child in move.children if child.run not in self._children))
        if move.wait:
            # The Web UI shows a summary even while no worker is up, which it needs for the details.
            summary = stubs.summary(result.state, ". ".join([move.summary, *result.remarks[:1]]))
            with suppress(TimeoutError):
                await workflow.wait_condition(lambda: self._woken, timeout=move.wait, timeout_summary=summary)
        # Cleared before the ledger is read, so that news which comes after the read is not slept through.
        self._woken = False
        while self._unread:
            kind, signals = self._unread.pop(0)
            await stubs.notify(ExternalEvent(run=result.ticket.run, kind=kind, signals=tuple(signals)))
        self._moves += 1
        return await stubs.make(result, move, self._moves)

    async def _start(self, child: Child) -> None:
        self._children.add(child.run)
        # One that this execution did not start wakes it through the ledger instead.
        with suppress(WorkflowAlreadyStartedError):
            handle = await workflow.start_child_workflow(
                child.spec,
                id=child.workflow_id,
                task_timeout=stubs.TASK_TIMEOUT,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                # The ledger cancels children and the parent awaits them, so they can outlive a continue-as-new.
                parent_close_policy=workflow.ParentClosePolicy.ABANDON,
                static_summary=stubs.as_text(f"{child.spec}: run {child.run}"),
            )
            self._running += 1
            handle.add_done_callback(self._child_ended)

    def _child_ended(self, handle: "asyncio.Task[Any]") -> None:
        if not handle.cancelled():
            handle.exception()  # how it ended is read from the ledger
        self._running -= 1
        self._woken = True

    def _is_stale(self, result: ActivityResult) -> bool:
        return self._published[0] not in (None, result.state) and workflow.patched("fresh-state")

    def _publish(self, result: ActivityResult) -> None:
        values = [result.state, result.verification, result.exit]
        changed = zip(KEYS, values, self._published, strict=True)
        updates = [key.value_set(value) for key, value, before in changed if value and value != before]
        if self._searchable and updates:
            workflow.upsert_search_attributes(updates)
            self._published = list(values)

    def _show(self, result: ActivityResult) -> None:
        self._last = result
        now = stubs.summary(result.state, result.move.summary if result.move else f"exit {result.exit}")
        workflow.set_current_details("\n\n".join([now, *map(stubs.as_text, result.remarks)]))
