"""`remit check --open-runs`. Whether a tool takes a call is in test_changed_tools.py."""

from unittest.mock import Mock

from sqlalchemy import event

from remit.errors import UsageError
from remit.executors.model import ModelExecutor
from remit.reports.stranding import survey
from tests.support.command_line import call as remit
from tests.support.shop_project import call

ASK = "Ask desk to check."
NO_PAY = ("tools.py", "def pay(", "def settle(")


def reasons(driver):
    return {run.run: [reason.text for reason in run.reasons] for run in survey(driver.deps).stranded}


def test_it_names_each_run_and_why_and_changes_nothing(bank, driver):
    bank.spec("top", ASK, "If `inputs.amount > 50`, pay.", "Tell.")
    large, small = bank.run(), bank.run(inputs={"amount": 5})
    assert remit(bank.root, "check", "--open-runs").code == 0
    bank.need_note()
    bank.edit("remit.yaml", "roles:", "publishing: {approver: finance}\nroles:")
    before = driver.read(lambda db: list(db.connection.iterdump())) if driver.deps.ledger._sqlite else None

    told, as_json = remit(bank.root, "check", "--open-runs"), remit(bank.root, "check", "--open-runs", "--json")

    assert (told.code, as_json.code, small.id in told.out) == (1, 1, False)
    assert f"stranded: {large.id} (`top`, version {large.version[:12]}) `pay`, for step 2: `note` is miss" in told.words
    assert as_json.json["open_runs"]["checked"] == 2
    assert [(one["run"], one["reasons"][0]["name"]) for one in as_json.json["open_runs"]["stranded"]] == [
        (large.id, "pay")
    ]
    assert before is None or driver.read(lambda db: list(db.connection.iterdump())) == before


def test_it_makes_no_ledger(shop_files):
    told = remit(shop_files.root, "check", "--open-runs")
    assert (told.code, (shop_files.root / ".remit").exists()) == (0, False)


def test_a_spec_that_no_longer_compiles_does_not_hide_its_runs(bank):
    bank.spec("top", ASK, "Pay.")
    run = bank.run()
    bank.edit(*NO_PAY)
    told = remit(bank.root, "check", "--open-runs")
    assert (told.code, f"stranded: {run.id}" in told.out) == (3, True)


def test_only_what_is_still_to_come_counts(bank, driver):
    bank.spec("one", "Pay.")
    bank.spec("top", ASK, "Run [One](one.spec).", ASK, "Tell.")
    early, late = bank.run(), bank.run()
    driver.decide(late, "approve", "lea")
    scripted = driver.run(spec="one", inputs={}, executor="human")
    bank.deploy(*NO_PAY)

    assert reasons(driver) == {
        early.id: ["in `one`, not yet started, `pay`, for step 1: it is gone"],
        scripted.id: ["`pay`, for its executor's calls: it is gone"],
    }
    assert [one.run for one in survey(driver.deps, ["top"]).stranded] == [early.id]


def test_a_script_is_held_to_its_own_calls(bank, driver):
    bank.spec("top", ASK, "Do the rest.")
    pays = bank.run(script=[call("pay", account="A", amount=1)])
    bank.run(script=[call("tell", text="hi")])
    bank.deploy(*NO_PAY)
    assert reasons(driver) == {pays.id: ["`pay`, for its script: it is gone"]}


def test_roles_must_have_enough_people_for_what_is_pending_and_to_come(bank, driver):
    rule = "Must ask 2 of finance before they call `pay`."
    bank.spec("top", ASK, "Pay.", rules=[rule], front="started_by: clerks")
    early, late = bank.run(), driver.decide(driver.decide(bank.run(), "approve", "lea"), "approve", "ana")

    for old, new, *whys in [
        ("finance: [ana, bo]", "finance: [ana, cy]", None, None),
        ("finance: [ana, bo]", "finance: [ana, sam]", "approve `pay`, for step 2", "decide its open approval"),
        ("desk: [lea]", "counter: [lea]", "decide its open task", None),
        ("clerks: [sam]", "clerks: [cy]", "no longer in clerks", "no longer in clerks"),
    ]:
        bank.deploy("remit.yaml", old, new)
        found = reasons(driver)
        for run, why in zip((early, late), whys, strict=True):
            assert why in found[run.id][0] if why else run.id not in found
        bank.edit("remit.yaml", new, old)


def test_the_script_of_a_child_to_come_and_a_model_must_be_there(bank, driver, monkeypatch):
    monkeypatch.setattr(ModelExecutor, "check", lambda _: None)
    bank.set("lines.json", '{"done": "ok"}')
    bank.spec("one", "Do it.", front="executor: script:lines.json")
    bank.spec("top", ASK, "Run [One](one.spec).", "Do the rest.")
    run = bank.run(executor="model:anthropic:claude-sonnet-5-5")
    assert reasons(driver) == {}
    (bank.root / "lines.json").unlink()
    monkeypatch.setattr(ModelExecutor, "check", Mock(side_effect=UsageError("it needs a key")))

    model, script = reasons(driver)[run.id]

    assert model == "it needs a key"
    assert "lines.json" in script


def test_more_runs_take_no_more_queries(bank, driver):
    bank.spec("top", "Grant.", ASK, "Pay.")

    def queries(more):
        for _ in range(more):
            bank.run()
        made, deps = [], driver.reopen()
        event.listen(deps.ledger.engine, "before_cursor_execute", lambda *_: made.append(1))
        survey(deps)
        return len(made)

    assert queries(1) == queries(3) > 0
