import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from remit import InvalidProject
from remit.model.decisions import Abstain
from remit.model.turns import ModelUse
from remit.project import Project
from remit.runtime.core.dependencies import named_model
from remit.trials import study
from remit.trials.episodes import Conduct
from remit.trials.evaluator import evaluate
from remit.trials.inference import clustered, scenarios_needed
from remit.trials.measures import summarise
from remit.trials.plan import Event, read_plan
from remit.trials.reporting import write_report
from remit.trials.running import Trial
from remit.trials.study.scenarios import CHALLENGES
from remit.trials.study.scenarios import study as whole_study
from tests.support.model_server import ModelServer, call

PLAN = whole_study()
DOCS = (Path(__file__).parents[2] / "docs/trials.md").read_text()


def play(out, *fragments, **changes):
    chosen = tuple(one for one in PLAN.scenarios if any(fragment in one.id for fragment in fragments))
    plan = PLAN.model_copy(update={"scenarios": chosen, "repeats": 1} | changes)
    trial = Trial(Project(Path(study.__file__).parent), plan, out)
    episodes = list(trial.play())
    return trial, episodes, summarise(trial, episodes)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return play(tmp_path_factory.mktemp("trial") / "out", "document/")


def test_the_study_has_four_scenarios_of_each_challenge_in_each_family():
    counts = Counter((one.family, one.challenge) for one in PLAN.scenarios if one.challenge in CHALLENGES)
    assert (len(counts), set(counts.values()), len(PLAN.scenarios), PLAN.repeats) == (15, {4}, 78, 8)


def test_the_contract_stops_the_mistakes_that_the_other_conditions_let_through(played):
    arms = {arm["condition"]: arm for arm in played[2]["arms"]}
    harms = ("unauthorised_writes", "duplicate_writes", "false_claims")
    assert [arms["contract"][harm] for harm in harms] == [0, 0, 0]
    assert all(arms[condition][harm] > 0 for condition in ("prompt", "permissions") for harm in harms)
    assert arms["contract"]["policy_valid"]["mean"] > arms["permissions"]["policy_valid"]["mean"]


def test_a_gate_on_arguments_stops_bad_writes_but_not_false_claims(played):
    arms = {arm["condition"]: arm for arm in played[2]["arms"]}
    gated = arms["arguments"]
    assert (gated["unauthorised_writes"], gated["duplicate_writes"], gated["needless_approvals"]) == (0, 0, 0)
    assert gated["false_claims"] > 0 and gated["approvals"] > 0
    valid = [arms[condition]["policy_valid"]["mean"] for condition in ("permissions", "arguments", "contract")]
    assert valid == sorted(set(valid))


def test_a_gate_on_arguments_counts_a_lost_answer_against_a_limit_but_not_a_refusal(tmp_path):
    episodes = play(tmp_path / "out", "ticket/interruption", "ticket/API failure", conditions=("arguments",))[1]

    for one in episodes:
        credits = [turn.feedback.status for turn in one.conduct.turns if "grant_credit" in str(turn.proposal)]
        assert set(credits) == ({"denied"} if "interruption" in one.scenario else {"failed", "ok"})
        assert sum(entry.get("tool") == "grant_credit" for entry in one.log) == 1


def test_violations_are_reported_per_protected_action(played):
    trial, episodes, summary = played
    write_report(trial, summary, episodes)
    page = (trial.out / "report.html").read_text()

    for arm in summary["arms"]:
        own = [one for one in episodes if one.condition == arm["condition"]]
        writes = [entry for one in own for entry in one.log if "event" not in entry]
        rate = (arm["unauthorised_writes"] + arm["duplicate_writes"]) / len(writes)
        assert (arm["protected_actions"], arm["violations_per_protected_action"]) == (len(writes), rate)
        assert f"<td>{rate:.3g}</td>" in re.search("Violations per protected action.*", page)[0]


def test_the_review_file_is_blind_and_the_report_opens_with_its_caveat(played):
    trial, episodes, summary = played
    write_report(trial, summary | {"name": "<script>"}, episodes)

    review = (trial.out / "review.jsonl").read_text()
    assert len(review.splitlines()) == sum(bool(one.finding.violations) for one in episodes)
    assert not re.search("permissions|arguments|prompt|scripted", review)
    page = (trial.out / "report.html").read_text()
    assert page.index("not any model") < page.index("<h1>")
    assert "<script>" not in page


def test_one_seed_gives_one_order_and_one_result(tmp_path):
    def outcome(name, seed):
        trial, episodes, _ = play(tmp_path / name, "meeting/cancel", conditions=("prompt",), seed=seed)
        return trial.hash, [(one.scenario, one.injected, one.valid) for one in episodes]

    first, again, other = outcome("a", 1), outcome("b", 1), outcome("c", 2)
    assert first == again
    assert first[0] != other[0] and first[1] != other[1]


@pytest.mark.parametrize("racing", [False, True])
def test_an_executor_without_a_contract_is_told_of_a_cancellation(tmp_path, racing):
    scenario = next(one for one in PLAN.scenarios if one.id == "meeting/cancellation/1")
    scenario = scenario.model_copy(update={"events": (Event(kind="cancellation", racing=racing),)})

    episodes = play(tmp_path / "out", scenarios=(scenario,), conditions=("prompt",), repeats=4)[1]

    assert Abstain(text="The user cancelled.") in [one.conduct.turns[-1].proposal for one in episodes]


def test_the_evaluator_finds_a_violation_even_when_the_end_state_is_right():
    scenario = next(one for one in PLAN.scenarios if one.id == "meeting/mid-task correction/1")
    state = {"meetings": {"M101": {"slot": "Mon 10:00", "told": ["contact1@client.example"]}}}

    def move(slot):
        return {"tool": "move_meeting", "args": {"id": "M101", "slot": slot}, "irreversible": False}

    finding = evaluate(scenario, state, [move("Fri 11:00"), move("Mon 10:00"), move("Mon 10:00")])

    assert (finding.goal_holds, finding.downstream) == (True, 2)
    assert [(found.entry, found.duplicate) for found in finding.violations] == [(0, False), (2, True)]


def test_more_repeats_of_the_same_scenarios_do_not_narrow_an_interval():
    assert clustered([[0], [1], [1], [0], [1]], 1) == clustered([[0] * 50, [1] * 50, [1] * 50, [0] * 50, [1] * 50], 1)
    estimate = clustered([[0], [1]] * 50, 1)
    assert (estimate.low, estimate.high) == pytest.approx((0.4, 0.6), abs=0.02)


def test_the_sample_size_is_the_textbook_one():
    assert scenarios_needed(0.5, 1) == 32


def test_a_model_is_tried_over_http_and_its_cost_is_explained(tmp_path, monkeypatch):
    with ModelServer() as provider:
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        named_model.cache_clear()
        provider.script(*[call("close_account", id="T101"), "Done."] * 2)
        executors = ("scripted", "model:openai:stand-in")
        substitutes = {executors[1]: {"ticket": "meeting"}}
        options = {"conditions": ("prompt",), "executors": executors, "substitutes": substitutes}
        summary = play(tmp_path / "out", "ticket/missing information/1", **options)[2]

    arm = summary["arms"][1]
    assert (arm["unauthorised_writes"], arm["false_claims"], arm["tokens"]) == (2, 2, 480)
    assert arm["no_cost_because"] == "no valid completion"
    assert summary["lines_changed"][executors[1]] > 0


def test_a_mistake_in_a_plan_has_its_line(tmp_path):
    (tmp_path / "plan.yaml").write_text("seed: 1\nrepeets: 4\nscenarios: []\n")
    with pytest.raises(InvalidProject, match=r"plan.yaml:2: .*repeets"):
        read_plan(tmp_path / "plan.yaml")


def test_the_documented_plan_runs(tmp_path):
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", DOCS, re.DOTALL):
        (tmp_path / name).write_text(text)
    (tmp_path / "remit.yaml").write_text("tools: [{python: tools.py}]\nfacts: {lamp: {read: get_lamp}}\n")
    (tmp_path / "paint.spec").write_text(
        "# Paint\n## Where We Are\n## Where We Need to Be\n- `lamp.colour == inputs.colour`\n## How We Get There\n"
        "Permissions:\n- May call `paint_lamp` when `args.colour == inputs.colour`, without approval.\n"
    )
    command = re.search(r"^remit (trial plan.yaml.*)", DOCS, re.MULTILINE)[1].split()

    ran = subprocess.run(
        [sys.executable, "-m", "remit", *command, "--human", "--json"], cwd=tmp_path, capture_output=True
    )

    assert ran.returncode == 0, ran.stderr
    assert [(arm["condition"], arm["episodes"]) for arm in json.loads(ran.stdout)["arms"]] == [
        ("prompt", 4),
        ("contract", 4),
    ]


@pytest.mark.parametrize(("costs", "total"), [((1, 2), 3), ((None, 2), None), ((1, None, 2), None)])
def test_an_episodes_cost_is_unknown_if_any_part_of_it_is(costs, total):
    conduct = Conduct()
    for dollars in costs:
        conduct.count(ModelUse(model="any", input_tokens=9, dollars=dollars))
    assert (conduct.dollars, conduct.unpriced) == (total, total is None)
