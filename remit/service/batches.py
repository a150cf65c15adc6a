"""One run for each row of a CSV. Its id is made from the row's values, so a row starts once wherever it is."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from pydantic import Field

from remit.errors import UsageError
from remit.ledger import Db, archived, runs
from remit.ledger.archived import Marker
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject, Value, digest
from remit.model.moves import Exit, State, Verification
from remit.runtime.core.published import family_to_run
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle.admission import RUN_ID, Draft, create_run, draft_run
from remit.runtime.lifecycle.custody import is_written_off
from remit.runtime.views import needs_person, summary_of
from remit.service import runs as run_service
from remit.service.caller import Caller
from remit.sheets.inputs import read_sheet

LONGEST_ID = 60
ROW_MARK = r"-[0-9a-f]{16}"


class Batch(NamedTuple):
    id: str
    rows: dict[int, Draft]  # by line
    missing: set[int]  # the lines that have no run yet
    unused: list[str]  # headings


class RowOutcome(Value):
    line: int
    run: str  # its latest try
    state: State
    exit: Exit | None
    verification: Verification | None
    is_earlier: bool  # an earlier command started it
    is_still: bool  # it has ended, or waits for a person
    is_moving: bool = Field(exclude=True)  # it waits for nothing
    reason: str  # why it failed, or what it is doing
    due_at: datetime | None
    late: bool
    inputs: JsonObject
    outputs: JsonObject | None


def plan(
    caller: Caller, spec: str, file: str, text: str, fixed: Mapping[str, Json], *, id: str | None, executor: str | None
) -> Batch:
    """Checks every row, and stores nothing."""
    caller.check_direct()
    family = family_to_run(caller.deps, spec)
    id = id or (name[:LONGEST_ID] if RUN_ID.fullmatch(name := family[0].name) else f"rows-{digest(name)[:8]}")
    if len(id) > LONGEST_ID or not RUN_ID.fullmatch(id):
        raise UsageError(
            f"`{id[:80]}` can't be the id of a batch", help=f"use up to {LONGEST_ID} letters, digits and . _ : -"
        )
    sheet, rows, seen = read_sheet(text, file, family[0], fixed), {}, Counter[str]()
    for line, inputs in sheet.rows.items():
        # An input that the spec gains later must not make this another row.
        seen[values := digest({name: it for name, it in inputs.items() if it is not None and name in sheet.given})] += 1
        run_id, name = f"{id}-{digest([family[0].name, values, seen[values]])[:16]}", caller.actor.name
        rows[line] = draft_run(
            caller.deps, family, inputs, principal=name, operator=True, executor=executor, run_id=run_id
        )
    with caller.reading() as db:
        known = [*runs.ids_beginning(db, id), *archived.tree_ids(db, id)]
        started = {one for one in known if re.fullmatch(re.escape(id) + ROW_MARK, one)}
        missing = {line for line, draft in rows.items() if draft.run.id not in started}
        lost = sorted(started - {draft.run.id for draft in rows.values()}) if missing else []
        for run_id in (one for one in lost if not _is_written_off(db, one)):
            correct = (
                "since its run is archived, and can't be corrected"
                if archived.get(db, run_id)
                else "and correct its run with `remit amend` or `remit retry`; or, if that failed with no effect, "
                f"close it with `remit handoff {run_id} --done`"
            )
            raise UsageError(
                f"{file}:{min(missing)}: this row is new, and no row is that of the run {run_id} any more, "
                "so it may be that row changed; nothing was started",
                help=f"if this file is other work, give it an `--id` of its own. Otherwise put the row back, {correct}",
            )
    return Batch(id, rows, missing, sheet.unused)


async def start_row(caller: Caller, batch: Batch, line: int) -> None:
    await caller.server().temporal()
    await run_service.launch(caller, await asyncio.to_thread(create_run, caller.deps, batch.rows[line]))


def outcomes(caller: Caller, batch: Batch, lines: Iterable[int]) -> list[RowOutcome]:
    """Of those that have a run."""
    found = []
    with caller.reading() as db:
        for line in lines:
            drafted = batch.rows[line].run
            if run := runs.get(db, drafted.id):
                found.append(_outcome(db, line, runs.latest_try(db, run), line not in batch.missing))
            elif marker := archived.latest_try(db, drafted.id):
                found.append(_archived_outcome(line, marker, drafted.inputs))
    return found


def _outcome(db: Db, line: int, run: Run, is_earlier: bool) -> RowOutcome:
    is_still = run.ended or needs_person(db, run)
    reason = run.move.summary if run.move else run.handoff.reason if run.handoff and not run.succeeded else ""
    is_moving = not is_still and run.move is not None and not (run.move.wait or run.move.children)
    shown = run.model_dump(include={"state", "exit", "verification", "inputs", "outputs"})
    shown |= summary_of(run).model_dump(include={"due_at", "late"})
    return RowOutcome(
        line=line, run=run.id, is_earlier=is_earlier, is_still=is_still, is_moving=is_moving, reason=reason, **shown
    )


def _archived_outcome(line: int, marker: Marker, inputs: JsonObject) -> RowOutcome:
    shown = marker.summary.model_dump(include={"state", "exit", "verification"})
    shown |= {"is_earlier": True, "is_still": True, "is_moving": False, "due_at": None, "late": False, "outputs": None}
    return RowOutcome(line=line, run=marker.run_id, reason=f"archived to {marker.summary.file}", inputs=inputs, **shown)


def _is_written_off(db: Db, run_id: str) -> bool:
    marker = archived.latest_try(db, run_id)
    return marker.summary.is_written_off if marker else is_written_off(db, runs.latest_try(db, find_run(db, run_id)))
