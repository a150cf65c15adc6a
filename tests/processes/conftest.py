import pytest

from remit.audit import verify_ledger
from tests.support.payroll_project import Bank


@pytest.fixture
def bank(shop_files):
    return Bank(shop_files.root)


@pytest.fixture
def driver(driver):
    """Whatever a test has done, the record must bear it out."""
    yield driver
    assert verify_ledger(driver.deps.ledger).findings == []
