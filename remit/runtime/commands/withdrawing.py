"""Taking back an approval while its request still waits for others."""

from remit.errors import NotAllowed
from remit.ledger.requests import Request
from remit.model import events
from remit.model.people import Actor, Vote
from remit.runtime.commands.deciding import find_request
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import same_person
from remit.runtime.core.seats import still_needed
from remit.runtime.core.transaction import transaction_in
from remit.runtime.lifecycle.asking import await_role


def withdrawable(request: Request, person: str) -> Vote | None:
    """Not one that came with an edit or is for a batch, since that can change what the others are asked."""
    is_open = request.status == "open" and (request.kind == "approval" or (request.is_shared_task and not request.asks))
    theirs = (vote for vote in request.votes if is_open and same_person(vote.person, person))
    return next((vote for vote in theirs if vote.at >= request.opened_at and not request.is_batch), None)


def withdraw(deps: Dependencies, request_id: str, actor: Actor) -> None:
    with deps.ledger.writing() as db, transaction_in(deps, db, find_request(db, request_id).run_id) as tx:
        request = find_request(db, request_id)  # now that nobody else can change it
        if (vote := withdrawable(request, actor.name)) is None:
            raise _refusal(request, actor)
        request.votes = tuple(one for one in request.votes if one != vote)
        tx.record(events.ApprovalWithdrawn(request=request.id, person=actor.model_copy(update={"name": vote.person})))
        needed = still_needed(request.approvers, deps.staff.standing(request.approvers, request.votes))
        keeps_role = not needed or request.kind == "task"  # a task's is its first
        await_role(tx, request, request.role if keeps_role else needed[0].role)


def _refusal(request: Request, actor: Actor) -> NotAllowed:
    if request.status != "open":
        return NotAllowed(f"it is {request.status} already")
    if any(same_person(vote.person, actor.name) for vote in request.votes):
        return NotAllowed("this approval can't be withdrawn", help="ask the next approver to reject the request")
    return NotAllowed("you have no approval to withdraw here")
