"""Prints each system's figures, and exits 1 if Remit broke a promise."""

import argparse
import asyncio
import json
import os
import signal
import sys
import tempfile
from collections.abc import Awaitable
from pathlib import Path
from typing import Any

import yaml

from benchmarks.chaos.checker import BROKEN_PROMISES
from benchmarks.chaos.trial import SYSTEMS, run_trial
from benchmarks.chaos.workload import ROUND
from remit.cli.session import forward_core_logs

FEWEST_RUNS = sum(ROUND.values())  # room for each kind of run
INTERRUPTED = 130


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
            try:
                report[system] = asyncio.run(_until_interrupted(run_trial(system, options.seed, options.runs, folder)))
            except asyncio.CancelledError:
                print("Interrupted. Every process that the benchmark started has been stopped.", file=sys.stderr)
                return INTERRUPTED
    print(json.dumps(report, indent=2) if options.json else yaml.safe_dump(report, sort_keys=False))
    return int("remit" in report and any(report["remit"]["all_kinds"][name] for name in BROKEN_PROMISES))


async def _until_interrupted(trial: Awaitable[dict[str, Any]]) -> dict[str, Any]:
    """Only the first signal cancels the trial, so that a second can't cut its clean-up short."""
    task = asyncio.ensure_future(trial)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    return await task


if __name__ == "__main__":
    sys.exit(main())
