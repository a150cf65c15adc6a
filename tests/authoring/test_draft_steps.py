"""The steps that `remit draft` finds in a procedure, with no model."""

import re

import pytest

from remit.authoring.draft import write_draft
from tests.support.library import compiled, mistakes


@pytest.fixture
def draft(tmp_path):
    def draft(text):
        (tmp_path / "it.md").write_text(text)
        return write_draft(tmp_path / "it.md", tmp_path)

    return draft


def outline(drafted):
    return " | ".join("!" * step.is_clean_up + ">" * step.depth + step.text for step in drafted.steps)


@pytest.mark.parametrize(
    ("source", "steps"),
    [
        ("1. Wait 5m.\n2. Look.\n3. Wait 5m.", "Wait 5m. | Look. | Wait 5m."),
        ("Step 1: Lock it.\n**Step 2:** Trim it.\n**Step 3: Save it.**", "Lock it. | Trim it. | Save it."),
        ("## Step 1: Restart it\nRestart it with:\n```\nsvc -r\n```\n## 2. Check it\n", "Restart it. | Check it."),
        ("## 1. Purpose\nIt frees space.\n## 2. Procedure\n- Trim it.", "Trim it."),
        ("- [ ] Remove their access\n- [ ] The desk is empty", "Remove their access."),
        ("1. If it is full, trim it; else resize it.", "If it is full, trim it. | Otherwise, resize it."),
        ("If it is full then trim it. If not, resize it.", "If it is full, trim it. | Otherwise, resize it."),
        ("1. If a, trim. If b, grow. Otherwise, stop.", "If a, trim. | Otherwise, if b, grow. | Otherwise, finish."),
        ("1. If a, b or c is set, trim it.", "If a, b or c is set, trim it."),
        ("1. If a, trim.\n2. Else if b, grow.", "If a, trim. | Otherwise, if b, grow."),
        ("1. If a, trim. Then save.\n2. Look.", "If a: | >Trim. | >Save. | Look."),
        ("1. If a:\n   a. Trim.\n   b. Grow.\n   - Otherwise, stop.", "If a: | >Trim. | >Grow. | Otherwise, finish."),
        ("1. If a:\n   - If b, trim.\n2. Otherwise, grow.", "If a: | >If b, trim. | Otherwise, grow."),
        ("## If it is full\n1. Trim.\n## Otherwise\n1. Grow.", "If it is full: | >Trim. | Otherwise: | >Grow."),
        ("1. **Grow it:** If it can grow, resize it.", "If it can grow, resize it."),
        ("1. Check if it is up. If not, start it.", "Check if it is up. | If not (it is up), start it."),
        ("1. Trim it. Otherwise, grow it.", "Trim it. | If the step before did not work, grow it."),
        ("1. Trim it unless it is new.\n2. Grow it if needed.", "Unless it is new, trim it. | Grow it if needed."),
        ("1. Run `a; else b. If c`.", "Run the command `a; else b. If c`."),
        ("1. Restart it, then wait 5-10 minutes and check it.", "Restart it. | Wait 10 minutes. | Check it."),
        ("1. Wait for it to be up.", "Wait until it is up, at most DURATION."),
        (
            "1. If a, wait up to 1 hour until b.\n2. Otherwise, escalate to the on call.",
            "If a: | >Wait until b, at most 1 hour. | Otherwise, ask on-call to take over.",
        ),
        ("1. Get approval from finance.", "Ask finance to sign off."),
        ("1. If a, tell them and stop.", "If a: | >Tell them. | >Finish."),
        ("1. Finally, release the lock.\n2. Finally, delete the cluster.", "Delete the cluster. | !Release the lock."),
        ("1. Trim.\n2. Tell them, even if it failed.", "Trim. | !Tell them."),
        ("1. Trim.\n## Cleanup\n- Delete old logs.\n- Revoke it.", "Trim. | Delete old logs. | !Revoke it."),
        ("1. Trim.\n\nIn all cases:\n- Save.\n- If a, unlock.", "Trim. | !Save. | !If a, unlock."),
        ("1. Grow.\n## Rollback\n1. Shrink.", 'Grow. | If "Rollback" applies: | >Shrink.'),
        ("1. Do one of these:\n   - Trim.\n   - Grow.", "Do one of these."),
        ("## Contents\n1. Trim\n## Steps\nIf it fails, the log says:\n```\nno\n```\nTrim it.", "Trim it."),
    ],
)
def test_steps(draft, source, steps):
    assert outline(draft(source)) == steps


def test_what_a_step_can_not_say_is_left_to_a_person(draft):
    drafted = draft(
        "## Overview\nDisks fill. Never delete a database.\n## Prerequisites\n- You are on call.\n## Steps\n"
        "1. Trim it.\n   ```\n   trim --all\n   ```\n2. Go back to step 1.\n3. Escalate to ops if:\n4. If it is odd:\n"
    )
    assert [drafted.status(each) for each in drafted.procedure.requirements] == [
        *("note", "unresolved", "unresolved", "step", "note"),
        *["unresolved"] * 3,
    ]


def test_a_draft_compiles_once_its_goal_is_written_and_not_before(draft):
    drafted = draft(
        "# Fine\n\nBooks come back late.\n\n"
        + "1. Listen.\n" * 9
        + "1. If the member is active and the member exists:\n"
        "   1. Read [the file](https://example.org/file):\n      ````\n      cat <!-- x\n      ```\n      ````\n"
        "   2. Wait for 2 days.\n"
        "1. Otherwise, you are done.\n"
        "1. Whatever happens, tell the member.\n"
    )
    text = drafted.spec.read_text()
    assert [code for code, _ in mistakes(lambda: compiled(text))] == ["unresolved-condition"]
    steps = compiled(re.sub("Unresolved: say.*", "The member has been told.", text)).steps[9:]
    assert [(step.kind, step.depth, step.otherwise, step.cleanup) for step in steps] == [
        ("block", 0, False, False),
        ("work", 1, False, False),
        ("timer", 1, False, False),
        ("finish", 0, True, False),
        ("work", 0, False, True),
    ]
    assert "https://example.org/file" in text
    assert "#   the member is active and the member exists: CEL" in drafted.vocabulary.read_text()


@pytest.mark.parametrize("words", ["if a, " * 300, "if a, " * 5_000, "otherwise, " * 150], ids=len)
def test_endless_branches_give_a_draft(draft, words):
    assert "trim it" in draft(f"1. {words}trim it.").spec.read_text().casefold()
