"""Who may decide a request."""

from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.people import Actor, Vote
from remit.runtime.core.people import is_among
from remit.runtime.core.seats import fits, roles_awaited, still_needed
from remit.runtime.core.staff import Staff


def why_not(staff: Staff, run: Run, request: Request, actor: Actor, now: float) -> str | None:
    """Why this person can't decide this request, if they can't."""
    if request.status != "open":
        return f"it is {request.status}" + (f" by {request.decided_by}" if request.decided_by else "")
    if request.deadline is not None and now >= request.deadline:
        return "it has expired"
    if run.cancel and request.kind != "unknown-outcome":
        return "its run is being cancelled"
    vote, votes = staff.vote(actor.name, run, request, now), staff.standing(request.approvers, request.votes)
    if request.kind == "approval":
        return _why_not_approve(staff, run, request, actor, vote, votes)
    as_anyone = vote.model_copy(update={"requester": False})  # only an approval is closed to whoever started the run
    if request.is_shared_task:
        if (reason := _counted_already(vote, votes, "done")) or _helps(request, as_anyone, votes):
            return reason
        return _needs(roles_awaited(request.approvers, votes), staff, request, vote, votes)
    if request.role is not None:
        if any(fits(as_anyone, seat) for seat in request.seats):
            return None
        return f"it needs {request.role}" if request.approvers else f"{actor.name} is not in {request.role}"
    own = vote.requester and request.kind in ("question", "task")
    return None if actor.operator or own else "it needs an operator"


def _why_not_approve(
    staff: Staff, run: Run, request: Request, actor: Actor, vote: Vote, votes: tuple[Vote, ...]
) -> str | None:
    if reason := _counted_already(vote, votes, "approved"):
        return reason
    if _helps(request, vote, votes):
        return None
    if vote.requester:
        return f"{actor.name} started the run, and can't approve its actions"
    if vote.involved:
        return f"{actor.name} amended, retried or migrated the run, or proposed its calls, and can't approve them"
    # With no approvers, the contract permits the call: it is a repeat, or may be ahead of a wait.
    if not request.approvers and (actor.operator or any(fits(vote, seat) for seat in request.seats)):
        return None
    needed = still_needed(request.approvers, votes)
    awaited = sorted({seat.role or run.principal for seat in needed}) or [request.role or "an operator"]
    return _needs(awaited, staff, request, vote, votes)


def _needs(awaited: list[str], staff: Staff, request: Request, vote: Vote, votes: tuple[Vote, ...]) -> str:
    needs = f"it needs {' or '.join(awaited)}"
    if staff.holder(vote.person, request, vote.at).stands_in_for != vote.stands_in_for:
        return f"{needs}, and nobody stands in on a run that they, or whom they stand in for, started or steered"
    is_seated = any(seat.role in awaited and fits(vote, seat) for seat in request.approvers) and bool(votes)
    return needs + ", and a person and their stand-in count as one" * is_seated


def _counted_already(vote: Vote, votes: tuple[Vote, ...], did: str) -> str | None:
    has_voted = is_among(vote.person, (earlier.person for earlier in votes))
    return f"{vote.person} has {did} it already, and nobody counts twice" if has_voted else None


def _helps(request: Request, vote: Vote, votes: tuple[Vote, ...]) -> bool:
    return len(still_needed(request.approvers, [*votes, vote])) < len(still_needed(request.approvers, votes))
