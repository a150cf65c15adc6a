import pytest

from tests.support.driver import Driver


@pytest.fixture
def driver(shop_files, monkeypatch):
    driver = Driver(shop_files, monkeypatch)
    yield driver
    driver.close()
