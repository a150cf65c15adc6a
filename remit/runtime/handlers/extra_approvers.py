"""The approvers that a call needs besides those that its contract names."""

from collections.abc import Sequence

from remit.ledger.runs import Run
from remit.model.contract import Approver, approvers_for
from remit.model.events import Decided, SignOff
from remit.model.settings import Role
from remit.runtime.core.transaction import RunTransaction


def approvers_needed(
    approvers: Sequence[Approver], ahead_of: SignOff | None, starter_unknown: bool
) -> tuple[Approver, ...]:
    """`ahead_of` is a sign-off that the call may be getting ahead of."""
    for signer in approvers_for([ahead_of.role, *ahead_of.also] if ahead_of and ahead_of.role else ()):
        same = (signer.role, ahead_of.people.get(signer.role or "") if ahead_of else None)
        if (more := signer.count - sum(one.count for one in approvers if (one.role, one.people) == same)) > 0:
            approvers = [*approvers, Approver(role=signer.role, count=more, people=same[1])]
    return _with_one_more(approvers) if starter_unknown else tuple(approvers)


def recorded_approvers(decided: Decided) -> tuple[Approver, ...]:
    return approvers_needed(decided.gate.approvers, decided.ahead_of, decided.starter_unknown)


def _with_one_more(approvers: Sequence[Approver]) -> tuple[Approver, ...]:
    """One more of each role, so that enough remain whichever of them started the run through Temporal."""
    places = {(one.role, one.people): place for place, one in enumerate(approvers) if one.role}.values()
    return tuple(
        approver.model_copy(update={"count": approver.count + (place in places)})
        for place, approver in enumerate(approvers)
    )


def why_one_more(tx: RunTransaction, root: Run, approvers: Sequence[Approver]) -> str:
    """What a request says of its extra approvers, if it has any."""
    roles = list(dict.fromkeys(approver.role for approver in approvers if approver.role))
    if not (root.progress.people.starter_unknown and roles):
        return ""
    said = f"Nobody knows who started this run through Temporal, so it needs one more of {' and of '.join(roles)}."
    settings = tx.deps.settings
    for role in (role for role in roles if all(one.people is None for one in approvers if one.role == role)):
        needed = sum(approver.count for approver in approvers if approver.role == role)
        fallback = settings.roles.get(role, Role()).fallback or ""
        if (members := len({*settings.members(role), *settings.members(fallback)})) < needed:
            way_out = "Reject it, and start it again with `remit run` or with a code from `remit start-code`."
            return f"{said} That makes {needed}, and {role} has only {members}. {way_out}"
    return said
