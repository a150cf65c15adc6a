from functools import partial

import pytest

from remit.embedded import EmbeddedServer
from tests.support import command_line


@pytest.fixture
def remit(shop_files):
    yield partial(command_line.call, shop_files.root)
    EmbeddedServer(shop_files.root / ".remit").stop()


@pytest.fixture
def spawn(shop_files, remit):
    processes = []

    def start(*arguments, **options):
        processes.append(command_line.spawn(shop_files.root, *arguments, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
