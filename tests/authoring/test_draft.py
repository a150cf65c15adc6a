import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenacity import wait_none

from remit.authoring import draft_model
from remit.authoring.draft import write_draft
from remit.authoring.draft_source import read_procedure
from remit.authoring.draft_text import drafted_steps, spec_text
from remit.errors import InvalidProject, UsageError
from remit.executors.failure import ModelFailure
from remit.project import Project
from tests.support.model_server import ModelServer, Stopped, ToolCall, call

TOOLS = """
from pydantic import BaseModel
from remit import effect, read

class Loan(BaseModel):
    state: str

@read
def get_loan(loan_id: str) -> Loan:
    raise AssertionError("drafting calls no tool")

@effect
def close_loan(loan_id: str) -> None:
    raise AssertionError("drafting calls no tool")
"""
CONFIGURATION = """
tools: [{python: tools.py}]
facts:
  loan: {read: get_loan, with: {loan_id: inputs.loan_id}}
conditions:
  The loan is {state:open|lost}: loan.state == state
roles:
  librarian: [kim]
"""
RETURNS = "# Return a book\n\n- The book must be on loan.\n- Close the loan.\n- Smile at the reader.\n"
HANDBOOK = """\
---
title: Lending
---
## At the desk

Greet the reader. Fines over $5.50 need a supervisor, e.g. Dr. Lee,
before any loan. Check these:

- [ ] The **card** is valid
  - and is [signed](https://example.org/cards)
\u2022 No book is overdue

1. Stamp the book.

| Item | Days |
|---|---|
| DVD | 7 |
| Atlas | 1 | never overnight |

```
lend --all
```

## Lock the door
"""


def bind(requirement, *bullets, **rest):
    lines = [{"section": section, "text": text} for section, text in bullets]
    return call("bind", requirement=requirement, bullets=lines, **rest)


def closing(check="loan.state == 'closed'", **rest):
    return bind(
        2,
        ("goal", "The loan is closed."),
        ("step", "Close the loan."),
        ("permission", "May close the loan, with approval from librarian."),
        conditions={"The loan is closed": check},
        actions={"close the loan": {"tools": ["close_loan"], "when": "args.loan_id == inputs.loan_id"}},
        steps={"Close the loan": {"call": "close_loan", "with": {"loan_id": "inputs.loan_id"}}},
        **rest,
    )


ON_LOAN = bind(1, ("precondition", "The loan is open."))


def make_project(folder):
    for name, text in {"tools.py": TOOLS, "remit.yaml": CONFIGURATION, "returns.md": RETURNS}.items():
        (folder / name).write_text(text)
    return Project.find(folder)


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(draft_model, "PAUSE", wait_none())
    with ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def with_model(project, model="openai:scripted"):
    return write_draft(project.root / "returns.md", project.root, project=project, model=model)


def statuses(drafted):
    return [drafted.status(each) for each in drafted.procedure.requirements]


def unresolved(project, text):
    """The lines of the source that the compiler says are unresolved."""
    with pytest.raises(InvalidProject) as raised:
        project.compile_text(text, "draft")
    lines = [text.split("\n")[each.line - 1] for each in raised.value.diagnostics]
    return [int(re.findall(r"\(line (\d+)", line)[-1]) for line in lines if re.match(r"- Unresolved: .*\(line", line)]


def remit(folder, *arguments):
    return subprocess.run([sys.executable, "-m", "remit", *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_every_item_row_and_sentence_is_a_requirement_with_its_line(tmp_path, encode):
    (tmp_path / "lending.md").write_bytes(encode(HANDBOOK))
    procedure = read_procedure(tmp_path / "lending.md")
    assert procedure.title == "Lending"
    assert [(each.line, each.under, each.text) for each in procedure.requirements] == [
        (6, None, "Greet the reader."),
        (6, None, "Fines over $5.50 need a supervisor, e.g. Dr. Lee, before any loan."),
        (7, None, "Check these:"),
        (9, 7, "The card is valid"),
        (10, 9, "and is signed"),
        (11, 7, "No book is overdue"),
        (13, None, "Stamp the book."),
        (17, None, "Item: DVD; Days: 7"),
        (18, None, "Atlas | 1 | never overnight"),
        (20, None, "lend --all"),
        (24, None, "Lock the door"),
    ]


def test_no_word_is_lost_and_nothing_in_a_skeleton_compiles(project):
    starts = ["", "- ", "  - ", "1. ", "    ", "> ", "## ", "- [x] ", "\n", "<!-- ", "May call ", "[", "---\n", "- - "]
    starts += ["1. If ", "   1. Otherwise, ", "2. Wait for ", "## Step 1: ", "Whatever happens, remove ", "```\n"]
    ends = ["", ".", ":", ": `true`", " (judged by a model)", " -->", "]: note", " <b>", " `", "\n\nLimits:"]

    @settings(derandomize=True, max_examples=100, deadline=None, database=None)
    @given(st.lists(st.tuples(st.sampled_from(starts), st.sampled_from(ends)), min_size=1, max_size=8))
    def check(shapes):
        source = project.root / "any.md"
        source.write_text("# T\n" + "\n".join(f"{start}Word{n}x{end}" for n, (start, end) in enumerate(shapes)))
        procedure = read_procedure(source)
        text = spec_text(procedure, {})
        assert all(f"Word{n}x" in text for n in range(len(shapes)))
        left = unresolved(project, text)
        if not drafted_steps(procedure, {}):
            assert set(left) == {each.line for each in procedure.requirements}

    check()


@pytest.mark.parametrize("model", ["openai:scripted", "anthropic:scripted"])
def test_a_model_binds_and_repairs_and_a_person_adopts(project, server, model):
    server.script([ON_LOAN, closing("loan.stat == 'closed'")], closing())
    drafted = with_model(project, model)
    assert statuses(drafted) == ["bound", "bound", "unresolved"]
    first, repair = map(json.dumps, server.requests)
    assert all(words in first for words in ("close_loan", "The loan is {state:open|lost}", "Smile at the reader"))
    assert "did you mean `state`" in repair
    assert Project.find(project.root).spec_names() == []
    assert "The loan is closed" not in Project.find(project.root).vocabulary.conditions

    text = drafted.spec.read_text()
    assert "<!-- line 4: Close the loan. -->\n- The loan is closed." in text
    drafted.vocabulary.rename(project.root / "returns.yaml")
    (project.root / "remit.yaml").write_text(CONFIGURATION + "include: [returns.yaml]\n")
    adopted = Project.find(project.root)
    assert unresolved(adopted, text) == [5]
    contract = adopted.compile_text(re.sub(r"- Unresolved.*\n", "", text), "returns")
    assert [goal.text for goal in contract.goals] == ["The loan is closed."]
    assert contract.rules[0].approver.role == "librarian"


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [
        (bind(3, ("goal", "Smiled: `1 == 1`")), "reads no fact"),
        (bind(3, ("goal", "`true`")), "checks nothing"),
        (bind(3, ("goal", "Smiled"), conditions={"Smiled": "inputs.smiled == 'yes'"}), "reads no fact"),
        (bind(3, ("precondition", "`2 > 1`")), "checks nothing"),
        (bind(3, ("goal", "Smiled (judged by a model)")), "judged, not checked"),
        (bind(3, ("step", "Smile.")), "enforce nothing"),
        (bind(3, ("goal", "`face.happy`"), facts={"face": {"read": "get_face"}}), "no tool `get_face`"),
        (bind(3, ("goal", "The loan is open"), conditions={"The loan is open": "loan != null"}), "already has"),
        (bind(3, ("goal", "The loan is open\n\n## Other")), "one line"),
        (bind(3, ("goal", "The loan is open <!--")), "no comment"),
        (bind(3, ("step", "Run [Smile](smile.spec)")), "can't run"),
        (bind(3, ("notes", "Smile.")), "bullets.0.section"),
        (bind(3), "bullets"),
        (bind(9, ("goal", "The loan is open")), "not in `bind_now`"),
        (ToolCall("bind", '{"requirement": '), "valid dictionary"),
    ],
)
def test_what_checks_nothing_stays_unresolved_after_bounded_rounds(project, server, proposal, reason):
    server.script(*[proposal] * 5)
    drafted = with_model(project)
    assert len(server.requests) == draft_model.ROUNDS
    (refusal,) = json.loads(server.requests[-1]["messages"][-1]["content"])["refused"]
    assert reason in " ".join(refusal["reasons"])
    assert unresolved(project, drafted.spec.read_text()) == [3, 4, 5]


def test_a_requirement_that_is_partly_bound_stays_unresolved_too(project, server):
    server.script(bind(1, ("precondition", "The loan is open."), uncovered="which book it is"))
    drafted = with_model(project)
    assert statuses(drafted)[0] == "partly bound"
    assert "which book it is" in drafted.spec.read_text()
    assert unresolved(project, drafted.spec.read_text()) == [3, 4, 5]


def test_a_long_procedure_is_asked_in_groups_and_a_busy_provider_again(project, server, monkeypatch):
    monkeypatch.setattr(draft_model, "GROUP", 1)
    server.script(429, ON_LOAN, closing(), "None of this matters; drop it.")
    assert statuses(with_model(project)) == ["bound", "bound", "unresolved"]


def test_a_failing_provider_leaves_no_file(project, server):
    server.script(401)
    with pytest.raises(ModelFailure, match="401"):
        with_model(project)
    assert not list(project.root.glob("*.draft"))


@pytest.mark.parametrize("name", ["returns.spec.draft", "returns.yaml.draft"])
def test_nothing_is_overwritten(project, server, name):
    (project.root / name).write_text("mine")
    with pytest.raises(UsageError, match="already exists"):
        with_model(project)
    assert [path.read_text() for path in project.root.glob("*.draft")] == ["mine"]
    assert server.requests == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "can't be read"),
        (b"\n", "no text"),
        (b"\xff\xfeh\x00", "UTF-8"),
        (b"a" * 200_000, "larger than"),
        (b"- a\n" * 1_001, "more than 1,000"),
        (b"> " * 60 + b"deep", "nested too deeply"),
    ],
    ids=["missing", "empty", "utf-16", "large", "many", "deep"],
)
def test_a_bad_source_is_explained(tmp_path, content, words):
    if content:
        (tmp_path / "bad.md").write_bytes(content)
    with pytest.raises(UsageError, match=words):
        write_draft(tmp_path / "bad.md", tmp_path)


def test_outside_a_project_a_model_is_not_asked(tmp_path, server):
    (tmp_path / "returns.md").write_text(RETURNS)
    done = remit(tmp_path, "draft", "returns.md", "--model", "openai:scripted", "--out", "new", "--json")
    assert [each["status"] for each in json.loads(done.stdout)["requirements"]] == ["unresolved"] * 3
    assert "no project" in done.stderr
    assert (tmp_path / "new" / "returns.spec.draft").exists()
    assert server.requests == []


def test_the_example_in_the_manual(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "drafting.md").read_text()
    source, console, skeleton = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    (tmp_path / "disk.md").write_text(source)
    command, printed = console.split("\n", 1)
    assert remit(tmp_path, *command.split()[2:]).stdout == printed
    assert skeleton in (tmp_path / "disk.spec.draft").read_text()


def test_a_reply_that_is_cut_off_or_holds_its_call_as_text_binds_nothing_and_is_asked_for_again(project, server):
    server.script(Stopped([ON_LOAN], "length"), "bind(requirement=1)", "None of these can be checked.")
    drafted = with_model(project)
    assert (drafted.bindings, len(drafted.uses)) == ({}, 3)
    assert "Your last reply was cut off" in server.requests[1]["messages"][-1]["content"]


def test_a_model_that_only_gives_empty_replies_writes_no_draft(project, server):
    server.script([], [], [])
    with pytest.raises(ModelFailure, match="was empty"):
        with_model(project)
    assert not list(project.root.glob("*.draft"))


BRANCHES = "1. If the book is missing, close the loan.\n2. Otherwise:\n   - Wait 2 days.\n   - Smile.\n"


def test_a_model_rewords_steps_and_their_branches_stay(project, server):
    (project.root / "returns.md").write_text(BRANCHES)
    first = closing().args | {"requirement": 1}
    first["bullets"][1]["text"] = "If the loan is lost, close the loan."
    server.script(call("bind", **first))
    drafted = with_model(project)
    asked = json.loads(server.requests[0]["messages"][-1]["content"])["requirements"]
    assert asked[0]["steps"] == ["If the book is missing, close the loan."]
    assert statuses(drafted) == ["bound", "step", "step", "step"]

    drafted.vocabulary.rename(project.root / "returns.yaml")
    (project.root / "remit.yaml").write_text(CONFIGURATION + "include: [returns.yaml]\n")
    text = drafted.spec.read_text()
    steps = Project.find(project.root).compile_text(text, "returns").steps
    assert "<!-- line 1: If the book is missing, close the loan. -->" in text
    assert [(step.kind, step.depth, step.otherwise) for step in steps] == [
        ("work", 0, False),
        ("block", 0, True),
        ("timer", 1, False),
        ("work", 1, False),
    ]
    assert (steps[0].guard.check.bound, steps[0].calls[0].tool) == ({"state": "lost"}, "close_loan")


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [
        (bind(1, ("step", "Ask librarian to close it.")), "keep each `If`"),
        (bind(2, ("step", "If the loan is open:")), "keep each `If`"),
        (bind(3, ("step", "Otherwise, wait 2 days.")), "keep each `If`"),
        (bind(1, ("step", "If `1 == 1`, close it.")), "checks nothing"),
        (bind(1, ("step", "If the book is gone, close it.")), "nothing says how to check"),
    ],
)
def test_a_model_can_not_drop_or_empty_a_branch(project, server, proposal, reason):
    (project.root / "returns.md").write_text(BRANCHES)
    server.script(proposal, "I leave it.")
    assert statuses(with_model(project)) == ["step"] * 4
    assert reason in server.requests[-1]["messages"][-1]["content"]
