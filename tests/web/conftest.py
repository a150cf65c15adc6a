import pytest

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
