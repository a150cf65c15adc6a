"""Each spec in good/ and bad/ against the result beside it. A new case needs no code."""

from pathlib import Path

import pytest

from remit.errors import InvalidProject
from remit.language import explain
from tests.support.library import assert_expected, library

HERE = Path(__file__).resolve().parent


@pytest.mark.parametrize("case", sorted(HERE.glob("good/*.spec")), ids=lambda case: case.stem)
def test_a_good_spec_means_what_is_expected(case):
    contract, *below = library().family(case)
    rows = [row for row in explain(contract, below) if row.line or row.section in ("Inputs", "Facts")]
    assert_expected(case, [f"{row.line or '-'} {row.section}: {row.became}" for row in rows])


@pytest.mark.parametrize("case", sorted(HERE.glob("bad/*.spec")), ids=lambda case: case.stem)
def test_a_bad_spec_gives_all_its_diagnostics_at_once(case):
    with pytest.raises(InvalidProject) as raised:
        library().contract(case)
    assert_expected(case, raised.value.diagnostics)
