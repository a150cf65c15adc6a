import json
import re
import shlex
from pathlib import Path

from remit.model.events import ModelUsed
from remit.runtime.core.transaction import transaction
from tests.support.governed import SPEC, cap, govern, remit
from tests.support.shop_project import call

PAGE = Path(__file__).parents[2] / "docs" / "governance.md"
SCENARIOS = """
inputs: {order_id: A1, amount: 30}
facts: {order: {status: shipped, total: 50}, refunds: {total: 0}, emails: []}
scenarios:
  - {name: Not before delivery, unmet: The order is delivered}
  - {name: Wishful, ready: true}
"""


def docket(shop):
    done = remit(shop, "docket", "refund", "--json")
    assert done.code == 0, done.err
    return done.json


def test_the_docket_is_derived_from_the_contract_and_the_ledger(shop_files, driver):
    shop_files.change(SPEC, "# Give", "---\nowner: support\nexpires: 2999-01-01\n---\n# Give")
    shop_files.add("specs/refund.test.yaml", SCENARIOS)
    version = govern(shop_files)
    run = driver.run(script=[call("[click](http://x) <b>")])
    with transaction(driver.deps, run.id) as tx:
        for seconds in (1, 2, 9):
            tx.record(ModelUsed(model="test:one", input_tokens=10, output_tokens=5, dollars=0.5, seconds=seconds))

    found = docket(shop_files)
    assert (found["owner"], found["expires"], found["runs"]) == ("support", "2999-01-01", {"failure": 1})
    assert [(one["version"], one["author"], one["decided_by"]) for one in found["versions"]] == [
        (version, "sam", "rita")
    ]
    extents = {one["name"]: one["extent"] for one in found["latitudes"]}
    assert [name for name in extents if extents[name] == "none"] == ["goal", "planning", "delegation"]
    assert (len(extents), set(extents.values())) == (10, {"none", "bounded"})
    refund, email, _ = found["surfaces"]
    assert "1 of finance" in refund["approval"][0] and "looked up" in refund["recovery"]
    assert (email["reversibility"], email["approval"]) == ("irreversible", ["none"])
    assert [(one["name"], one["passed"]) for one in found["trials"]] == [
        ("Not before delivery", True),
        ("Wishful", False),
    ]
    assert any("`send_email` has no lookup" in risk for risk in found["residual_risks"])
    (cost,) = found["models"]
    assert [cost[name] for name in ("tokens", "dollars", "median_seconds", "p95_seconds")] == [45, 1.5, 2, 9]

    written = remit(shop_files, "docket", "refund").out
    assert "authorised by rita" in written and "Forbidden action" in written
    assert not re.search(r"(?<!\\)[\[<]", re.sub("`[^`]*`", "", written))

    cap(shop_files, 100, 500)
    edited = docket(shop_files)
    assert (edited["version"], [one["passed"] for one in edited["trials"]]) == (version, [False])


def test_a_looser_contract_shows_open_latitudes_and_its_residual_risks(shop_files):
    shop_files.change(SPEC, "email the customer", "email anyone")
    shop_files.change(SPEC, "1. Pay the amount back.", "1. Sort it out.")
    shop_files.change(SPEC, "Always:\n", "Assume:\n- The order is on file.\n\nAlways:\n- No money has gone back.\n")
    shop_files.change("tools.py", "    predicts={", "    # predicts={")
    found = docket(shop_files)
    assert [one["name"] for one in found["latitudes"] if one["extent"] == "open"] == ["planning", "parameters", "time"]
    risks = " ".join(found["residual_risks"])
    assert "issue_refund is detected and not prevented" in risks and "Assumed and not proved" in risks


def test_only_trials_of_this_text_are_evidence(shop_files, driver):
    edition = driver.deps.project.contract("refund").edition
    for name, tried, violations in [("a", edition, 0), ("b", edition, 2), ("c", "another", 0)]:
        folder = shop_files.root / ".remit" / "trials" / name
        folder.mkdir(parents=True)
        arm = {"executor": "scripted", "episodes": 8, "completion": 1, "violations": {"high": violations}}
        (folder / "plan.json").write_text(json.dumps({"contracts": {"refund": tried}}))
        (folder / "summary.json").write_text(
            json.dumps({"arms": [arm | {"condition": c} for c in ("prompt", "contract")]})
        )
    assert [(one["name"][0], one["passed"]) for one in docket(shop_files)["trials"]] == [("a", True), ("b", False)]


def test_the_commands_in_the_manual_exit_as_it_says(shop_files):
    text = PAGE.read_text()
    shop_files.change("remit.yaml", "roles:\n", re.search(r"```yaml\n(.*?)```", text, re.DOTALL)[1])
    commands = re.findall(r"^remit (.+?) +# exit (\d)$", text, re.MULTILINE)
    assert len(commands) == 13
    for command, code in commands:
        if "REQUEST" in command:
            command = command.replace("REQUEST", remit(shop_files, "inbox", "--json").json[0]["id"])
        assert remit(shop_files, *shlex.split(command)).code == int(code), command
