"""A shop with marked values and a process, and ways to tamper with its ledger."""

import json
from types import SimpleNamespace

from sqlalchemy import inspect, text

from remit.audit import verify_ledger
from remit.ledger import auditing, record

PROCESS = """# Settle a complaint
## Where We Are
- The order is on file.

Inputs:
- order_id: text
- amount: number
## Where We Need to Be
- The order is on file.
## How We Get There
1. Run [Refund](refund.spec).

Permissions:
- Must ask finance before they email anyone.
"""


def add_process(shop):
    (shop.root / "specs/settle.spec").write_text(PROCESS)


def mark_email(shop, *names):
    shop.change("tools.py", '@effect(changes=["emails"],', f'@effect(sensitive={list(names)!r}, changes=["emails"],')


def sql(driver, statement, **values):
    with driver.deps.ledger.writing() as db:
        result = db.execute(text(statement), values)
        return result.all() if result.returns_rows else None


def delete_tree(driver, run_id):
    """From every table that names its runs, with all its tries."""
    for table in auditing.all_tables():
        for column in {"id", "run_id", "root_id"}.intersection(table.c.keys()):
            sql(driver, f"delete from {table.name} where {column} like :tree", tree=f"{run_id}%")


def everything(driver):
    """Every row of every table and, on SQLite, every byte of its files."""
    ledger = driver.deps.ledger
    rows = [sql(driver, f"select * from {table}") for table in inspect(ledger.engine).get_table_names()]
    files = driver.deps.project.state_dir.glob("ledger.db*")
    dump = "".join(str(cell) for table in rows for row in table for cell in row)
    return dump + "".join(file.read_bytes().decode("latin-1") for file in files)


def progress_of(driver, run_id):
    return sql(driver, "select progress from remit_runs where id = :run", run=run_id)[0][0]


def findings(driver):
    return verify_ledger(driver.deps.ledger).findings


def number_of(driver, run_id, kind, index=0):
    return [entry.number for entry in driver.read(record.entries, run_id) if entry.kind == kind][index]


def rewrite(driver, run_id, change, *, sign):
    """Gives `change` the run's (kind, body) pairs, and stores what it leaves under hashes that follow."""
    events = [(entry.kind, json.loads(entry.body)) for entry in driver.read(record.entries, run_id)]
    change(events)
    sql(driver, "delete from remit_entries where run_id = :run", run=run_id)
    ledger = driver.deps.ledger
    with ledger.writing() as db:
        forged = [SimpleNamespace(KIND=kind, as_json=body.copy) for kind, body in events]
        head = record.append(db, ledger.signer, run_id, record.Head(), forged)
    if sign:
        sql(driver, "update remit_runs set head = :head where id = :run", head=head.model_dump_json(), run=run_id)
    return head
