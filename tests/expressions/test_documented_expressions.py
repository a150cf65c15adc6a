import json
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from remit.expressions import Failure, Scope, analyse
from remit.expressions.functions import FUNCTIONS, METHODS
from remit.expressions.tree import PRECEDENCE
from remit.model.contract import Contract
from remit.model.decisions import Context

PAGE = (Path(__file__).parents[2] / "docs/expressions.md").read_text()
EXAMPLES = re.findall(r"^\| `([^`]+)` \| (?:`([^`]+)`|failure) \|", PAGE, re.MULTILINE)


def test_every_example_row_is_found():
    tables = re.findall(r"^\| Expression .*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    assert len(EXAMPLES) == sum(table.count("\n") for table in tables) > 30


@pytest.mark.parametrize(("source", "result"), EXAMPLES)
def test_an_example_gives_its_result(source, result):
    contract = Contract(name="c", version="v", timezone="Europe/London")
    value = Scope(contract, {}, Context(now=datetime.now(UTC))).evaluate(analyse(source, facts={}, variables={}))
    assert isinstance(value, Failure) if not result else json.dumps(value) == result


def test_every_function_is_listed():
    listed = PAGE[PAGE.index("## Functions") :]
    names = [name.removeprefix("math.") for name in (*FUNCTIONS, *METHODS) if name not in PRECEDENCE]
    assert [name for name in names if f"`{name}`" not in listed] == []
