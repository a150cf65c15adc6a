"""Requests to people who come from a fact: who they are, and who they are now."""

from collections.abc import Iterable, Sequence

from remit.expressions import Failure
from remit.gate import with_defaults
from remit.gate.naming import people_named, with_people
from remit.language.vetting import too_few
from remit.ledger import requests, wakeups
from remit.ledger.requests import Request
from remit.model import events
from remit.model.conditions import Expr
from remit.model.contract import Approver, Contract
from remit.model.failure import RunFailure
from remit.runtime.core import organisation
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt
from remit.runtime.core.people import is_among
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import notifying
from remit.runtime.lifecycle.asking import close

Readings = dict[str, list[tuple[str, ...]]]  # by role: whom each contract that asks for it names


def expressions_for(contract: Contract, roles: Iterable[str | None]) -> list[Expr]:
    return [contract.people[role] for role in roles if role is not None and role in contract.people]


def seated(tx: RunTransaction, seats: Sequence[Approver], snapshot: FactSnapshot) -> tuple[Approver, ...] | RunFailure:
    """For a task or a judgement."""
    found = [with_people(seat, snapshot.contract, snapshot.scope) for seat in seats]
    named = tuple(seat for seat, _ in found)
    return nobody_to_ask(tx, named, [why for _, why in found if why]) or _impartial(tx, named)


def nobody_to_ask(tx: RunTransaction, seats: Sequence[Approver], doubts: Sequence[str] = ()) -> RunFailure | None:
    """It gives no name, since that may come from a private fact."""
    if all(seat.people is None for seat in seats):
        return None
    lack = too_few(seats, tx.deps.settings, tx.run.participants)
    reason = lack and f"{lack} who did not start or steer the run"
    for seat, left in zip(seats, _impartial(tx, seats), strict=True):
        if left.people == ():
            reason = f"{seat.role} is {'only whoever started or steered the run' if seat.people else 'nobody'}"
    return RunFailure.escalate("nobody to ask", next(iter(doubts), reason)) if reason else None


def read_again(attempt: MoveAttempt, request: Request) -> Readings:
    """A role is left out while any reading of it fails."""
    roles = [seat.role for seat in request.approvers if seat.role and seat.people is not None]
    if not request.is_for_named_people:
        return {}
    lines, args, deps = [(attempt.run, attempt.contract)], None, attempt.deps
    if request.tool is not None:
        lines += attempt.ancestors
        lines += organisation.above(deps.project, deps.ledger, lines)
        args = with_defaults(attempt.contract.tool(request.tool), request.args)
    found: dict[str, list[tuple[str, ...] | Failure]] = {}
    for line in lines:
        asking = {one.role for sentence, one in line[1].approvals if request.tool in sentence.tools}
        named = [role for role in roles if role in line[1].people and (line is lines[0] or role in asking)]
        snapshot = attempt.read_facts(expressions_for(line[1], named), args=args, through=line, insist=False)
        for role in dict.fromkeys(named):
            found.setdefault(role, []).append(people_named(line[1].people[role], snapshot.scope.with_(args=args)))
    sound = {role: [one for one in some if not isinstance(one, Failure)] for role, some in found.items()}
    return {role: some for role, some in sound.items() if some == found[role]}


def reassign(tx: RunTransaction, request: Request, readings: Readings) -> None:
    """Gives an open request to whom the facts name now. If that is nobody, its run finds out by asking again."""
    if not request.is_for_named_people:
        return
    seats = tuple(_as_now(seat, request.approvers, readings) for seat in request.approvers)
    seats = seats if request.kind == "approval" else _impartial(tx, seats)
    if request.kind == "escalation" and not seats[0].people:
        request.role, seats = tx.contract.owner, ()
    elif seats == request.approvers:
        return
    elif nobody_to_ask(tx, seats):
        close(tx, request, "void", "the facts now name nobody who may decide it")
        wakeups.add(tx.db, tx.run.id)
        return
    request.approvers = seats
    requests.save(tx.db, request)
    tx.record(events.Reassigned(request=request.id, role=request.role, approvers=seats))
    notifying.of_request(tx, request)


def _as_now(seat: Approver, seats: Sequence[Approver], readings: Readings) -> Approver:
    now = readings.get(seat.role or "") if seat.people is not None else None
    if not now or seat.people in now:
        return seat
    taken = [other.people for other in seats if other.role == seat.role]
    return seat.model_copy(update={"people": next((people for people in now if people not in taken), now[0])})


def _impartial(tx: RunTransaction, seats: Sequence[Approver]) -> tuple[Approver, ...]:
    def others(people: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in people if not is_among(name, tx.run.participants))

    return tuple(seat.model_copy(update={"people": others(seat.people)}) if seat.people else seat for seat in seats)
