"""What the runtime asks of each kind of executor. They only propose: none is given a way to send an effect."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from remit.errors import UsageError
from remit.executors.script import read_script
from remit.ledger import Db, turns
from remit.model.contract import Contract
from remit.model.decisions import Done
from remit.model.executor import FORMS, STEPS_EXECUTOR, ExecutorRef
from remit.model.place import Place
from remit.model.steps import CallTemplate, Step, Work
from remit.model.turns import Feedback, Turn
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import handing_over
from remit.runtime.lifecycle.proposals import drop_if_premature

Need = Literal["ask model", "await submission", "exhausted"]
CORRECTED = Feedback(status="dropped", message="The run's inputs were corrected. Look at them again.")


class Executor:
    """A queue of turns, which a person or an outside agent submits. The other kinds say how they differ."""

    when_empty: Need = "await submission"

    def __init__(self, deps: Dependencies, ref: ExecutorRef, contract: Contract) -> None:
        self.deps, self.ref, self.contract = deps, ref, contract

    def load(self) -> Self:
        """Reads any file that `prepare` needs, so that no run is half made."""
        return self

    def check(self) -> None:
        """Refuses work that it can't do."""

    def prepare(self, db: Db, run_id: str) -> None:
        """In the transaction that makes the run."""

    def fixed_call(self, place: Place) -> CallTemplate | None:
        """Where the contract dictates its next call. Otherwise `next` is asked."""
        return None

    def next(self, tx: RunTransaction) -> Turn | Need:
        while (turn := turns.get(tx.db, tx.run.id, tx.progress.turns.last + 1)) and turn.feedback is not None:
            tx.progress.turns.take(turn.number)  # it was dropped, and has its answer already
        return turn or self.when_empty

    def can_react(self, tx: RunTransaction) -> bool:
        """Whether it is worth telling it of unmet goals."""
        return True

    def drop_queued(self, tx: RunTransaction) -> None:
        """After an amend. What it has yet to have an answer to was meant for the old inputs."""
        turns.drop_unanswered(tx.db, tx.run.id, CORRECTED)

    def start_again(self, tx: RunTransaction) -> None:
        """The run has gone back to steps that it had done, or has taken over from an earlier try."""


class StepsExecutor(Executor):
    def check(self) -> None:
        for step in self.contract.steps:
            if isinstance(step, Work) and step.gives:
                raise UsageError(
                    f"{self.contract.file}:{step.line}: the `steps` executor can't give the result `{step.gives[0]}`",
                    help="choose another executor with --executor",
                )
            if isinstance(step, Work) and step.calls is None:
                raise UsageError(
                    f"{self.contract.file}:{step.line}: the `steps` executor has no call for `{step.text}`",
                    help="add the phrase under `steps:` in remit.yaml, or choose another executor with --executor",
                )

    def fixed_call(self, place: Place) -> CallTemplate:
        step = self.contract.steps[place.position]
        assert isinstance(step, Work) and step.calls
        return step.calls[place.call]

    def can_react(self, tx: RunTransaction) -> bool:
        return False


class ConsultedModel(Executor):
    when_empty = "ask model"

    def check(self) -> None:
        self.deps.model(self.ref.argument).check()

    def next(self, tx: RunTransaction) -> Turn | Need:
        turn = super().next(tx)
        return self.next(tx) if isinstance(turn, Turn) and drop_if_premature(tx, turn) else turn


class ScriptExecutor(Executor):
    """Its queue is filled at the start."""

    when_empty = "exhausted"

    def load(self) -> Self:
        path = Path(self.ref.argument)
        is_starters = self.ref != self.contract.executor and path.exists()  # it may be outside the project
        self._script = read_script(path if is_starters else self.deps.project.root / path)
        return self

    def prepare(self, db: Db, run_id: str) -> None:
        ends = self._script and isinstance(self._script[-1], Done)
        turns.enqueue(db, run_id, self._script if ends else [*self._script, Done()])

    def can_react(self, tx: RunTransaction) -> bool:
        return turns.count(tx.db, tx.run.id) > tx.progress.turns.last

    def drop_queued(self, tx: RunTransaction) -> None:
        pass

    def start_again(self, tx: RunTransaction) -> None:
        """From the "done" that ended the last of its stretches of steps that stand."""
        steps, before = (
            tx.contract.steps,
            tx.contract.steps[: min(tx.progress.place.position, tx.contract.outline.work)],
        )
        stretches = sum(
            tx.progress.place.step_states[at + 1] == "done"
            and not (at and not step.is_conditional and _runs_on(steps[at - 1], tx.progress.place.step_states[at]))
            for at, step in enumerate(before)
            if isinstance(step, Work)
        )
        script = [turn.proposal for turn in turns.after(tx.db, tx.run.id, 0) if turn.batch == 1]
        ends = [0, *(number for number, proposal in enumerate(script, 1) if isinstance(proposal, Done))]
        start = max(ends[min(stretches, len(ends) - 1)], handing_over.played(tx, script))
        tx.progress.turns.take(turns.count(tx.db, tx.run.id))
        turns.enqueue(tx.db, tx.run.id, script[start:])


def _runs_on(step: Step, state: str) -> bool:
    """Whether the executor was given the next step along with this one."""
    return isinstance(step, Work) and not step.is_conditional and state != "skipped"


KINDS: dict[str, type[Executor]] = {
    "steps": StepsExecutor,
    "model": ConsultedModel,
    "script": ScriptExecutor,
    "human": Executor,
    "mcp": Executor,
    "session": Executor,
}


def executor_of(on: RunTransaction | MoveAttempt) -> Executor:
    ref = STEPS_EXECUTOR if on.progress.cleanup.is_running else on.run.executor
    return KINDS[ref.kind](on.deps, ref, on.contract)


def load_executor(deps: Dependencies, ref: ExecutorRef, contract: Contract) -> Executor:
    return KINDS[ref.kind](deps, ref, contract).load()


def checked_executor(deps: Dependencies, ref: ExecutorRef, family: Sequence[Contract]) -> Executor:
    """Of the first contract. Those of the rest, which are below it, are checked too."""
    if not ref.is_valid:
        raise UsageError(f"`{ref}` is not an executor", help=f"use {', '.join(FORMS[:-1])} or {FORMS[-1]}")
    executor = load_executor(deps, ref, family[0])
    executor.check()
    below = {callee.edition for callee in family[0].callees}
    for child in (member for member in family if member.edition in below):
        checked_executor(deps, ref.for_child(child.executor), [child, *(one for one in family if one is not child)])
    return executor
