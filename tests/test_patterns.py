"""Python before 3.11.5 matches a group with a possessive quantifier wrongly: `$1,200.50,$300` was read as `[300]`."""

import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "remit"
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[0-9,]+\})\+")


def test_no_pattern_has_a_possessive_group():
    assert POSSESSIVE_GROUP.search("(?:a|b)*+") and not POSSESSIVE_GROUP.search("(?>(?:a|b)*)")
    assert [path.name for path in SOURCE.rglob("*.py") if POSSESSIVE_GROUP.search(path.read_text())] == []
