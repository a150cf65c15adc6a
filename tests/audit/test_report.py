import csv
import time

import pytest

from remit.ledger import efforts
from tests.support.audited import sql
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

MINUTE, HOUR = 60, 3600


def about(seconds):
    """The clock is skipped forward, and also runs."""
    return pytest.approx(seconds, abs=25)


def opened(driver, run, by="ana"):
    with driver.deps.ledger.writing() as db:
        efforts.note_opened(db, run.waiting[0].id, by, time.time())


def test_rates_are_split_by_spec_version_and_executor(driver, remit):
    driver.run("A1")
    driver.run("A3")
    driver.run("A2", 400)
    driver.shop.change("specs/refund.spec", "$100.", "$99.")
    driver.reopen()
    driver.run("A4", script=[call("change_address", order_id="A4", email="x")])

    found = remit("report", "--json").json

    total = found["total"]
    assert (total["runs"], total["ended"], total["completed"]) == (4, 3, 1)
    assert (total["completion_rate"], total["violation_rate"], total["blocked_attempt_rate"]) == (0.333333, 0, 0.25)
    assert [row["runs"] for row in found["by_version"]] == [3, 1]
    assert [(row["executor"], row["completed"]) for row in found["by_executor"]] == [("script", 0), ("steps", 1)]
    assert total["gate_seconds"] > 0
    assert "refund 4 3 1 (33.3%) 0 0 (0.0%) 1 (25.0%)" in remit("report").words
    assert (
        remit("report", "--since", "2999-01-01").out
        == remit("report", "--spec", "x").out
        == "There are no such runs.\n"
    )
    assert remit("report", "--before", "2999-01-01", "--json").json["total"]["runs"] == 4


def test_handling_runs_from_the_first_look_and_is_apart_from_waiting(driver, remit):
    run = driver.run("A2", 400)
    opened(driver, run, "ben")
    driver.skip(2 * HOUR)
    opened(driver, run)
    driver.skip(2 * MINUTE)
    opened(driver, run)
    driver.skip(3 * MINUTE)
    driver.decide(run, "approve")

    total = remit("report", "--json").json["total"]

    assert total["handling_seconds_per_completed"] == about(5 * MINUTE)
    assert total["waiting_seconds_per_completed"] == about(2 * HOUR)


def test_handling_is_unknown_until_every_decision_is_timed(driver, remit):
    unseen, left_open = driver.run("A2", 400), driver.run("A4", 400)
    opened(driver, left_open)
    driver.skip(5 * HOUR)
    for run in (unseen, left_open):
        driver.decide(run, "approve")
    assert "0 of 2 unknown" in remit("report").words

    assert remit("effort", unseen.waiting[0].id, "90s", "--as", "ben").code == 1
    assert remit("effort", unseen.waiting[0].id, "soon", "--as", "ana").code == 2
    remit("effort", unseen.waiting[0].id, "90s", "--as", "Ana")
    total = remit("report", "--json").json["total"]
    assert (total["handling_seconds_known"], total["handling_seconds_per_completed"]) == (90, None)

    remit("effort", left_open.waiting[0].id, "30s", "--as", "ana")
    remit("effort", "refund", "1 hour", "--as", "sam")
    total = remit("report", "--json").json["total"]
    assert (total["handling_seconds_per_completed"], total["people_seconds_per_completed"]) == (60, 1860)


def test_the_trend_spreads_authoring_over_the_runs_so_far(driver, remit, monkeypatch):
    monkeypatch.setattr("remit.reports.report.FIRST_COHORT", 1)
    for order in ("A1", "A2", "A4", "A5"):
        driver.run(order)
    remit("effort", "refund", "2 hours", "--as", "sam")

    trend = remit("report", "--json").json["trend"]

    assert [(one["first"], one["last"], one["people_seconds_per_completed_so_far"]) for one in trend] == [
        (1, 1, 2 * HOUR),
        (2, 2, HOUR),
        (3, 4, HOUR / 2),
    ]


def test_an_unknown_outcome_is_timed_to_its_settling(driver, remit):
    driver.shop.fault("send_email", "fail after")
    run = driver.run()
    assert remit("report", "--json").json["total"]["still_unknown"] == 1
    driver.skip(HOUR)
    driver.decide(run, "happened")

    total = remit("report", "--json").json["total"]

    assert (total["unknown_outcomes"], total["still_unknown"]) == (1, 0)
    assert (total["unknown_detect_seconds"], total["unknown_recover_seconds"]) == (about(0), about(HOUR))


def test_a_violation_is_timed_from_its_effect_to_the_end_of_the_run(driver, remit):
    run_id = driver.start()
    driver.advance(run_id, to="check")
    driver.shop.sql("update orders set total = 1")
    driver.skip(10 * MINUTE)
    run = driver.advance(run_id)
    driver.skip(HOUR)
    driver.decide(run, "undo")

    total = remit("report", "--json").json["total"]

    assert total["violation_rate"] == 1
    assert (total["violation_detect_seconds"], total["violation_recover_seconds"]) == (about(10 * MINUTE), about(HOUR))


def test_csv_holds_no_formula(driver, remit):
    driver.run()
    sql(driver, "update remit_runs set spec = :spec, executor = '@x'", spec='=HYPERLINK("a",1)')

    rows = list(csv.DictReader(remit("report", "--csv").out.splitlines()))

    assert [row["group"] for row in rows] == ["total", "spec", "version", "executor", "trend"]
    assert (rows[3]["spec"], rows[3]["executor"], rows[3]["completion_rate"]) == ('\'=HYPERLINK("a",1)', "'@x", "1.0")
    assert rows[0]["authoring_seconds"] == ""
