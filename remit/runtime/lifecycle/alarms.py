"""What falls due while a run goes on: its due date, and the reminders of its open requests."""

from remit.ledger import requests
from remit.ledger.requests import Request
from remit.model import events
from remit.model.durations import ends
from remit.runtime.core import budgets
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import incidents, notifying


def set_due(tx: RunTransaction) -> None:
    """It counts from the run's first try."""
    alarms, within = tx.progress.alarms, tx.contract.budgets.due_within
    since = alarms.since or (tx.now if tx.run.parent_id else tx.run.created_at)
    alarms.set_due(since, None if within is None else ends(within, since))


def remind_later(tx: RunTransaction, request: Request) -> None:
    stating = (contract.budgets.remind_every for _, contract in (tx.lineage[0], *budgets.binding(tx.db, tx.lineage)))
    due = min((ends(every, tx.now) for every in stating if every), default=None)
    tx.progress.alarms.remind(request.id, None if request.kind == "review" else due)


def ring(tx: RunTransaction) -> None:
    alarms, run = tx.progress.alarms, tx.run
    if alarms.next is None or tx.now < alarms.next:
        return
    if alarms.is_past_due(tx.now) and not alarms.late:
        alarms.mark_late()
        tx.record(events.WentLate())
        # The items of one process make one incident.
        once = incidents.id_for("late", run.root_id if run.parent_id else run.tries[-1], run.spec)
        text = f"{run.id} is late, and goes on: `{tx.contract.budgets.stated['due_within'].text}`"
        incidents.report(tx, "late run", text, once=once)
    for request_id in [name for name, due in alarms.reminders.items() if due <= tx.now]:
        request = requests.get(tx.db, request_id)
        assert request is not None
        if request.deadline is None or tx.now < request.deadline:
            tx.record(events.Reminded(request=request.id))
            notifying.remind(tx, request)
        remind_later(tx, request)
