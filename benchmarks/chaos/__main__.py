"""Prints each system's figures, and exits 1 if Remit broke a promise."""

import argparse
import asyncio
import json
import logging
import os
import sys
import tempfile
from dataclasses import fields
from pathlib import Path

import yaml
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig

from benchmarks.chaos.checker import Findings
from benchmarks.chaos.trial import run_trial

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
    # The SDK's core would write its warnings into the report.
    forwarded = LoggingConfig(LoggingConfig.default.filter, LogForwardingConfig(logging.getLogger("temporalio")))
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=forwarded)))
    report = {"seed": options.seed, "runs": options.runs}
    with tempfile.TemporaryDirectory(prefix="remit-chaos-") as scratch:
        for system in [options.only] if options.only else SYSTEMS:
            folder = Path(options.keep or scratch).resolve() / system
            report[system] = asyncio.run(run_trial(system, options.seed, options.runs, folder))
    print(json.dumps(report, indent=2) if options.json else yaml.safe_dump(report, sort_keys=False))
    return int("remit" in report and any(report["remit"][count.name] for count in fields(Findings)))


if __name__ == "__main__":
    sys.exit(main())
