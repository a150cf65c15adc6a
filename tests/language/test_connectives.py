"""`and`, `or`, `not` and `Unless` between conditions."""

import cProfile
import pstats
import random
import shutil
from datetime import UTC, datetime
from itertools import product

import pytest

from remit.errors import InvalidProject
from remit.expressions import Failure, Scope
from remit.model.conditions import Observation
from remit.model.decisions import Context
from remit.project import Project
from tests.support.library import GOAL, LIBRARY, mistakes

NOW = datetime(2040, 1, 1, tzinfo=UTC)
PHRASES = """\
conditions:
  red: branch.red
  green: branch.green
  blue: branch.blue
  black: branch.black
  white: branch.white
  black and white: branch.striped
  white and blue: branch.sky
  not green: branch.ripe
  it was signed with approval from above: branch.signed
  it is lit (at night): branch.lit
  "{town} is near {other}": branch.near[town] == other
  some loan is {loan}: loans.exists(each, each.id == loan) && loans.all(loan, loan.overdue)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = shutil.copytree(LIBRARY, tmp_path_factory.mktemp("logic") / "library")
    (root / "remit.yaml").write_text((root / "remit.yaml").read_text().replace("conditions:\n", PHRASES))
    return Project.find(root)


def as_goal(words):
    return f"## Where We Need to Be\n- {words}.\n"


def short(expr):
    return expr.source.replace("branch.", "")


def refusal(project, text):
    with pytest.raises(InvalidProject) as raised:
        project.compile_text(text, "trial")
    [found] = raised.value.diagnostics
    return f"{found.code}: {found.message} ({found.help})"


def outcome(contract, condition, **facts):
    seen = {name: Observation(value=value, tool="any", at=NOW) for name, value in facts.items()}
    found = Scope(contract, seen, Context(now=NOW)).holds(condition)
    return None if isinstance(found, Failure) else found


@pytest.mark.parametrize(
    ("words", "meaning"),
    [
        ("Red AND green", "red && green"),
        ("red or green or blue", "red || green || blue"),
        ("red, green and blue", "red && green && blue"),
        ("red, green, or blue", "red || green || blue"),
        ("red, and green", "red && green"),
        ("Not red", "!red"),
        ("not red and blue", "!red && blue"),
        ("not(red or blue)", "!(red || blue)"),
        ("(red or green) and (blue or not red)", "(red || green) && (blue || !red)"),
        ("((red))", "red"),
        ("`branch.a || branch.b` and not `branch.c == 1`", "(a || b) && !(c == 1)"),
        ("red and (it is warm and dry: `branch.warm`)", "red && warm"),
        ("it is warm: `branch.warm` or red", "warm || red"),
        ("red and warm: `branch.red && branch.warm`", "red && warm"),
        ("Not cold: `branch.warm`", "warm"),
        ("black and white", "striped"),
        ("(black) and white", "black && white"),
        ("red or black and white", "red || striped"),
        ("not black and white", "!striped"),
        ("(black and white) and blue", "striped && blue"),
        ("not green and red", "ripe && red"),
        ("not (green)", "!green"),
        ("red or it is lit (at night)", "red || lit"),
        ("red, the branch is open, staffed and lit, or blue", "red || open && staffed || blue"),
    ],
)
def test_what_joined_words_mean(project, words, meaning):
    assert short(project.compile_text(as_goal(words), "trial").goals[0].condition.check) == meaning


@pytest.mark.parametrize(
    ("words", "bound"),
    [
        ("the member owes at most $1,000 and not the member owes at most 5", {"most": 1000, "most_2": 5}),
        ("the member belongs to OR or the member belongs to and", {"name": "OR", "name_2": "and"}),
        ("the member belongs to 'This, or (that' and red", {"name": "This, or (that"}),
        ("the member's branch is open and (red or the member belongs to North)", {"name": "North"}),
        ("not (Oslo is near Bergen)", {"town": "Oslo", "other": "Bergen"}),
    ],
)
def test_each_phrase_keeps_its_own_values(project, words, bound):
    assert project.compile_text(as_goal(words), "trial").goals[0].condition.check.bound == bound


def test_two_uses_of_one_phrase_give_a_range(project):
    contract = project.compile_text(as_goal("The member owes at most 9 and not the member owes at most 5"), "trial")
    found = [outcome(contract, contract.goals[0].condition, account={"owed": owed}) for owed in (5, 7, 10)]
    assert found == [False, True, False]


def test_a_placeholder_does_not_hide_a_loops_item_from_another_phrase(project):
    step = "1. For each loan in `loans` where some loan is L1 and the loan is overdue, run [Notify](notify.spec)."
    where = project.compile_text(GOAL + step, "trial").steps[0].where.check
    assert where.bound == {"loan_2": "L1"}
    assert where.source.endswith("each.id == loan_2) && loans.all(loan_2, loan_2.overdue) && loan.overdue")


def test_any_formula_agrees_with_three_valued_logic(project):
    """None stands for what can't be worked out."""
    chance, colours = random.Random(1), ("red", "blue", "black")

    def formula(depth):
        kind = chance.choice(["and", "or", "not"]) if depth else None
        if kind is None:
            colour = chance.choice(colours)
            return chance.choice([colour, f"`branch.{colour}`"]), lambda world: world[colour]
        parts = [formula(chance.randrange(depth)) for _ in range(1 if kind == "not" else chance.choice([2, 3]))]
        words = [f"({text})" if " " in text else text for text, _ in parts]
        if kind == "not":
            return f"not {words[0]}", lambda world: {True: False, False: True}.get(parts[0][1](world))

        def value(world):
            values, settling = [of(world) for _, of in parts], kind == "or"
            return settling if settling in values else None if None in values else not settling

        return f"{', '.join(words[:-1])} {kind} {words[-1]}", value

    formulas = [formula(3) for _ in range(40)]
    contract = project.compile_text("".join(["## Where We Need to Be\n", *(f"- {w}\n" for w, _ in formulas)]), "trial")
    for goal, (_, value) in zip(contract.goals, formulas, strict=True):
        for values in product([True, False, None], repeat=3):
            world = dict(zip(colours, values, strict=True))
            assert outcome(contract, goal.condition, branch=world) is value(world), (goal.text, world)
        assert outcome(contract, goal.condition) is None


@pytest.mark.parametrize(
    "place",
    [
        "## Where We Are\n- {}.\n" + GOAL,
        "## Where We Are\n- If {}, red or black.\n" + GOAL,
        GOAL + "Always:\n- If black, {}.",
        GOAL + "Assume:\n- {}.",
        GOAL + "1. If {}, tell the member.",
        GOAL + "1. Unless {}, then run [Notify](notify.spec).",
        GOAL + "1. If black, wait until {}, at most 1 day.",
        GOAL + "1. Repeat [Notify](notify.spec) until {}, at most 2 times.",
        GOAL + "1. For each loan in `loans` where {}, run [Notify](notify.spec).",
        GOAL + "Permissions:\n- May charge up to 5 when {}, with approval from librarians.",
        GOAL + "Permissions:\n- May not tell the member when it suits when {}.",
        GOAL + "Permissions:\n- Must ask librarians before they tell the member when {}.",
    ],
    ids=lambda place: place.replace(GOAL, "")[-45:],
)
def test_in_every_place_it_is_the_contract_that_the_same_cel_gives(project, place):
    words, cel = "red, not blue, and green", "`branch.red && !branch.blue && branch.green`"
    assert len({project.compile_text(place.format(each), "trial").version for each in (words, cel)}) == 1


def test_unless_is_if_not(project):
    step = project.compile_text(GOAL + "1. Unless red or `branch.blue`, listen.", "trial").steps[0]
    assert (step.guard.text, short(step.guard.check)) == ("not (red or `branch.blue`)", "!(red || blue)")
    condition = project.compile_text(as_goal("Unless green, red"), "trial").goals[0].condition
    assert (short(condition.guard), short(condition.check)) == ("!green", "red")


@pytest.mark.parametrize(
    "step", ["Unless they object, be brief.", "Say if `one` and `other`, as they ask.", "If red, say so, and be brief."]
)
def test_guidance_with_these_words_is_still_guidance(project, step):
    [found] = project.compile_text(f"{GOAL}1. {step}", "trial").steps
    assert (found.calls, found.guard and found.guard.text) == (None, "red" if "red" in step else None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (as_goal("red and green or blue"), "`red and green or blue` mixes `and` with `or` (add brackets"),
        (as_goal("black or (red, green or blue and black)"), "`red, green or blue and black` mixes"),
        (as_goal("red, green"), "could mean `and` or `or`"),
        (as_goal("black and white and blue"), "the phrases `black and white` and `white and blue` overlap"),
        (as_goal("red and the member exsts"), "`the member exsts`, in `red and the member exsts` (did you mean `The m"),
        (as_goal("The branch is open, staffed and lot"), "did you mean `The branch is open, staffed and lit`"),
        (as_goal("red and the member is not active"), "write `not (the member is active)`"),
        (as_goal("red or the member belongs to North)"), "each bracket has its pair"),
        (as_goal("neither red nor blue"), "`not (A or B)`"),
        (as_goal("red and"), "unresolved-condition"),
        (as_goal("red and ()"), "unresolved-condition"),
        (as_goal("red and nothing is owed: `account.owed == 0`"), "`red` would not be checked"),
        (as_goal("not cold: `branch.warm` or red"), "`not` could negate the CEL"),
        (as_goal("the member owes at most 5 and `account.owed < most`"), "`most` is not known here"),
        (as_goal("red and `args.amount > 1`"), "misplaced-name"),
        (as_goal(" or ".join(["red"] * 51)), "too-large"),
        (as_goal("not " * 300 + "red"), "too-large"),
        (as_goal("(" * 400 + "red" + ")" * 400), "too-large"),
        (as_goal("red and the member is marked gone"), "joined-finally: `the member is marked gone` has a `finally`"),
        (as_goal("If red, the member is marked gone or blue"), "joined-finally"),
        (GOAL + "1. If red, green and bleu, listen.", "`bleu`, in `red, green and bleu`"),
        (GOAL + "1. If red, the member exsts or blue, listen.", "`the member exsts`"),
        (GOAL + "1. If red, green, listen.", "could mean `and` or `or`"),
        (GOAL + "1. If red and green or blue, listen.", "mixes"),
        (GOAL + "1. Unless the member exsts, listen.", "did you mean `The member exists`"),
        (GOAL + "1. Unless it rains, charge 5.", "unresolved-condition"),
        (GOAL + "1. Unless it rains, run [Notify](notify.spec).", "unresolved-condition"),
        (GOAL + "1. Listen if not red or blue.", "would not be checked"),
        (GOAL + "Permissions:\n- May not bar the member when red or blue with approval from x.", "bad-permission"),
        (GOAL + "Red or not blue.", "unenforced-rule"),
        (GOAL + "Unless red, `size(loans) > 1` and blue.", "unenforced-rule"),
        (GOAL + "```\nred and blue\n```", "unenforced-rule"),
        (as_goal("Red") + "\nOr blue, green or black.", "unenforced-rule"),
        (as_goal("Red") + "  Not blue.", "unenforced-rule"),
        (as_goal("Red or blue. It is warm: `branch.warm`"), "unenforced-rule"),
    ],
    ids=lambda value: value[-40:],
)
def test_what_is_refused(project, text, said):
    assert said in refusal(project, text)


def test_names_in_a_paragraph_are_context(project):
    assert mistakes(lambda: project.compile_text(GOAL + "`notes` and `letters`.", "trial")) == []


def test_a_phrase_may_speak_of_approval_beside_another(project):
    rule = "Permissions:\n- May not bar the member when red or it was signed with approval from above."
    assert short(project.compile_text(GOAL + rule, "trial").rules[0].when[0]) == "red || signed"


@pytest.mark.parametrize(
    ("words", "tool"),
    [
        ("(The member is marked gone)", "set_status"),
        ("Unless red or blue, the member is marked gone", "set_status"),
        ("red and not the member is marked gone", None),
    ],
)
def test_a_goal_keeps_its_finally_call_unless_it_asks_for_the_opposite(project, words, tool):
    closing = project.compile_text(as_goal(words), "trial").goals[0].closing
    assert (closing and closing.tool) == tool


@pytest.mark.parametrize("part", ["red or ", "black and white and ", "(red or blue) and ", "red, ", "wrong and "])
def test_four_times_the_parts_are_about_four_times_the_work(project, part):
    def calls(times):
        with cProfile.Profile() as profile:
            mistakes(lambda: project.compile_text(as_goal(part * times + "red"), "trial"))
        return pstats.Stats(profile).total_calls

    calls(6)  # fills the caches
    assert calls(24) < 5.5 * calls(6)


def test_they_head_nested_steps_and_alternatives(project):
    steps = "1. Unless red, green or blue:\n   1. Listen.\n2. Otherwise, if red, blue and not black:\n   1. Listen.\n"
    found = project.compile_text(GOAL + steps + "3. Otherwise, unless red, finish.", "trial").steps
    assert [short(step.guard.check) for step in found[::2]] == [
        "!(red || green || blue)",
        "red && blue && !black",
        "!red",
    ]
