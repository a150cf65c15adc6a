"""A tree of runs has one principal, from its start to its end."""

import pytest

from remit.project import Project
from remit.proofs import prove
from tests.support.library import write

TOOLS = """
from remit import read

@read
def get_access(person: str) -> dict: ...
"""
CONFIGURATION = """
tools: [{python: tools.py}]
facts:
  mine: {read: get_access, with: {person: principal}}
  theirs: {read: get_access, with: {person: inputs.person}}
  timed: {read: get_access, with: {person: principal + string(now)}}
"""
RUN, WAIT = "Run [It](child.spec)", "Wait until `{}.ready`, at most 1 day"


def spec(needs, *steps):
    listed = "".join(f"1. {step}.\n" for step in steps)
    return f"## Where We Are\n- `{needs}`\n## Where We Need to Be\n- `true`\n## How We Get There\n{listed}"


@pytest.mark.parametrize(
    ("known", "steps", "needed", "is_proved"),
    [
        ("mine.open", [RUN], "mine.open", True),
        ("principal == 'eve'", [RUN], "principal != 'bob'", True),
        ("mine.open", [RUN + " with person = `principal`"], "theirs.open", True),
        ("theirs.open && inputs.person == principal", [RUN], "mine.open", True),
        ("mine.open", [WAIT.format("mine"), RUN], "mine.open && mine.ready", True),
        ("theirs.open", [RUN], "mine.open", False),
        ("principal != 'bob'", [RUN], "principal == 'eve'", False),
        ("timed.open", [WAIT.format("timed"), RUN], "timed.open", False),
    ],
)
def test_what_is_known_of_the_principal_passes_to_a_child(tmp_path, known, steps, needed, is_proved):
    files = {"tools.py": TOOLS, "remit.yaml": CONFIGURATION, "child.spec": spec(needed)}
    family = Project.find(write(tmp_path, files)).family_of_text(spec(known, *steps), "parent")
    found = prove(family[0], {each.name: each for each in family}, {})
    assert [each.code for each in found] == ([] if is_proved else ["unproved-precondition"])
