import json
from contextlib import ExitStack, closing

import pytest

from remit.gate import normalise
from remit.tools.config import ToolSource
from remit.tools.sources import load_tools
from tests.support.service import Service


@pytest.fixture
def service():
    with Service() as service:
        yield service


@pytest.fixture
def api(tmp_path, service):
    """Loads a document's tools, pointed at the stand-in service. Text is a YAML document."""

    def load(document, settings=None, **entry):
        name = "api.yaml" if isinstance(document, str) else "api.json"
        (tmp_path / name).write_text(document if isinstance(document, str) else json.dumps(document))
        source = ToolSource(openapi={"spec": name, "url": service.url} | (settings or {}), **entry)
        return stack.enter_context(closing(load_tools([source], tmp_path)))

    with ExitStack() as stack:
        yield load


@pytest.fixture
def sent(api, service):
    """The request that the service gets for a call of `it`, by way of the gate's own reading of the arguments."""

    def send(document, args, **settings):
        tools = api(document, settings)
        tools.get("it").send(normalise(tools.specs["it"], args), "op").result()
        return service.seen[-1]

    return send
