import os
import shutil
import signal
from contextlib import AsyncExitStack, closing
from pathlib import Path

import pytest

from remit.embedded import EmbeddedServer
from tests.support.driver import Driver
from tests.support.model_server import ModelServer
from tests.support.shop_project import Shop


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run the tests that use a ledger, on PostgreSQL")
    parser.addoption("--record", action="store_true", help="write this release's files for tests/upgrades")


def pytest_configure(config):
    for name in [name for name in os.environ if name.startswith(("TEMPORAL_", "REMIT_"))]:
        del os.environ[name]
    os.environ["TEMPORAL_CONFIG_FILE"] = os.devnull
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # under nohup; unlike a handler, children would inherit it
        signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if ("recording" in item.fixturenames) == config.getoption("--record")]
    if config.getoption("--postgres"):
        items[:] = [item for item in items if "database" in item.fixturenames]


@pytest.fixture(scope="session")
def temporal_server(tmp_path_factory):
    from remit.embedded import EmbeddedServer

    server = EmbeddedServer(tmp_path_factory.mktemp("temporal"))
    yield server.start()
    server.stop()


@pytest.fixture
def temporal(temporal_server, monkeypatch):
    """Points Remit, and any process that the test starts, at the shared server. Each project has its own queue."""
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_server.target)
    return temporal_server


@pytest.fixture(scope="session")
def postgres():
    from benchmarks.postgres import Postgres

    server = Postgres("fsync=off")
    server.start()
    yield server
    server.remove()


@pytest.fixture
def program():
    """Gives a program's path. Without it the test is skipped, except in CI, where it fails."""

    def find(name):
        found = shutil.which(name)
        if found is None:
            (pytest.fail if os.getenv("CI") == "true" else pytest.skip)(f"{name} is not on PATH")
        return found

    return find


@pytest.fixture
def needs_postgres(program):
    if not any(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        program("initdb")


@pytest.fixture
def installed_postgres(needs_postgres, request):
    return request.getfixturevalue("postgres")


@pytest.fixture
def database(request, monkeypatch):
    """A test that asks for this runs on SQLite, and again on PostgreSQL under --postgres."""
    if request.config.getoption("--postgres"):
        monkeypatch.setenv("REMIT_DATABASE_URL", request.getfixturevalue("postgres").new_database())


@pytest.fixture
def shop_files(tmp_path, database):
    """The shop project in a folder of its own, with nothing running."""
    return Shop(tmp_path / "shop")


@pytest.fixture
async def shop(shop_files, temporal):
    """The shop project on a real server. Its first `start` opens the project and brings a worker."""
    async with AsyncExitStack() as shop_files.stack:
        yield shop_files
        await shop_files.stop_worker()


@pytest.fixture
def provider(monkeypatch):
    """A scripted stand-in for every model's provider."""
    from remit.runtime.core.dependencies import named_model

    with ModelServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        named_model.cache_clear()
        yield server


@pytest.fixture
def driver(shop_files, monkeypatch):
    with closing(Driver(shop_files, monkeypatch)) as driver:
        yield driver


@pytest.fixture
def embedded(temporal_server, monkeypatch):
    """Every project finds the shared server as its own embedded one, so commands bring their workers."""
    monkeypatch.setattr(EmbeddedServer, "running", lambda _: temporal_server)
    return temporal_server
