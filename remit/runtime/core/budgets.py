"""A run's allowances, under those of the runs above it. What a spec states binds the runs below; a default doesn't."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from remit.ledger import Db, meters
from remit.ledger.runs import Run
from remit.model.base import digest
from remit.model.contract import Contract
from remit.runtime.core.transaction import Lineage, RunTransaction

Spent = Literal["proposals", "tokens", "dollars"]
Expiry = Literal["approval_seconds", "question_seconds", "escalation_seconds"]


class Allowance(NamedTuple):
    left: float
    whole: float
    spec: str  # whose budget it is


def tightest(db: Db, lineage: Lineage, name: Spent) -> Allowance:
    """`lineage` is the run, and then its ancestors."""
    return min(_allowances(db, lineage, name))


def hold(tx: RunTransaction, name: Spent) -> None:
    """Until the transaction ends, no run beside this one can spend the same allowance."""
    meters.hold(tx.db, _meters_above(tx.ancestors, name))


def charge(tx: RunTransaction, name: Spent, amount: float) -> None:
    """To the runs above. The run's own share is in its progress."""
    if above := _meters_above(tx.ancestors, name):
        meters.hold(tx.db, above)
        meters.charge(tx.db, tx.run.id, dict.fromkeys(above, Decimal(str(amount))), tx.now)


def count_proposal(tx: RunTransaction) -> None:
    tx.progress.spending.count_proposal()
    charge(tx, "proposals", 1)


def expiry(tx: RunTransaction, name: Expiry) -> float:
    """For how many seconds a request of this run stays open."""
    binding = [tx.contract, *(contract for _, contract in tx.ancestors if name in contract.budgets.stated)]
    return float(min(getattr(contract.budgets, name) for contract in binding))


def is_overdue_above(ancestors: Lineage, now: float) -> bool:
    return any(contract.budgets.states_deadline and run.progress.checks.is_overdue(now) for run, contract in ancestors)


def _allowances(db: Db, lineage: Lineage, name: Spent) -> Iterator[Allowance]:
    for depth, (run, contract) in enumerate(lineage):
        is_stated, whole = name in contract.budgets.stated, getattr(contract.budgets, name)
        if is_stated or not depth:
            below = meters.used(db, _meter(run, name), None) if is_stated and contract.callees else 0
            yield Allowance(whole - getattr(run.progress.spending, name) - float(below), whole, contract.name)


def _meters_above(ancestors: Sequence[tuple[Run, Contract]], name: Spent) -> list[str]:
    return [_meter(run, name) for run, contract in ancestors if name in contract.budgets.stated]


def _meter(run: Run, name: Spent) -> str:
    return digest([run.id, name])[:32]
