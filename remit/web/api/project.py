"""The caller, the specs and this API's own description."""

from typing import Any

from fastapi import APIRouter, Request

from remit.model.base import Value
from remit.service import specs
from remit.service.specs import SpecDetail, SpecSummary
from remit.web.logins import SignedIn

router = APIRouter(tags=["project"])


class Me(Value):
    name: str
    roles: list[str]
    operator: bool


@router.get("/me")
def show_caller(caller: SignedIn) -> Me:
    return Me(name=caller.actor.name, roles=sorted(caller.roles), operator=caller.operator)


@router.get("/specs")
def list_specs(caller: SignedIn) -> list[SpecSummary]:
    return specs.summaries(caller)


@router.get("/specs/{spec}")
def show_spec(caller: SignedIn, spec: str) -> SpecDetail:
    """Its text, and what each sentence enforces."""
    return specs.detail(caller, caller.family(spec))


@router.get("/openapi.json", include_in_schema=False)
def describe(request: Request) -> Any:
    return request.app.openapi()
