"""Prints each system's figures, and exits 1 if Remit broke a promise."""

import argparse
import asyncio
import json
import os
import sys
import tempfile
from dataclasses import fields
from pathlib import Path

import yaml

from benchmarks.chaos.checker import Findings
from benchmarks.chaos.trial import run_trial
from remit.cli.session import forward_core_logs

SYSTEMS = ("remit", "baseline")
FEWEST_RUNS = 8  # room for each kind of fault


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--only", choices=SYSTEMS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the logs")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.runs < FEWEST_RUNS:
        parser.error(f"--runs is at least {FEWEST_RUNS}")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")

    # Nothing of the caller's own deployment may be reached.
    for name in [name for name in os.environ if name.startswith(("TEMPORAL_", "REMIT_"))]:
        del os.environ[name]
    os.environ["TEMPORAL_CONFIG_FILE"] = os.devnull
    forward_core_logs()  # they would otherwise go into the report
    report = {"seed": options.seed, "runs": options.runs}
    with tempfile.TemporaryDirectory(prefix="remit-chaos-") as scratch:
        for system in [options.only] if options.only else SYSTEMS:
            folder = Path(options.keep or scratch).resolve() / system
            report[system] = asyncio.run(run_trial(system, options.seed, options.runs, folder))
    print(json.dumps(report, indent=2) if options.json else yaml.safe_dump(report, sort_keys=False))
    return int("remit" in report and any(report["remit"][count.name] for count in fields(Findings)))


if __name__ == "__main__":
    sys.exit(main())
