"""What a release put on the record verifies and reads in this one, which still writes each of its fields."""

import json
import re
import time
from collections import defaultdict
from copy import deepcopy

import pytest

from remit.audit.exports import Export
from remit.audit.redaction import redacted
from remit.ledger import record
from remit.ledger.parts import ERASED, REDACTED, canonical, unpack
from remit.model import events
from remit.model.decisions import Abstain, Ask
from remit.runtime.commands import handoffs, steering
from remit.service import tokens
from tests.support import command_line
from tests.support.audited import mark_email, progress_of, sql
from tests.support.driver import person
from tests.support.shop_project import call
from tests.upgrades.recordings import HERE, RELEASE, give_known_key, keep, of_each_release, pack, paths
from tests.upgrades.situations import MODEL, MODELS_WORK, VERDICT, add_judged_goal

RECORDED = of_each_release("records")
each_release = pytest.mark.parametrize("release", RECORDED)
EVERY_STEP = """# Take every kind of step
## Where We Are
## Where We Need to Be
- `true`
## How We Get There
1. For each id in `['A1', 'A5']` where `id == 'A5'`, run [Refund](refund.spec) with order_id = `id`, amount = `30`.
2. Repeat [Nothing](nothing.spec) until `true`, at most 2 times.
3. Wait until `true`, at most 1 day.
"""
NOTHING = "# Do nothing\n## Where We Are\n## Where We Need to Be\n- `true`\n## How We Get There\n"


def remit(driver, *arguments, exits=0):
    result = command_line.call(driver.shop.root, *arguments)
    assert result.code == exits, result
    return result


def make_every_entry(driver, provider):
    shop = driver.shop
    shop.add("remit.yaml", "trust_signals: true\n")
    shop.add("specs/steps.spec", EVERY_STEP)
    shop.add("specs/nothing.spec", NOTHING)
    keys = [give_known_key(shop.root, 1)]

    asked = driver.run("A2", 400, id="approved")
    driver.signal(asked.id, "decision", "yes")
    remit(driver, "approve", asked.waiting[0].id, "--as", "sam", "--detach", exits=1)
    keys.append(give_known_key(shop.root))
    remit(driver, "audit", "key", "--replace", "--as", "olga")
    driver.reopen()
    driver.amend(asked.id, amount=300)
    shop.fault("issue_refund", "fail before")
    shop.fault("find_refund", "fail before")
    driver.decide(driver.advance(asked.id), "approve", to="dispatch")
    driver.skip(60)
    assert driver.advance(asked.id).state == "completed"

    undone = driver.advance(driver.start("A4", id="undone"), to="check")
    driver.admit(undone.id, "second")
    driver.advance(undone.id)
    driver.cancel(undone.id, undo=True)
    driver.advance(undone.id)

    by_hand = driver.start("A4", executor="human", id="by-hand")
    for proposal in (call("change_address", order_id="A4", email=""), Ask(text="Why?"), Abstain(text="No.")):
        steering.submit(driver.deps, by_hand, person("sue"), proposal)
    driver.decide(driver.advance(by_hand), "answer", text="Because.")
    handoffs.respond(driver.deps, by_hand, person("olga"), "accept")
    remit(driver, "acknowledge", remit(driver, "incidents", "--json").json[0]["id"], "--as", "olga")

    assert driver.run(spec="steps", inputs={}, id="steps").state == "completed"

    mark_email(shop, "to")
    add_judged_goal(shop)
    driver.reopen()
    provider.script(429, MODELS_WORK, "Done.", VERDICT, VERDICT)
    assert driver.run(executor=MODEL, id="sealed").state == "completed"
    assert driver.run("A4", id="erased").state == "completed"
    remit(driver, "audit", "erase", "erased", "--as", "olga")

    token = tokens.issue(driver.deps, person="ana", lifetime=3600)
    remit(driver, "token", "revoke", remit(driver, "token", "create", "ben", "--json").json["id"])
    remit(driver, "suspend", "refund", "--as", "olga")
    remit(driver, "resume", "refund", "--as", "olga")
    remit(driver, "effort", "refund", "45min", "--as", "sam")
    shop.add("remit.yaml", "publishing: {approver: finance}\n")
    publication = remit(driver, "publish", "refund", "--as", "ana", "--json", exits=4).json["id"]
    remit(driver, "approve", publication, "--as", "ana", exits=1)
    remit(driver, "approve", publication, "--as", "ben")
    return {"keys": keys, "token": token}


def fields_written(driver):
    """For each kind of entry in each chain, the sets of fields that its bodies have, at any depth."""
    found = defaultdict(set)
    for (chain,) in sql(driver, "select distinct run_id from remit_entries"):
        for entry in driver.read(record.entries, chain):
            kind = f"{entry.kind} of the project" if chain == record.PROJECT else entry.kind
            found[kind].add(frozenset(paths(json.loads(entry.body))))
    return found


def trusting(keys):
    return [word for key in keys for word in ("--public-key", key)]


@pytest.mark.postgres
@each_release
def test_its_ledger_verifies_and_reads(release, restore, driver):
    recorded = RECORDED[release]
    restore(recorded)

    audit = remit(driver, "audit", "verify", *trusting(recorded["keys"]), "--json").json

    assert (audit["entries"], audit["erased"] > 0) == (len(recorded["ledger"]["remit_entries"]), True)
    for run in recorded["ledger"]["remit_runs"]:
        assert remit(driver, "show", run["id"], "--json").json["state"] == run["state"]
        assert "admitted" in remit(driver, "show", run["id"], "--record").out
    for command in (["report"], ["docket", "refund"], ["replay", "refund"], ["versions", "refund"]):
        assert remit(driver, *command, "--json").json
    assert remit(driver, "audit", "export", "steps").json["runs"] == recorded["exports"]["steps"]["runs"]
    driver.skip(recorded["exports"]["steps"]["exported_at"] - time.time())
    assert tokens.identify(driver.deps, recorded["token"]).person == "ana"


@pytest.mark.postgres
@each_release
def test_its_sealed_record_can_be_erased(release, restore, driver):
    restore(RECORDED[release])
    assert "a1@example.com" in remit(driver, "audit", "export", "sealed", "--no-redact").out

    remit(driver, "audit", "erase", "sealed", "--as", "olga")

    assert "a1@example.com" not in remit(driver, "audit", "export", "sealed", "--no-redact").out
    remit(driver, "audit", "verify", *trusting(RECORDED[release]["keys"]))


@pytest.mark.postgres
def test_nothing_marked_survives_in_a_progress_that_was_migrated(restore, driver):
    recorded, said = deepcopy(RECORDED["0.1.0"]), "Wrote to a1@example.com"
    (row,) = (run for run in recorded["ledger"]["remit_runs"] if run["id"] == "sealed")
    flat, failure = json.loads(row["progress"]), {"cause": "tool failure", "reason": said}
    flat["judgements"]["1"]["reason"] = said
    pending = {"serial": 3, "proposal": {"kind": "call", "tool": "send_email", "args": {"to": said}}}
    texts = {"answers": [said], "account": said, "faults": [said], "action": pending}
    row["progress"] = json.dumps(flat | texts | {"trouble": failure, "ending": failure})
    restore(recorded)
    assert progress_of(driver, "sealed").count(said) == 7

    remit(driver, "audit", "erase", "sealed", "--as", "olga")

    left = progress_of(driver, "sealed")
    assert [clue for clue in ("a1@example.com", *flat["recent"], *flat["evidence"]) if clue in left] == []
    remit(driver, "audit", "verify", *trusting(recorded["keys"]))


@each_release
def test_its_exports_verify_anywhere(release, tmp_path):
    recorded, file = RECORDED[release], tmp_path / "run.json"
    for export in recorded["exports"].values():
        file.write_text(json.dumps(export))
        result = command_line.call(tmp_path, "audit", "verify", file, *trusting(recorded["keys"]), "--json")
        assert (result.code, result.json["findings"], result.json["runs"]) == (0, [], len(export["runs"]))


@each_release
def test_each_of_its_entries_parses_and_writes_back_the_same(release, restore, driver):
    restore(RECORDED[release])
    found = []
    for (chain,) in sql(driver, "select distinct run_id from remit_entries"):
        stored = driver.read(record.entries, chain)
        found += [*stored, *driver.read(redacted, stored)]
    for export in RECORDED[release]["exports"].values():
        for chain in (run.chain() for run in Export(**export).runs):
            found += [e.model_copy(update={"body": unpack(e.body, chain.pieces.get)}) for e in chain.entries]

    for entry in found:
        assert canonical(entry.event().model_dump(mode="json", exclude_unset=True, warnings=False)) == entry.body
    assert all(any(gone in entry.body for entry in found) for gone in (ERASED, REDACTED))


def test_each_kind_and_field_of_the_last_release_is_still_written(driver, provider):
    released = list(RECORDED.values())[-1]["fields"]

    make_every_entry(driver, provider)

    written = fields_written(driver)
    for kind, bodies in released.items():
        known = {field for body in bodies for field in body}
        assert {body & known for body in written[kind]} == set(map(frozenset, bodies)), kind


def documented_kinds(heading):
    table = (HERE.parents[1] / "docs/record.md").read_text().partition(f"| {heading} |")[2].partition("\n\n")[0]
    return {kind for row in table.splitlines()[2:] for kind in re.findall("`(.+?)`", row.split("|")[1])}


@pytest.mark.parametrize(("chain", "heading"), [("run", "Kinds"), ("project", "The project's kinds")])
def test_every_kind_is_documented(chain, heading):
    assert documented_kinds(heading) == {kind for of, kind in events.KINDS if of == chain}


def test_the_recording_has_every_documented_kind():
    documented = documented_kinds("Kinds")
    first = next(iter(RECORDED.values()))["fields"]
    of_runs = {kind for kind in first if not kind.endswith(" of the project")}
    assert (of_runs - documented, len(of_runs), len(first)) == (set(), 37, 47)


def test_record_entries(recording, driver, provider):
    made = make_every_entry(driver, provider)
    exports = {
        words: remit(driver, "audit", "export", *words.split()).json
        for words in ("approved", "steps", "sealed --no-redact", "sealed", "erased")
    }
    fields = {kind: sorted(map(sorted, bodies)) for kind, bodies in fields_written(driver).items()}
    keep(HERE / f"records/{RELEASE}.json.xz", pack(driver) | made | {"exports": exports, "fields": fields})
