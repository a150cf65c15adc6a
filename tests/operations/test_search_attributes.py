"""On a real server, and behind a proxy that refuses the operator service as Temporal Cloud does."""

import asyncio
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import grpc
import pytest
from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import AddSearchAttributesRequest
from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest
from temporalio.client import Client

from remit.client import search_attributes
from remit.embedded.binary import temporal_binary
from remit.model.moves import SEARCH_ATTRIBUTES
from tests.support.command_line import call
from tests.support.shop_project import until


class WithoutOperator(grpc.GenericRpcHandler):
    def __init__(self, channel):
        self.channel = channel

    def service(self, details):
        def forward(request, context):
            if "OperatorService" in details.method:
                context.abort(grpc.StatusCode.PERMISSION_DENIED, "Request unauthorized.")
            metadata = [pair for pair in details.invocation_metadata if pair[0] != "user-agent"]
            timeout = min(context.time_remaining(), 70)
            answer = self.channel.unary_unary(details.method).future(request, timeout, metadata)
            context.add_callback(answer.cancel)
            try:
                return answer.result()
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        return grpc.unary_unary_rpc_method_handler(forward)


@pytest.fixture
def cloud(temporal, monkeypatch):
    with grpc.insecure_channel(temporal.target, [("grpc.enable_http_proxy", 0)]) as channel:
        proxy = grpc.server(ThreadPoolExecutor(64), [WithoutOperator(channel)])
        monkeypatch.setenv("TEMPORAL_ADDRESS", f"127.0.0.1:{proxy.add_insecure_port('127.0.0.1:0')}")
        proxy.start()
        yield
        proxy.stop(None).wait()


@pytest.fixture
async def bare(temporal, monkeypatch):
    """A direct client of a new namespace, which Remit then uses."""
    client = await Client.connect(temporal.target, namespace=uuid4().hex)
    asked = RegisterNamespaceRequest(namespace=client.namespace, workflow_execution_retention_period={"seconds": 86400})
    await client.workflow_service.register_namespace(asked)
    monkeypatch.setenv("TEMPORAL_NAMESPACE", client.namespace)
    return client


async def attributes_after_a_run(shop):
    workflow = await shop.workflow((await shop.run()).id)
    assert (await asyncio.wait_for(workflow.result(), 60))["verification"] == "verified"
    described = await workflow.describe()
    return {pair.key.name: pair.value for pair in described.typed_search_attributes if "Remit" in pair.key.name}


async def doctor(shop):
    checks = (await asyncio.to_thread(call, shop.root, "doctor", "--json")).json["checks"]
    return next(each for each in checks if each["check"] == "search attributes")


async def are_usable(client):
    return not await search_attributes.missing(client)


async def test_those_that_exist_are_used_without_the_operator_service(cloud, shop):
    assert (await attributes_after_a_run(shop))["RemitVerification"] == "verified"
    assert (await doctor(shop))["status"] == "ok"


async def test_without_them_runs_work_and_doctor_gives_a_command_that_adds_them(cloud, bare, shop, temporal, caplog):
    assert await attributes_after_a_run(shop) == {}
    finding = await doctor(shop)
    for_cloud, for_own = re.findall("`(.*?)`", finding["fix"])
    flags = " ".join(f"--search-attribute {name}=Keyword" for name in SEARCH_ATTRIBUTES)
    assert for_cloud == f"tcld namespace search-attributes add --namespace {bare.namespace} {flags}"
    assert (finding["status"], for_cloud in caplog.text) == ("warning", True)

    subprocess.run([temporal_binary(), *shlex.split(for_own)[1:], "--address", temporal.target], check=True)
    await until(lambda: are_usable(bare))


async def test_a_worker_registers_them_where_it_may(bare, shop):
    assert (await attributes_after_a_run(shop))["RemitState"] == "completed"


@pytest.mark.parametrize(("kind", "direct"), [("INT", True), ("TEXT", False), ("KEYWORD_LIST", False)])
async def test_one_of_another_type_is_not_set(cloud, bare, kind, direct):
    types = dict.fromkeys(SEARCH_ATTRIBUTES, search_attributes.KEYWORD)
    types["RemitExit"] = IndexedValueType.Value(f"INDEXED_VALUE_TYPE_{kind}")
    asked = AddSearchAttributesRequest(namespace=bare.namespace, search_attributes=types)
    await bare.operator_service.add_search_attributes(asked)
    client = bare if direct else await Client.connect(os.environ["TEMPORAL_ADDRESS"], namespace=bare.namespace)

    async def only_that_one():
        return await search_attributes.missing(client) == ["RemitExit"]

    await until(only_that_one)
    assert not await search_attributes.ensure(client)
