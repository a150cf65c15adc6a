"""A run's allowances, under those of the runs above it. What a spec states binds the runs below; a default doesn't."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple, get_args

from remit.ledger import Db, meters, runs
from remit.ledger.runs import Run
from remit.model.base import digest
from remit.model.durations import seconds_from
from remit.runtime.core import organisation
from remit.runtime.core.transaction import Lineage, RunTransaction

Spent = Literal["proposals", "tokens", "dollars"]
Expiry = Literal["approval_seconds", "question_seconds", "escalation_seconds"]


class Allowance(NamedTuple):
    left: float
    whole: float
    spec: str  # whose budget it is
    rule: str | None = None  # its sentence and file, where it is the organisation's


def binding(db: Db, lineage: Lineage) -> Lineage:
    """Those whose stated budgets bind the first run: its ancestors, and the rules that the top one began under."""
    top = lineage[-1][0]
    return [*lineage[1:], *((top, rules) for rules in organisation.begun_under(db, top))]


def tightest(db: Db, lineage: Lineage, name: Spent) -> Allowance:
    """`lineage` is the run, and then its ancestors."""
    return min(_allowances(db, lineage, name), key=lambda allowance: allowance[:3])


def hold(tx: RunTransaction, name: Spent) -> None:
    """Until the transaction ends, no run beside this one can spend the same allowance."""
    meters.hold(tx.db, _meters_above(tx, name))


def charge(tx: RunTransaction, name: Spent, amount: float) -> None:
    """To the runs above. The run's own share is in its progress."""
    if above := _meters_above(tx, name):
        meters.hold(tx.db, above)
        meters.charge(tx.db, tx.run.id, dict.fromkeys(above, Decimal(str(amount))), tx.now)


def count_proposal(tx: RunTransaction) -> None:
    tx.progress.spending.count_proposal()
    charge(tx, "proposals", 1)


def count_those_below(tx: RunTransaction) -> None:
    """Towards the run's stated budgets, which the version that they ran under may not have had."""
    names: list[Spent] = [name for name in get_args(Spent) if name in tx.contract.budgets.stated]
    tree = runs.tree(tx.db, tx.run) if names and tx.progress.place.has_children else []
    below = [one.progress.spending for one in tree if one.id.startswith(tx.run.id + runs.CHILD_MARK)]
    for name in names:
        meter, spent = _meter(tx.run, name), sum(Decimal(str(getattr(one, name))) for one in below)
        if (lacking := spent - meters.used(tx.db, meter, None)) > 0:
            meters.charge(tx.db, tx.run.id, {meter: lacking}, tx.now)


def expiry(tx: RunTransaction, name: Expiry, since: float | None = None) -> float:
    """For how many seconds a request of this run stays open, from now or from `since`."""
    stating = (contract for _, contract in binding(tx.db, tx.lineage) if name in contract.budgets.stated)
    return min(seconds_from(getattr(one.budgets, name), since or tx.now) for one in (tx.contract, *stating))


def is_overdue_above(ancestors: Lineage, now: float) -> bool:
    return any(contract.budgets.states_deadline and run.progress.checks.is_overdue(now) for run, contract in ancestors)


def _allowances(db: Db, lineage: Lineage, name: Spent) -> Iterator[Allowance]:
    for depth, (run, contract) in enumerate([lineage[0], *binding(db, lineage)]):
        stated, whole = contract.budgets.stated.get(name), getattr(contract.budgets, name)
        if stated or not depth:
            below = meters.used(db, _meter(run, name), None) if stated and (contract.callees or depth) else 0
            rule = f"{stated.text} (in {contract.file})" if stated and contract.is_rules else None
            yield Allowance(whole - getattr(run.progress.spending, name) - float(below), whole, contract.name, rule)


def _meters_above(tx: RunTransaction, name: Spent) -> list[str]:
    above = binding(tx.db, tx.lineage) if tx.ancestors else ()
    return [_meter(run, name) for run, contract in above if name in contract.budgets.stated]


def _meter(run: Run, name: Spent) -> str:
    return digest([run.id, name])[:32]
