"""Growing a ledger by copying one real run."""

import sqlite3

# For each table: the column that names the run, and those that must differ between copies.
COPIED = {
    "remit_runs": ("id", ("id", "root_id", "workflow_id")),
    "remit_entries": ("run_id", ("run_id",)),
    "remit_operations": ("run_id", ("id", "run_id", "root_id")),
    "remit_requests": ("run_id", ("id", "run_id", "root_id", "operation_id")),
}


def copy_run(db: sqlite3.Connection, run: str, times: int) -> None:
    """Each copy's ids end in its number. The temporary table `copies` is left with those numbers."""
    db.execute("create temp table copies (n integer primary key)")
    db.executemany("insert into copies values (?)", ((n,) for n in range(1, times + 1)))
    for table, (owner, distinct) in COPIED.items():
        names = [row[1] for row in db.execute(f"pragma table_info({table})")]
        columns = ", ".join(f"\"{name}\" || '-' || n" if name in distinct else f'"{name}"' for name in names)
        db.execute(f"insert into {table} select {columns} from copies, {table} where {owner} = ?", [run])
