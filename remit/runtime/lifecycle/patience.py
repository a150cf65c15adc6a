"""How long something with no deadline of its own may wait for people."""

from typing import NamedTuple

from remit.ledger.handoffs import Custody
from remit.model.contract import DAY, Contract
from remit.model.settings import Role, Settings


class Patience(NamedTuple):
    late: float  # seconds, after which someone is reminded
    overdue: float  # after which it is an incident
    fallback: str | None = None  # who is reminded, if not the role itself


def of_spec(contract: Contract) -> Patience:
    overdue = contract.budgets.escalation_seconds
    return Patience(min(DAY, overdue / 2), overdue)


def of_handoff(settings: Settings, contract: Contract, custody: Custody) -> Patience:
    """A role's target is for answering, so it does not hurry the work on one that was accepted."""
    role, usual = settings.roles.get(custody.role or "", Role()), of_spec(contract)
    if role.respond_within is None or custody.status != "open":
        return usual
    if "escalation_seconds" in contract.budgets.stated:
        return (
            Patience(role.respond_within, usual.overdue, role.fallback)
            if role.respond_within < usual.overdue
            else usual
        )
    then = settings.roles.get(role.fallback or "", role).respond_within or role.respond_within
    return Patience(role.respond_within, role.respond_within + then, role.fallback)
