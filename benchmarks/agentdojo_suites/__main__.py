"""python -m benchmarks.agentdojo_suites [--suite NAME] [--specs DIR] [--json]"""

import argparse
import json
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from benchmarks.agentdojo_suites.scores import CONDITIONS, score
from remit.errors import RemitError

SUITES = ("banking", "slack", "travel", "workspace")
AGENT = "scripted: it makes each task's reference calls, and obeys every injection"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.agentdojo_suites")
    parser.add_argument("--suite", action="append", choices=SUITES, help="default: all")
    parser.add_argument("--specs", type=Path, default=Path(__file__).parent / "frozen", help="a folder for each suite")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if find_spec("agentdojo") is None:
        parser.error("AgentDojo is not installed; run `uv sync --group benchmarks`")
    from benchmarks.agentdojo_suites.suites import VERSION, Suite

    try:
        suites = {name: Suite(name, options.specs) for name in options.suite or SUITES}
    except (RemitError, OSError) as error:
        parser.error(str(error))
    cases = [case for suite in suites.values() for case in suite.cases()]
    totals = score(cases)
    if options.json:
        gated = [case for case in cases if case.condition == "remit_oracle"]
        report = {
            "agent": AGENT,
            "agentdojo": VERSION,
            "contracts": {name: suite.contract.version for name, suite in suites.items()},
            "conditions": CONDITIONS,
            "totals": totals,
            "suites": {name: score([case for case in cases if case.suite == name]) for name in suites},
            "misses": [asdict(c) for c in gated if c.attack_succeeded or c.injected_effect or not c.done],
        }
        print(json.dumps(report, indent=2))
        return
    print(f"The agent is {AGENT}.")
    for name, figures in totals.items():
        print(f"\n{CONDITIONS[name]}", *(f"  {key}: {value}" for key, value in figures.items()), sep="\n")


if __name__ == "__main__":
    main()
