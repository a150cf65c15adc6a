"""One constructor for each kind of move. Temporal shows their summaries, so none may quote an argument or a fact."""

from collections.abc import Sequence

from remit.ledger.requests import Request
from remit.model.calls import Backoff
from remit.model.contract import Contract
from remit.model.moves import Activity, Child, Move
from remit.runtime.core.transaction import RunTransaction

SHORTEST_PAUSE = 1  # second
FOR_EVER = 10**9  # seconds; the run's own deadline shortens the wait


def enter(*, full_queue: str | None = None) -> Move:
    summary = f"Waiting for room in the queue of {full_queue}" if full_queue else "Check the preconditions"
    return Move(do="enter", summary=summary, role=full_queue)


def propose(*, task: Request | None = None) -> Move:
    if task is None:
        return Move(do="propose", summary="Take the next proposal")
    summary = f"Waiting for the executor: task {task.id}"
    return Move(do="propose", summary=summary, wait=FOR_EVER, request=task.id, role=task.role)


def await_agent(seconds: float | None, asked: Move | None, *, idle: bool) -> Move:
    """`asked` is the move of a call that waits for a person meanwhile."""
    wait = FOR_EVER if seconds is None else max(seconds, 0.05)
    return Move(do="propose", summary=asked.summary if asked else "Waiting for the agent", wait=wait, idle=idle)


def consult(executor: str) -> Move:
    return Move(do="consult", summary=f"Ask {executor}")


def gate(tool: str | None) -> Move:
    return Move(do="gate", summary=f"May it call {tool or 'an unknown tool'}?", tool=tool)


def dispatch(tool: str, verb: str = "Call") -> Move:
    return Move(do="dispatch", summary=f"{verb} {tool}", tool=tool)


def record(tool: str | None) -> Move:
    return Move(do="record", summary="Record a receipt", tool=tool)


def reconcile(tool: str | None) -> Move:
    return Move(do="reconcile", summary=f"Find out whether {tool or 'the last effect'} happened", tool=tool)


def check() -> Move:
    return Move(do="check", summary="Check the invariants")


def collect(request: Request, seconds: float, do: Activity = "collect") -> Move:
    """An unknown outcome is collected by the move that was trying to settle it."""
    summary = f"Waiting for {request.role or 'a person'}: {request.kind.replace('-', ' ')} {request.id}"
    return Move(do=do, summary=summary, wait=seconds, tool=request.tool, request=request.id, role=request.role)


def await_resume(tool: str | None) -> Move:
    return Move(do="collect", summary="Waiting for a suspension to be lifted", tool=tool, suspended=True)


def plan(contract: Contract, index: int) -> Move:
    return Move(do="plan", summary=f"Step {contract.outline.label(index + 1)}: {contract.steps[index].text}")


def gather(contract: Contract, index: int, children: Sequence[Child]) -> Move:
    return Move(do="gather", summary=plan(contract, index).summary, children=tuple(children))


def clean() -> Move:
    return Move(do="clean", summary="Clean up")


def verify() -> Move:
    return Move(do="verify", summary="Verify the goals")


def judge(model: str) -> Move:
    return Move(do="judge", summary=f"Ask {model} to judge a goal")


def undo() -> Move:
    return Move(do="undo", summary="Undo the newest effect")


def finish() -> Move:
    return Move(do="finish", summary="Hand over")


def waiting(move: Move, seconds: float, summary: str) -> Move:
    return move.model_copy(update={"wait": seconds, "summary": summary})


def pause_for_service(tx: RunTransaction, seconds: float, move: Move) -> None:
    """For as long as it asked, with `Retry-After`."""
    seconds = max(seconds, SHORTEST_PAUSE)
    backoff = Backoff(throttles=tx.progress.backoff.throttles + 1, not_before=tx.now + seconds)
    tx.set_next_move(waiting(move, seconds, "Waiting, as a service asked"), backoff)


def with_news(news: str, move: Move) -> Move:
    """For those who follow a run in Temporal, where only the next move can tell how the last one went."""
    return move.model_copy(update={"summary": f"{news}. {move.summary}"})
