from contextlib import closing

import pytest

from tests.support.bank import Bank


@pytest.fixture
def bank(driver):
    with closing(Bank(driver)) as bank:
        yield bank


@pytest.fixture
def stored(monkeypatch):
    """Lets a contract start that `check` now refuses, as one in an open run did."""
    monkeypatch.setattr("remit.language.vetting.misused_private_facts", lambda *_: [])
