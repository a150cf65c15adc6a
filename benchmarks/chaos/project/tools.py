"""One effect of each kind: one that can be looked up and undone, an idempotent one, and one that is neither."""

from typing import Any

from benchmarks.chaos.wire import SETTLE, TIMEOUT, call
from remit import Refused, effect, read


@read(timeout=TIMEOUT)
def get_state(claim: str, order: str, fund: str) -> Any:
    """What has been done about the claim and its order."""
    return call("read", claim=claim, order=order, fund=fund)


def find(operation_id: str, args: dict[str, Any]) -> Any:
    return call("find", claim=args["claim"], operation=operation_id)


@effect(lookup=find, settle=SETTLE, timeout=TIMEOUT)
def void_refund(result: dict[str, Any], *, operation_id: str) -> Any:
    return call("void", claim=result["claim"], order=result["order"], refund=result["number"], operation=operation_id)


@effect(lookup=find, settle=SETTLE, undo=void_refund, resource="args.account", changes=["state"], timeout=TIMEOUT)
def issue_refund(claim: str, account: str, order: str, fund: str, amount: int, *, operation_id: str) -> Any:
    """Pays money back, twice if it is asked twice."""
    return call("refund", claim=claim, order=order, fund=fund, amount=amount, operation=operation_id)


@effect(idempotent=True, resource="args.account", changes=["state"], timeout=TIMEOUT)
def grant_voucher(claim: str, account: str, *, operation_id: str) -> Any:
    """Credits the account, once for each operation id."""
    answer = call("credit", claim=claim, operation=operation_id)
    if answer["kind"] == "refusal":
        raise Refused("the account is closed")
    return answer


@effect(changes=["state"], timeout=TIMEOUT)
def send_email(claim: str, address: str, letter: str, *, operation_id: str) -> Any:
    """Only a person can see whether it went."""
    return call("email", claim=claim, address=address, letter=letter, operation=operation_id)


@effect(idempotent=True, resource="args.claim", changes=[], timeout=TIMEOUT)
def place_hold(claim: str, *, operation_id: str) -> Any:
    """Marks the claim as being worked on."""
    return call("hold", claim=claim, operation=operation_id)


@effect(idempotent=True, resource="args.claim", changes=[], timeout=TIMEOUT)
def release_hold(claim: str, *, operation_id: str) -> Any:
    """Takes that mark off."""
    return call("release", claim=claim, operation=operation_id)
