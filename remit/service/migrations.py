"""Moving open runs to the version in force."""

import asyncio
from typing import Literal

from remit.errors import NotAllowed, RemitError
from remit.ledger import open_work
from remit.ledger.runs import Run
from remit.model.base import Value
from remit.runtime.commands.migrating import Migration, check_is_movable
from remit.runtime.core.published import family_to_run, known_spec
from remit.service import runs
from remit.service.caller import Caller


class MigrationView(Value):
    run: str
    outcome: Literal["migrated", "current", "refused"]  # `current`: it was on that version already
    was: str
    version: str  # that it has now
    reason: str | None = None
    help: str | None = None


async def migrate(caller: Caller, run_id: str) -> MigrationView:
    """Raises NotAllowed where it is refused."""

    def write() -> tuple[MigrationView, list[str]]:
        check_is_movable(run := runs.steerable(caller, run_id))
        caller.deps.current.refresh(specs=True)
        return _move(caller, Migration(caller.deps, run.spec, caller.actor), run)

    view, moved = await asyncio.to_thread(write)
    if view.reason is not None:
        raise NotAllowed(view.reason, help=view.help)
    await runs.wake(caller, moved)
    return view


async def migrate_all(caller: Caller, spec: str) -> list[MigrationView]:
    """Each open run of the spec that the caller may see, oldest first. One that is refused stops no other."""

    def find() -> tuple[Migration, list[Run]]:
        caller.deps.current.refresh(specs=True)
        name = known_spec(caller.deps, spec) if caller.direct else caller.family(spec)[0].name
        with caller.reading() as db:
            found = [run for run in open_work.open_runs(db, name) if caller.direct or caller.may_see(db, run)]
        return Migration(caller.deps, name, caller.actor), found

    migration, found = await asyncio.to_thread(find)
    views = []
    for run in found:
        view, moved = await asyncio.to_thread(_move, caller, migration, run)
        await runs.wake(caller, moved)
        views.append(view)
    return views


def newer_version(caller: Caller, run: Run) -> str | None:
    """The version in force, if the run could be asked to move to it. Its page opens even if the spec is broken."""
    if run.ended or run.parent_id is not None or not caller.may_steer(run):
        return None
    try:
        caller.deps.current.refresh(specs=True)
        version = family_to_run(caller.deps, run.spec)[0].version
    except RemitError:
        return None
    return None if version == run.version else version


def _move(caller: Caller, migration: Migration, run: Run) -> tuple[MigrationView, list[str]]:
    version = migration.contract.version
    view = MigrationView(run=run.id, outcome="current", was=run.version, version=run.version)
    try:
        moved = [] if run.version == version else migration.move(run.id)
    except NotAllowed as refusal:
        reason = caller.withholding.screen(run).prose(refusal.message)
        return view.model_copy(update={"outcome": "refused", "reason": reason, "help": refusal.help}), []
    return view.model_copy(update={"outcome": "migrated" if moved else "current", "version": version}), moved
