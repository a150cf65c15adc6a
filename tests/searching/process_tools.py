"""The tools of a generated project: one for each way to recover from a lost answer, with and without an undo."""

from remit import Refused, effect, read
from tests.searching import process_destination
from tests.searching.process_description import IDEMPOTENT, changes_of


def _send(operation_id, tool, args, **options):
    try:
        return process_destination.DESTINATION.take(operation_id, tool, args, **options)
    except process_destination.Declined as declined:
        raise Refused(str(declined)) from declined


def _find(operation_id: str) -> dict | None:
    return process_destination.DESTINATION.receipt(operation_id)


def _effect(name, **declared):
    def tool(site: str, account: str, amount: float, memo: str, *, operation_id: str) -> dict:
        args = {"site": site, "account": account, "amount": amount, "memo": memo}
        return _send(operation_id, name, args, idempotent=name in IDEMPOTENT)

    tool.__name__ = name
    return effect(idempotent=name in IDEMPOTENT, changes=[changes_of(name)], timeout=5, **declared)(tool)


@effect(idempotent=True, timeout=5)
def revoke(result: dict, *, operation_id: str) -> dict:
    return _send(operation_id, "grant", {}, undoes=result["id"], idempotent=True)


def unbook(result: dict, *, operation_id: str) -> dict:
    return _send(operation_id, "book", {}, undoes=result["id"])


pay = _effect("pay")
mail = _effect("mail")
grant = _effect("grant", lookup=_find, settle=1, undo=revoke)
book = _effect("book", undo=unbook)
lock = _effect("lock", lookup=_find, settle=1)
unlock = _effect("unlock", undo=unbook)  # which is never to be used


@read
def read_flags() -> list[str]:
    return sorted(process_destination.DESTINATION.flags)


@read
def read_held() -> bool:
    locks = [one.tool for one in process_destination.DESTINATION.standing() if changes_of(one.tool) == "held"]
    return locks[-1:] == ["lock"]


@read
def read_made() -> list[dict]:
    return [one.args for one in process_destination.DESTINATION.standing()]
