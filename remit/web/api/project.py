"""The caller, the specs and this API's own description."""

from typing import Any

from fastapi import APIRouter, Request

from remit.model.base import Value
from remit.web import catalogue
from remit.web.catalogue import SpecDetail, SpecSummary
from remit.web.desk import AnyonesDesk

router = APIRouter(tags=["project"])


class Me(Value):
    name: str
    roles: list[str]
    operator: bool


@router.get("/me")
def show_caller(desk: AnyonesDesk) -> Me:
    return Me(name=desk.actor.name, roles=sorted(desk.roles), operator=desk.actor.operator)


@router.get("/specs")
def list_specs(desk: AnyonesDesk) -> list[SpecSummary]:
    return catalogue.summaries(desk)


@router.get("/specs/{spec}")
def show_spec(desk: AnyonesDesk, spec: str) -> SpecDetail:
    """Its text, and what each sentence enforces."""
    return catalogue.detail(desk, desk.family(spec))


@router.get("/openapi.json", include_in_schema=False)
def describe(request: Request) -> Any:
    return request.app.openapi()
