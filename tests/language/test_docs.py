"""The examples and tables of docs/language.md and docs/project.md."""

import re
import shutil
from pathlib import Path

import pytest

from remit.language.responses import ACTIONS, ANY_OTHER, CAUSES, actions_for
from remit.model.failure import response_to
from remit.project import Project
from tests.support.library import GOAL, LIBRARY, mistakes, write

DOCS = Path(__file__).parents[2] / "docs"
LANGUAGE = (DOCS / "language.md").read_text(encoding="utf-8")
PROCEDURES = (DOCS / "procedures.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("docs")
    shutil.copy(LIBRARY / "tools.py", root)
    parts = re.findall(r"(?ms)^```yaml\n(.*?)^```", (DOCS / "project.md").read_text(encoding="utf-8"))
    specs = dict(re.findall(r"(?ms)^```markdown (\S+)\n(.*?)^```", LANGUAGE + PROCEDURES))
    return Project.find(write(root, {"remit.yaml": "".join(parts), **specs}))


def rows(heading):
    table = LANGUAGE.split(heading)[1].split("\n\n")[0]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def test_the_first_example_passes_check(project):
    contracts, diagnostics = project.check(["fine"])
    assert (len(contracts), [found for found in diagnostics if found.severity == "error"]) == (1, [])


def test_the_steps_example_has_every_form(project):
    kinds = [step.kind for step in project.contract("settle").steps]
    assert kinds == ["run", "run", "for-each", "parallel", "repeat", "wait", "ask"]


def test_the_procedures_pass_check(project):
    contracts, diagnostics = project.check(["chase", "remind", "fine-and-tell"])
    assert (len(contracts), [found for found in diagnostics if found.severity == "error"]) == (3, [])
    assert project.contract("chase").outline.label(5) == "3.2"


def test_the_retries_mean_what_they_say(project):
    contract = project.compile_text(GOAL + re.findall(r"(?ms)^```text\n(.*?)^```", PROCEDURES)[0], "retries")
    paces = [
        (one.times, one.every, one.lasting, one.last.action) for one in (rule.response for rule in contract.failure)
    ]
    assert paces == [(1, 30, 14_400, "escalate"), (3, 60, None, "fail")]


def test_every_limit_in_the_table_compiles(project):
    sentences = [re.match(r"(`+)(.*?) ?\1(?!`)", row[0])[2] for row in rows("| Sentence | Default |")]
    contract = project.compile_text(
        "---\nkind: conversation\n---\n" + GOAL + "Limits:\n" + "".join(f"- {text}\n" for text in sentences), "limits"
    )
    assert len(contract.budgets.stated) + len(contract.limits) == len(sentences) == 15


def test_each_step_that_is_nearly_remits_own_is_refused(project):
    steps = [step for refused, _ in rows("| Refused | Write |") for step in re.findall("`(.*?)`", refused)]
    codes = [mistakes(lambda step=step: project.compile_text(f"{GOAL}1. {step}.", "near"))[0][0] for step in steps]
    assert codes == ["unenforced-sign-off"] * 6 + ["bad-step"] * 5


def test_each_task_in_the_table_is_refused(project):
    steps = [f"{GOAL}1. Ask librarians to {task.strip('`')}." for task, _ in rows("| Refused in a task | Write |")]
    codes = [mistakes(lambda step=step: project.compile_text(step, "task"))[0][0] for step in steps]
    assert codes == ["unenforced-sign-off"] + ["unenforced-rule"] * 4


def test_each_paragraph_in_the_table_is_what_it_says(project):
    def is_error(text):
        return bool(mistakes(lambda: project.compile_text(text, "prose")))

    kinds = {(True, True): "an error", (False, True): "advice", (False, False): "context"}
    for paragraph, kind in rows("| Paragraph | Is |"):
        text = GOAL + paragraph.strip("`")
        assert kinds[is_error(text), is_error("---\nexecutor: steps\n---\n" + text)] == kind, paragraph


def test_the_table_of_causes_is_the_compilers():
    documented = {
        cause: (default, set(filter(None, refused.split(", "))))
        for causes, default, refused in rows("| Cause | Default | Can't be |")
        for cause in re.findall("`(.*?)`", causes)
    }
    assert documented == {
        cause: (response_to((), cause).action, set(ACTIONS) - set(actions_for(cause)))
        for cause in CAUSES
        if cause != ANY_OTHER
    }
