import re
from pathlib import Path

import pytest

from remit.errors import InvalidProject
from remit.language.explanation import explain
from remit.project import Project
from remit.proofs import compare
from tests.support.agency import CONFIGURATION, agency, run, spec

ROOT = Path(__file__).parents[2]
PICK = "pick: one of a, b, not sure"
GIVE = "Ask legal to choose, giving pick"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    configuration = CONFIGURATION.replace("conditions:\n", "conditions:\n  The pick is b: client.stage == 'new'\n")
    return agency(tmp_path_factory.mktemp("results"), configuration=configuration)


def compiled(project, steps=(GIVE,), results=(PICK,), **parts):
    return project.compile_text(spec(steps=steps, **({"results": results} if results else {}), **parts), "case")


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({"steps": ["Look, giving pik"]}, "unknown-result"),
        ({"steps": ["Look, giving pick and more of it"]}, "unknown-result"),
        ({"goals": ["`results.other == 1`"]}, "unknown-result"),
        ({"steps": [], "results": (), "goals": ["`has(results.pick)`"]}, "unknown-result"),
        ({"steps": ["Look"]}, "result-never-given"),
        ({"needs": ["The pick is a"]}, "result-not-given"),
        ({"always": ["`results.pick != 'a'`"]}, "result-not-given"),
        ({"steps": ["If the pick is a, look", GIVE]}, "result-not-given"),
        ({"steps": [f"If the client is new, {GIVE}", "Otherwise, if the pick is a, look"]}, "result-not-given"),
        ({"goals": ["The pick is c"]}, "bad-result"),
        ({"goals": ["`results.pick in ['a', 'c']`"]}, "bad-result"),
        ({"goals": ["`size(results) == 1`"]}, "bad-expression"),
        ({"steps": [run("tidy", ", giving pick")]}, "bad-result"),
        ({"steps": ["Look, giving pick"], "front": "executor: steps"}, "bad-result"),
        ({"steps": ["Look, giving pick with sources"]}, "bad-result"),
        ({"results": [f"{PICK}, with sources"]}, "bad-result"),
        ({"results": [f"{PICK}, with source"]}, "bad-result"),
        ({"results": ["pick: text, asked when needed"]}, "bad-result"),
        ({"results": [PICK, "Pick: text"]}, "repeated-name"),
        ({"results": ["pick: colour"], "goals": ["`results.pick == 1`"]}, "unknown-type"),
        ({"steps": ["Ask 2 of legl to choose, giving pick"]}, "unknown-role"),
        ({"steps": ["Ask legal and the board to choose, giving pick"]}, "unenforced-sign-off"),
    ],
)
def test_a_mistake_has_one_error(project, parts, code):
    with pytest.raises(InvalidProject) as refused:
        compiled(project, **parts)
    assert [found.code for found in refused.value.diagnostics if found.severity == "error"] == [code]


@pytest.mark.parametrize(
    ("words", "source"),
    [
        ("The pick is A", "results.pick == 'a'"),
        ("pick is not a", "results.pick != 'a'"),
        ("The pick is not sure", "results.pick == 'not sure'"),
        ("The pick is b", "client.stage == 'new'"),
        ('The root cause is "old logs"', "results.root_cause == 'old logs'"),
        ("The pick is a or not (the pick is not sure)", "results.pick == 'a' || !(results.pick == 'not sure')"),
        (
            "The size is 2 and the root cause is 'this and that'",
            "results.size == 2 && results.root_cause == 'this and that'",
        ),
        ("The size is 1,200", "results.size == 1200"),
    ],
)
def test_the_wording_means_its_expression(project, words, source):
    parts = {
        "steps": ["Look, giving the root cause, size and pick"],
        "results": [PICK, "root_cause: text", "size: integer"],
    }
    assert (
        compiled(project, goals=[words], **parts).version == compiled(project, goals=[f"`{source}`"], **parts).version
    )


def test_what_compiled_without_results_still_does(project, tmp_path):
    guidance = compiled(project, ["Write to them, giving reasons"], results=())
    configuration = CONFIGURATION.replace("facts:\n", "facts:\n  results: {read: list_clients}\n")
    goal = compiled(agency(tmp_path, configuration=configuration), [], (), goals=["`size(results) > 0`"]).goals[0]
    assert (guidance.steps[0].gives, goal.condition.check.facts) == ((), ("results",))


def test_the_roles_must_have_enough_different_people(tmp_path):
    configuration = CONFIGURATION.partition("roles:")[0] + "roles:\n  legal: [lee]\n  finance: [lee]\n  it: [a, b]\n"
    asked = {"two": "2 of legal", "both": "legal and finance", "fine": "two of IT, and legal"}
    specs = {name: spec(steps=[f"Ask {who} to sign off"]) for name, who in asked.items()}
    found = agency(tmp_path, configuration=configuration, **specs).check(list(asked))[1]
    assert sorted((one.file, one.code) for one in found if one.severity == "error") == [
        ("both.spec", "too-few-members"),
        ("two.spec", "too-few-members"),
    ]


def test_explain_says_who_gives_what(project):
    contract = compiled(project, ["Ask 2 of finance and legal to choose, giving pick"])
    became = {row.section: row.became for row in explain(contract)}
    assert became["Results"].endswith("a claim, handed over at step 1 (people)")
    assert "Remit gives 2 of finance and legal a task" in became["How We Get There"]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("a, b, not sure", "not sure, b, a", "same"),
        ("a, b, not sure", "a, b, not sure, c", "wider"),
        ("a, b, not sure", "a, not sure", "unknown"),
        ("text, with sources", "text", "wider"),
        ("2 of finance", "finance", "wider"),
        ("2 of finance", "2 of finance and legal", "narrower"),
        ("sign off\n3. Ask legal to choose, giving pick", "sign off, giving pick\n3. Ask legal to choose", "unknown"),
    ],
)
def test_the_diff_accounts_for_results_and_people(project, old, new, verdict):
    steps = ["Look, giving note", "Ask 2 of finance to sign off", GIVE]
    text = spec(["The client is new"], steps=steps, results=[PICK, "note: text, with sources"])
    assert old in text
    before, after = (project.compile_text(one, "case") for one in (text, text.replace(old, new)))
    assert compare(before, after).authority == verdict


@pytest.mark.parametrize(("choices", "is_proved"), [("a, b", True), ("a, b, c", False)])
def test_the_prover_knows_a_choices_values(tmp_path, choices, is_proved):
    child = spec(["`inputs.pick == 'b'`"], inputs=["pick: text"])
    steps = [GIVE, "If the pick is not a, " + run("child", " with pick = `results.pick`")]
    top = spec(steps=steps, results=[f"pick: one of {choices}"])
    assert (agency(tmp_path, top=top, child=child).check(["top"])[1] == []) == is_proved


@pytest.mark.parametrize(
    ("step", "codes"), [("the pick is a", ["result-not-given"]), ("`has(results.pick)` and the pick is a", [])]
)
def test_clean_up_is_warned_of_a_result_that_it_may_lack(tmp_path, step, codes):
    top = spec(steps=[GIVE], results=[PICK]) + f"\nWhatever happens:\n- If {step}, {run('tidy')}\n"
    assert [found.code for found in agency(tmp_path, top=top).check(["top"])[1]] == codes


def test_the_manuals_example_compiles():
    example = re.search(r"(?s)```markdown\n(.*?)```", (ROOT / "docs/results.md").read_text())[1]
    contract = Project.find(ROOT / "specs/disk").compile_text(example, "example")
    assert [step.gives for step in contract.steps] == [("advice",), ("remedy",), (), ()]
