import re
from pathlib import Path
from random import Random, SystemRandom

import pytest
import yaml

from remit.model.base import digest
from remit.reports import advice, suggestions
from remit.runtime.handlers.finish import is_sampled
from tests.support.governed import SPEC, cap, remit
from tests.support.shop_project import call

PAGE = Path(__file__).parents[2] / "docs" / "review.md"
FRONT = "---\n{}\n---\n# Give"
NO_EMAIL = [
    ("- The customer has heard.\n", ""),
    ("2. Write to the customer.\n", ""),
    ("- May email the customer, without approval.\n", ""),
]
READS_ONLY = [
    *NO_EMAIL,
    ("1. Pay the amount back.", "1. Find out what happened."),
    ("- May refund up to $100.\n- May refund up to $1,000, with approval from finance.\n", ""),
    ("- May tag the order.\n", ""),
    ("- The amount has gone back.", "- The cause is found (judged by finance)."),
]
BY_A_MODEL = [
    ("- The amount has gone back.", "- The amount has gone back.\n- The tone is kind (judged by a model)."),
    ("Limits:\n", "Limits:\n- Provisional results are accepted.\n"),
]
# The worked cases of the manual: its words for a spec, and the edits that make the shop's refund into that.
SPECS = {
    "A refund and an email, as fixed steps": [],
    "A refund that can be undone, and no email": NO_EMAIL,
    "That refund, at `risk: high`": [*NO_EMAIL, ("# Give", FRONT.format("risk: high"))],
    "That refund, accepted on a model's judgement": [*NO_EMAIL, *BY_A_MODEL],
    "A refund and an email, accepted on a model's judgement": BY_A_MODEL,
    "An inquiry that only reads, judged by finance": READS_ONLY,
}
CASES = re.findall(r"^\| \d+ \| (.+) \| (.+) \| (.+) \|$", PAGE.read_text(), re.MULTILINE)


def advise(shop, *flags):
    done = remit(shop, "advise", "refund", *flags, "--json")
    assert done.code == 0, done.err
    return done.json


def afresh(shop):
    shop.sql("delete from refunds")


@pytest.fixture
def few(monkeypatch):
    for name in ("ENOUGH_RUNS", "ENOUGH_APPROVALS"):
        monkeypatch.setattr(suggestions, name, 3)
    for name in ("ENOUGH_RUNS", "ENOUGH_REVIEWS"):
        monkeypatch.setattr(advice, name, 3)


def test_the_ten_worked_cases_cover_every_recommendation():
    assert (len(CASES), {case[2] for case in CASES}) == (10, set(advice.MEANINGS))


@pytest.mark.parametrize(("spec", "flags", "expected"), CASES, ids=range(1, len(CASES) + 1))
def test_a_worked_case(shop_files, spec, flags, expected):
    for old, new in SPECS[spec]:
        shop_files.change(SPEC, old, new)
    found = advise(shop_files, *re.findall(r"--[a-z-]+", flags))
    assert found["recommendation"] == expected, found["reasons"]


def test_runs_that_take_one_path_are_offered_as_steps_that_work(shop_files, driver, few):
    shop_files.change(SPEC, "1. Pay the amount back.\n2. Write to the customer.", "1. Sort it out.")
    assert advise(shop_files)["recommendation"] == "staged"
    ((email,),) = shop_files.sql("select email from orders where id = 'A1'")
    for amount in (10, 20, 30):
        write = call("send_email", order_id="A1", to=email, body='It is "done".')
        driver.run(amount=amount, script=[call("issue_refund", order_id="A1", amount=amount), write])
        afresh(shop_files)
    before = (shop_files.root / SPEC).read_text()
    found = advise(shop_files)
    assert (found["recommendation"], found["answers"]["stable_path"]["source"]) == ("deterministic", "history")
    assert "One change to consider" in remit(shop_files, "advise", "refund").out
    assert (shop_files.root / SPEC).read_text() == before

    text = found["suggestion"]["text"]
    shop_files.change("remit.yaml", "steps:", text)
    shop_files.change(SPEC, "1. Sort it out.", "\n".join(f"1. {step}." for step in yaml.safe_load(text)["steps"]))
    driver.reopen()
    assert (driver.run(amount=42).verification, shop_files.refunds) == ("verified", [42])


def test_one_change_is_suggested_at_a_time_and_a_failure_comes_first(shop_files, driver, few):
    cap(shop_files, 100, 10)
    for _ in range(3):
        assert advise(shop_files)["suggestion"] is None
        driver.decide(driver.run(), "approve")
        afresh(shop_files)
    assert "All 3 approvals were granted" in advise(shop_files)["suggestion"]["evidence"]
    failed = [driver.run("nowhere").id for _ in range(3)]
    found = advise(shop_files)
    assert (found["suggestion"]["kind"], found["held_back"]) == ("failure", 1)
    assert set(found["suggestion"]["runs"]) == set(failed)
    driver.decide(driver.run(), "reject")
    assert advise(shop_files)["held_back"] == 0


def test_a_completed_run_is_reviewed_without_waiting_and_the_verdicts_count(shop_files, driver, few):
    shop_files.change(SPEC, "# Give", FRONT.format("owner: support\nreview: 100%"))
    driver.run("nowhere")
    for verb in ("approve", "reject", "reject"):
        run = driver.run()
        assert (run.state, run.waiting, run.needs_person) == ("completed", (), False)
        (review,) = driver.inbox
        assert (review.kind, review.role, review.run_id) == ("review", "support", run.id)
        assert remit(shop_files, verb, review.id, "--as", "ana").code == 1
        assert remit(shop_files, verb, review.id, "--as", "sue", "--reason", "too hasty").code == 0
        assert driver.show(run.id) == run
        afresh(shop_files)
    found = advise(shop_files)
    assert (found["recommendation"], found["suggestion"]["kind"]) == ("stop", "review")
    assert "2 of 3" in found["reasons"][0] and "too hasty" in found["suggestion"]["evidence"]
    assert remit(shop_files, "docket", "refund", "--json").json["reviews"] == {"right": 1, "wrong": 2}
    assert remit(shop_files, "audit", "verify").code == 0


def test_a_runs_id_does_not_decide_whether_it_is_sampled(shop_files, driver, monkeypatch):
    shop_files.change(SPEC, "# Give", FRONT.format("owner: support\nreview: 50%"))
    low, high = sorted(("a", "b", "c", "d", "e"), key=digest)[::4]
    for run_id, draw in ((low, 0.9), (high, 0.1)):
        monkeypatch.setattr(SystemRandom, "random", lambda _, draw=draw: draw)
        assert driver.run(id=run_id).state == "completed"
        afresh(shop_files)
    assert [review.run_id for review in driver.inbox] == [high]


def test_the_sample_is_about_the_stated_share(monkeypatch):
    monkeypatch.setattr(SystemRandom, "random", Random(1).random)
    sampled = [sum(is_sampled(share) for _ in range(2000)) for share in (0, 0.1, 1)]
    assert sampled == [0, pytest.approx(200, abs=40), 2000]
