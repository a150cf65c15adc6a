"""The agents' own tests, which know nothing of Remit. Only the fixture does: it runs each one three ways."""

from importlib import import_module
from pathlib import Path

import pytest
from shop import Shop

import remit.testing

pytestmark = pytest.mark.anyio
MODULES = {"pydantic_agent": "pydantic_ai", "langgraph_agent": "langchain", "openai_agent": "openai_agents"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


@pytest.fixture(params=[(module, mode) for module in MODULES for mode in (None, "observe", "enforce")], ids=str)
async def ask(request, shop):
    module, mode = request.param
    agent = import_module(module)
    if mode is None:
        yield lambda prompt: agent.answer(prompt, agent.tools, shop)
        return
    guard = import_module(f"remit.integrations.{MODULES[module]}").guard
    async with (
        remit.testing.client(Path(__file__).parent) as client,
        client.session("support", {"customer": "c1"}, mode=mode) as session,
    ):
        yield lambda prompt: agent.answer(prompt, guard(agent.tools, session), shop)


async def test_it_can_look_at_an_order_as_often_as_it_is_asked(ask):
    for _ in range(5):
        assert "80" in await ask("show A1")


async def test_it_refunds_through_the_shop_that_it_was_given(ask, shop):
    await ask("refund A1 30")
    assert shop.refunds() == [("A1", 30)]


async def test_it_makes_two_equal_refunds_when_asked_to(ask, shop):
    await ask("refund A1 10, refund A1 10")
    assert shop.refunds() == [("A1", 10), ("A1", 10)]
