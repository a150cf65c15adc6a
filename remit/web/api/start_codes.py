"""Codes that start a run through Temporal in the caller's name."""

from fastapi import APIRouter

from remit.errors import NotAllowed
from remit.model.base import JsonObject
from remit.runtime.lifecycle import start_codes
from remit.web.desk import AnyonesDesk
from remit.web.orders import Order

router = APIRouter(tags=["runs"])


class StartByName(Order):
    spec: str
    workflow_id: str
    inputs: JsonObject = {}


@router.post("/start-codes")
def make_start_code(desk: AnyonesDesk, order: StartByName) -> start_codes.StartCode:
    """Give `code` to Temporal as the workflow's second argument. It is good for this one start, for a day."""
    contract = desk.family(order.spec)[0]
    if not desk.may_start(contract):
        raise NotAllowed(f"you may not start `{contract.name}`")
    return start_codes.issue(desk.deps, contract, order.inputs, order.workflow_id, desk.actor.name)
