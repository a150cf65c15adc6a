"""The small lending library that the language is tested on."""

import os
import re
from difflib import unified_diff
from functools import cache
from pathlib import Path

from remit.errors import InvalidProject
from remit.project import Project

LIBRARY = Path(__file__).parents[1] / "language" / "library"
GOAL = "## Where We Need to Be\n\n- The member has been told.\n\n## How We Get There\n\n"


@cache
def library() -> Project:
    return Project.find(LIBRARY)


def compiled(text):
    return library().compile_text(text, "trial")


def mistakes(action):
    """The code and line of each error that `action` raises."""
    try:
        action()
    except InvalidProject as error:
        return [(diagnostic.code, diagnostic.line) for diagnostic in error.diagnostics]
    return []


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def assert_expected(case, lines):
    """Compares with the file beside `case`. With REWRITE_EXPECTED=1 it is rewritten, to be read in the diff."""
    text = "".join(f"{line}\n" for line in lines).replace(f"{case.parent}{os.sep}", "")
    text = re.sub(r"version [0-9a-f]{12}", "version ...", text)
    if os.environ.get("REWRITE_EXPECTED"):
        case.with_suffix(".expected").write_text(text, encoding="utf-8")
    expected = case.with_suffix(".expected").read_text(encoding="utf-8")
    assert text == expected, "\n".join(unified_diff(expected.splitlines(), text.splitlines(), lineterm=""))
