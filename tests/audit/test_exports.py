import copy
import json
import re

import pytest

from remit import RemitError
from remit.audit import export_run, read_export, verify_export
from remit.ledger.record import canonical, entry_hash
from tests.support import command_line
from tests.support.audited import add_process

pytestmark = pytest.mark.postgres


@pytest.fixture
def export(driver):
    """Of a process whose child had an approval."""
    add_process(driver.shop)
    run = driver.decide(driver.run(spec="settle"), "approve")
    return export_run(driver.deps.ledger, run.id)


@pytest.fixture
def check(export, tmp_path):
    def findings_in(changed):
        file = tmp_path / "export.json"
        file.write_text(changed if isinstance(changed, str) else json.dumps(changed))
        return verify_export(read_export(file), [export["public_key"]]).findings

    return findings_in


def test_an_export_verifies_anywhere_and_says_which_key_it_trusted(export, remit, tmp_path):
    file, key_file = tmp_path / "export.json", tmp_path / "key.txt"
    file.write_text(remit("audit", "export", export["run"]).out, encoding="utf-8-sig", newline="\r\n")
    key_file.write_text(remit("audit", "key").out.upper(), encoding="utf-8-sig")

    def elsewhere(*options):
        return command_line.call(tmp_path, "audit", "verify", file, *options)

    given = elsewhere("--public-key", key_file, "--json").json
    assert (given["ok"], given["key"], given["runs"], given["recomputed"]) == (True, "given", 2, 3)
    assert remit("audit", "verify", file, "--json").json["key"] == "project"
    assert (elsewhere().code, elsewhere().out, "--public-key" in elsewhere().err) == (2, "", True)
    assert [elsewhere("--public-key", key).code for key in ("ab" * 32, "abc", file)] == [1, 2, 2]
    assert not (tmp_path / ".remit").exists()


def test_a_childs_export_carries_its_ancestors_contracts(driver, export, check):
    child = export_run(driver.deps.ledger, export["runs"][1]["id"])

    assert (len(child["runs"]), len(child["contracts"]), check(child)) == (1, 2, [])


def test_the_approvers_name_changed_in_any_one_place_is_located(export, check):
    text = json.dumps(export)
    places = list(re.finditer('"ana"', text))
    assert len(places) >= 2

    for place in places:
        (finding,) = check(f'{text[: place.start()]}"eve"{text[place.end() :]}')
        assert '"ana"' in json.dumps(export["runs"][1]["entries"][finding.entry - 1])


def test_changed_deleted_reordered_and_truncated_entries_are_located(export, check):
    def rehash(run):
        run["entries"][2]["at"] += 1
        last = ""
        for e in run["entries"]:
            last = e["hash"] = entry_hash(last, run["id"], e["number"], e["at"], e["kind"], canonical(e["body"]))
        run["head"]["hash"] = last

    def cut_with_its_head(run):
        del run["entries"][6:]
        run["head"] |= {"length": 6, "hash": run["entries"][-1]["hash"]}

    child = export["runs"][1]
    for change, entry in [
        (lambda run: run["entries"][3].update(kind="note"), 4),
        (lambda run: run["entries"].pop(3), 4),
        (lambda run: run["entries"].insert(3, run["entries"].pop(4)), 4),
        (lambda run: run["entries"].insert(3, run["entries"][3]), 4),
        (lambda run: run["entries"].pop(), child["head"]["length"]),
        (cut_with_its_head, 6),
        (rehash, child["head"]["length"]),
    ]:
        changed = copy.deepcopy(export)
        change(changed["runs"][1])
        assert check(changed)[0][:2] == (child["id"], entry)


def test_nothing_around_the_entries_can_be_changed_either(export, check):
    for change, words in [
        (lambda e: e["runs"].pop(), "its child"),
        (lambda e: e["runs"].pop(0), "deleted from its own export"),
        (lambda e: next(iter(e["contracts"].values())).update(rules=[]), "contract"),
        (lambda e: e["contracts"].clear(), "contract"),
        (lambda e: e.update(exported_at=1.0), "own signature"),
        (lambda e: e["runs"][0]["redacted"].append("0" * 64), "own signature"),
        (lambda e: e["runs"][1].update(entries=[], head={"length": 0, "hash": "", "signature": ""}), "gathered"),
    ]:
        changed = copy.deepcopy(export)
        change(changed)
        assert words in check(changed)[0].problem


def test_a_malformed_export_gets_a_message(export, check, remit, tmp_path):
    text = json.dumps(export)
    for broken, words in [
        ("", "line 1 column 0"),
        ("[]", "at the top"),
        (text[:-20], "not a sound export"),
        ("[" * 100_000, "not a sound export"),
        (text.replace('"name": "ana"', '"name": "eve", "name": "ana"'), "duplicate key"),
        (text.replace('"number": 2,', '"number": "2",'), "at runs.0.entries.1.number"),
        (text.replace('"number": 2,', '"number": NaN,'), "not a sound export"),
        (json.dumps(export | {"approved_by": "eve"}), "at approved_by"),
    ]:
        with pytest.raises(RemitError, match=words):
            check(broken)

    (tmp_path / "wide.json").write_text(text, encoding="utf-16")
    assert "UTF-8" in remit("audit", "verify", tmp_path / "wide.json").err
    assert remit("audit", "verify", tmp_path / "absent.json").code == remit("audit", "export", "absent").code == 2
