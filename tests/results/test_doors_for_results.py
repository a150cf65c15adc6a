import shutil
from pathlib import Path

import pytest
from mcp import Client

from remit.agents.server import server_for
from remit.embedded import EmbeddedServer
from tests.support.command_line import call
from tests.support.web import Web, post

RUNBOOK = Path(__file__).parents[2] / "specs/disk"


@pytest.fixture
def disk(tmp_path):
    return shutil.copytree(RUNBOOK, tmp_path / "disk", ignore=shutil.ignore_patterns("data", ".remit"))


def test_the_runbook_passes_its_checks_and_has_no_cel(disk):
    assert (call(disk, "check").code, call(disk, "test").code) == (0, 0)
    assert "`" not in (disk / "full-disk.spec").read_text()


@pytest.mark.parametrize(("remedy", "logs", "quota"), [("trim", 1, "1000"), ("resize", 3, "2000")])
def test_the_runbook_takes_only_the_branch_that_the_owner_chose(
    disk, temporal_server, monkeypatch, remedy, logs, quota
):
    monkeypatch.setattr(EmbeddedServer, "running", lambda _: temporal_server)  # so that commands bring their workers
    asked = call(disk, "run", "full-disk", "--executor", "script:scripts/investigate.jsonl", "--id", "d", "--json")
    shown = call(disk, "show", "d").words
    assert 'advice = "trim" (a claim by a script' in shown
    assert "source largest_files(count=3) gave" in shown
    assert "logs/app.log.1" in call(disk, "inbox", "--json").out

    wrong = call(disk, "answer", asked.request, "purge", "--as", "omar")
    assert (wrong.code, "must be one of trim, resize" in wrong.err) == (2, True)
    run = call(disk, "answer", asked.request, remedy, "--as", "omar", "--json").json

    assert (run["state"], run["verification"]) == ("completed", "verified")
    assert len(list((disk / "data/volume/logs").iterdir())) == logs
    assert quota in (disk / "data/quota.json").read_text()


def test_a_scenario_gives_results_and_an_agents_is_provisional(cases):
    cases.write(goals=["The advice is keep"])
    (cases.shop.root / "specs/case.test.yaml").write_text(
        "inputs: {order_id: A1}\nscenarios:\n"
        "  - {name: Claimed, results: {advice: keep}, verdict: provisional}\n"
        "  - {name: Skipped, results: {advice: null}, verdict: rejected}\n"
        "  - {name: Forgotten, verdict: rejected}\n"
    )
    printed = call(cases.shop.root, "test", "case").words
    assert "2 passed, 1 failed" in printed
    assert "give `advice` under `results`" in printed


async def test_the_pages_and_the_api_take_results(shop, cases):
    steps = [cases.advise, "Ask finance and support to choose, giving remedy"]
    cases.write(steps, front="owner: support")
    run = await shop.run(spec="case", inputs={"order_id": "A1"}, executor="human")
    web = Web(shop)
    sue, ana, work = await web.browser("sue"), await web.browser("ana"), f"/runs/{run.id}/work"

    assert '<select name="value:advice"' in (await sue.get(work)).text
    await post(sue, work, {"order_id": "A1"}, tool="get_order")
    await post(sue, work, {"advice": "refund"}, kind="done")
    path = f"/requests/{(await shop.client.wait(run.id)).waiting[0].id}"

    assert all([path in (await browser.get("/")).text for browser in (sue, ana)])
    page = (await ana.get(path)).text
    assert all(words in page for words in ('<select name="value:remedy"', "a claim by sue", "a1@example.com"))
    assert "must be one of keep, refund" in (await post(ana, path, {"remedy": "burn"}, verb="answer")).text
    await post(ana, path, {"remedy": "keep"}, verb="answer")
    assert "Still needed: support" in (await sue.get(path)).text

    decided = await web.api("sam").post(
        f"/api{path}/decision?wait=20", json={"verb": "answer", "results": {"remedy": "keep"}}
    )
    assert (decided.json()["verification"], decided.json()["results"][1]["by"]) == ("verified", ["ana", "sam"])
    assert "ana, sam gave" in (await sue.get(f"/runs/{run.id}")).text


async def test_an_outside_agent_is_given_the_schema_and_the_reason(shop, cases):
    cases.write()
    run = await shop.start(spec="case", inputs={"order_id": "A1"}, executor="mcp")
    async with Client(await server_for(shop.backend.agent(run, "sam"))) as agent:
        finish = next(tool for tool in (await agent.list_tools()).tools if tool.name == "finish")
        assert list(finish.input_schema["properties"]["results"]["properties"]) == ["advice"]
        early = await agent.call_tool("finish", {"results": {"advice": "keep"}})
        await agent.call_tool("get_order", {"order_id": "A1"})
        sound = await agent.call_tool("finish", {"results": {"advice": "keep"}})
    assert (early.is_error, "needs sources" in early.content[0].text, sound.is_error) == (True, True, False)
