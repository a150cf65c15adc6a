"""The YAML at the top of a spec."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from remit.language.approvers import role_named
from remit.language.cron import check_cron
from remit.language.document import Document
from remit.language.draft import Draft
from remit.language.mistakes import Mistake, Place, one_of, quote, suggest
from remit.language.strict_yaml import Node, read_yaml, typed_value, unknown_key
from remit.model.contract import Schedule
from remit.model.executor import FORMS, ExecutorRef

RISKS = ("low", "medium", "high")
KINDS = ("job", "conversation")


def read_front_matter(draft: Draft, document: Document, file: str) -> dict[str, Any]:
    """Fields of the contract. Read it last: a schedule is checked against the spec's inputs."""
    readers: dict[str, tuple[str, Callable[[Node], Any]]] = {
        "owner": ("owner", lambda node: role_named(node.text(), draft.settings)),
        "started_by": ("started_by", lambda node: _roles(draft, node)),
        "risk": ("risk", _risk),
        "expires": ("expires", a_date),
        "executor": ("executor", _executor),
        "schedule": ("schedule", lambda node: _schedule(draft, node)),
        "language": ("language", _language),
        "review": ("review_share", _share),
        "standalone": ("standalone", Node.flag),
        "kind": ("kind", _kind),
    }
    fields: dict[str, Any] = {}
    with draft.report.at(Place(file, document.front_matter_line)):
        entries = read_yaml(document.front_matter, file, draft.report, document.front_matter_line).entries()
        for name, node in entries.items():
            with draft.report.at(node.place):
                if name not in readers:
                    raise unknown_key(name, node, readers)
                fields[readers[name][0]] = readers[name][1](node)
        if fields.get("review_share") and "owner" not in entries:
            message = "`review` sends runs to the spec's owner, and it has none"
            raise Mistake("missing-key", message, "add `owner: ROLE`", entries["review"].place)
        if fields.get("standalone") is False and "schedule" in entries:
            message = "only a parent starts this spec, so its schedule never could"
            help = "put the schedule on the parent, or remove `standalone: false`"
            raise Mistake("bad-value", message, help, entries["schedule"].place)
    return fields


def _roles(draft: Draft, node: Node) -> tuple[str, ...]:
    if not node.items():
        raise node.wrong("at least one role", "name the roles, or remove `started_by` to let anyone start it")
    names = [name.strip() for item in node.items() for name in item.text().split(",")]
    return tuple(dict.fromkeys(role_named(name, draft.settings) for name in names))


def _risk(node: Node) -> str:
    if node.text().casefold() not in RISKS:
        raise node.wrong("low, medium or high", one_of(node.text(), RISKS))
    return node.text().casefold()


def _kind(node: Node) -> str:
    if node.text().casefold() not in KINDS:
        raise node.wrong("job or conversation", one_of(node.text(), KINDS))
    return node.text().casefold()


def a_date(node: Node) -> date:
    try:
        return date.fromisoformat(node.text())
    except ValueError:
        raise node.wrong("a date", "write it as year-month-day, like `2030-01-31`") from None


def _executor(node: Node) -> ExecutorRef:
    kind, colon, rest = node.text().partition(":")
    if not (executor := ExecutorRef(kind.casefold() + colon + rest)).is_valid or executor.is_observed:
        raise node.wrong("an executor", one_of(node.text(), FORMS))
    return executor


def _language(node: Node) -> int:
    if node.text() != "1":
        raise node.wrong("language 1", "this version of Remit reads only `language: 1`")
    return 1


def _share(node: Node) -> float:
    match = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?) ?%|(0(?:\.[0-9]+)?)", node.text())
    share = (float(match[1]) / 100 if match[1] else float(match[2])) if match else -1
    if not 0 <= share <= 1:
        raise node.wrong("a share from 0% to 100%", "write it like `review: 10%`")
    return round(share, 10)


@cache
def _timezones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() - {"localtime"}}


def timezone(node: Node) -> str:
    name = node.text()
    if name != "UTC" and name.casefold() not in _timezones():
        help = suggest(name, _timezones().values(), "use an IANA name, like `Europe/London`")
        raise Mistake("unknown-timezone", f"{quote(name)} is not a time zone", help, node.place)
    return name if name == "UTC" else _timezones()[name.casefold()]


def _schedule(draft: Draft, node: Node) -> Schedule:
    fields = node.fields(("cron", "timezone", "inputs"), "cron")
    given = fields["inputs"].entries() if "inputs" in fields else {}
    inputs = {}
    for name, value in given.items():
        if name not in draft.inputs:
            message = f"this spec has no input {quote(name)}"
            raise Mistake("unknown-input", message, one_of(name, draft.inputs), value.place)
        kind = draft.inputs[name].type
        inputs[name] = value.data(typed_value if (kind.item or kind).kind in ("number", "integer", "boolean") else str)
    for name, declared in draft.inputs.items():
        if declared.presence == "required" and name not in given:
            message = f"a scheduled run would lack the input `{name}`"
            raise Mistake("missing-input", message, "add it under the schedule's `inputs:`, or give it a default")
    return Schedule(
        cron=check_cron(fields["cron"]),
        timezone=timezone(fields["timezone"]) if "timezone" in fields else None,
        inputs=inputs,
    )
