"""How a spec is typed changes nothing that is enforced; what it says changes its version."""

import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remit.errors import InvalidProject
from tests.support.library import GOAL, compiled, mistakes

WHOLE = (Path(__file__).parent / "good" / "whole.spec").read_text(encoding="utf-8")
BODY = WHOLE[WHOLE.index("# Settle") :]
BULLET = re.compile(r"^(- |\d\. )(.*)$", re.MULTILINE)
LABEL = re.compile(r"^(\w+):$", re.MULTILINE)


def each_bullet(change):
    return lambda text: BULLET.sub(lambda match: match[1] + change(match[2]), text)


def wrapped(indent):
    return each_bullet(lambda words: ("\n" + indent).join(textwrap.wrap(words, 18, break_long_words=False)))


HARMLESS = {
    "lower case": str.lower,
    "upper case": lambda text: text.upper().replace("NOTIFY.SPEC", "notify.spec").replace("DAYS_LATE", "days_late"),
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no full stops": each_bullet(lambda words: words.rstrip(".")),
    "wide spacing": each_bullet(lambda words: words.replace(" ", "  ") + "  "),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: text.replace("'", "\u2019"),
    "emphasis": each_bullet(lambda words: f"**{words}**"),
    "task boxes": each_bullet(lambda words: f"[ ] {words}"),
    "stars": lambda text: text.replace("\n- ", "\n* "),
    "typed bullets": lambda text: text.replace("\n- ", "\n\u2022\t"),
    "indented bullets": lambda text: text.replace("\n- ", "\n    - "),
    "all steps numbered 1": lambda text: re.sub(r"(?m)^\d\.", "1)", text),
    "wrapped lines": wrapped("   "),
    "lazily wrapped lines": wrapped(""),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "blank lines everywhere": lambda text: text.replace("\n", "\n\n"),
    "bold labels": lambda text: LABEL.sub(r"**\1:**", text),
    "bold labels, colon outside": lambda text: LABEL.sub(r"__\1__:", text),
    "labels as subheadings": lambda text: LABEL.sub(r"### \1", text),
    "numbered headings": lambda text: text.replace("## ", "## 2. "),
    "underlined headings": lambda text: re.sub(r"(?m)^## (.*)", r"\1\n---", text),
    "comments": lambda text: LABEL.sub(r"<!-- - May bar the member.\n-->\n\1: <!-- ok -->", text),
    "other prose and title": lambda text: text.replace("Settle", "Close").replace("to the desk", "in"),
    "permissions reordered": lambda text: re.sub(r"(- May look.*\n)(.*\n)", r"\2\1", text),
    "a number spelt otherwise": lambda text: text.replace("$1,000", "1000.00"),
    "a phrase as its CEL": lambda text: text.replace("The member has been told.", "Told: `size( notices )>0`"),
}
MEANINGFUL = {
    "a placeholder's value": ("up to $20", "up to $21"),
    "an approver": ("2 of librarians", "3 of librarians"),
    "a rule's kind": ("May not bar", "May bar"),
    "a judged goal's wording": ("is polite", "is firm"),
    "guidance": ("Listen to", "Ignore"),
    "a task": ("stamp", "cut"),
    "the order of steps": ("1. Look the member up.\n2. Charge $2.50.", "1. Charge $2.50.\n2. Look the member up."),
    "a window": ("per day", "per week"),
    "a budget": ("20 proposals", "21 proposals"),
    "a response": ("undo", "fail"),
    "a default": ("default 3", "default 4"),
    "front matter": ("risk: high", "risk: low"),
    "preconditions whose responses differ": (
        "- The member exists.\n- The member is on leave.",
        "- The member is on leave.\n- The member exists.",
    ),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_typing_does_not_change_the_version(change):
    text = HARMLESS[change](BODY)
    assert text != BODY
    assert compiled(text).version == compiled(BODY).version


@pytest.mark.parametrize("change", MEANINGFUL)
def test_meaning_changes_the_version(change):
    assert compiled(WHOLE.replace(*MEANINGFUL[change])).version != compiled(WHOLE).version


def test_a_lost_bullet_mark_never_switches_a_rule_off():
    marks = [match for match in BULLET.finditer(BODY) if "Listen" not in match[2]]
    assert len(marks) > 15
    for mark in marks:
        for gap in ("", "\n"):
            text = BODY[: mark.start()] + gap + mark[2] + gap + BODY[mark.end() :]
            assert mistakes(lambda text=text: compiled(text)), mark[2]


def test_a_lost_label_never_switches_its_rules_off():
    for label in ("Inputs", "Permissions", "Always", "Limits", "Failure"):
        assert mistakes(lambda label=label: compiled(BODY.replace(f"{label}:\n", ""))), label


PIECES = st.sampled_from([*"\n\n -*`[]()#>:,.{}\"'\\|0\x00\ud800\U000f0000", "<!--", "```", "---\n", " when ", "If "])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, len(WHOLE)), st.integers(0, 6), PIECES), min_size=1, max_size=4))
def test_a_damaged_spec_compiles_or_has_a_diagnostic(edits):
    text = WHOLE
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    try:
        assert len(compiled(text).edition) == 64
    except InvalidProject as error:
        assert all(found.line >= 1 and found.help for found in error.diagnostics)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (GOAL + "words " * 50_000, "too-large"),
        (GOAL + "1. Wait.\n" * 5_001, "too-large"),
        (GOAL + "1. " + "word " * 500, "too-large"),
        (GOAL + "> " * 200 + "- May not bar the member.", "too-deep"),
        (GOAL + "Always:\n- `" + "(" * 900 + "true" + ")" * 900 + "`", "bad-expression"),
        ("---\nrisk: low\n" + GOAL, "bad-front-matter"),
        ("", "no-goal"),
    ],
    ids=["spec", "lines", "bullet", "quotes", "expression", "front matter", "empty"],
)
def test_a_spec_past_a_limit_is_refused(text, code):
    assert code in dict(mistakes(lambda: compiled(text)))
