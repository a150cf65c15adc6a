"""How nested steps, timers and clean-up appear in the commands, the pages and the reports."""

import re
import time
from datetime import datetime

import pytest

from remit.cli.trace import Trace
from remit.service.caller import Caller
from tests.support import command_line
from tests.support.governed import govern, publish
from tests.support.rules import rule, write_rules
from tests.support.web import Web

STEPS = ("If `inputs.amount > 50`:\n   1. Grant.\n   2. Wait 8 hours.", "Otherwise, tell.")


def asleep(driver):
    run = driver.start(spec="top", inputs={})
    driver.go_on(run, lambda move: move.wait > 0)
    return run


def test_show_nests_the_steps_and_says_when_the_timer_ends(bank, driver):
    bank.spec("top", *STEPS, cleanup=["Revoke."])
    run = asleep(driver)

    steps = command_line.call(bank.root, "show", run, "--json").json["steps"]
    lines = command_line.call(bank.root, "show", run).out.splitlines()

    assert [(step["label"], step["depth"], step["cleanup"]) for step in steps] == [
        *(("1", 0, False), ("1.1", 1, False), ("1.2", 1, False), ("2", 0, False), ("3", 0, True))
    ]
    assert datetime.fromisoformat(steps[2]["ends_at"]).timestamp() == pytest.approx(time.time() + 8 * 3600, abs=60)
    assert any(line.startswith("running       1.2. Wait 8 hours. (ends in 8 h, at ") for line in lines)
    assert lines[lines.index("pending     3. Revoke.") - 1].strip() == "Whatever happens:"
    driver.cancel(run)
    assert [step.ends_at for step in driver.advance(run).steps] == [None] * 5


def test_the_trace_and_a_replay_cover_the_clean_up(bank, driver):
    bank.spec("top", *STEPS, cleanup=["Revoke."])
    run = asleep(driver)
    trace = Trace(Caller(driver.deps, None, "sam", "test", operator=True, direct=True), run)
    driver.advance(run)

    told = [(line.label, line.text) for line in trace.news()]

    assert ("step", "1.2. Wait 8 hours.") in told and ("skipped", "2. Otherwise, tell.") in told
    marks = [label for label, _ in told if label in ("timer", "clean-up", "committed", "cleaned up")]
    assert marks == ["committed", "timer", "clean-up", "committed", "cleaned up"]
    assert command_line.call(bank.root, "replay", "top", "--json").json["same"] == 2
    bank.spec("top", *STEPS, cleanup=["Revoke."], rules=["May not call `revoke`."])
    (denied,) = command_line.call(bank.root, "replay", "top", "--json").json["differences"]
    assert (denied["tool"], denied["now"]) == ("revoke", "deny")


@pytest.mark.parametrize("is_private", [False, True])
def test_the_end_of_a_timer_is_as_private_as_the_fact_behind_it(bank, shop_files, driver, is_private):
    shop_files.change("remit.yaml", "  due: {", f"  due: {{private: {str(is_private).lower()}, ")
    bank.set("due", "one")
    bank.spec("top", "Wait `size(due)` hours.", front="owner: desk")
    run, caller = asleep(driver), Caller(driver.deps, None, "lea", "web")

    (step,) = caller.withhold(caller.run(run))(driver.show(run)).steps

    assert (step.state, step.ends_at is None) == ("running", is_private)


def test_a_rule_of_the_organisation_that_holds_up_a_clean_up_needs_approval(bank, shop_files):
    bank.spec("top", "Grant.", cleanup=["Revoke."])
    rule(shop_files, "May not call `lock`.")
    govern(shop_files, "top")

    write_rules(shop_files, "May not call `lock`.", "May not call `revoke`.", file="other.spec")
    assert "clean-up of `top`" in command_line.call(bank.root, "diff", "company.spec", "other.spec").out
    (bank.root / "other.spec").rename(bank.root / "company.spec")
    assert publish(shop_files, "company").code == 4
    write_rules(shop_files, "May not call `lock`.", "May not call `grant`.")
    assert publish(shop_files, "company").code == 0


async def test_the_run_page_shows_the_steps(bank, shop, driver):
    bank.spec("top", *STEPS, cleanup=["Revoke."], front="owner: desk")
    run = asleep(driver)
    await shop.open(worker=False)
    browser = await Web(shop).browser("lea")

    page = (await browser.get(f"/runs/{run}")).text

    assert re.search(r'<li class="depth-1"><span>1.2. Wait 8 hours.\s*<small>Ends <time', page)
    assert "<h3>Whatever happens</h3>" in page and "Set the timer of step 1.2" in page
    driver.advance(run)
    later = await Web(shop).browser("lea")
    assert "Cleaned up" in (await later.get(f"/runs/{run}")).text
