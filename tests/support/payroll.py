"""A `For each` over a long list, and counts of what the ledger holds and is asked."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

from sqlalchemy import event

from remit.audit import export_run
from tests.support.audited import sql

TOOLS = '''
from remit import effect, read

PAID = []


@read
def sheet(count: int) -> list[dict]:
    """The same at every reading."""
    return [{"account": f"acct{n}", "memo": f"memo {n} " * 30} for n in range(count)]


@read
def statement(count: int) -> list[dict]:
    """One line differs after each payment."""
    paid = set(PAID)
    return [line | {"paid": line["account"] in paid} for line in sheet(count)]


@read
def look(account: str) -> dict:
    """Finds an account."""
    return {"account": account}


@effect(changes=["statement"], sensitive=SENSITIVE)
def pay(account: str, amount: float, note: str = "none") -> None:
    """Pays."""
    PAID.append(account)
'''
SETTINGS = """
tools:
  - python: tools.py
facts:
  sheet: {read: sheet, with: {count: size(inputs.lines)}}
  statement: {read: statement, with: {count: size(inputs.lines)}, sensitive: SENSITIVE}
steps:
  Pay: {call: pay, with: {account: inputs.account, amount: "5", note: "'for ' + inputs.account + '.'"}}
roles:
  finance: [ana]
"""
ONE = """# One payment
## Where We Are
Inputs:
- account: text
## Where We Need to Be
- Paid: `steps[1].exit == 'complete'`
## How We Get There
1. Pay.

Permissions:
- May call `pay`, without approval.
"""
ALL = """# Pay each line
## Where We Are
{premise}

Inputs:
- lines: list of text
## Where We Need to Be
- All were paid: `steps[1].all(each, each.exit == 'complete')`
## How We Get There
1. For each line in `inputs.lines`, run [Pay]({child}.spec) with account = `line.split(' ')[0]`{pace}.

{rules}
"""
MIDDLE = """# See to one line
## Where We Are
Inputs:
- account: text
## Where We Need to Be
- Paid: `steps[1].exit == 'complete'`
## How We Get There
1. Run [Pay](one.spec).
"""
AGENT = """# Pay by hand
## Where We Are
Inputs:
- lines: list of text
## Where We Need to Be
- Done: `true`
## How We Get There
Permissions:
- May call `look`, without approval.
- May call `pay`, without approval.
- {rule}

Limits:
- At most 100000 proposals.
"""


def write(shop, *, rule="", premise="", pace="", child="one", sensitive=None):
    """`sensitive` is "note", which is an argument, or "statement", which is a fact."""
    for spec in (shop.root / "specs").glob("*.spec"):
        spec.unlink()
    files = {
        "tools.py": TOOLS.replace("SENSITIVE", repr(["note"] if sensitive == "note" else [])),
        "remit.yaml": SETTINGS.replace("SENSITIVE", json.dumps(sensitive == "statement")),
        "specs/one.spec": ONE,
        "specs/middle.spec": MIDDLE,
        "specs/all.spec": ALL.format(premise=premise, pace=pace, child=child, rules=rule and f"Permissions:\n- {rule}"),
        "specs/agent.spec": AGENT.format(rule=rule or "May not call `pay` when `args.amount > 100`."),
    }
    for name, text in files.items():
        (shop.root / name).write_text(text)


def lines(count):
    return [f"acct{n} " + f"memo {n} " * 30 for n in range(count)]


def start(driver, count, **options):
    return driver.start(spec="all", inputs={"lines": lines(count)}, **options)


def finish(driver, run_id):
    """With no bound on the number of moves."""
    driver._moves = -(10**9)
    driver.go_on(run_id)
    return driver.show(run_id)


def record_bytes(driver, run_id):
    """Of the tree's entries and values in the ledger, and of its export."""
    tree = "where run_id = :run or run_id like :below"
    sums = [f"sum(length(body)) from remit_entries {tree}", f"sum(length(text) + 96) from remit_pieces {tree}"]
    stored = sum(sql(driver, f"select {one}", run=run_id, below=f"{run_id}~%")[0][0] or 0 for one in sums)
    return stored, len(json.dumps(export_run(driver.deps.ledger, run_id)))


@contextmanager
def sqlite_work(driver):
    """Counts the instructions that SQLite carries out, and the characters that it hands over."""
    work, engine = SimpleNamespace(instructions=0, characters=0), driver.deps.ledger.engine

    def step():
        work.instructions += 100

    def text(data):
        work.characters += len(data)
        return data.decode()

    def watch(connection, *_):
        connection.set_progress_handler(step, 100)
        connection.text_factory = text

    event.listen(engine, "checkout", watch)
    yield work
    event.remove(engine, "checkout", watch)
    engine.dispose()
