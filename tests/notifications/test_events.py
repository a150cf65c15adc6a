import re

import pytest

from remit.errors import InvalidProject
from remit.governance import publishing
from remit.project import Project
from remit.runtime.commands import handoffs
from tests.support.driver import person
from tests.support.shop_project import call

SPEC = "specs/refund.spec"


def told(hook):
    return [(each.remit["event"], each.remit["kind"], each.remit["role"]) for each in hook.calls]


def test_an_approval_is_announced_once_in_the_documented_words(driver, deliver, mailbox, hook, documented, monkeypatch):
    monkeypatch.setenv("REMIT_WEB_URL", "https://remit.example.com/")
    run = driver.run("A2", 101.25)
    deliver()
    deliver()

    (message,), (posted,) = mailbox.messages, hook.calls
    expected = documented["text"].replace("RUN", run.id).replace("REQUEST", run.waiting[0].id).splitlines()
    assert re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "DEADLINE", posted.text).splitlines() == expected
    assert message.get_content().splitlines() == posted.text.splitlines()
    assert (mailbox.recipients, message["Subject"]) == (["finance@example.com"], f"[Remit] {expected[0]}")
    assert (posted.remit["about"], posted.remit["url"]) == (run.waiting[0].id, expected[-1])
    assert b"101.25" not in posted.body


def test_the_fallback_role_is_reminded_only_when_the_time_has_passed(driver, deliver, mailbox, hook):
    driver.run("A2", 101)
    driver.skip(3500)
    deliver()
    assert mailbox.recipients == ["finance@example.com"]
    driver.skip(101)
    deliver()
    assert mailbox.recipients == ["finance@example.com", "support@example.com"]
    assert told(hook)[1:] == [("reminder", "approval", "support")]
    assert hook.calls[1].text.startswith("No answer from finance.")


def test_nobody_is_told_or_reminded_of_a_request_that_has_closed(driver, deliver, mailbox, hook):
    assert driver.decide(driver.run("A2", 101), "approve").exit == "complete"
    driver.skip(3601)
    deliver()
    assert (len(mailbox.messages), told(hook)) == (1, [("ended", "complete", None)])


def test_the_next_role_is_told_when_an_approval_moves_on(driver, deliver, mailbox):
    driver.shop.change("remit.yaml", "args.amount <= limit\n", "args.amount <= limit\n    approval: support\n")
    run = driver.run("A2", 101)
    first = run.waiting[0].role
    deliver()
    driver.decide(run, "approve", by={"finance": "ana", "support": "sue"}[first])
    deliver()
    assert sorted(mailbox.recipients) == ["finance@example.com", "support@example.com"]


def test_an_owner_hears_of_an_incident_and_a_handoff_but_not_what_the_executor_wrote(driver, deliver, mailbox, hook):
    driver.shop.change(SPEC, "# Give", "---\nowner: support\n---\n# Give")
    driver.shop.respond("Forbidden action: fail.")
    run = driver.run(script=[call("change_address", order_id="A1", email="private@example.com")])
    deliver()
    assert sorted(told(hook)) == [
        ("ended", run.exit, None),
        ("handoff", run.exit, "support"),
        ("incident", "forbidden action", "support"),
    ]
    assert mailbox.recipients == ["support@example.com"] * 3
    assert not any(b"private" in each.body for each in hook.calls)


def test_a_handoff_with_no_owner_goes_to_the_operators_and_then_to_whom_they_pass_it(driver, deliver, mailbox):
    run = driver.run(order="missing", by="zed")
    deliver()
    handoffs.respond(driver.deps, run.id, person("olga"), "pass", to="finance")
    deliver()
    assert mailbox.recipients == ["ops@example.com", "finance@example.com"]


def test_a_request_to_publish_is_announced_unless_it_was_replaced(driver, deliver, hook):
    driver.shop.add("remit.yaml", "\npublishing: {approver: finance}\n")
    publishing.publish(driver.deps, "refund", person("sam"))
    driver.shop.change(SPEC, "$100.", "$200.")
    asked = publishing.publish(driver.reopen(), "refund", person("sam"))
    deliver()
    assert told(hook) == [("request", "publication", "finance")]
    assert hook.calls[0].remit["about"] == asked.id


def test_a_channel_gets_only_its_roles_and_events(driver, deliver, mailbox, hook):
    driver.shop.change("remit.yaml", "_SECRET}", "_SECRET, roles: [Support]}")
    driver.shop.change("remit.yaml", "    operators:", "    events: [request]\n    operators:")
    driver.run("A2", 101)
    driver.skip(3601)
    deliver()
    assert (mailbox.recipients, told(hook)) == (["finance@example.com"], [("reminder", "approval", "support")])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("CHAT_WEBHOOK_URL", "'https://127.0.0.1/x'", "name of an environment variable"),
        ("[finance@example.com]", '["a@example.com\\nBcc: b@example.com"]', "write one address"),
        ("    operators:", "    password: x\n    operators:", "`password` is not a key"),
        ("_SECRET}", "_SECRET, roles: [finanse]}", "finanse"),
    ],
)
def test_a_mistake_in_the_settings_is_named(notifying, old, new, said):
    notifying.change("remit.yaml", old, new)
    with pytest.raises(InvalidProject) as caught:
        assert Project.find(notifying.root).settings
    assert any(said in f"{found.message} {found.help}" for found in caught.value.diagnostics)


def test_each_role_of_a_task_is_told_at_once_and_reminded_only_while_it_is_awaited(driver, deliver, mailbox, hook):
    driver.shop.change(SPEC, "1. Pay", "1. Ask finance and support to sign off.\n1. Pay")
    run = driver.run()
    deliver()
    driver.decide(run, "approve", "ana")
    driver.skip(3601)
    deliver()
    assert sorted(told(hook)) == [("request", "task", "finance"), ("request", "task", "support")]
