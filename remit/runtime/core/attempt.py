"""One attempt at one move. It reads the world with no lock held, then writes only if the run has not moved on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from remit.expressions import Scope
from remit.ledger import runs, sensitive_readings, step_results, wakeups
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.calls import PendingProposal
from remit.model.conditions import Condition, Expr, Facts
from remit.model.contract import Contract
from remit.model.decisions import Call, Context
from remit.model.moves import Move
from remit.runtime.core import history, results
from remit.runtime.core.cleaning import owner_in
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.facts import observe, reached
from remit.runtime.core.transaction import RunTransaction, transaction

REREAD_AFTER = (0.3, 1.0)  # seconds; after these a fact that can't be read is treated as unknown


class StaleAttempt(Exception):
    """The run moved on, or a person changed it, since this attempt looked."""


class RetryFactRead(Exception):
    """A fact could not be read, and it is worth another try."""


class Throttled(Exception):
    """A fact's service asked for a pause."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class InputNeeded(Exception):
    """An input that is asked when needed is needed."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


@dataclass(frozen=True)
class FactSnapshot:
    """The facts of one run's contract, as just read."""

    run: Run
    contract: Contract
    facts: Facts
    context: Context

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.contract, self.facts, self.context)

    @property
    def public_facts(self) -> Facts:
        return {name: seen for name, seen in self.facts.items() if not self.contract.facts[name].private}


def expressions_of(conditions: Iterable[Condition | None]) -> list[Expr]:
    return [expression for condition in conditions if condition for expression in condition.expressions]


@dataclass
class Agent:
    """A session's, which is waiting for the moves that are made on its behalf."""

    turn: int = 0  # of the call that it asks for
    sender: str | None = None  # the process that would make that call
    claimed: Operation | None = None  # once its intent is committed
    is_allowed: bool = False  # the gate would allow it, but it has no sender

    def asks_for(self, pending: PendingProposal | None) -> bool:
        return pending is not None and pending.turn == self.turn


class MoveAttempt:
    def __init__(
        self,
        deps: Dependencies,
        run: Run,
        agent: Agent | None = None,
        admit: Callable[[RunTransaction], None] | None = None,
    ) -> None:
        """`admit` gives the run to its workflow, in the first transaction of its first move."""
        assert run.move is not None
        self.deps = deps
        self.run = run
        self.agent = agent
        self._admit = admit
        self.number = run.tick
        self.move: Move = run.move
        self.progress = run.progress
        self.contract = deps.contract(run.edition)
        self.ancestors: list[tuple[Run, Contract]] = []
        if run.parent_id is not None:
            with deps.ledger.glancing() as db:
                self.ancestors = [(one, deps.contract(one.edition)) for one in runs.ancestors(db, run)]
        self.after: Run | None = None  # as the last transaction left it
        self.on_transaction: Callable[[RunTransaction], None] | None = None
        self.before_commit: Callable[[RunTransaction], None] | None = None

    @property
    def has_sender(self) -> bool:
        """Whether someone would make the pending call, once it is allowed."""
        pending, agent = self.progress.turns.pending, self.agent
        if not self.run.executor.is_session or pending is None or pending.turn is None:
            return True
        if agent is not None and agent.asks_for(pending) and agent.sender is not None:
            return True
        is_held = isinstance(pending.proposal, Call) and not self.contract.tool(pending.proposal.tool).in_agent
        return is_held and self.progress.sending.in_doubt  # a worker resends it

    @property
    def cleaning(self) -> int | None:
        return owner_in([(self.run, self.contract), *self.ancestors])

    @contextmanager
    def transaction(self) -> Iterator[RunTransaction]:
        with transaction(self.deps, self.run.id) as tx:
            found = tx.run
            seen = (self.number, self.run.execution, self.run.revision, self.run.cancel)
            if (found.tick, found.execution, found.revision, found.cancel) != seen:
                raise StaleAttempt
            tx.ancestors = self.ancestors
            if self._admit:
                self._admit(tx)
            if self.on_transaction:
                self.on_transaction(tx)
            yield tx
            if self.before_commit:
                self.before_commit(tx)
        self.after = tx.run

    @contextmanager
    def transaction_after_wait(self) -> Iterator[RunTransaction]:
        """For a move that was waiting: it takes the news first, so that any that comes later wakes it again."""
        with self.transaction() as tx:
            wakeups.clear(tx.db, self.run.id)
            yield tx

    def read_facts(
        self,
        expressions: Sequence[Expr],
        *,
        args: JsonObject | None = None,
        through: tuple[Run, Contract] | None = None,
        insist: bool = True,
    ) -> FactSnapshot:
        """Reads afresh what the expressions reach. `insist` asks for missing inputs and retries failed reads."""
        run, contract = through or (self.run, self.contract)
        expressions = [*expressions, *(fact.agrees for fact in reached(contract, expressions) if fact.agrees)]
        missing = [name for expression in expressions for name in expression.inputs if name not in run.inputs]
        if missing and insist and through is None:
            raise InputNeeded(missing[0])
        context = self._context(run, {name for expression in expressions for name in expression.uses})
        facts = observe(contract, self.deps.tools, context, expressions, args=args, run=run.id)
        if not run.ended:
            marked = (seen.value for name, seen in facts.items() if contract.facts[name].sensitive and not seen.error)
            sensitive_readings.keep(self.deps.ledger, run.root_id, marked)
        pause = max((seen.retry_after for seen in facts.values() if seen.retry_after is not None), default=None)
        if pause is not None and self.progress.backoff.will_wait(pause) and self.move.do != "finish":
            raise Throttled(pause)
        worth_a_retry = pause is None and any(seen.error for seen in facts.values())
        if insist and worth_a_retry and self.progress.backoff.consecutive_failures < len(REREAD_AFTER):
            raise RetryFactRead
        return FactSnapshot(run, contract, facts, context.model_copy(update={"now": datetime.now(UTC)}))

    def _context(self, run: Run, uses: set[str]) -> Context:
        cleanup = run.progress.cleanup  # which is for the values that the work used, whatever an amend has said since
        inputs = run.inputs | cleanup.inputs if cleanup.is_running and cleanup.inputs else run.inputs
        context = Context(inputs=inputs, now=datetime.now(UTC), principal=run.principal)
        if run is self.run and self._claims:
            context = context.model_copy(update={"claims": self._claims})
        if uses.isdisjoint({"history", "steps", "results"}):
            return context
        with self.deps.ledger.reading() as db:
            calls = history.of_run(db, run) if "history" in uses else ()
            steps = step_results.of_run(db, run.id) if "steps" in uses else {}
            given = results.values_of(db, run) if "results" in uses else {}
        steps = self.deps.contract(run.edition).outline.numbered(steps, list)
        return context.model_copy(update={"history": calls, "steps": steps, "results": given})

    @cached_property
    def _claims(self) -> tuple[str, ...]:
        return tuple(sorted(results.claims_of(self.deps, [(self.run, self.contract), *self.ancestors])))
