"""One effect of each kind: one that can be looked up and undone, an idempotent one, and one that is neither."""

from typing import Any

from benchmarks.chaos.wire import SETTLE, TIMEOUT, call
from remit import effect, read


@read(timeout=TIMEOUT)
def get_state(claim: str, order: str) -> Any:
    """What has been done about the claim and its order."""
    return call("read", claim=claim, order=order)


def find(operation_id: str, args: dict[str, Any]) -> Any:
    return call("find", claim=args["claim"], operation=operation_id)


@effect(lookup=find, settle=SETTLE, timeout=TIMEOUT)
def void_refund(result: dict[str, Any], *, operation_id: str) -> Any:
    return call("void", claim=result["claim"], order=result["order"], refund=result["number"], operation=operation_id)


@effect(lookup=find, settle=SETTLE, undo=void_refund, resource="args.account", changes=["state"], timeout=TIMEOUT)
def issue_refund(claim: str, account: str, order: str, amount: int, *, operation_id: str) -> Any:
    """Pays money back, twice if it is asked twice."""
    return call("refund", claim=claim, order=order, amount=amount, operation=operation_id)


@effect(idempotent=True, resource="args.account", changes=["state"], timeout=TIMEOUT)
def grant_voucher(claim: str, account: str, *, operation_id: str) -> Any:
    """Credits the account, once for each operation id."""
    return call("credit", claim=claim, operation=operation_id)


@effect(changes=["state"], timeout=TIMEOUT)
def send_email(claim: str, *, operation_id: str) -> Any:
    """Only a person can see whether it went."""
    return call("email", claim=claim, operation=operation_id)
