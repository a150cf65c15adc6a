"""`remit test` and `remit decide`, on the project that docs/testing.md describes."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from remit.cli.app import build
from remit.cli.inputs import gather_inputs
from remit.errors import InvalidProject, UsageError

PAGE = (Path(__file__).parents[2] / "docs/testing.md").read_text()
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)
SPEC, SCENARIOS, SCRIPT = (dict(BLOCKS)[kind] for kind in ("markdown", "yaml", "jsonl"))
SHARED = SCENARIOS[: SCENARIOS.index("scenarios:")]
SETTINGS = """
tools: [{python: tools.py}]
facts:
  order: {read: get_order, with: {order_id: inputs.order_id}}
  refunds: {read: get_refunds, with: {order_id: inputs.order_id}}
roles: {finance: [ana]}
"""
TOOLS = """
from pathlib import Path
from remit import effect, read

def called(name):
    (Path(__file__).parent / f"{name}.called").touch()

@read
def get_order(order_id: str) -> dict:
    called("read")
    return {"A1": {"status": "delivered", "total": 80}}[order_id]

@read
def get_refunds(order_id: str) -> dict:
    return {"total": 0}

@effect(predicts={"refunds": "{'total': refunds.total + args.amount}"})
def issue_refund(order_id: str, amount: float) -> None:
    called("effect")
"""
REFUND = "call: issue_refund, args: {order_id: A1, amount: 50}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    files = {"remit.yaml": SETTINGS, "tools.py": TOOLS, "refund.spec": SPEC, "refund.test.yaml": SCENARIOS}
    for name, text in {**files, "calls.jsonl": SCRIPT}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def remit(command):
    return CliRunner().invoke(build(), shlex.split(command), catch_exceptions=False)


def play(scenario, options=""):
    Path("refund.test.yaml").write_text(f"{SHARED}scenarios:\n  - {{name: one, {scenario}}}\n")
    return remit(f"test {options}")


def extend_spec(after, addition):
    Path("refund.spec").write_text(SPEC.replace(after, f"{after}\n{addition}"))


@pytest.mark.parametrize("session", [text for kind, text in BLOCKS if kind == "console"], ids=["test", "decide"])
def test_the_documented_sessions_print_what_they_show_and_send_nothing(session, folder):
    command, _, output = session.removeprefix("$ remit ").partition("\n")
    result = remit(command)
    assert (result.stdout, result.exit_code) == (output, 0)
    assert [path.stem for path in folder.glob("*.called")] == ([] if command == "test" else ["read"])
    assert not (folder / ".remit").exists()


def test_strict_fails_while_a_sentence_is_not_exercised():
    assert remit("test --strict").exit_code == 1
    capped = f"  - {{name: cap, used: {{2000 amount: 1990}}, calls: [{{{REFUND}, expect: deny}}]}}\n"
    Path("refund.test.yaml").write_text(SCENARIOS + capped)
    assert remit("test refund --strict").exit_code == 0


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (f"calls: [{{{REFUND}, expect: deny}}]", "expected deny, but got allow"),
        (f"calls: [{{{REFUND}, expect: allow, because: finance}}]", "expected the reason `finance`"),
        (f"calls: [{{{REFUND.replace('50', '200')}, expect: escalate, approvers: [legal]}}]", "but asked finance"),
        (f"calls: [{{{REFUND.replace('amount', 'amont')}, expect: deny}}]", "did you mean `amount`"),
        (f"unreadable: [order], calls: [{{{REFUND}, expect: allow}}]", "`order` could not be read"),
        ("unmet: is delivered", "but got ready"),
        ("facts: {refunds: {total: 999}}, ready: true", "expected ready, but got `Refunds stay"),
        ("verdict: verified", "but got rejected: Money went back"),
    ],
)
def test_a_wrong_expectation_fails_with_its_line_in_the_output_and_in_junit(scenario, message):
    result = play(scenario, "--junit out/report.xml")
    failure = ElementTree.parse("out/report.xml").find("testsuite[@failures='1']/testcase[@name='one']/failure")
    assert result.exit_code == 1
    assert message in failure.text
    assert failure.text.startswith("refund.test.yaml:7: ")
    assert failure.text in result.stdout


def test_a_forgotten_fact_cannot_make_a_denial_pass():
    Path("refund.test.yaml").write_text(
        f"inputs: {{order_id: A1}}\nscenarios: [{{name: a, calls: [{{{REFUND}, expect: deny}}]}}]"
    )
    assert "give `order`, `refunds` under `facts`" in remit("test").stdout


def test_judgements_and_outputs_reach_the_verdict():
    extend_spec("`refunds.total > 0`", "- The tone is polite (judged by a model).\n\nOutputs:\n- paid: `refunds.total`")
    given = "afterwards: {refunds: {total: 5}}, judged: {tone: yes}, verdict: provisional"
    assert play(f"{given}, outputs: {{paid: 5}}").exit_code == 0
    assert "`paid` to be 6, but got 5" in play(f"{given}, outputs: {{paid: 6}}").stdout


@pytest.mark.parametrize(
    ("scenario", "help"),
    [
        ("verdikt: rejected", "`verdict`"),
        ("verdict: rejectd", "`rejected`"),
        ("facts: {ordr: 1}, ready: true", "`order`"),
        ("unmet: The order is lost", "The order is delivered"),
        ("inputs: {order: 1}, ready: true", "order_id: text"),
        ("now: soon, ready: true", "2026"),
        ("as: ana", "add `calls`"),
        (f"calls: [{{{REFUND}}}]", "`expect:`"),
    ],
)
def test_a_mistake_in_a_scenario_file_has_a_line_and_help(scenario, help):
    with pytest.raises(InvalidProject) as error:
        play(scenario)
    (found,) = error.value.diagnostics
    assert (found.file, found.line) == ("refund.test.yaml", 7)
    assert help in found.help


def test_scenarios_that_would_never_run_are_an_error():
    Path("refund.test.yaml").rename("refnud.test.yaml")
    with pytest.raises(InvalidProject, match=r"did you mean `refund\.test\.yaml`"):
        remit("test")
    Path("refnud.test.yaml").unlink()
    with pytest.raises(UsageError, match="no spec has scenarios"):
        remit("test")


def decisions(calls, options=""):
    Path("calls.jsonl").write_text("\n".join(json.dumps({"call": tool, "args": args}) for tool, args in calls))
    output = remit(f"decide refund --script calls.jsonl -i order_id=A1 {options}").stdout
    return re.findall(r"^\w+", output, re.MULTILINE)


def test_decide_carries_limits_and_history_from_call_to_call():
    Path("refund.spec").write_text(
        SPEC.replace("Permissions:", "Permissions:\n- May not call `issue_refund` when `!comes_from(80, history)`.")
        + "- At most 1 call of issue_refund, for each amount.\n"
    )
    one, two = (("issue_refund", {"order_id": "A1", "amount": amount}) for amount in (1, 2))
    calls = [one, ("get_order", {"order_id": "A1"}), one, one, two]
    assert decisions(calls) == ["deny", "allow", "allow", "deny", "allow"]


def test_decide_takes_the_time_from_now():
    extend_spec("Permissions:", "- May not call `issue_refund` when `now.getHours() >= 18`.")
    call = [("issue_refund", {"order_id": "A1", "amount": 1})]
    assert [decisions(call, f"--now 2026-01-05T{hour}:00Z") for hour in (17, 18)] == [["allow"], ["deny"]]
    with pytest.raises(UsageError, match="--now"):
        decisions(call, "--now noon")


def test_decide_says_why_a_fact_is_unknown():
    result = remit("decide refund --script calls.jsonl -i order_id=A9")
    assert result.stdout.startswith("deny")
    assert "the fact `order` is unknown" in result.stderr


def test_inputs_keep_their_spelling_and_pairs_override_the_file():
    Path("in.yaml").write_bytes("id: 007\r\ncountry: NO\r\nb: 1\r\n".encode("utf-8-sig"))
    assert gather_inputs(["b=x=y"], Path("in.yaml")) == {"id": "007", "country": "NO", "b": "x=y"}


@pytest.mark.parametrize(
    ("pairs", "name", "text", "message"),
    [
        (["a"], "in.json", "{}", "not NAME=VALUE"),
        (["a=1", "a=2"], "in.json", "{}", "given twice"),
        ([], "in.json", '{"a": 1, "a": 2}', "duplicate key"),
        ([], "in.json", "{\n,", "in.json.*line 2"),
        ([], "in.json", "[" * 100_000, "recursion limit"),
        ([], "in.json", " " * 2_000_001, "larger than"),
        ([], "in.yaml", "a: 1\na: 2", "in.yaml:2"),
        ([], "in.yaml", "- a", "by name"),
    ],
    ids=lambda value: str(value)[:15],
)
def test_badly_given_inputs_are_a_usage_error(pairs, name, text, message):
    Path(name).write_text(text)
    with pytest.raises(UsageError, match=message):
        gather_inputs(pairs, Path(name))


@pytest.mark.parametrize("line_break", [r"\n", r"\r", r"\u2028", r"\e[1G"])
def test_a_scenarios_name_cannot_print_a_false_ok(line_break):
    scenario = f'{{name: "one{line_break}  ok    two", calls: [{{{REFUND}, expect: deny}}]}}'
    Path("refund.test.yaml").write_text(f"{SHARED}scenarios:\n  - {scenario}\n")
    Path("._refund.test.yaml").write_bytes(b"\0\5\26\7")

    result = remit("test")

    verdicts = [line.split()[0] for line in result.output.splitlines() if line.split()[0] in ("ok", "FAIL")]
    assert (result.exit_code, verdicts, "\x1b" in result.output) == (1, ["FAIL"], False)


def test_an_unmet_goal_that_a_closing_call_would_meet_says_to_give_its_result():
    closing = "{check: refunds.total > 9, finally: {call: issue_refund, with: {order_id: inputs.order_id, amount: 10}}}"
    Path("remit.yaml").write_text(f"{SETTINGS}conditions:\n  It is settled: {closing}\n")
    extend_spec("`refunds.total > 0`", "- It is settled.")
    failed = play("afterwards: {refunds: {total: 5}}, verdict: verified")
    assert "give that call's result under `afterwards:`" in failed.stdout
    assert play("afterwards: {refunds: {total: 15}}, verdict: verified").exit_code == 0


def test_an_unquoted_negation_is_one_error():
    Path("remit.yaml").write_text(f"{SETTINGS}conditions:\n  It is unpaid: !order.paid\n")
    assert re.findall(r"error\[(.*?)\]", remit("check").output) == ["yaml-tag"]
