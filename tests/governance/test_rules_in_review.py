"""The organisation's rules, and `standalone`, as they are checked, shown, compared and published."""

import subprocess
from contextlib import closing

import pytest

from remit.errors import NotAllowed
from remit.project import Project
from remit.service import specs
from remit.service.caller import Caller
from tests.support.governed import SPEC, approve, govern, publish, remit
from tests.support.rules import ASK, BAN, FILE, NAMED, rule, write_rules
from tests.support.shop_project import call
from tests.support.web import Web

REFUND = ["-i", "order_id=A1", "-i", "amount=30"]


@pytest.fixture(autouse=True)
def without_its_invariant(shop_files):
    """`check` warns of it, and takes long to."""
    shop_files.change(SPEC, "Always:\n- No more goes back than was paid.\n", "")


def found(shop):
    with closing(Project(shop.root)) as project:
        return [(one.code, one.file) for one in project.check()[1]]


def publish_settings(shop):
    return remit(shop, "publish", "--settings", "--as", "sam", "--json")


def is_denied(driver):
    driver.reopen()
    run = driver.start()
    driver.advance(run, to="dispatch")
    denied = driver.entries(run, "decision")[0]["decision"] == "deny"
    if not denied:
        driver.cancel(run)
        driver.advance(run)
    return denied


def test_whatever_would_do_nothing_there_is_an_error_at_its_line(shop_files):
    rule(shop_files)
    lines = [
        "---", "risk: high", "---", "# Rules",
        "## Where We Need to Be", "- The order is on file.",
        "## How We Get There", "1. Pay the amount back.", "",
        "Permissions:", "- May tag the order.", f"- {BAN}", "",
        "Always:", "- The order is on file.", "",
        "Limits:", "- Finish within 1 day.", "- Provisional results are accepted.", "- At most 9 tokens.", "",
        "Failure:", "- Tool failure: fail.",
    ]  # fmt: skip
    (shop_files.root / FILE).write_text("\n".join(lines))
    errors = remit(shop_files, "check", "refund", "--json").json["diagnostics"]
    assert [(one["code"], one["line"]) for one in errors] == [
        ("misplaced-in-rules", line) for line in (2, 6, 8, 11, 15, 18, 19, 23)
    ]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (BAN, []),
        ("May not call issue_refund when `args.amount > 5 && args.amount < 2`.", [("dead-rule", FILE)]),
        ("Must ask 4 of finance before they call add_tag.", [("too-few-members", FILE)]),
        ("May not call send_email.", [("forbidden-step", SPEC)]),
        ("May not call add_tag when `inputs.region == 'eu'`.", [("missing-input", SPEC)]),
        ("May not call add_tag when `inputs.amount == 'all'`.", [("bad-input", SPEC)]),
        ("May not call add_tag when `inputs.amount > 5`.\n\nInputs:\n- amount: number", []),
        (f"{BAN}\n\nInputs:\n- amount: number", [("misplaced-in-rules", FILE)]),
        (f"{BAN}\n\nNever refund more than 500 dollars.", [("unenforced-rule", FILE)]),
    ],
)
def test_check_takes_the_rules_into_account(shop_files, sentence, expected):
    rule(shop_files, sentence)
    assert found(shop_files) == expected


def test_a_step_is_forbidden_by_its_constant_arguments(shop_files):
    shop_files.change(
        "remit.yaml", "  Pay the amount", "  Read on: {call: read_page, with: {number: 7}}\n  Pay the amount"
    )
    shop_files.change(SPEC, "2. Write", "2. Read on.\n3. Write")
    rule(shop_files, "May not call read_page when `args.number > 7`.")
    assert found(shop_files) == []
    write_rules(shop_files, "May not call read_page when `args.number > 6`.")
    assert found(shop_files) == [("forbidden-step", SPEC)]


def test_an_approval_in_the_rules_guards_an_invariant_and_adds_to_the_people_needed(shop_files):
    shop_files.add(SPEC, "\nAlways:\n- `size(emails) < 2`\n")
    assert found(shop_files) == [("unguarded-invariant", SPEC)]
    rule(shop_files, "Must ask finance before they email anyone.")
    assert found(shop_files) == []
    shop_files.change("remit.yaml", "roles:\n", "roles:\n  audit: [ana, ben, cy]\n")
    shop_files.add(FILE, "- Must ask 3 of audit before they call issue_refund.\n")
    assert found(shop_files) == [("too-few-members", SPEC)]


def test_the_rules_are_no_step_and_rules_names_one_spec_file(shop_files):
    rule(shop_files, BAN)
    shop_files.change(SPEC, "2. Write", "2. Run [Rules](../company.spec).\n3. Write")
    assert found(shop_files) == [("unknown-spec", SPEC)]
    (shop_files.root / FILE).unlink()
    assert ("unreadable-file", "remit.yaml") in found(shop_files)
    for value in ("", "[a.spec]", "remit.yaml"):
        shop_files.change("remit.yaml", NAMED, f"rules: {value}\n")
        assert ("bad-value", "remit.yaml") in found(shop_files)
        shop_files.change("remit.yaml", f"rules: {value}\n", NAMED)


def test_explain_the_graph_the_docket_and_the_page_show_the_rules(shop_files, driver):
    rule(shop_files, "Must ask support before they email anyone.", limits=["At most 9 proposals."])
    explained = remit(shop_files, "explain", "refund").words
    assert "require approval from support for send_email (irreversible) (company.spec:4)" in explained
    assert "after 9 proposals" in remit(shop_files, "explain", "company").words
    drawn = remit(shop_files, "graph", "refund").out
    assert "Bound by company.spec" in drawn and "Approval: support, for send_email" in drawn
    assert "anyone. (in company.spec)" in remit(shop_files, "docket", "refund", "--json").out
    caller = Caller(driver.deps, None, "sam", "test", operator=True)
    assert [one.name for one in specs.summaries(caller)] == ["refund"]
    assert sum(row.section == specs.RULES for row in specs.detail(caller, caller.family("refund")).enforces) == 2
    (shop_files.root / FILE).unlink()
    assert "rules have an error" in specs.summaries(caller)[0].closed


async def test_on_a_server_a_run_is_bound_and_its_page_shows_the_rules(shop):
    rule(shop, BAN)
    assert "(in company.spec)" in (await shop.run()).handoff.reason
    async with Web(shop).api("sam") as api:
        page = (await api.get("/specs/refund", headers={"accept": "text/html"})).text
    assert "s rules</h2>" in page and "company.spec:4" in page and "Bound by company.spec" in page


def test_decide_and_scenarios_apply_the_rules(shop_files):
    rule(shop_files, "May not call issue_refund when the order is tagged held.", limits=["At most 1 call of add_tag."])
    script = shop_files.script([call("add_tag", order_id="A1", tag=tag) for tag in "ab"]).removeprefix("script:")
    for arguments in (["refund", *REFUND], ["company", *REFUND[:2]]):
        decided = remit(shop_files, "decide", *arguments, "--script", script, "--json").json
        assert [one["decision"] for one in decided] == ["allow", "deny"]
    scenarios = """
inputs: {order_id: A1, amount: 30}
facts: {order: {total: 50}, refunds: {total: 0}, tags: [held]}
scenarios:
  - name: Held
    used: {At most 1 call of add_tag: 1}
    calls:
      - {call: issue_refund, args: {order_id: A1, amount: 30}, expect: deny, because: company.spec}
      - {call: add_tag, args: {order_id: A1, tag: a}, expect: deny, because: company.spec}
      - {call: issue_refund, args: {order_id: A1, amount: 30}, facts: {tags: []}, expect: allow}
"""
    shop_files.add("specs/refund.test.yaml", scenarios)
    shop_files.change(SPEC, "# Give", "---\nstandalone: false\n---\n# Give")
    tested = remit(shop_files, "test")
    assert "1 passed, 0 failed" in tested.out, tested


def test_replay_judges_past_calls_under_the_rules_as_they_are_now(shop_files, driver):
    driver.run()
    rule(shop_files, BAN)
    for name in ("refund", "company"):
        replayed = remit(shop_files, "replay", name, "--json").json
        assert (replayed["now_denied"], replayed["same"]) == (1, 1)
    shop_files.sql("delete from refunds")
    driver.reopen()
    driver.run()
    write_rules(shop_files)
    assert remit(shop_files, "replay", "company", "--json").json["now_allowed"] == 1


@pytest.mark.parametrize(
    ("permissions", "limits", "authority"),
    [
        ([BAN.replace("20", "20.0")], ["At most 9 tokens."], "same"),
        ([BAN.replace("20", "21")], ["At most 9 tokens."], "wider"),
        ([BAN], [], "wider"),
        ([BAN, "May not call add_tag when the order is shipped."], ["At most 8 tokens."], "narrower"),
        ([BAN, ASK], ["At most 9 tokens.", "At most 3 calls of send_email."], "narrower"),
    ],
)
def test_the_diff_compares_the_rules_by_meaning(shop_files, permissions, limits, authority):
    rule(shop_files, BAN, limits=["At most 9 tokens."])
    write_rules(shop_files, *permissions, limits=limits, file="new.spec")
    assert remit(shop_files, "diff", FILE, "new.spec", "--json").json["authority"] == authority


def test_the_diff_against_git_lists_the_rules_whichever_spec_is_named(shop_files, program):
    rule(shop_files, BAN)
    git = [program("git"), "-C", shop_files.root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "a"]):
        subprocess.run([*git, *command], check=True)
    assert remit(shop_files, "diff", "--against", "HEAD", "--json").json["specs"] == {}
    shop_files.change("remit.yaml", NAMED, "")
    (shop_files.root / FILE).unlink()
    compared = remit(shop_files, "diff", "--against", "HEAD", "refund", "--json", "--fail-if-wider")
    assert {name: one["authority"] for name, one in compared.json["specs"].items()} == {
        "company": "wider",
        "refund": "same",
    }
    assert compared.code == 1 and compared.json["examples"][0]["args"]["amount"] > 20


def test_with_publishing_stricter_rules_are_active_at_once_and_looser_ones_wait(shop_files, driver):
    rule(shop_files, "May not call add_tag.")
    govern(shop_files)
    write_rules(shop_files, "May not call add_tag.", BAN)
    assert not is_denied(driver)
    strict = publish(shop_files, "company")
    assert (strict.code, strict.json["spec"]) == (0, "company") and is_denied(driver)
    write_rules(shop_files, "May not call add_tag.")
    asked = publish(shop_files, "company")
    assert asked.code == 4 and is_denied(driver)
    assert remit(shop_files, "retire", "company", "--as", "sam").code == 1
    assert approve(shop_files, asked, by="sam").code == 1
    assert approve(shop_files, asked).code == 0 and not is_denied(driver)
    assert remit(shop_files, "restore", "company", strict.json["version"], "--as", "sam").code == 0
    assert is_denied(driver) and len(remit(shop_files, "versions", "company", "--json").json) == 4
    assert remit(shop_files, "audit", "verify").code == 0


@pytest.mark.parametrize("named", ["", "rules: other.spec\n"])
def test_with_publishing_removing_or_repointing_the_rules_waits(shop_files, driver, named):
    rule(shop_files, BAN)
    govern(shop_files)
    (shop_files.root / FILE).unlink()
    assert publish(shop_files, "company").code == 3 and is_denied(driver)
    shop_files.change("remit.yaml", NAMED, named)
    write_rules(shop_files, file="other.spec")
    asked = publish_settings(shop_files)
    assert asked.code == 4 and is_denied(driver)
    assert approve(shop_files, asked).code == 0 and not is_denied(driver)
    assert publish_settings(shop_files).code == 0


def test_rules_that_are_named_again_stop_new_runs_until_they_are_published(shop_files, driver):
    rule(shop_files, BAN)
    govern(shop_files)
    shop_files.change("remit.yaml", NAMED, "")
    approve(shop_files, publish(shop_files, "company"))
    shop_files.add("remit.yaml", NAMED)
    with pytest.raises(NotAllowed, match="not published"):
        is_denied(driver)
    assert publish(shop_files, "company").code == 0 and is_denied(driver)


def test_standalone_is_explained_compared_and_not_offered(shop_files, driver):
    (shop_files.root / "alone.spec").write_text((shop_files.root / SPEC).read_text())
    shop_files.change(SPEC, "# Give", "---\nstandalone: false\n---\n# Give")
    assert "only a parent starts it" in remit(shop_files, "explain", "refund").out
    assert remit(shop_files, "diff", "refund", "alone", "--json").json["authority"] == "wider"
    assert remit(shop_files, "diff", "alone", "refund", "--json").json["authority"] == "narrower"
    caller = Caller(driver.deps, None, "sam", "test", operator=True)
    assert {one.name: one.may_start for one in specs.summaries(caller)} == {"alone": True, "refund": False}
    refused = remit(shop_files, "run", "refund", *REFUND)
    assert refused.code == 1 and "only a parent starts" in refused.err
    shop_files.change(SPEC, "false\n", "false\nschedule: {cron: 0 9 * * *, inputs: {order_id: A1, amount: 1}}\n")
    assert found(shop_files) == [("bad-value", SPEC)]
