import pytest

from tests.support.browser import browsing
from tests.support.web import Web, give_roles


@pytest.fixture
def door(shop):
    """Opens the shop's web door, after the test has changed its files."""
    give_roles(shop)

    async def opened(*, worker=True, **environment):
        await shop.open(worker=worker)
        return Web(shop, **environment)

    return opened


@pytest.fixture
async def web(door):
    return await door()


@pytest.fixture
async def browse(door, shop, program):
    """Opens the door on a real port, and a browser, after the test has changed the shop's files."""
    chromium = program("chromium")

    async def opened(web=None):
        return await shop.stack.enter_async_context(browsing(web or await door(), chromium))

    return opened
