"""Everything in surface.yaml exists."""

import ast
import asyncio
import inspect
import json
import logging
import re
from contextlib import AsyncExitStack
from importlib import import_module
from operator import attrgetter

import mcp
import pytest
import sqlalchemy
import typer
import yaml
from fastapi.routing import iter_route_contexts
from temporalio.client import WorkflowFailureError

import remit
from remit.agents.server import server_for
from remit.cli.app import build
from remit.model.notifications import NotificationBody
from remit.observability.logs import JsonFormatter, log_move
from remit.observability.moves import MoveReport
from remit.web.settings import WebSettings
from tests.support import command_line
from tests.support.command_line import refund
from tests.support.shop_project import until
from tests.support.web import Web, give_roles
from tests.upgrades.recordings import HERE

ROOT = HERE.parents[1]
SURFACE = yaml.safe_load((HERE / "surface.yaml").read_text())
OIDC = {"REMIT_OIDC_ISSUER": "http://localhost", "REMIT_OIDC_CLIENT_ID": "id", "REMIT_OIDC_CLIENT_SECRET": "secret"}


def missing(part, found):
    """`found` gives the names that exist under an item, or raises if the item itself does not."""
    return {item: lost for item, names in SURFACE[part].items() if (lost := set(names.split()) - set(found(item)))}


def test_imports():
    def importable(module):
        return [name for name in SURFACE["imports"][module].split() if hasattr(import_module(module), name)]

    assert missing("imports", importable) == {}


def test_parameters():
    assert missing("parameters", lambda name: inspect.signature(attrgetter(name)(remit)).parameters) == {}


def test_commands():
    root = typer.main.get_command(build())

    def flags(words):
        command = root
        for word in words.split():
            command = command.commands[word]
        return [flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)]

    assert missing("commands", flags) == {}


async def test_routes(shop):
    await shop.open(worker=False)
    app = Web(shop, REMIT_WEB_URL="http://localhost", **OIDC).app
    document, found = app.openapi(), {}
    for route in iter_route_contexts(app.routes):
        for method in route.methods or ["GET"]:
            operation = document["paths"].get(route.path, {}).get(method.lower(), {})
            names = [parameter["name"].lower() for parameter in operation.get("parameters", ())]
            for body in re.findall(r'schemas/([^"]+)', json.dumps(operation.get("requestBody"))):
                names += document["components"]["schemas"][body]["properties"]
            found[f"{method} {re.sub('{.*?}', '{}', route.path)}"] = names

    assert missing("routes", found.__getitem__) == {}


def test_names():
    trees = [ast.parse(path.read_text()) for path in ROOT.glob("remit/**/*.py")]
    found = {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    found |= {f"REMIT_{name.upper()}" for name in WebSettings.model_fields}
    found |= set(re.findall(r"\$\{(\w+)", (ROOT / "docker-compose.yml").read_text()))
    assert missing("names", lambda _: found) == {}


def fields(value):
    for name, item in value.items() if isinstance(value, dict) else ():
        yield from (name, f"{name}={item}", *fields(item))
    for item in value if isinstance(value, list) else ():
        yield from fields(item)


def from_the_command_line(shop):
    def run(*arguments):
        return command_line.call(shop.root, *arguments, "--json")

    completed, waiting, spec = run("wait", "completed"), run("wait", "waiting"), shop.root / "specs/refund.spec"
    results = {
        "run --json": completed.json,
        "run --json, waiting": waiting.json,
        "run --json, mcp": run(*refund("A4", 30), "--executor", "mcp", "--detach").json,
        "audit verify --json": run("audit", "verify").json,
        "diff --json": run("diff", spec, spec).json,
        "publish --json": run("publish", "refund", "--as", "sam").json,
    }
    shop.change("specs/refund.spec", "up to $100.", "up to $10.")
    results["replay --json"] = run("replay", "refund").json
    shop.change("specs/refund.spec", "up to $10.", "up to $ten.")
    invalid = run("explain", "refund")
    shop.change("specs/refund.spec", "up to $ten.", "up to $100.")
    ended = {"completed": completed, "waiting": waiting, "invalid": invalid, "usage": run("show", "nothing")}
    ended["refused"] = run("approve", waiting.request, "--as", "sam")
    codes = {name: result.code for name, result in ended.items()} | {"unreachable": remit.Unreachable.exit_code}
    return results | {"exit codes": codes, "error --json": invalid.json}


async def over_http(shop):
    web, order = Web(shop), {"spec": "refund", "id": "one", "inputs": {"order_id": "A4", "amount": 30}}
    sam, ana, olga = web.api("sam"), web.api("ana"), web.api("olga")
    answers = {
        "new": await sam.post("/api/runs", json=order | {"executor": "human"}),
        "again": await sam.post("/api/runs", json=order | {"executor": "human"}),
        "no-token": await web.nobody().get("/api/runs"),
        "not-allowed": await ana.post("/api/runs", json=order | {"id": "two"}),
        "missing": await sam.get("/api/runs/nothing"),
        "taken": await sam.post("/api/runs", json=order | {"inputs": {"order_id": "A4", "amount": 1}}),
        "wrong": await sam.post("/api/runs", json={}),
    }
    proposal = {"proposal": {"kind": "call", "tool": "read_page", "args": {"number": 1}}}
    agents_run = await shop.start("A4", executor="mcp")
    return {
        "HTTP statuses": {name: answer.status_code for name, answer in answers.items()},
        "HTTP error": answers["missing"].json(),
        "GET run": (await sam.get("/api/runs/one")).json(),
        "GET runs": (await sam.get("/api/runs")).json(),
        "GET request": (await sam.get(f"/api/requests/{(await shop.client.inbox())[0].id}")).json(),
        "POST proposal": (await sam.post("/api/runs/one/proposals", json=proposal)).json(),
        "POST token": (await sam.post(f"/api/runs/{agents_run}/token")).json(),
        "metrics": dict.fromkeys(re.findall(r"(\w+)[{ =]", re.sub("#.*", "", (await olga.get("/metrics")).text))),
    }


async def over_mcp(shop):
    run_id, paid = await shop.start("A4", executor="mcp"), {"order_id": "A4", "amount": 30}
    async with mcp.Client(await server_for(shop.backend.agent(run_id, "sam"))) as agent:
        tools = {tool.name: tool.input_schema["properties"] for tool in (await agent.list_tools()).tools}
        status = await agent.call_tool("status", {})
        calls = [(await agent.call_tool("issue_refund", paid)).structured_content for _ in range(2)]
    return {"MCP tools": tools, "MCP status": status.structured_content, "MCP call": calls}


async def through_temporal(shop):
    temporal, queue = await shop.backend.connection.temporal(), shop.backend.deps.task_queue

    async def start(order, amount):
        inputs = {"order_id": order, "amount": amount}
        return await temporal.start_workflow("refund", inputs, id=f"{order} {queue}", task_queue=queue)

    approved, failing = await start("A5", 400), await start("A3", 30)

    async def asked():
        return [request.id for request in await shop.client.inbox() if request.args and "A5" in request.args.values()]

    await approved.signal("decision", {"request": (await until(asked))[0], "decision": "approve", "as": "ana"})
    with pytest.raises(WorkflowFailureError) as failure:
        await failing.result()
    return {
        "workflow result": await asyncio.wait_for(approved.result(), 60),
        "workflow failure": {"type": failure.value.cause.type},
        "search attributes": {pair.key.name: None for pair in (await approved.describe()).typed_search_attributes},
    }


async def with_a_worker(shop):
    async with AsyncExitStack() as shop.stack:
        await shop.open()
        shop.stack.push_async_callback(shop.stop_worker)
        await shop.run(id="completed")
        await shop.run("A2", 400, id="waiting")
        tables = sqlalchemy.inspect(shop.backend.deps.ledger.engine).get_table_names()
        doors = await over_http(shop) | await over_mcp(shop) | await through_temporal(shop)
        return doors | {"tables": dict.fromkeys(tables)}


def test_results(shop_files, temporal, caplog):
    shop = shop_files
    give_roles(shop)
    shop.change("remit.yaml", "support: [sam, sue]", "support: [sam, sue, temporal]")
    shop.add("remit.yaml", "trust_signals: true\n")
    with caplog.at_level(logging.INFO):
        log_move(MoveReport("gate", spec="refund", attempt=1, run="one"))
    found = {"log": json.loads(JsonFormatter().format(caplog.records[-1]))}

    found |= asyncio.run(with_a_worker(shop)) | from_the_command_line(shop)

    files = [path.relative_to(root).as_posix() for root in (ROOT, shop.root) for path in root.glob("*")]
    found |= {
        "RemitError": vars(remit.RemitError("")),
        "a tool's parameter": {"operation_id": 1} if shop.sql("select 1 from refunds where operation_id > ''") else {},
        "webhook": dict.fromkeys([*NotificationBody.model_fields, "id", "url"]),
        "files": dict.fromkeys([*files, *(f".remit/{path.name}" for path in shop.root.glob(".remit/*"))]),
    }
    assert missing("results", lambda item: fields(found[item])) == {}
