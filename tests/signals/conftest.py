from contextlib import closing

import pytest

from remit.embedded import EmbeddedServer
from tests.support.driver import Driver


@pytest.fixture
def driver(shop_files, monkeypatch):
    with closing(Driver(shop_files, monkeypatch)) as driver:
        yield driver


@pytest.fixture
def embedded(temporal_server, monkeypatch):
    """The shared server is the project's own, so commands bring their workers."""
    monkeypatch.setattr(EmbeddedServer, "running", lambda _: temporal_server)
    return temporal_server
