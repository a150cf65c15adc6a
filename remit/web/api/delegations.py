"""Who stands in for whom."""

from fastapi import APIRouter

from remit.service import delegations
from remit.service.delegations import DelegationView
from remit.web.inputs import Delegate
from remit.web.logins import SignedIn

router = APIRouter(tags=["delegations"])


@router.get("/delegations")
def list_delegations(caller: SignedIn) -> list[DelegationView]:
    """Those that the caller is part of; for an operator, all."""
    return delegations.in_force(caller)


@router.post("/delegations/{person}")
def delegate(caller: SignedIn, person: str, body: Delegate) -> DelegationView:
    return delegations.delegate(caller, person, body.to, body.until)


@router.post("/delegations/{person}/end")
def end_delegation(caller: SignedIn, person: str) -> DelegationView:
    return delegations.end(caller, person)
