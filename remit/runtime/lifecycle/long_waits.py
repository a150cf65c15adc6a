"""Raising an incident for what has no deadline, and has waited too long for people.

An incident's id is made from what it is about, so each is raised once however many workers look.
"""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from remit.language.words import spell_duration
from remit.ledger import Db, handoffs, incidents, requests, runs, suspensions, waits
from remit.ledger.handoffs import Custody
from remit.ledger.waits import Waiting
from remit.model.durations import room_for
from remit.model.settings import IncidentKind
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import find_run, transaction
from remit.runtime.lifecycle import custody, patience
from remit.runtime.lifecycle.incidents import id_for, report

PAGE = 200


class _Overdue(NamedTuple):
    incident: str
    run: Waiting
    text: str  # it quotes no reason, which may hold a private value
    kind: IncidentKind = "long wait"
    held: Custody | None = None


class OverdueSweep:
    """Each call looks at the next page of handoffs and of runs, and writes only to raise an incident."""

    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._after_handoff = self._after_run = self._after_doubt = ""

    def report_next(self) -> None:
        with self._deps.ledger.glancing() as db:
            found = [*self._handoffs(db), *self._live_runs(db), *self._doubts(db)]
            known = incidents.existing(db, {one.incident for one in found})
            new = {one.incident: one for one in found if one.incident not in known}
        for overdue in new.values():
            self._report(overdue)

    def _handoffs(self, db: Db) -> Iterator[_Overdue]:
        page, settings = waits.handed_off(db, self._after_handoff, PAGE), self._deps.settings
        self._after_handoff = _cursor(run for run, _ in page)
        for run, held in page:
            limit = patience.of_handoff(settings, self._deps.contract(run.edition), held).overdue
            if time.time() - held.since < limit:
                continue
            # The items of one process that nobody has touched make one incident.
            about = [run.id, held.since] if held.by or run.id == run.root_id else [run.root_id, run.spec]
            who = held.role or "an operator"
            lack = f"{held.by} has not finished" if held.status == "accepted" else f"{who} has not taken up"
            text = f"after {spell_duration(round(limit, 1))}, {lack} the failed run {run.id}; see `remit handoffs`"
            yield _Overdue(id_for("handoff", *about), run, text, "unattended handoff", held)

    def _live_runs(self, db: Db) -> Iterator[_Overdue]:
        page, now = waits.live(db, self._after_run, PAGE), time.time()
        self._after_run = _cursor(page)
        for run in page:
            move, limit = run.move, self._limit(run, run.created_at)
            if move is None or now - run.created_at < limit:
                continue
            after = f"after {self._spelt(run)}"
            if move.do == "propose" and move.request and now - run.moved_at >= self._limit(run, run.moved_at):
                text = f"{after}, nobody is working on the task {move.request}"
                yield _Overdue(id_for("request", move.request), run, text)
            elif move.suspended:
                specs = [run.spec, *(above.spec for above in runs.ancestors(db, find_run(db, run.id)))]
                if (stop := suspensions.covering(db, specs, move.tool)) and now - stop.at >= self._limit(run, stop.at):
                    text = f"{after}, {stop.scope} is still suspended, and runs such as {run.id} wait for a resume"
                    yield _Overdue(id_for("suspension", stop.scope, stop.at, run.spec), run, text)
            elif move.do == "enter" and move.role:
                text = f"{after}, runs such as {run.id} still wait for room in the queue of {move.role}"
                yield _Overdue(
                    id_for(
                        "queue",
                        move.role,
                        run.spec,
                        now // room_for(self._deps.contract(run.edition).budgets.escalation_seconds),
                    ),
                    run,
                    text,
                )

    def _doubts(self, db: Db) -> Iterator[_Overdue]:
        """A run that is still open reports its own."""
        page = waits.ended_in_doubt(db, self._after_doubt, PAGE)
        self._after_doubt = _cursor(page)
        for run in page:
            if time.time() - run.moved_at >= self._limit(run, run.moved_at):
                for asked in requests.of_run(db, run.id):
                    if (asked.kind, asked.status) == ("unknown-outcome", "open"):
                        text = f"after {self._spelt(run)}, nobody has settled the unknown outcome {asked.id}"
                        yield _Overdue(id_for("request", asked.id), run, text)

    def _limit(self, run: Waiting, since: float) -> float:
        return patience.of_spec(self._deps.contract(run.edition), since).overdue

    def _spelt(self, run: Waiting) -> str:
        return spell_duration(self._deps.contract(run.edition).budgets.escalation_seconds)

    def _report(self, overdue: _Overdue) -> None:
        run, held = overdue.run, overdue.held
        with self._deps.ledger.glancing() as db:
            if held and custody.is_covered(db, run.id, run.root_id):
                return
        with transaction(self._deps, run.id) as tx:
            stands = handoffs.get(tx.db, run.id, lock=True) == held if held else tx.run.ended == (run.move is None)
            if stands:
                report(tx, overdue.kind, overdue.text, once=overdue.incident)


def _cursor(page: Iterable[Waiting]) -> str:
    ids = [run.id for run in page]
    return ids[-1] if len(ids) == PAGE else ""
