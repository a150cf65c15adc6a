"""Choices, timers, clean-up and paced retries, as people type them."""

import pytest

from remit.errors import InvalidProject
from remit.language import explain
from remit.project import Project
from tests.support.library import GOAL, LIBRARY, mistakes

IF, TELL = "If the member exists", "Tell the member."
WAIT = "Wait until the member is active, at most 1 day."


@pytest.fixture(scope="module")
def compile():
    project = Project.find(LIBRARY)
    return lambda steps: project.compile_text(f"{GOAL}{steps}\n", "forms")


def shape(contract):
    steps = enumerate(contract.steps, 1)
    return [(contract.outline.label(at), step.kind, step.otherwise, step.cleanup) for at, step in steps]


@pytest.mark.parametrize("ending", [":", ", then:", " then:", ", do the following:"])
@pytest.mark.parametrize(
    "marks",
    [
        ("   1.", "   2."),
        ("  1.", "  1."),
        ("\t1.", "\t2."),
        ("   -", "   -"),
        ("\n    *", "\n    *"),
        ("    \u2022", "    \u2022"),
    ],
)
def test_steps_under_an_if_may_be_typed_in_any_way(ending, marks, compile):
    def typed(ending, first, second):
        return compile(
            f"1. {IF}{ending}\n{first} Charge 5.\n{second} {TELL}\n2. Otherwise{ending}\n{first} Finish.\n3. {TELL}"
        )

    contract = typed(ending, *marks)
    assert [label for label, *_ in shape(contract)] == ["1", "1.1", "1.2", "2", "2.1", "3"]
    assert contract.version == typed(":", "   1.", "   2.").version


@pytest.mark.parametrize(
    "label", ["Whatever happens:", "**Whatever happens**", "### Whatever Happens", "whatever happens:"]
)
@pytest.mark.parametrize("mark", ["-", "1."])
def test_clean_up_comes_last_wherever_it_is_written(label, mark, compile):
    cleanup = f"{label}\n{mark} {IF}:\n   1. {TELL}\n"
    after, before = compile(f"1. Charge 5.\n\n{cleanup}"), compile(f"{cleanup}\n## How We Get There\n1. Charge 5.")
    assert shape(after) == [("1", "work", False, False), ("2", "block", False, True), ("2.1", "work", False, True)]
    assert before.version == after.version


@pytest.mark.parametrize(
    "words", ["Wait 90 minutes.", "wait for 1.5 hours", "Wait an hour and 30 minutes.", "Wait 1h30m."]
)
def test_a_duration_is_one_meaning_however_it_is_spelt(words, compile):
    assert compile(f"1. {words}").version == compile("1. Wait 5,400 seconds.").version


def test_otherwise_between_two_pieces_of_guidance_is_guidance(compile):
    assert not compile("1. Look for a note on the card.\n2. Otherwise, use your judgement.").steps[1].otherwise


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        (f"1. Otherwise, {TELL}", "bad-step"),
        (f"1. Charge 5.\n2. Otherwise, {TELL}", "bad-step"),
        (f"1. {IF}, charge 5.\n2. Otherwise, finish.\n3. Otherwise, {TELL}", "bad-step"),
        (f"1. {IF}:\n   1. Otherwise, {TELL}", "bad-step"),
        (f"1. {IF}, charge 5.\n\nWhatever happens:\n- Otherwise, {TELL}", "bad-step"),
        (f"1. Wait 1 hour.\n2. Otherwise, {TELL}", "bad-step"),
        (f"1. {IF}, {WAIT}\n2. Otherwise, {TELL}", "ambiguous-step"),
        (f"1. {IF}, charge 5.\n2. Else, be kind.", "bad-step"),
        (f"1. {IF}, be kind; otherwise be firm.", "bad-step"),
        (f"1. {IF}, stop.", "bad-step"),
        (f"1. {IF}:\n2. {TELL}", "bad-step"),
        (f"1. {IF}, charge 5:\n   1. {TELL}", "bad-step"),
        (f"1. {IF}:\n   1. Charge 5.\n      1. {TELL}", "stray-bullet"),
        ("".join(f"{'   ' * depth}1. {IF}:\n" for depth in range(6)), "too-deep"),
        (f"1. Finish.\n2. {TELL}", "bad-step"),
        ("1. Charge 5.\n2. Whatever happens, be kind.", "bad-step"),
        ("Whatever happens:\n- Be kind.", "bad-step"),
        ("Whatever happens:\n- Finish.", "bad-step"),
        ("Whatever happens:\n\nTidy the shelf.", "unenforced-rule"),
        (f"Whatever happens: {TELL}", "unenforced-rule"),
        (f"1. Charge 5.\n\nWhatever happens, {TELL}", "unenforced-rule"),
        (f"Whatever happens:\n- Charge 5.\n\n{TELL}", "unenforced-rule"),
        ("1. Wait 2 months.", "bad-duration"),
        ("1. Wait `inputs.hours` hours.", "bad-duration"),
        ("1. Wait `5` fortnights.", "bad-duration"),
        ("1. Wait until `member.status == 'active'`.", "bad-step"),
        ("1. Wait until `inputs.at`, at most 1 day.\n\nInputs:\n- at: time", "bad-step"),
        ("Failure:\n- Tool failure: retry every 30 seconds.", "bad-failure-rule"),
        ("Failure:\n- Tool failure: retry 3 times for 1 hour.", "bad-failure-rule"),
        ("Failure:\n- Tool failure: retry every 5 ms for 1 hour.", "bad-duration"),
        ("Failure:\n- Tool failure: retry for 1 hour, then retry.", "unknown-response"),
        ("Failure:\n- Tool failure: retry for 1 hour, then escalate to nobody.", "unknown-role"),
        ("Failure:\n- Stale state: retry twice, then continue.", "bad-pairing"),
    ],
)
def test_a_mistake_is_named(steps, code, compile):
    assert code in [found[0] for found in mistakes(lambda: compile(steps))]


NAMES = "\n\nInputs:\n- people: list of text"
EACH = "1. For each one in {}, run [Notify](notify.spec) with member_id = {}." + NAMES


@pytest.mark.parametrize(
    ("text", "help"),
    [
        (EACH.format("people", "one"), "put backticks around it: `one`"),
        (EACH.format("inputs.people", "one"), "put backticks around it: `inputs.people`, `one`"),
        (EACH.format("`people`", "`one`"), "did you mean `inputs.people`?"),
        ("Always:\n- `size(people) > 0`" + NAMES, "did you mean `inputs.people`?"),
        ("Limits:\n- At most $5,000 in charge per day.", "to add up: `At most $5,000 amount in charge`"),
    ],
)
def test_the_help_names_the_one_thing_that_is_missing(text, help, compile):
    with pytest.raises(InvalidProject) as raised:
        compile(text)
    assert [found.help[-len(help) :] for found in raised.value.diagnostics] == [help]


def test_explain_says_what_continue_comes_to_under_the_steps_executor():
    def told(executor):
        contract = Project.find(LIBRARY).compile_text(f"---\nexecutor: {executor}\n---\n{GOAL}1. Charge 5.\n", "forms")
        return {row.sentence: row.became for row in explain(contract)}["Tool failure"]

    assert told("steps").startswith("fail if no effect stands, else escalate")
    assert told("human") == "go on; the executor is told (default)"


def test_explain_gives_the_type_of_an_undeclared_input_once(compile):
    rows = [f"{row.sentence}: {row.became}" for row in explain(compile("1. Charge 5.")) if row.section == "Inputs"]
    assert rows == ["member_id: text, required (used, but not declared)"]
