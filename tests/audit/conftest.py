from functools import partial

import pytest

from tests.support import command_line


@pytest.fixture
def remit(shop_files):
    return partial(command_line.call, shop_files.root)


@pytest.fixture
def approved(driver):
    """The id of a completed run whose refund ana approved."""
    run = driver.decide(driver.run("A2", 400), "approve")
    assert run.state == "completed"
    return run.id
