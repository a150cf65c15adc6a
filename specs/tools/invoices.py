"""The books, in SQLite: timesheets, invoices and credit notes."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from office import Row, known_client, must, row, rows

from remit import effect, read

TIMESHEETS = "select id, client_id, hours, round(hours * rate, 2) as amount, disputed from timesheets"
INVOICES = "select number, timesheet_id, amount from invoices"


@dataclass
class Timesheet:
    id: str
    client_id: str
    hours: float
    amount: float
    disputed: bool


@dataclass
class Invoice:
    number: int
    timesheet_id: str
    amount: float


@dataclass
class Period:
    month: str
    timesheets: list[Timesheet]


def timesheets_where(condition: str, value: str) -> list[Timesheet]:
    found = rows(f"{TIMESHEETS} where {condition} order by id", value)
    return [Timesheet(**each | {"disputed": bool(each["disputed"])}) for each in found]


def invoices_where(condition: str, value: str) -> list[Invoice]:
    return [Invoice(**each) for each in rows(f"{INVOICES} where {condition} order by number", value)]


@read
def get_period(month: str | None = None) -> Period:
    """The timesheets of a month (YYYY-MM), by default last month."""
    month = month or f"{datetime.now(UTC).replace(day=1) - timedelta(days=1):%Y-%m}"
    return Period(month, timesheets_where("month = ?", month))


@read
def get_timesheet(timesheet_id: str) -> Timesheet | None:
    """One client's hours for one month, and what they come to."""
    return next(iter(timesheets_where("id = ?", timesheet_id)), None)


@read
def list_invoices(month: str) -> list[Invoice]:
    """The invoices that stand for a month's work."""
    return invoices_where("not void and month = ?", month)


@read
def get_invoice(timesheet_id: str) -> Invoice | None:
    """The invoice that stands for a timesheet."""
    return next(iter(invoices_where("not void and timesheet_id = ?", timesheet_id)), None)


def find_invoice(operation_id: str) -> Invoice | None:
    return next(iter(invoices_where("operation_id = ?", operation_id)), None)


@effect(idempotent=True)
def void_invoice(invoice: Invoice) -> None:
    rows("update invoices set void = true where number = ?", invoice.number)


@effect(
    lookup=find_invoice,
    undo=void_invoice,
    resource="'timesheet:' + args.timesheet_id",
    changes=["invoice", "invoices"],
    predicts={"invoice": "{'amount': args.amount}"},
    settle=1,
)
def issue_invoice(timesheet_id: str, amount: float, *, operation_id: str) -> Invoice:
    """Bill the client for a timesheet."""
    insert = """insert into invoices (timesheet_id, client_id, month, amount, operation_id)
                select id, client_id, month, ?, ? from timesheets where id = ? returning number, timesheet_id, amount"""
    return Invoice(**must(row(insert, amount, operation_id, timesheet_id), f"there is no timesheet {timesheet_id}"))


@effect(idempotent=True, changes=[])
def issue_credit(client_id: str, amount: float, *, operation_id: str) -> Row:
    """Credit money to a client's account."""
    known_client(client_id)
    rows("insert or ignore into credits values (?, ?, ?)", client_id, amount, operation_id)
    return {"client_id": client_id, "amount": amount}
