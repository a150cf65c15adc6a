"""Starting, showing and steering runs. Each change is written to the ledger first, and then its workflow is woken."""

import asyncio
import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from remit.audit.redaction import redacted
from remit.errors import IdTaken, NotAllowed, NotReady, UsageError
from remit.ledger import Db, archived, record, requests, runs
from remit.ledger.record import Entry
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject, Value, digest
from remit.model.contract import Contract
from remit.model.events import Admitted, Migrated
from remit.model.executor import ExecutorRef
from remit.runtime import views
from remit.runtime.commands import prechecks, steering, waking
from remit.runtime.core.authority import check_starter
from remit.runtime.core.people import same_person
from remit.runtime.core.published import family_to_run
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle import start_codes
from remit.runtime.lifecycle.admission import Draft, check_starts_alone, create_run, draft_run
from remit.runtime.views import EventView, Located, RunSummary, RunView
from remit.service.caller import Caller, hidden
from remit.service.search import Filter
from remit.service.subjects import subject_of
from remit.service.watch import wait_until

T = TypeVar("T")
SCANNED = 500  # rows looked at for one page, however few of them the person may see
UNDER_WAY = ["pending", "ready", "executing", "compensating"]
SHOWN_AS = {"cancelled": ["failed"], "executing": UNDER_WAY, "escalated": [*UNDER_WAY, "escalated"]}
CURSOR = re.compile(r"([0-9]{1,12}\.[0-9]{1,12})_([!-~]*)")


class Page(Value, Generic[T]):
    items: list[T]
    next: str | None  # the cursor of the next page; None on the last


class StartCodeView(Located, start_codes.StartCode):
    """With the server to give it to."""


class WakeView(Value):
    """It says no more of the run than a name under `may_wake` may know."""

    run: str  # the latest try of the one that was named
    ended: bool
    woken: int  # how many runs will read their facts, of it and those below it


class Events(NamedTuple):
    items: list[EventView]
    length: int  # of the whole record
    exit: str | None  # the run's


async def start(
    caller: Caller,
    spec: str | Path,
    inputs: Mapping[str, Json],
    *,
    executor: str | None = None,
    run_id: str | None = None,
    key: str | None = None,
    only_if_ready: bool = False,
) -> tuple[str, bool]:
    """The run's id, and whether it is new. Each person has their own idempotency keys."""
    if run_id is None and key:
        run_id = f"run-{digest([caller.actor.name, key])[:16]}"
    existed = await asyncio.to_thread(_check_start, caller, spec, ExecutorRef(executor or ""), run_id)
    try:
        draft = await asyncio.to_thread(_draft, caller, spec, inputs, executor, run_id)
        if only_if_ready and not existed:
            await asyncio.to_thread(_check_ready, caller, draft)
        await caller.server().temporal()  # no run is stored unless Temporal answers
        run = await asyncio.to_thread(create_run, caller.deps, draft)
    except UsageError as error:
        if existed:
            raise IdTaken(error.message, help=error.help if caller.direct else "use another id or key") from error
        raise
    await launch(caller, run)
    return run.id, not existed


def store(caller: Caller, spec: str | Path, inputs: Mapping[str, Json], executor: str, run_id: str) -> Run:
    """Without Temporal. A worker starts its workflow, if `launch` does not."""
    caller.check_direct()
    return create_run(caller.deps, _draft(caller, spec, inputs, executor, run_id))


async def launch(caller: Caller, run: Run) -> None:
    if run.execution is None and not run.ended:
        await caller.server().start(run, caller.deps.task_queue)


def start_code(caller: Caller, spec: str, inputs: Mapping[str, Json], workflow_id: str) -> StartCodeView:
    """For one start through Temporal, in the caller's name."""
    contract = family_to_run(caller.deps, spec)[0] if caller.direct else _startable(caller, spec)
    check_starts_alone(contract)
    check_starter(caller.settings, contract, caller.actor.name)
    made = start_codes.issue(caller.deps, contract, inputs, workflow_id, caller.actor.name)
    return StartCodeView(**dict(made)).at(*caller.server().place())


def get(caller: Caller, run_id: str) -> RunView:
    with caller.reading() as db:
        run = caller.run(run_id)
        view = views.view_of(db, run, caller.contract(run), lambda: caller.staff).at(*caller.server().place())
        view = caller.withhold(run)(view)
        if not view.waiting:
            return view
        subject = subject_of(caller, db, find_run(db, run.root_id) if run.parent_id else run)
    return view.model_copy(
        update={"waiting": tuple(one.model_copy(update={"subject": subject}) for one in view.waiting)}
    )


def is_still(run: RunView) -> bool:
    return bool(run.exit or run.needs_person)


async def wait(caller: Caller, run_id: str, timeout: float = math.inf) -> RunView:
    """The run once it has ended or needs a person, or as it is when the time is up."""
    return await wait_until(lambda: get(caller, run_id), is_still, timeout)


def page(
    caller: Caller,
    *,
    spec: str | None,
    state: str | None,
    limit: int,
    cursor: str | None = None,
    before: str | None = None,
    children: bool = False,
    words: str = "",
    started: tuple[float, float] = (0, math.inf),
    as_shown: bool = False,
) -> Page[RunSummary]:
    """Newest first, from a cursor or from before a run. Children are listed if asked for, or searched for.

    `as_shown`: `state` is as the pages have it. See `_shown_state`.
    """
    states = SHOWN_AS.get(state, [state]) if as_shown and state else [state] if state else []
    place = CURSOR.fullmatch(cursor or "")
    if (cursor and not place) or not (spec or "").isprintable():
        raise UsageError("that is not a cursor or a spec that this list gave", help="start from the first page")
    mark: dict[str, Any] = {"created_at": float(place[1]), "id": place[2]} if place else {}
    mark = mark or ({"created_at": started[1], "id": ""} if started[1] < math.inf else {})
    needs, children = Filter(words).needs(caller, "run"), children or bool(spec or words)
    last = caller.run(before) if before else Run.model_construct(**mark) if mark else None
    following: str | None
    found: list[Run] = []
    with caller.reading() as db:
        for _ in range(0, SCANNED + limit, limit + 1):
            batch = runs.newest(
                db,
                spec=spec,
                states=states,
                with_children=children,
                needs=needs,
                since=started[0],
                before=last,
                limit=limit + 1,
            )
            wanted = (run for run in batch if not (as_shown and state) or _shown_state(db, run) == state)
            found += [run for run in wanted if caller.may_see(db, run)]
            if len(found) > limit:
                following = f"{found[limit - 1].created_at!r}_{found[limit - 1].id}"
                break
            if len(batch) <= limit:
                following = None
                break
            last = batch[-1]
            following = f"{last.created_at!r}_"  # without the id, which they may not be meant to see
        waiting = {run.id for run in found if as_shown and _shown_state(db, run) == "escalated"}
    server = caller.server().place()
    listed = (run.model_copy(update={"state": "escalated"}) if run.id in waiting else run for run in found[:limit])
    return Page(items=[caller.withhold(run)(views.summary_of(run).at(*server)) for run in listed], next=following)


def _shown_state(db: Db, run: Run) -> str:
    """A run that was cancelled or skipped has not failed, and one with an open request anywhere below it waits."""
    if run.state == "failed":
        return "skipped" if run.succeeded else "cancelled" if run.exit == "cancelled" else "failed"
    if run.ended or run.state == "escalated":
        return run.state
    return "escalated" if requests.open_below(db, run, limit=1) else "executing"


def events(caller: Caller, run_id: str, *, after: int, limit: int) -> Events:
    """The public part of each entry."""
    with caller.reading() as db:
        run = caller.run(run_id)
        found = redacted(db, record.entries(db, run.id, after=after, limit=limit))
        shown = list(map(caller.withhold(run), map(views.event_view, found)))
    return Events(shown, run.head.length, run.exit if run.ended else None)


def entries(caller: Caller, run_id: str, *, after: int = 0, redact: bool = True) -> list[Entry]:
    """Whole, with their facts."""
    caller.check_direct()
    with caller.reading() as db:
        found = record.entries(db, run_id, after=after)
        return redacted(db, found) if redact else found


def contract(caller: Caller, run_id: str) -> Contract:
    return caller.contract(caller.run(run_id))


def contract_at(caller: Caller, entry: Admitted | Migrated) -> Contract:
    """The one that a run had from this entry of its record on."""
    return caller.deps.contract(entry.edition)


def root_id(caller: Caller, run_id: str) -> str:
    return caller.run(run_id).root_id


async def cancel(caller: Caller, run_id: str, *, undo: bool = False) -> None:
    await asyncio.to_thread(steerable, caller, run_id)
    await wake(caller, await asyncio.to_thread(steering.cancel, caller.deps, run_id, caller.actor, undo=undo))


async def amend(caller: Caller, run_id: str, inputs: Mapping[str, Json]) -> None:
    def write() -> list[str]:
        run = steerable(caller, run_id)
        caller.deps.current.refresh()
        try:
            return steering.amend(caller.deps, run_id, caller.actor, inputs)
        except NotAllowed as refusal:  # it may quote a call
            raise NotAllowed(caller.withholding.screen(run).prose(refusal.message), help=refusal.help) from None

    await wake(caller, await asyncio.to_thread(write))


async def hint(caller: Caller, run_id: str) -> WakeView:
    """An outside event. It changes nothing, so whoever may see the run may send one, as may those under `may_wake`."""

    def write() -> tuple[Run, waking.Woken]:
        is_listed = any(same_person(caller.actor.name, name) for name in caller.settings.may_wake)
        with caller.reading() as db:
            if caller.direct or caller.agent_of or not is_listed:
                named = caller.run(run_id)
            elif not (found := run_id.isprintable() and runs.get(db, run_id)):
                raise hidden("run")
            else:
                named = found
            run = runs.latest_try(db, named)
        return run, waking.wake(caller.deps, run)

    run, woken = await asyncio.to_thread(write)
    if woken.now:
        await wake(caller, woken.now)
    return WakeView(run=run.id, ended=run.ended, woken=woken.waiting)


def steerable(caller: Caller, run_id: str) -> Run:
    if not caller.may_steer(run := caller.run(run_id)):
        raise NotAllowed("only the person who started a run, its spec's owner or an operator may change it")
    return run


def check_is_for_agent(run: Run) -> None:
    if run.executor.submitter != "agent":
        raise NotAllowed(
            f"the run `{run.id}` has the executor `{run.executor}`, so no outside agent can work on it",
            help="start another with the executor `mcp` or `session`",
        )


async def wake(caller: Caller, run_ids: Iterable[str], decided: JsonObject | None = None) -> None:
    found = await asyncio.to_thread(caller.read, lambda db: [find_run(db, run_id) for run_id in run_ids])
    await asyncio.gather(*(caller.server().wake(run.workflow_id, decided) for run in found if not run.ended))


def _startable(caller: Caller, spec: str) -> Contract:
    if not caller.may_start(found := caller.family(spec)[0]):
        raise NotAllowed(f"you may not start `{found.name}`: it is for {' or '.join(found.started_by)}")
    return found


def _check_start(caller: Caller, spec: str | Path, executor: ExecutorRef, run_id: str | None) -> bool:
    """Whether a run has that id already."""
    if not caller.direct:
        stated = _startable(caller, str(spec)).executor
        if executor.script is not None:
            raise UsageError("a script can't be named over the network", help="use `remit run --executor script:FILE`")
        if executor.model is not None and executor != stated and not caller.operator:
            raise NotAllowed("only an operator may choose a model other than the spec's own")
    if not (run_id and run_id.isprintable()):
        return False
    with caller.reading() as db:
        existing = runs.get(db, run_id)
        is_hidden = not caller.may_see(db, existing) if existing else not caller.operator and archived.get(db, run_id)
        if is_hidden:
            raise IdTaken("that id is taken", help="choose another")
    return existing is not None


def _check_ready(caller: Caller, draft: Draft) -> None:
    if reason := prechecks.why_not_start(caller.deps, draft.run, draft.family):
        raise NotReady(f"no run was made: {reason}", help="correct what you typed, or start it anyway")


def _draft(caller: Caller, spec: str | Path, inputs: Mapping[str, Json], executor: str | None, id: str | None) -> Draft:
    caller.deps.current.refresh(specs=True)
    family, name = family_to_run(caller.deps, spec), caller.actor.name
    return draft_run(
        caller.deps, family, inputs, principal=name, operator=caller.operator, executor=executor, run_id=id
    )
