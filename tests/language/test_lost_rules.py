"""Whatever is written as a rule is enforced as its author meant, or is an error at its line."""

from pathlib import Path

import pytest

from remit.errors import InvalidProject
from remit.language.stored_text import unenforced
from tests.support.library import GOAL, compiled, library, mistakes

WORDING = Path(__file__).parent / "wording"
RULES, CONTEXT = ((WORDING / name).read_text(encoding="utf-8").splitlines() for name in ("rules.txt", "context.txt"))
BY_STEPS = "---\nexecutor: steps\n---\n"
FIRST = GOAL.count("\n") + 1  # the line after GOAL


def errors(text):
    return mistakes(lambda: compiled(text))


def diagnostic(text):
    with pytest.raises(InvalidProject) as raised:
        compiled(text)
    [found] = raised.value.diagnostics
    return found


@pytest.mark.parametrize(
    "gap",
    [
        "\n  <!-- raised in March -->\n  ",
        "\n<!-- raised in March -->\n",
        " <!-- raised\n\nin\nMarch --> ",
        "\n\n  ",
        "\n\n",
        "\n\n\n      ",
        "\n\u00a0\n  ",
        "\n\n  <!-- one -->\n\n  <!-- two -->\n\n  ",
        "\n  > ",
        "\n\n---\n\n",
    ],
)
@pytest.mark.parametrize(
    "parts",
    [
        ("Permissions:\n- May charge up to $20", "with approval from librarians."),
        ("Permissions:\n- May charge up to $20,", "With approval from librarians."),
        ("Permissions:\n- May charge up to $20", "**When** the member is active."),
        ("Permissions:\n- May charge up to $20", "when `args.amount", "== 1`", ", with approval from 2 of librarians"),
        ("Limits:\n- At most 100 amount in charge", "per day,", "across all runs."),
        ("Limits:\n- At most 100 amount in charge", "Per day"),
        ("Inputs:\n- copies: integer", ", optional"),
        ("1. Ask", "Librarians to sign off."),
        ("1. If the member is active,", "charge 5."),
        ("1. Run [Notify](notify.spec)", "with member_id = `member.id`."),
        ("1. For each loan in `loans`, run [Notify](notify.spec),", "1 at a time."),
    ],
    ids=lambda parts: parts[1],
)
def test_a_gap_inside_a_bullet_changes_nothing(parts, gap):
    assert compiled(GOAL + gap.join(parts)).version == compiled(GOAL + " ".join(parts)).version


@pytest.mark.parametrize("note", ["The board set this.", "When in doubt, read the notes.", "see the handbook"])
@pytest.mark.parametrize("gap", ["\n\n   ", "\n\n", "\n<!-- why -->\n"])
@pytest.mark.parametrize("bullet", ["1. Charge 5.", "Permissions:\n- May charge up to $20."])
def test_a_note_after_a_finished_bullet_is_context(bullet, gap, note):
    assert compiled(GOAL + bullet + gap + note).version == compiled(GOAL + bullet).version


@pytest.mark.parametrize(
    "rest",
    [
        ".\n\n  with approval from librarians.",
        ".\n\n  Unless the member is barred.",
        ".\n\n  Only if the member is active.",
        "\n\n  except for children",
        "\n  # with approval from librarians",
        "\n  ```\n  with approval from librarians\n  ```",
        "\n  - with approval from librarians",
        "\n\n  (with approval from librarians)",
        "\n\n  The board set this.\n\n  per day",
        "[^1]\n\n[^1]: with approval from librarians",
    ],
)
def test_the_rest_of_a_rule_is_never_dropped(rest):
    assert errors(GOAL + "Permissions:\n- May charge up to $20" + rest)


@pytest.mark.parametrize(
    "front",
    [
        "<!-- ours -->\n---\nstarted_by: librarians\n---\n",
        "# Title\n\n---\nstarted_by: librarians\n---\n",
        "# Title\n---\nexecutor: steps\n---\n",
        "\u200b---\nrisk: high\n---\n",
        "  ---\n  owner: librarians\n  ---\n",
        "---\nrisk: low\n---\n---\nstarted_by: [librarians]\n---\n",
        "---\nrisk: low\n---\nexpires: 2040-01-31\n",
        "---\nstarted_by: librarians\n",
        "---\n# ours\nstarted_by: librarians\n",
        "started_by: librarians\n---\n",
        "started_by: librarians\n===\n",
        "--\nreview: 10%\n--\n",
        "----\nowner: nobody\n----\n",
        "\u2014\nowner: librarians\n\u2014\n",
        "--- yaml\nschedule:\n  cron: 0 9 * * *\n---\n",
        "--- executor: steps ---\n",
        '+++\nexecutor = "steps"\n+++\n',
        '{"title": "x", "started_by": ["librarians"]}\n',
        "```yaml\n---\nstarted_by: librarians\n---\n```\n",
        "> ---\n> risk: high\n> ---\n",
        "**Started by:** front desk\n",
        "Owner: Librarians\n",
        "| executor | steps |\n",
        "Some context.\nexecutor: human\n",
    ],
)
def test_front_matter_out_of_place_is_an_error(front):
    assert {code for code, _ in errors(front + "\n" + GOAL)} & {"misplaced-front-matter", "bad-front-matter"}


def test_front_matter_may_follow_blank_lines():
    assert compiled("\n \n---\nstarted_by: librarians\n---\n" + GOAL).started_by == ("librarians",)


def test_a_key_that_runs_on_from_a_step_is_an_error():
    assert errors(GOAL + "1. Listen.\nstarted_by: librarians") == [("misplaced-front-matter", FIRST + 1)]


@pytest.mark.parametrize("rule", ["May not bar the member.", "Never charge a child.", "At most 3 calls of charge."])
@pytest.mark.parametrize(
    "hiding",
    [
        "> {}",
        "> [!WARNING]\n> {}",
        "| Rule | Why |\n|---|---|\n| {} | The board said so |",
        "<p>{}</p>",
        '<div class="rule"><b>{}</b> It matters.</div>',
        "<ul><li>Be kind</li><li>{}</li></ul>",
        "### {}",
        "{}\n===",
        '[rule]: http://example.com "{}"',
        "[rule]: <{}>",
        "[^1]: {}",
        "[{}](http://example.com)",
        "![{}](rule.png)",
        "```\n{}\n```",
        "``` {}\n```",
        "\u2192 {}",
        "\u26a0\ufe0f {}",
        "(a) {}",
        "o {}",
        "~~{}~~",
        "`{}`",
        "Be kind.\u2028{}",
        "Be kind\n{}",
        "Note: {}",
        "{} That is all.",
        "1. {}",
        "1. Listen. {}",
        "1. Listen.\n\n   {}",
        "1. Listen.\n   - {}",
        "Inputs:\n- kind: one of a, b\n{}",
        "Always:\n- {}\n  Small: `account.owed < 5`",
        "<!-- off\n\nPermissions:\n- {}\n\n<!-- another -->",
        "word " * 600 + "ends. {}",
    ],
    ids=lambda hiding: hiding[:30],
)
def test_markdown_hides_no_rule(hiding, rule):
    found = errors(GOAL + hiding.format(rule))
    assert len(found) == 1
    assert found[0][0] in ("unenforced-rule", "stray-bullet", "unclosed-comment")


@pytest.mark.parametrize(
    "text",
    [
        "# Never charge a child\n\n" + GOAL,
        GOAL + "Always:\n- The member exists. Small: `account.owed < 5`",
        GOAL + "Always:\n\nThe balance stays small.",
        GOAL + "Always: the balance stays small.",
        GOAL + "Always:\n- The member exists.\n\n-The balance stays small.",
        GOAL + "1.Listen to the member.",
        GOAL + "Step 1: listen to the member.",
        GOAL + "| Amount | Approver |\n|---|---|\n| 500 | Ida |",
        GOAL + "| Verification failure | undo |",
        GOAL + "```\n1. Wait until the member exists, at most 2 days.\n```",
    ],
    ids=lambda text: text.replace(GOAL, "")[:30],
)
def test_other_lost_rules_are_errors(text):
    assert [code for code, _ in errors(text)] == ["unenforced-rule"]


@pytest.mark.parametrize("mark", "\u2043\u25a0\u25cb\u27a2\u2212\uf0a7")
def test_a_word_processors_bullet_is_a_bullet(mark):
    assert compiled(f"{GOAL}Permissions:\n{mark} May not bar the member.").rules[0].kind == "may not"


@pytest.mark.parametrize("paragraph", RULES)
def test_a_paragraph_that_reads_as_a_rule_is_an_error(paragraph):
    assert errors(GOAL + paragraph) == [("unenforced-rule", FIRST)]


@pytest.mark.parametrize("paragraph", CONTEXT)
def test_context_compiles(paragraph):
    assert compiled(GOAL + paragraph).version == compiled(GOAL).version


@pytest.mark.parametrize("advice", ["Do not use jargon.", "Always be polite.", "Send the notice by post."])
def test_advice_is_an_error_where_nobody_reads_it(advice):
    assert errors(GOAL + advice) == []
    assert errors(BY_STEPS + GOAL + advice) == [("unenforced-rule", FIRST + 3)]


def test_a_lost_rule_is_shown_at_its_own_line_with_the_form_to_write():
    found = diagnostic(GOAL + "Fines are rare,\nand small. Fines over $500 need\nthe board's approval.")
    assert (found.line, "Must ask ROLE before they ACTION" in found.help) == (FIRST + 1, True)


SIGN_OFFS = [
    "ask the head of finance to sign off",
    "ask librarians whether it may go ahead",
    "ask librarians if it is fine",
    "ask librarians for a decision",
    "ask librarians",
    "ask librarians and the board to sign off",
    "ask librarians or front desk to look",
    "ask all of librarians to sign off",
    "ask two librarians to look",
    "ask a librarian to look",
    "ask someone at the front desk to look",
    "ask: librarians to look",
    "ask for approval",
    "aks librarians to sign off",
    "get approval from librarians",
    "get approval from a manager",
    "get it signed off",
    "get the manager's OK",
    "obtain written sign-off",
    "request approval",
    "have librarians review it",
    "have the manager approve it",
    "check with front desk",
    "send it to librarians for review",
    "submit the fine for approval",
    "librarians sign off",
    "front desk reviews the fine",
    "a manager approves the fine",
    "sign-off by librarians",
    "charge the fine once librarians have approved it",
    "charge the fine, with approval from librarians",
    "wait for librarians to approve",
    "librarians: approve the fine",
    "[Front desk] Review the fine",
    "approve the fine (librarians)",
    "run it by librarians",
    "loop in a manager",
    "librarians give the green light",
    "hand it to front desk, who decide",
]
OTHERS = {
    "wait for the member to reply": "Wait until",
    "wait 2 hours for the post": "Wait until",
    "wait": "Wait until",
    "wait till the member exists": "Wait until",
    "wait up to 2 days for payment": "Wait until",
    "pause for a day": "Wait until",
    "after 3 days, write again": "Wait until",
    "hold until Monday": "Wait until",
    "check back in 3 days": "Wait until",
    "give the member 3 days to pay": "Wait until",
    "run notify": "Run [",
    "run [Notify]": "Run [",
    "run the notify spec": "Run [",
    "start [Notify](notify)": "Run [",
    "for each loan in `loans`, charge 5": "For each",
    "for every loan, run notify": "For each",
    "repeat until it is paid": "Repeat [",
    "repeat step 1": "Repeat [",
    "retry up to 3 times": "Repeat [",
    "charge 5 if the member is active": "If CONDITION",
    "when `account.owed > 5`, charge 5": "If CONDITION",
}
PLACES = ["{}", "If the member exists, {}", "In parallel, {}", "Then {}", "Listen. {}", "Listen, and then {}"]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("step", SIGN_OFFS)
def test_a_step_that_is_nearly_a_sign_off_is_an_error(step, place):
    found = diagnostic(f"{GOAL}1. {place.format(step)}.")
    assert (found.code, found.line, "`Ask " in found.help) == ("unenforced-sign-off", FIRST, True)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("step", OTHERS)
def test_a_step_that_is_nearly_one_of_the_others_is_an_error(step, place):
    found = diagnostic(f"{GOAL}1. {place.format(step)}.")
    assert (found.code, found.line) == ("bad-step", FIRST)
    assert OTHERS[step] in found.help or "In parallel" in found.help


@pytest.mark.parametrize(
    "step",
    [
        "Then ask librarians to sign off.",
        "Please ask librarians to stamp the card.",
        "Ask librarians to sign off. Ask front desk to sign off.",
        "Ask librarians to sign off, and front desk to stamp it.",
        "Ask librarians to sign off, then wait 2 days.",
        "Ask librarians to sign off.\n\n   Then ask front desk to stamp it.",
        "Listen.\n\n   Wait for the member to pay.",
        "Charge 5.\n\n   Front desk signs off.",
    ],
)
def test_a_second_sign_off_or_wait_needs_a_step_of_its_own(step):
    assert len(errors(f"{GOAL}1. {step}")) == 1


@pytest.mark.parametrize(
    "step",
    [
        "Ask the member to approve the quote.",
        "Ask the customer whether the book was returned.",
        "Ask the member which librarians they spoke to.",
        "Ask for the member's card number.",
        "Tell librarians what was approved.",
        "Get the list of approved vendors.",
        "Read the approval history.",
        "Pause the subscription.",
        "Repeat the order back to the member.",
        "For each late book, explain the fine.",
        "Run the numbers again.",
        "Read [the handbook](https://example.com/handbook).",
        "Apologise for the wait.",
        "Explain that fines are due after 3 days.",
        "Sign off the letter with the branch's name.",
        "Check whether the member has a card.",
        "Write a note, and don't use jargon.",
        "Email the member when the book is back.",
        "Close the ticket when you are done.",
        "Refund the duplicate if there is one.",
        "Charge the fine at once.",
        "Explain the grace period.",
    ],
)
def test_guidance_stays_guidance(step):
    [work] = compiled(f"{GOAL}1. {step}").steps
    assert (work.kind, work.calls) == ("work", None)


@pytest.mark.parametrize(
    ("step", "form"),
    [
        ("Charge it when the book has come back.", "If CONDITION, STEP"),
        ("Charge the fine provided the card is valid.", "If CONDITION, STEP"),
        ("Waive it after the due date.", "Wait until"),
        ("Once the book is back, refund the deposit.", "Wait until"),
        ("Cooling-off period: 3 days.", "Wait until"),
        ("3-day waiting period.", "Wait until"),
        ("Approval", "Ask ROLE to sign off"),
    ],
)
def test_guidance_holds_no_condition_or_time_for_an_effect(step, form):
    found = diagnostic(f"{GOAL}1. {step}")
    assert (found.line, form in found.help) == (FIRST, True)


@pytest.mark.parametrize("executor", ["", BY_STEPS])
@pytest.mark.parametrize(
    ("task", "form"),
    [
        ("sign off. Front desk must also approve", "`Ask front desk to sign off`"),
        ("sign off, and front desk too", "`Ask front desk to sign off`"),
        ("sign off together with front desk", "`Ask front desk to sign off`"),
        ("check that it is right; a manager approves it too", "as a step of its own"),
        ("sign off. Never charge more than $100", "May not ACTION"),
        ("check that it is right, but never charge a child", "May not ACTION"),
        ("sign off (max $100)", "At most N"),
        ("sign off (two approvers)", "Ask N of librarians"),
        ("approve it with 2 signatures", "Ask N of librarians"),
        ("sign off, both Ida and Jon", "Ask N of librarians"),
        ("sign off unless the member is new", "If CONDITION, ask librarians"),
        ("sign off within 2 days", "Finish within"),
        ("ring the member by Friday", "Finish within"),
        ("sign off. Deadline: 48 hours", "Finish within"),
        ("sign off if the fine is over $50", "If CONDITION, ask librarians"),
    ],
)
def test_a_task_holds_no_rule(task, form, executor):
    found = diagnostic(f"{executor}{GOAL}1. Ask librarians to {task}.")
    assert (found.line, form in found.help) == (FIRST + executor.count("\n"), True)


@pytest.mark.parametrize("executor", ["", BY_STEPS])
@pytest.mark.parametrize(
    "task",
    [
        "check that the total is under $500",
        "check that no fine is charged twice and that front desk has approved it",
        "confirm that the book came back within 30 days",
        "review the fine and sign off",
        "read the note, and reject it if the fine is over $50",
        "list the loans due within 3 days",
        "collect two signatures from the family",
        "ring the member. Always be polite. The number is on the card",
        "stamp the card (the blue one) and send it to front desk",
    ],
)
def test_an_instruction_to_the_person_is_their_task(task, executor):
    [step] = compiled(f"{executor}{GOAL}1. Ask librarians to {task}.").steps
    assert (step.role, step.task) == ("librarians", task)


def test_a_stored_task_that_holds_a_rule_is_found():
    contract = compiled(GOAL + "1. Ask librarians to sign off.")
    step = contract.steps[0].model_copy(update={"task": "sign off. Never charge a child"})
    stored = contract.model_copy(update={"steps": (step,)})
    assert [(found.code, found.line) for found in unenforced(stored, library().settings)] == [
        ("unenforced-rule", FIRST)
    ]


@pytest.mark.parametrize(
    ("compiled_from", "stored_with", "expected"),
    [
        ("Be kind.", "Be kind.", []),
        ("Be kind.", "Never charge a child.", ["unenforced-rule"]),
        ("Be kind.", "started_by: librarians", ["misplaced-front-matter"]),
        (
            "Permissions:\n- May charge up to 5",
            "Permissions:\n- May charge up to 5\n\n  when `false`",
            ["unenforced-rule"],
        ),
    ],
)
def test_a_stored_contract_is_held_to_its_text(compiled_from, stored_with, expected):
    contract = compiled(GOAL + compiled_from).model_copy(update={"text": GOAL + stored_with})
    assert [found.code for found in unenforced(contract, library().settings)] == expected


def test_a_stored_step_that_is_nearly_a_wait_is_found():
    contract = compiled(GOAL + "1. Listen.")
    stored = contract.model_copy(update={"steps": (contract.steps[0].model_copy(update={"text": "Wait 2 hours."}),)})
    assert [(found.code, found.line) for found in unenforced(stored, library().settings)] == [("bad-step", FIRST)]
