"""An entry's body is read as its event, with data gone from it or not, and nothing else is."""

import pytest

from remit.ledger import record
from remit.ledger.parsing import MalformedEntry, parse_event
from remit.ledger.parts import ERASED, REDACTED
from remit.model import events

NOW = "2026-01-01T00:00:00Z"


def decision(path="revision", value=1):
    context = {"inputs": {"n": 1}, "now": NOW, "history": [{"tool": "t"}], "steps": {"1": 2}, "usage": {"0": "1.5"}}
    context |= {"principal": "sue", "closing": False}
    facts = {"order": {"value": 1, "error": None, "tool": "get", "args": {}, "at": NOW}}
    gate = {"tool": "t", "args": {}, "decision": "allow", "because": ["May t"], "forbidden": False}
    body = {
        "operation": "op",
        "call": {"kind": "call", "tool": "t", "args": {}},
        "gate": gate | {"approvers": [{"role": "finance", "count": 1}], "instead": [], "lines": [3]},
        "grounds": [{"edition": "e", "facts": facts, "context": context}],
        "obstacle": None,
        "votes": [{"person": "ana", "roles": [], "requester": False, "at": 1.5}],
        "decision": "allow",
    }
    place, (*above, last) = body, path.split(".")
    for key in above:
        place = place[int(key) if isinstance(place, list) else key]
    place[int(last) if isinstance(place, list) else last] = value
    return body


@pytest.mark.parametrize("gone", [ERASED, REDACTED])
@pytest.mark.parametrize("path", ["inputs", "steps", "usage", "usage.0", "history.0"])
def test_data_may_be_gone_unless_the_body_is_known_to_be_whole(path, gone):
    body = decision(f"grounds.0.context.{path}", gone)

    assert parse_event("run", "decision", body).as_json() == body
    with pytest.raises(MalformedEntry):
        parse_event("run", "decision", body, whole=True)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        *(("gate.lines.0", odd) for odd in ("1", 1.0, True, None)),
        *((path, ERASED) for path in ("gate", "decision", "votes.0", "grounds.0.context", "grounds.0.context.now")),
        ("gate.forbidden", 0),
        ("gate.approvers.0.count", "1"),
        ("gate.because", "May t"),
        ("votes.0.requester", "no"),
        ("grounds.0.context.now", 0),
        ("grounds.0.context.usage.0", 1.5),
        ("gate.extra", 1),
        ("call", {}),
    ],
)
def test_nothing_is_coerced_and_only_data_may_be_gone(path, value):
    with pytest.raises(MalformedEntry, match=f"well-formed `decision` entry: .*{path.partition('.')[0]}"):
        parse_event("run", "decision", decision(path, value))


@pytest.mark.parametrize(("kind", "body"), [("suspended", {}), ("new", {}), ("reset", []), ("reset", {})])
def test_what_no_release_wrote_is_refused(kind, body):
    with pytest.raises(MalformedEntry, match=kind):
        parse_event("run", kind, body)


def test_text_that_is_not_unicode_is_read_as_it_was_written():
    assert parse_event("run", "decision", decision("gate.because.0", "\ud800")).gate.because == ("\ud800",)


def test_an_event_shares_a_history_with_its_body():
    body = decision()

    (ground,) = parse_event("run", "decision", body).grounds

    assert ground.context.history[0] is body["grounds"][0]["context"]["history"][0]


def test_a_runs_events_are_read_from_the_ledger(driver):
    run = driver.run()

    first, *_, last = (record.Recorded(one.number, one.at, one.event()) for one in driver.read(record.entries, run.id))

    assert (first.number, first.event.inputs, last.event.state) == (1, run.inputs, "completed")
    assert driver.read(record.events_of, run.id, events.Exited) == [last.event]
