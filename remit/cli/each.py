"""`remit run --each`: starting a CSV's rows, following them, and telling how each went."""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from remit.cli.following import with_worker
from remit.cli.inputs import text_of
from remit.cli.options import WAITING, invocation
from remit.cli.output import explained, note, print_result, table
from remit.cli.session import with_backend
from remit.cli.streams import streams
from remit.client.backend import Backend
from remit.errors import InvalidProject, Unreachable, UsageError
from remit.model.text import counted
from remit.service import batches, specs
from remit.service.batches import Batch, RowOutcome
from remit.service.caller import Caller
from remit.sheets.writing import as_csv

LOOK_EVERY = 0.5  # seconds
MOST_MOVING = 50  # runs; more would only wait for the worker and for each other's leases
LONGEST_REASON = 160
AGAIN = "the same command starts only the rows that are missing"


@dataclass
class Each:
    spec: str
    file: Path
    fixed: Mapping[str, Any]
    id: str | None
    executor: str | None
    person: str | None
    save: Path | None
    detach: bool
    as_json: bool

    def run(self) -> int:
        """Gives the exit code."""
        text = text_of(self.file, "save it as CSV UTF-8")
        if self.save and (self.save.is_dir() or not self.save.parent.is_dir()):
            raise UsageError(f"the outcomes can't be saved as {self.save}", help="name a file in a folder that exists")
        if self.save and self.save.exists() and self.save.samefile(self.file):
            raise UsageError(f"the outcomes would replace {self.file}", help="give `--save` another file")
        streams.are_incidental = True
        return with_backend(lambda backend: self._command(backend, text))

    async def _command(self, backend: Backend, text: str) -> int:
        caller = backend.operator("cli", self.person)
        if remark := specs.unpublished_edits(caller, self.spec):
            note(remark)
        batch = batches.plan(caller, self.spec, str(self.file), text, self.fixed, id=self.id, executor=self.executor)
        if batch.unused:
            note(f"Not used, as they name no input: {', '.join(batch.unused)[:400]}.")
        note(f"Batch {batch.id}: {counted(len(batch.rows), 'row')}, {len(batch.missing):,} to start.")
        for line in sorted(batch.missing)[:1]:  # whatever refuses every row does so here, before any has started
            await batches.start_row(caller, batch, line)
        try:
            interrupted = await self._attend(backend, caller, batch)
        except InvalidProject:
            raise
        except Exception as error:
            raise Unreachable(explained(error).message, help=f"the runs that began go on, and {AGAIN}") from error
        found = batches.outcomes(caller, batch, batch.rows)
        print_result(self.as_json, {"id": batch.id, "runs": found}, *_told(found, len(batch.rows)))
        if self.save:
            self.save.write_text(as_csv(_saved(found)), encoding="utf-8-sig")  # the mark tells Excel the encoding
        states = {outcome.state for outcome in found}
        code = 1 if "failed" in states else WAITING if states != {"completed"} else 0
        return 0 if self.detach else interrupted or code

    async def _attend(self, backend: Backend, caller: Caller, batch: Batch) -> int | None:
        if not self.detach:
            return await with_worker(backend, [one.run for one in batch.rows.values()], lambda: _follow(caller, batch))
        for line in sorted(batch.missing)[1:]:
            await batches.start_row(caller, batch, line)
        return None


async def _follow(caller: Caller, batch: Batch) -> None:
    """A run that waits for a timer makes room for the next, and is still followed."""
    unstarted, total = sorted(batch.missing)[:0:-1], len(batch.rows)
    open_lines, told = set(batch.rows) - set(unstarted), 0
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
    is_live = sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not is_live) as progress:
        bar = progress.add_task("Rows", total=total)
        while open_lines or unstarted:
            found = await asyncio.to_thread(batches.outcomes, caller, batch, open_lines)
            open_lines -= {one.line for one in found if one.is_still}
            for _ in range(min(len(unstarted), MOST_MOVING - sum(one.is_moving for one in found))):
                await batches.start_row(caller, batch, line := unstarted.pop())
                open_lines.add(line)
            progress.update(bar, completed=(done := total - len(open_lines) - len(unstarted)))
            if not is_live and done < total and done * 10 // total > told:
                told = done * 10 // total
                note(f"{done:,} of {total:,} have ended or wait for a person.")
            await asyncio.sleep(LOOK_EVERY * bool(open_lines))


def _outcome(row: RowOutcome) -> str:
    return _ending(row) + " (late)" * row.late


def _ending(row: RowOutcome) -> str:
    if row.exit is None:
        return "waiting" if row.is_still else "open"
    return row.verification or "complete" if row.state == "completed" else f"failed ({row.exit})"


def _started(row: RowOutcome) -> str:
    return "earlier" if row.is_earlier else "now"


def _told(rows: list[RowOutcome], total: int) -> Iterator[str]:
    shown = [(row.line, row.run, _started(row), _outcome(row), shorten(row.reason, LONGEST_REASON)) for row in rows]
    yield from table([("line", "run", "started", "outcome", "why"), *shown])
    counts = Counter(_outcome(row).split()[0] for row in rows) + Counter({"not started": total - len(rows)})
    yield f"\n{counted(total, 'row')}: {', '.join(f'{count:,} {word}' for word, count in counts.most_common())}."
    if len(rows) < total or any(row.exit is None for row in rows):
        yield f"`{invocation()} inbox` lists what needs a person. To carry on, {AGAIN}."


def _saved(rows: list[RowOutcome]) -> Iterator[list[object]]:
    inputs = list(dict.fromkeys(name for row in rows for name in row.inputs))
    outputs = list(dict.fromkeys(name for row in rows for name in row.outputs or ()))
    yield ["line", *inputs, "run", "started", "outcome", "why", *outputs]
    for row in rows:
        given, made = map(row.inputs.get, inputs), map((row.outputs or {}).get, outputs)
        cells = [row.line, *given, row.run, _started(row), _outcome(row), row.reason, *made]
        yield [json.dumps(one, ensure_ascii=False) if isinstance(one, dict | list | bool) else one for one in cells]
