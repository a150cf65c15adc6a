"""Times `check` on generated projects of 50 and 500 specs. Fails if the larger takes over 12 times as long."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from remit.project import Project

SMALL, LARGE, MOST = 50, 500, 12
STAGES = 4  # to a process, which is a spec too

VOCABULARY = """
tools: [{python: tools.py}]
facts:
  case: {read: get_case, with: {case_id: inputs.case_id}}
conditions:
  The case is at stage {stage:number}: case.stage == stage
actions:
  move the case to stage {stage:number}:
    tools: [move]
    when: args.case_id == inputs.case_id && args.stage == stage
"""
TOOLS = """
from remit import effect, read

@read
def get_case(case_id: str) -> dict: ...

@effect(changes=["case"])
def move(case_id: str, stage: int) -> None: ...
"""


def spec(start: int, end: int, how: str) -> str:
    return (
        f"# From {start} to {end}\n\n## Where We Are\n\n- The case is at stage {start}.\n\n"
        f"## Where We Need to Be\n\n- The case is at stage {end}.\n\n## How We Get There\n\n{how}\n"
    )


def generate(root: Path, count: int) -> None:
    """No two specs say the same, so nothing is gained by a cache."""
    files = {"remit.yaml": VOCABULARY, "tools.py": TOOLS}
    for first in range(0, count, STAGES + 1):
        stages = range(first, first + STAGES)
        for stage in stages:
            permission = f"Permissions:\n- May move the case to stage {stage + 1}, without approval."
            files[f"stage-{stage}.spec"] = spec(stage, stage + 1, permission)
        steps = "\n".join(f"{number}. Run [It](stage-{stage}.spec)." for number, stage in enumerate(stages, 1))
        files[f"process-{first}.spec"] = spec(first, first + STAGES, steps)
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")


def seconds_to_check(count: int) -> float:
    """Processor time, which other work on the machine disturbs less than it does the clock."""
    with TemporaryDirectory() as folder:
        generate(Path(folder), count)
        began = time.process_time()
        contracts, diagnostics = Project.find(folder).check()
        taken = time.process_time() - began
    if diagnostics or len(contracts) != count:
        sys.exit(f"{len(contracts)} of {count} specs compiled: {diagnostics[:1]}")
    return taken


def main() -> None:
    seconds_to_check(STAGES + 1)  # imports would otherwise count towards the smaller, and flatter the ratio
    small, large = seconds_to_check(SMALL), seconds_to_check(LARGE)
    print(f"{SMALL} specs: {small:.2f} s\n{LARGE} specs: {large:.2f} s\nratio: {large / small:.1f} (at most {MOST})")
    sys.exit(0 if large <= MOST * small else 1)


if __name__ == "__main__":
    main()
