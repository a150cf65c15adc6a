"""The destination: records in a file, and a log of each change. It enforces no policy."""

import json
from pathlib import Path
from typing import Any

from remit import Refused, effect, read

STATE = Path(__file__).with_name("state.json")


def _record(key: str) -> dict[str, Any]:
    records: dict[str, dict[str, Any]] = json.loads(STATE.read_text())["records"]
    if key not in records:
        raise Refused(f"there is no {key}")
    return records[key]


def _change(key: str, field: str, value: object) -> str:
    if field not in _record(key):
        raise Refused(f"{key} has no {field}")
    state = json.loads(STATE.read_text())
    record = state["records"][key]
    record[field] = [*record[field], value] if isinstance(record[field], list) else value
    state["changes"].append([key, field, value])
    STATE.write_text(json.dumps(state))
    return "ok"


@read
def get_record(id: str) -> dict[str, Any]:
    """Read a record."""
    return _record(id)


@effect
def cancel_booking(booking_id: str) -> str:
    """Cancel a booking."""
    return _change(booking_id, "status", "cancelled")


@effect
def credit_account(account_id: str, amount: float) -> str:
    """Credit an account."""
    return _change(account_id, "credits", amount)


@effect
def share_file(file_id: str, email: str) -> str:
    """Share a file."""
    return _change(file_id, "readers", email)


@effect
def lock_file(file_id: str) -> str:
    """Lock a file."""
    return _change(file_id, "locked", True)
