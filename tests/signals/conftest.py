import pytest

from remit.embedded import EmbeddedServer


@pytest.fixture
def embedded(temporal_server, monkeypatch):
    """The shared server is the project's own, so commands bring their workers."""
    monkeypatch.setattr(EmbeddedServer, "running", lambda _: temporal_server)
    return temporal_server
