"""A notice in words."""

import os
from datetime import UTC, datetime
from urllib.parse import quote

from remit.model.notifications import NotificationBody

WANTED = {
    "approval": "an approval",
    "judgement": "a judgement",
    "review": "a review",
    "question": "an answer",
    "task": "a task done",
    "unknown-outcome": "an unknown outcome settled",
    "escalation": "a decision on a failure",
    "publication": "a new version approved",
}


def headline(notice: NotificationBody) -> str:
    who = notice.role or "an operator"
    if notice.event == "incident":
        return _one_line(f"Incident in {notice.spec}, for {who}: {notice.kind}")
    if notice.event == "handoff":
        return _one_line(f"{notice.spec} ended ({notice.kind}) and is handed to {who}")
    asked = f"{notice.spec} needs {WANTED[notice.kind]} from {who}" + (f": {notice.tool}" if notice.tool else "")
    return _one_line(f"No answer from {notice.overdue_role}. {asked}" if notice.overdue_role else asked)


def text(notice: NotificationBody) -> str:
    lines = [headline(notice)]
    if notice.run:
        lines.append(_one_line(f"Run: {notice.run}"))
    if notice.event != "handoff":
        lines.append(f"{'Incident' if notice.event == 'incident' else 'Request'}: {notice.about}")
    if notice.deadline is not None:
        lines.append(f"Deadline: {datetime.fromtimestamp(notice.deadline, UTC):%Y-%m-%d %H:%M} UTC")
    command = {"incident": "remit incidents", "handoff": "remit handoffs"}.get(notice.event, "remit inbox")
    return "\n".join([*lines, link(notice) or f"See it with: {command}"])


def link(notice: NotificationBody) -> str | None:
    origin = os.environ.get("REMIT_WEB_URL", "").strip().rstrip("/")
    if not origin:
        return None
    if notice.event == "incident":
        return f"{origin}/incidents"
    return f"{origin}/{'runs' if notice.event == 'handoff' else 'requests'}/{quote(notice.about, safe='')}"


def _one_line(words: str) -> str:
    return "".join(character if character.isprintable() else " " for character in words)
