import pytest

from tests.support.firm import Firm


@pytest.fixture
def firm(tmp_path):
    return Firm(tmp_path)
