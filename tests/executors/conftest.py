import pytest

from remit.executors.model import ModelExecutor
from tests.support.briefings import ANTHROPIC, OPENAI
from tests.support.model_server import ModelServer


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(params=[OPENAI, ANTHROPIC])
def executor(request, server):
    return ModelExecutor(request.param)
