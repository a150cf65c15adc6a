"""How long something with no deadline of its own may wait for people."""

from typing import NamedTuple

from remit.ledger.handoffs import Custody
from remit.model.contract import Contract
from remit.model.durations import DAY, seconds_from
from remit.model.settings import Role, Settings


class Patience(NamedTuple):
    late: float  # seconds, after which someone is reminded
    overdue: float  # after which it is an incident
    fallback: str | None = None  # who is reminded, if not the role itself


def of_spec(contract: Contract, since: float) -> Patience:
    overdue = seconds_from(contract.budgets.escalation_seconds, since)
    return Patience(min(DAY, overdue / 2), overdue)


def of_handoff(settings: Settings, contract: Contract, custody: Custody) -> Patience:
    """A role's target is for answering, so it does not hurry the work on one that was accepted."""
    role, usual = settings.roles.get(custody.role or "", Role()), of_spec(contract, custody.since)
    if role.respond_within is None or custody.status != "open":
        return usual
    late = seconds_from(role.respond_within, custody.since)
    if "escalation_seconds" in contract.budgets.stated:
        return Patience(late, usual.overdue, role.fallback) if late < usual.overdue else usual
    then = settings.roles.get(role.fallback or "", role).respond_within or role.respond_within
    return Patience(late, late + seconds_from(then, custody.since + late), role.fallback)
