"""One transaction on one run: its row is locked, and its record is extended as the transaction commits."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from remit.errors import NotFound
from remit.ledger import Db, archived, record, runs
from remit.ledger.runs import Run
from remit.model.calls import Backoff
from remit.model.contract import Contract
from remit.model.events import Event
from remit.model.moves import Move
from remit.runtime.core.cleaning import owner_in
from remit.runtime.core.dependencies import Dependencies

NO_BACKOFF = Backoff()
Lineage = Sequence[tuple[Run, Contract]]  # nearest first


class RunTransaction:
    def __init__(self, deps: Dependencies, db: Db, run: Run) -> None:
        self.deps = deps
        self.db = db
        self.run = run
        self.progress = run.progress
        self.contract = deps.contract(run.edition)
        self.now = time.time()
        self._before = dict(vars(run))
        self._events: list[Event] = []
        self._backoff = NO_BACKOFF

    @cached_property
    def ancestors(self) -> Lineage:
        return [(above, self.deps.contract(above.edition)) for above in runs.ancestors(self.db, self.run)]

    @property
    def lineage(self) -> Lineage:
        return [(self.run, self.contract), *self.ancestors]

    @property
    def cleaning(self) -> int | None:
        """The place in `lineage` of the run whose clean-up this run is doing, if it is."""
        return owner_in(self.lineage)

    @property
    def follows_steps(self) -> bool:
        return self.run.executor.follows_steps or self.progress.cleanup.is_running

    @property
    def takes_calls_at_once(self) -> bool:
        return takes_calls_at_once(self.run, self.contract)

    @property
    def is_interrupted(self) -> bool:
        """By a cancel, an amend or its deadline, which the run has yet to act on."""
        checks = self.progress.checks
        is_due = bool(self.run.cancel) or self.run.revision != checks.revision or checks.is_overdue(self.now)
        return is_due and self.cleaning is None

    def pause(self, seconds: float) -> None:
        """Before the next move, even if the run is woken."""
        self._backoff = Backoff(not_before=self.now + seconds)

    def keep_backoff(self, backoff: Backoff) -> None:
        self._backoff = backoff

    def record(self, event: Event) -> None:
        self._events.append(event)

    def set_next_move(self, move: Move | None, backoff: Backoff | None = None) -> None:
        """Ends the current move, and names the next. None: the run is over."""
        self.run.move = move
        self.run.tick += 1
        self.progress.back_off(backoff or self._backoff)
        self.run.moved_at = self.now

    def save(self) -> None:
        run = self.run
        if self._events:
            if not run.head.length:
                run.head = record.Head(seed=self._seed())
            run.head = record.append(self.db, self.deps.ledger.signer, run.id, run.head, self._events)
            self._events = []
        # Progress is changed in place; every other field is replaced.
        changed = [name for name, value in vars(run).items() if value is not self._before[name]]
        runs.save(self.db, run, [*changed, "progress"])

    def _seed(self) -> str:
        """Values pass up and down a tree of runs, so one marked argument or fact seals the records of all, alike."""
        if self.run.parent_id is not None:
            return runs.head_of(self.db, self.run.root_id).seed
        is_marked = any(
            any(tool.sensitive for tool in member.tools.values()) or any(f.sensitive for f in member.facts.values())
            for edition in filter(None, (self.run.edition, self.progress.rules))
            for member in self.deps.family(edition)
        )
        was_marked = any(runs.head_of(self.db, earlier).seed for earlier in self.run.earlier_tries)
        return secrets.token_hex(32) if is_marked or was_marked else ""


def takes_calls_at_once(run: Run, contract: Contract) -> bool:
    """Whether one call that waits lets others pass."""
    return run.executor.is_session or (contract.is_conversation and run.executor.submitter == "agent")


def find_run(db: Db, run_id: str, *, lock: bool = False) -> Run:
    run = runs.get(db, run_id, lock=lock) if run_id.isprintable() else None
    if run is None:
        if run_id.isprintable() and (marker := archived.get(db, run_id)):
            raise marker.error()
        raise NotFound(f"there is no run `{run_id}`", help="`remit runs` lists them")
    return run


@contextmanager
def transaction(deps: Dependencies, run_id: str) -> Iterator[RunTransaction]:
    with deps.ledger.writing() as db, transaction_in(deps, db, run_id) as tx:
        yield tx


@contextmanager
def transaction_in(deps: Dependencies, db: Db, run_id: str) -> Iterator[RunTransaction]:
    """Within a transaction that is already open. Lock parents before children, never the other way."""
    tx = RunTransaction(deps, db, find_run(db, run_id, lock=True))
    yield tx
    tx.save()
