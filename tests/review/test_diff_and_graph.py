"""`remit diff` and `remit graph`, and the examples in their docs."""

import json
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from remit.analysis.diff import as_markdown
from remit.analysis.graph_svg import Standing, svg
from remit.cli.app import build
from remit.errors import NotFound, UsageError
from remit.language.explanation import explain
from remit.proofs import Difference
from tests.support.agency import SPECS, TOOLS, agency, nested, run, spec, write_agency

DOCS = Path(__file__).parents[2] / "docs"
HOSTILE = 'Ask legal to check `"]<script>&` %% x'
PROCESS = spec(
    steps=[
        "If the client is new, " + run("qualify"),
        "In parallel, run [Collect](collect.spec) and [Welcome](welcome.spec)",
        HOSTILE,
    ]
)


def remit(root, *arguments):
    return CliRunner().invoke(build(), ["-C", str(root), *map(str, arguments)], catch_exceptions=False)


def commit(root):
    for command in ("init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm first"):
        subprocess.run(["git", *command.split()], cwd=root, check=True)


def shown_in(page, after):
    return re.search(rf"{re.escape(after)}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


def test_two_files_are_compared_as_the_docs_show(tmp_path):
    write_agency(tmp_path, new=SPECS["collect"].replace("100", "101"))
    result = remit(tmp_path, "diff", "collect.spec", "new.spec")
    assert (result.exit_code, result.output) == (0, shown_in("diff.md", "$ remit diff collect.spec new.spec"))
    assert remit(tmp_path, "diff", "collect", "new", "--fail-if-wider").exit_code == 1
    assert remit(tmp_path, "diff", "new", "collect", "--fail-if-wider").exit_code == 0
    with pytest.raises(UsageError):
        remit(tmp_path, "diff", "new")


def test_swapped_steps_are_reported_as_the_docs_show(tmp_path):
    write_agency(tmp_path, win=spec(["The client is new"], [], [run("sign"), run("qualify")]))
    assert shown_in("semantics.md", "$ remit check win") in remit(tmp_path, "check", "win").output


def test_a_revision_is_compiled_with_its_own_tools(tmp_path):
    root = write_agency(tmp_path / "project", tools="from till import TILL\n" + TOOLS.replace("\"'till'\"", "TILL"))
    (root / "till.py").write_text("TILL = \"'till'\"\n")
    commit(tmp_path)
    (root / "till.py").write_text("TILL = None\n")
    (root / "roam.spec").rename(root / "wander.spec")
    command = [sys.executable, "-m", "remit", "-C", root, "diff", "--against", "HEAD", "--json"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    verdicts = {name: each["authority"] for name, each in found["specs"].items()}
    assert verdicts == {"collect": "wider", "roam": "narrower", "wander": "wider"}
    assert (found["authority"], found["goals"], found["examples"]) == ("wider", "same", [])
    table = remit(root, "diff", "--against", "HEAD", "collect", "--format", "markdown").output
    assert "| collect | **wider** | same |" in table
    with pytest.raises(UsageError, match="no revision"):
        remit(root, "diff", "--against=--help")


def test_a_specs_words_stay_words_in_markdown():
    found = Difference(authority="wider", goals="same", changes=("![x](y) <b> @all `a_b`",))
    assert "- \\!\\[x\\](y) \\<b\\> @\u200ball `a_b`" in as_markdown({"s": found})


def test_mermaid_shows_branches_and_marks(tmp_path):
    drawn = remit(write_agency(tmp_path, process=PROCESS), "graph", "process").output
    for line in ("if1 -->|yes| n1_0", "if1 -->|no| n2_1", "n2_0 --> n3_0", "class n2_1 irreversible"):
        assert line in drawn
    assert "Approval: legal, for write<br>Irreversible: write" in drawn
    assert "<script" not in drawn and "%%" not in drawn


def test_the_svg_is_inert_and_shows_live_states(tmp_path):
    family = agency(tmp_path, process=PROCESS).family("process")
    picture = ElementTree.fromstring(
        svg(
            family[0],
            {each.name: each for each in family},
            {1: Standing("done"), 2: Standing('"<x', ("<b>",), (Standing("<i>"), Standing("done")))},
        )
    )
    assert {part.tag.split("}")[1] for part in picture.iter()} == {
        "svg",
        "title",
        "g",
        "rect",
        "text",
        "polyline",
        "polygon",
    }
    assert not any("style" in part.attrib for part in picture.iter())
    assert [part.get("data-state") for part in picture.iter() if part.get("data-step")] == ["done", '"<x', None]
    assert '"]<script>&' in "".join(picture.itertext())


BRANCHED = spec(
    steps=[
        "If the client is new, " + run("qualify"),
        nested("Otherwise, if `client.big`:", run("collect"), "Wait 10 minutes"),
        "Otherwise, finish",
        "Wait until the deposit has arrived, at most 1 hour",
        "Otherwise, if `client.big`, ask finance to ring",
    ],
    cleanup=[run("tidy")],
)


def test_arrows_follow_the_branches(tmp_path):
    drawn = remit(write_agency(tmp_path, process=BRANCHED), "graph", "process").output
    assert {line.strip() for line in drawn.splitlines() if "-->" in line} == {
        *("n0_0 --> if1", "if1 -->|yes| n1_0", "if1 -->|no| if2", "if2 -->|yes| n3_0", "n3_0 --> n4_0"),
        *("if2 -->|no| n5_0", "n5_0 --> always_0", "n1_0 --> n6_0", "n4_0 --> n6_0"),
        *("n6_0 -->|runs out| if7", "if7 -->|yes| n7_0", "if7 -->|no| fails6_0"),
        *("n6_0 -->|in time| always_0", "n7_0 --> always_0", "always_0 --> n8_0", "n8_0 --> n9_0"),
    }
    assert "2.2. Wait 10 minutes" in drawn and "Step 4 fails" in drawn


def test_no_arrow_crosses_a_box_or_leaves_the_picture(tmp_path):
    family = agency(tmp_path, process=BRANCHED).family("process")
    picture = ElementTree.fromstring(svg(family[0], {each.name: each for each in family}))
    cards = [part for part in picture.iter() if part.get("stroke-width") == "1"]
    boxes = [[int(card.get(name)) for name in ("x", "y", "width", "height")] for card in cards]
    paths = [part.get("points").split() for part in picture.iter() if part.tag.endswith("polyline")]
    assert (len(boxes), len(paths)) == (14, 16)
    for one, other in (pair for path in paths for pair in pairwise(path)):
        (left, right), (top, bottom) = map(
            sorted, zip(*(map(int, end.split(",")) for end in (one, other)), strict=True)
        )
        assert left > 0 and right < int(picture.get("width"))
        assert not any(x < right and left < x + wide and y < bottom and top < y + high for x, y, wide, high in boxes)


def test_explain_says_when_each_step_is_taken(tmp_path):
    text = BRANCHED + "\nFailure:\n- Tool failure: retry every 30 seconds for 4 hours, then escalate to legal\n"
    rows = {row.sentence: row for row in explain(agency(tmp_path, process=text).contract("process"))}
    assert rows["Wait 10 minutes"].became == "only if step 2 is taken: Remit waits 10 minutes, on a timer"
    assert rows["Otherwise, finish"].became.startswith("only if none of steps 1, 2 is taken: Remit passes over")
    assert rows["Otherwise, if `client.big`, ask finance to ring"].became.startswith("only if step 4 runs out and")
    assert rows["Run tidy"].section == "Whatever happens" and rows["Run tidy"].became.startswith("at every exit: ")
    assert any(row.became.endswith("4 hours, every 30 seconds, then escalate to legal") for row in rows.values())


def test_uses_lists_direct_users_and_then_their_parents(tmp_path):
    write_agency(tmp_path, process=PROCESS)
    assert remit(tmp_path, "graph", "--uses", "take").output.splitlines() == [
        "collect.spec: uses the tool `take`",
        "process.spec: uses the tool `take`, through `collect`",
    ]
    assert remit(tmp_path, "graph", "--uses", "welcome").output == "process.spec: uses the spec `welcome`\n"
    with pytest.raises(NotFound):
        remit(tmp_path, "graph", "--uses", "tak")
