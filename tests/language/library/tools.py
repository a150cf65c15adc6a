"""The declarations of a lending library's tools. The compiler never calls them."""

from pydantic import BaseModel

from remit import effect, read


class Member(BaseModel):
    id: str
    status: str
    email: str
    branch: str


class Loan(BaseModel):
    id: str
    overdue: bool


class Account(BaseModel):
    owed: float


@read
def get_member(member_id: str) -> Member | None: ...


@read
def list_loans(member_id: str) -> list[Loan]: ...


@read
def get_account(member_id: str) -> Account: ...


@read
def list_notices(member_id: str) -> list[str]: ...


@read
def get_branch(name: str) -> dict: ...


def reverse_charge(result: dict) -> None: ...


@effect(undo=reverse_charge, changes=["account"], predicts={"account": "{'owed': account.owed + args.amount}"})
def charge(member_id: str, amount: float) -> dict: ...


@effect(changes=["notices"])
def send_notice(member_id: str, text: str, urgent: bool = False, copies: int = 1) -> None: ...


@effect(idempotent=True, changes=["member"])
def set_status(member_id: str, status: str) -> None: ...
