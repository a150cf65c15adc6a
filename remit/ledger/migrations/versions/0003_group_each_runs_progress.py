"""Group each run's progress into parts, and let Ready mean that its entry has passed"""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

PARTS = {
    "checks": "entered revision began deadline held ended spent assumed unchecked",
    "place": "position step_states stretch_end stretch_began call step_began guarded rounds repeats"
    " has_children halted",
    "turns": "turn serial action task answers account done_turn",
    "idling": "recent evidence idle warned",
    "sending": "operation in_doubt lease_since checking presumed",
    "backoff": "setbacks throttles not_before",
    "spending": "proposals tokens tokens_estimated dollars priced faults",
    "goals": "goals judgements judging closed provisional",
    "failures": "trouble escalated retries cancelled ending undoing",
    "workflow": "retired reset is_behind last_signal signals_refused uncounted",
    "people": "involved scheduled starter_unknown",
}
RENAMED = {
    "stretch_end": "assigned_until",
    "stretch_began": "assigned_after",
    "turn": "last",
    "action": "pending",
    "setbacks": "consecutive_failures",
    "goals": "states",
    "trouble": "asked_about",
}
PAGE = sa.text("select id, state, progress from remit_runs where id > :after order by id limit 500")
ATTEMPTS = sa.text("select attempts from remit_operations where id = :id")
SAVE = sa.text("update remit_runs set progress = :progress where id = :id")


def upgrade() -> None:
    db, after = op.get_bind(), ""
    while page := db.execute(PAGE, {"after": after}).all():
        for run_id, state, text in page:
            try:
                progress = _grouped(db, state, json.loads(text))
            except (ValueError, TypeError, AttributeError):
                continue  # a damaged row stays as it is, for `remit audit verify` to report
            db.execute(SAVE, {"id": run_id, "progress": json.dumps(progress, separators=(",", ":"))})
        after = page[-1].id
    op.execute("update remit_runs set state = 'pending' where state = 'ready'")


def _grouped(db: sa.Connection, state: str, old: dict[str, Any]) -> dict[str, Any]:
    if old.get("priced") is None:
        old["priced"] = bool(old.get("dollars") or not old.get("tokens"))
    new = {
        part: {RENAMED.get(key, key): old.pop(key) for key in keys.split() if key in old}
        for part, keys in PARTS.items()
    }
    new["checks"]["queue_exempt"] = state != "pending"
    # Its workflow may be carrying the receipt of this attempt, unencrypted.
    operation = new["sending"].get("operation")
    if operation and (attempts := db.scalar(ATTEMPTS, {"id": operation})):
        new["sending"]["plain_receipt"] = [operation, attempts]
    return new | old
