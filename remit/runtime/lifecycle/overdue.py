"""A clean-up that is failing: how often it is tried again, and when people are told."""

from remit.ledger import requests, wakeups
from remit.ledger.requests import Request
from remit.model.durations import Duration, scaled, seconds_from
from remit.model.failure import Response, RunFailure, response_to
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import incidents
from remit.runtime.lifecycle.asking import ask, close

OVERDUE_AFTER = 300  # seconds of failing, unless a retry says for how long
PAUSE = (1, 30, 900)  # seconds: at first, for the first hour, and at most


def keep_trying(tx: RunTransaction, failure: RunFailure) -> float | None:
    """The pause before the next try. None if a person has said to give up."""
    state, retry = tx.progress.cleanup, _retry_for(tx, failure)
    wakeups.clear(tx.db, tx.run.id)  # one that is left would cut every pause short
    asked = requests.get(tx.db, state.request) if state.request else None
    if asked is not None and asked.status != "open":
        state.recover()
        if asked.verb == "fail":
            return None
    failing = state.note_failure(tx.now)
    if state.request is None and (failing >= seconds_from(_allowed(retry), tx.now - failing) or _is_past_deadline(tx)):
        state.note_overdue(report(tx, failure, "It is still being tried; `fail` gives it up.", within=None).id)
    return seconds_from(retry.every or 0, tx.now) or min(
        max(min(failing / 4, PAUSE[1]), failing / 120, PAUSE[0]), PAUSE[2]
    )


def report(tx: RunTransaction, failure: RunFailure, outlook: str, *, within: float | None) -> Request:
    assert tx.cleaning is not None
    owners = (contract.owner for _, contract in tx.lineage[tx.cleaning :: -1])
    role = _retry_for(tx, failure).last.role
    if role is None or any(role in contract.people for _, contract in tx.lineage):  # its facts may be what is down
        role = next(filter(None, owners), None)
    text = f"Clean-up is overdue. {outlook} {failure.cause.capitalize()}: {failure.reason}"
    incidents.report(tx, "overdue clean-up", failure.reason, owner=role)
    return ask(tx, "escalation", text, role=role, within=within, verbs=("retry", "fail"))


def recover(tx: RunTransaction) -> None:
    """What was failing has worked, or has been given up."""
    state = tx.progress.cleanup
    if (asked := state.request and requests.get(tx.db, state.request)) and asked.status == "open":
        close(tx, asked, "void", "the clean-up has gone on")
    state.recover()


def _retry_for(tx: RunTransaction, failure: RunFailure) -> Response:
    """The nearest that the specs state for this cause. An outage has many causes, so failing that, for a tool's."""
    assert tx.cleaning is not None
    causes, line = (failure.cause, "tool failure", "failed step"), tx.lineage[: tx.cleaning + 1]
    stated = (response_to(contract.failure, cause) for cause in causes for _, contract in line)
    return next((one for one in stated if one.action == "retry"), Response(action="stop"))


def _allowed(retry: Response) -> Duration:
    return retry.lasting or (scaled(retry.every, retry.times) if retry.every else OVERDUE_AFTER)


def _is_past_deadline(tx: RunTransaction) -> bool:
    return any(
        contract.budgets.states_deadline and run.progress.checks.is_overdue(tx.now) for run, contract in tx.lineage
    )
