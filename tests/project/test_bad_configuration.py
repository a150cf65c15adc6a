"""Each remit.yaml in bad/ against the diagnostics beside it."""

import shutil
from pathlib import Path

import pytest

from remit.project import Project
from tests.support.library import LIBRARY, assert_expected


@pytest.mark.parametrize("case", sorted(Path(__file__).parent.glob("bad/*.yaml")), ids=lambda case: case.stem)
def test_a_bad_configuration_gives_all_its_diagnostics_at_once(case, tmp_path):
    shutil.copy(case, tmp_path / "remit.yaml")
    shutil.copy(LIBRARY / "tools.py", tmp_path)
    contracts, diagnostics = Project(tmp_path).check()
    assert not contracts
    assert diagnostics
    assert_expected(case, diagnostics)
