"""The calendar: one iCalendar file for each client's kickoff, under data/calendar."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from office import DATA, Row, known_client, row

from remit import Refused, effect, read


@dataclass
class Kickoff:
    day: str


def event_of(client_id: str) -> Path:
    return DATA / "calendar" / f"{known_client(client_id)['id']}-kickoff.ics"


@read
def get_kickoff(client_id: str) -> Kickoff | None:
    """The day of the client's kickoff meeting, or null if none is booked."""
    if not row("select 1 from clients where id = ?", client_id) or not event_of(client_id).exists():
        return None
    [start] = re.findall(r"^DTSTART:(\d{8})", event_of(client_id).read_text(encoding="utf-8"), re.MULTILINE)
    return Kickoff(date.fromisoformat(start).isoformat())


def cancel_kickoff(result: Row) -> None:
    (DATA / result["file"]).unlink(missing_ok=True)


@effect(undo=cancel_kickoff, resource="'calendar:' + args.client_id", changes=["kickoff"])
def book_kickoff(client_id: str, day: date, *, operation_id: str) -> Row:
    """Put the kickoff in our own calendar, at 10:00 UTC for an hour. The client is not told."""
    path = event_of(client_id)
    if path.exists():
        raise Refused(f"{client_id} has a kickoff already")
    name = re.sub(r"([\\;,])", r"\\\1", known_client(client_id)["name"])
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Remit//Example consultancy//EN",
        "BEGIN:VEVENT",
        f"UID:{operation_id}",
        f"DTSTAMP:{datetime.now(UTC):%Y%m%dT%H%M%SZ}",
        f"DTSTART:{day:%Y%m%d}T100000Z",
        "DURATION:PT1H",
        f"SUMMARY:Kickoff with {name}",
        "END:VEVENT",
        "END:VCALENDAR",
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\r\n" for line in lines), encoding="utf-8", newline="")
    return {"file": path.relative_to(DATA).as_posix()}
