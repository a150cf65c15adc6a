import os

import pytest

from remit.runtime.handlers import dispatch
from tests.upgrades.recordings import unpack


@pytest.fixture
def recording(monkeypatch):
    """A test that asks for this runs only with --record."""
    monkeypatch.setattr(dispatch, "this_process", lambda: "1 elsewhere")


@pytest.fixture
def restore(shop_files):
    return lambda packed: unpack(packed, shop_files, os.getenv("REMIT_DATABASE_URL"))
