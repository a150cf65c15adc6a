import json

import pytest

from remit.errors import NotAllowed
from remit.governance import revisions
from remit.ledger import record
from remit.runtime.core import published
from remit.runtime.lifecycle.admission import create_run, draft_run
from tests.support.governed import PUBLISHING, SPEC, active, approve, cap, govern, publish, remit, switch_on

PARENT = """# Settle

## Where We Are
- The order is on file.
- The order is delivered.
- No money has gone back.

Inputs:
- order_id: text
- amount: number

## Where We Need to Be
- The amount has gone back.

## How We Get There
1. Run [Refund](refund.spec).
"""


def start(driver, amount=30, executor=None):
    """As every door does: the version that may run, whatever the file says."""
    deps = driver.reopen()
    family = published.family_to_run(deps, "refund")
    draft = draft_run(
        deps, family, {"order_id": "A1", "amount": amount}, principal="sam", operator=True, executor=executor
    )
    driver.admit(create_run(deps, draft).id)
    return driver.advance(draft.run.id)


def test_without_publishing_a_version_simply_becomes_active(shop_files):
    first = publish(shop_files)
    cap(shop_files, 100, 500)
    wider = publish(shop_files)
    assert [(one.code, one.json["state"], one.json["waiting"]) for one in (first, wider)] == [(0, "active", [])] * 2
    assert active(shop_files) == wider.json["version"] != first.json["version"]


def test_a_version_that_only_ran_before_publishing_was_on_is_not_published(shop_files, driver):
    driver.run()
    switch_on(shop_files)
    refused = remit(shop_files, "run", "refund", "-i", "order_id=A1", "-i", "amount=30")
    assert refused.code == 1 and "only published versions run" in refused.err
    with pytest.raises(NotAllowed):
        driver.start()  # by a process that read remit.yaml before the change


def test_a_first_version_waits_for_someone_in_the_role_who_is_not_its_author(shop_files, driver):
    switch_on(shop_files)
    asked = publish(shop_files, by="rob")
    assert (asked.code, asked.json["spec"], asked.json["state"]) == (4, "refund", "waiting")
    assert [(r["id"], r["kind"], r["role"]) for r in remit(shop_files, "inbox", "--json").json] == [
        (asked.request, "approval", "risk")
    ]
    assert f"remit approve {asked.request}" in remit(shop_files, "inbox").out.replace(f" -C {shop_files.root}", "")
    assert publish(shop_files, by="rob").request == asked.request
    assert [approve(shop_files, asked, by=name).code for name in ("rob", " ROB", "ana")] == [1, 1, 1]
    assert active(shop_files) is None

    assert [approve(shop_files, asked).code for _ in range(2)] == [0, 1]
    assert start(driver).state == "completed"
    entries = [(one.kind, json.loads(one.body)) for one in driver.read(record.entries, record.PROJECT)]
    assert [body.get("state") for kind, body in entries if kind == "publication"] == ["waiting", "active"]
    assert [kind for kind, _ in entries].count("refused-decision") == 4
    assert remit(shop_files, "audit", "verify").code == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (SPEC, "up to $100.", "up to $500.", "Wider"),
        (SPEC, "- The customer has heard.\n", "", "Weaker"),
        (SPEC, "# Give", "---\nexecutor: model:openai:gpt-5\n---\n# Give", "executor"),
        (SPEC, "## Where We Are", "Be generous.\n\n## Where We Are", "prose"),
        ("remit.yaml", "args.amount <= limit", "args.amount <= limit * 2", "Wider"),
        ("tools.py", "def issue_refund(order_id: str,", "def issue_refund(order_id: str | None,", "schema"),
    ],
    ids=["cap", "goal", "model", "prose", "vocabulary", "tool"],
)
def test_a_change_that_needs_authorising_waits(shop_files, file, old, new, said):
    first = govern(shop_files)
    shop_files.change(file, old, new)
    asked = publish(shop_files)
    assert asked.code == 4 and said in " ".join(asked.json["changes"])
    assert active(shop_files) == first


@pytest.mark.postgres
def test_a_narrower_or_retyped_version_is_active_at_once(shop_files):
    govern(shop_files)
    cap(shop_files, 100, 50)
    shop_files.respond("Tool failure: fail.")
    narrower = publish(shop_files)
    assert (narrower.code, active(shop_files)) == (0, narrower.json["version"]), narrower.out
    text = (shop_files.root / SPEC).read_text().replace("Limits:", "**Limits:**").replace("- May", "* May")
    (shop_files.root / SPEC).write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert publish(shop_files).code == 0


def test_a_wider_child_makes_its_parent_wider(shop_files):
    shop_files.add("specs/settle.spec", PARENT)
    govern(shop_files, "settle")
    cap(shop_files, 100, 500)
    asked = publish(shop_files, "settle")
    assert asked.code == 4 and "in `refund`" in asked.json["changes"][0]


def test_an_approval_is_of_the_difference_from_the_version_that_was_active(shop_files):
    govern(shop_files)
    cap(shop_files, 100, 500)
    asked = publish(shop_files)
    cap(shop_files, 500, 20)
    narrower = publish(shop_files, by="sue")
    refused = approve(shop_files, asked)
    assert refused.code == 1 and "another version became active" in refused.err
    assert active(shop_files) == narrower.json["version"]


def test_what_is_approved_is_what_was_put_forward_and_not_the_file_since(shop_files, driver):
    govern(shop_files)
    cap(shop_files, 100, 110)
    asked = publish(shop_files)
    cap(shop_files, 110, 900)
    assert approve(shop_files, asked).json["version"] == asked.json["version"]
    assert start(driver, 111).version == asked.json["version"]


def test_a_rejected_or_lapsed_request_activates_nothing(shop_files, driver):
    switch_on(shop_files)
    rejected = publish(shop_files)
    assert remit(shop_files, "reject", rejected.request, "--as", "rita", "--json").json["state"] == "rejected"
    lapsed = publish(shop_files)
    driver.skip(8 * 86_400)
    assert [approve(shop_files, asked).code for asked in (rejected, lapsed)] == [1, 1]
    assert remit(shop_files, "inbox", "--json").json == []
    assert remit(shop_files, "restore", "refund", lapsed.json["version"], "--as", "sam").code == 2


def test_versions_are_retired_and_restored_while_a_run_keeps_its_own(shop_files, driver):
    cap(shop_files, 100, 10)
    first = govern(shop_files)
    waiting = start(driver)
    cap(shop_files, 10, 5)
    second = publish(shop_files).json["version"]

    wider = remit(shop_files, "restore", "refund", first[:8], "--as", "sam", "--json")
    assert (wider.code, active(shop_files)) == (4, second)
    approve(shop_files, wider)
    assert remit(shop_files, "restore", "refund", second, "--as", "sam").code == 0
    assert remit(shop_files, "retire", "refund", "--as", "sam").code == 0
    with pytest.raises(NotAllowed):
        start(driver)
    assert remit(shop_files, "restore", "refund", second, "--as", "sam").code == 4
    states = [found["state"] for found in remit(shop_files, "versions", "refund", "--json").json]
    assert states == ["waiting", "retired", "superseded", "superseded", "superseded"]

    done = driver.decide(waiting, "approve")
    assert (done.state, done.version) == ("completed", first)


def test_an_expired_version_starts_nothing_and_more_time_needs_approval(shop_files, driver):
    shop_files.change(SPEC, "# Give", "---\nexpires: 2020-01-31\n---\n# Give")
    govern(shop_files)
    assert remit(shop_files, "versions", "refund", "--json").json[0]["state"] == "expired"
    with pytest.raises(NotAllowed, match="expired"):
        start(driver)
    shop_files.change(SPEC, "2020", "2999")
    assert publish(shop_files).code == 4


def test_only_the_authorised_model_and_prompt_run(shop_files, driver, monkeypatch):
    shop_files.change(SPEC, "# Give", "---\nexecutor: model:openai:gpt-5\n---\n# Give")
    govern(shop_files)
    with pytest.raises(NotAllowed, match="not authorised for"):
        start(driver, executor="model:openai:another")
    for module in (published, revisions):
        monkeypatch.setattr(module, "PROMPT_DIGEST", "of a later release")
    with pytest.raises(NotAllowed, match="other instructions"):
        start(driver, executor="steps")
    assert approve(shop_files, publish(shop_files)).code == 0
    assert start(driver, executor="steps").state == "completed"


def test_edited_roles_and_settings_change_nothing_until_the_old_ones_approve(shop_files, driver):
    govern(shop_files)
    worker = driver.deps
    shop_files.change("remit.yaml", "[rita, rob]", "[mal]")
    shop_files.change("remit.yaml", PUBLISHING, "publishing: {approver: support}\ntrust_signals: true\n")
    cap(shop_files, 100, 500)
    wider = publish(shop_files)
    assert "publish --settings" in wider.err
    asked = remit(shop_files, "publish", "--settings", "--as", "sam", "--json")
    assert "The role `risk` now includes mal." in asked.json["changes"]
    assert {approve(shop_files, one, by=name).code for one in (wider, asked) for name in ("mal", "sue")} == {1}
    assert not driver.reopen().settings.trust_signals

    assert approve(shop_files, asked).code == 0
    assert (worker.settings.trust_signals, worker.settings.members("risk")) == (True, ("mal",))
    assert approve(shop_files, wider, by="mal").code == 1
    assert approve(shop_files, publish(shop_files), by="sue").code == 0


def test_deleting_publishing_needs_approval_too(shop_files, driver):
    first = govern(shop_files)
    shop_files.change("remit.yaml", PUBLISHING, "")
    cap(shop_files, 100, 500)
    assert published.family_to_run(driver.reopen(), "refund")[0].version == first
    approve(shop_files, remit(shop_files, "publish", "--settings", "--as", "sam", "--json"))
    assert start(driver).version != first


def test_a_role_with_nobody_in_it_cannot_become_the_approver(shop_files):
    shop_files.change("remit.yaml", "roles:\n", f"{PUBLISHING}roles:\n  risk: []\n")
    assert "nobody is in `risk`" in publish(shop_files).err
    shop_files.change("remit.yaml", "risk: []", "risk: [rita]")
    assert publish(shop_files).code == 4
    shop_files.change("remit.yaml", "risk: [rita]", "risk: []")
    assert remit(shop_files, "publish", "--settings", "--as", "sam").code == 2


def test_the_settings_are_read_on_the_connection_that_is_open(shop_files, driver):
    switch_on(shop_files)
    deps = driver.deps
    with deps.ledger.writing(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(deps.ledger.engine, "connect", None)
        assert deps.settings.members("risk") == ("rita", "rob")
