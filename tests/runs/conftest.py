import pytest

from remit.runtime.services import named_model
from tests.support.model_server import ModelServer


@pytest.fixture
def provider(monkeypatch):
    with ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        named_model.cache_clear()
        yield server
