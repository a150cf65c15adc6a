"""The token that opens one run to an outside agent, and nothing else."""

from datetime import datetime

from remit.errors import NotAllowed
from remit.governance import tokens
from remit.ledger.runs import Run
from remit.model.base import Value
from remit.model.progress import Actor
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import check_name
from remit.runtime.core.transaction import find_run
from remit.runtime.views import moment

LIFETIME = 7 * 24 * 3600  # seconds


class RunToken(Value):
    url: str
    token: str
    id: str  # for `remit token revoke`
    expires_at: datetime


def agents_run(deps: Dependencies, run_id: str) -> Run:
    with deps.ledger.reading() as db:
        run = find_run(db, run_id)
    if run.executor.submitter != "agent":
        raise NotAllowed(
            f"the run `{run_id}` has the executor `{run.executor}`, so no outside agent can work on it",
            help="start another with the executor `mcp`",
        )
    return run


def issue(deps: Dependencies, run_id: str, person: str, origin: str) -> RunToken:
    """The agent's proposals count as those of `person`, who could make them with the token."""
    check_name(person)
    if agents_run(deps, run_id).ended:
        raise NotAllowed(f"the run `{run_id}` has ended")
    secret = tokens.issue(deps, run=run_id, lifetime=LIFETIME, label=person)
    token = tokens.identify(deps, secret)
    assert token is not None
    return RunToken(url=f"{origin}/mcp", token=secret, id=token.id, expires_at=moment(token.expires_at))


def holder(deps: Dependencies, secret: str) -> tuple[str, Actor] | None:
    """The run that a token opens, and in whose name. None for a personal token."""
    token = tokens.identify(deps, secret)
    if token is None or token.run is None or not token.label:
        return None
    return token.run, agent_of(token.label)


def agent_of(person: str) -> Actor:
    return Actor(name=person, door="mcp", operator=False)
