"""A record outlives the gate that wrote it."""

import json

import pytest

from remit.audit import verify_ledger
from remit.gate import REVISION, decision
from tests.support.audited import number_of, rewrite

ABSENT = object()


def renumber(driver, run_id, *revisions, change=lambda decisions, events: None):
    """The run's three decisions ask about the refund, allow it, and allow the email."""

    def renumbered(events):
        decisions = [body for kind, body in events if kind == "decision"]
        for body, revision in zip(decisions, revisions, strict=True):
            body["revision"] = revision
            if revision is ABSENT:
                del body["revision"]
        change(decisions, events)

    rewrite(driver, run_id, renumbered, sign=True)


def located(findings):
    return [(finding.entry, finding.problem) for finding in findings]


@pytest.fixture
def stricter_gate(approved, monkeypatch):
    """From here on the gate denies the email that it allowed. Returns the finding that this leads to."""
    decide = decision.decide

    def stricter(contract, call, *rest):
        ruled = decide(contract, call, *rest)
        return ruled.model_copy(update={"decision": "deny"}) if call.tool == "send_email" else ruled

    monkeypatch.setattr(decision, "decide", stricter)
    return "it records `allow`, but on its grounds the gate says `deny`"


def test_each_decision_names_the_gates_revision(driver, approved):
    assert [body["revision"] for body in driver.entries(approved, "decision")] == [REVISION] * 3


@pytest.mark.parametrize("revision", [ABSENT, REVISION - 1])
def test_an_earlier_ruling_that_differs_is_listed_and_verifies(driver, approved, stricter_gate, remit, revision):
    renumber(driver, approved, *[revision] * 3)
    entry, export = number_of(driver, approved, "decision", 2), driver.shop.root / "run.json"
    export.write_text(json.dumps(remit("audit", "export", approved).json))

    for source in ([], [export]):
        found = remit("audit", "verify", *source, "--json")
        assert (found.code, found.json["findings"]) == (0, [])
        assert found.json["earlier_rules"] == [{"run": approved, "entry": entry, "problem": stricter_gate}]
    listed, verdict = remit("audit", "verify").out.splitlines()
    assert listed == f"decided under earlier rules: run {approved}, entry {entry}: {stricter_gate}"
    assert verdict.endswith("3 decisions recomputed, 1 decided under earlier rules.")


def test_a_run_that_spans_an_upgrade_has_nothing_listed_where_the_rulings_agree(driver, approved):
    renumber(driver, approved, ABSENT, REVISION, REVISION)

    audit = verify_ledger(driver.deps.ledger)

    assert (audit.findings, audit.earlier_rules, audit.recomputed) == ([], [], 3)


@pytest.mark.parametrize(
    ("revisions", "words"),
    [
        ([ABSENT, ABSENT, REVISION], None),
        ([REVISION, REVISION, ABSENT], f"revision 1 of the gate, after a decision by revision {REVISION}"),
        ([1, REVISION, 1], f"revision 1 of the gate, after a decision by revision {REVISION}"),
        ([1, 1, REVISION + 1], f"this release has {REVISION}"),
        *(([1, 1, odd], "no possible revision") for odd in (0, True, 1.0, "1", None)),
    ],
)
def test_no_other_revision_excuses_a_ruling(driver, approved, stricter_gate, revisions, words):
    renumber(driver, approved, *revisions)
    entry = number_of(driver, approved, "decision", 2)

    audit = verify_ledger(driver.deps.ledger)

    *about_revision, ruling = located(audit.findings)
    assert (ruling, audit.earlier_rules) == ((entry, stricter_gate), [])
    assert [(number, words in problem) for number, problem in about_revision] == ([(entry, True)] if words else [])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda decisions, events: decisions[1].update(votes=[]), "without the approval of finance"),
        (lambda decisions, events: decisions[2]["gate"].update(decision="deny"), "allows a call that was denied"),
        (lambda decisions, events: events.remove(("decision", decisions[2])), "sent without an allow"),
        (lambda decisions, events: decisions[2]["grounds"][0].update(edition="0"), "not decided under the contracts"),
        (lambda decisions, events: decisions[2]["gate"]["args"].update(to="eve@example.com"), "`args` of operation"),
    ],
)
def test_every_other_check_applies_to_an_earlier_revision(driver, approved, change, words):
    renumber(driver, approved, ABSENT, ABSENT, ABSENT, change=change)

    (finding,) = verify_ledger(driver.deps.ledger).findings

    assert words in finding.problem


def test_the_revision_of_a_signed_record_cannot_be_lowered_without_the_key(driver, approved):
    def lower(events):
        for _, body in events:
            body.pop("revision", None)

    rewrite(driver, approved, lower, sign=False)

    assert "rewritten" in verify_ledger(driver.deps.ledger).findings[0].problem
