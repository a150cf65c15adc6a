"""python -m benchmarks.tau_airline --data DIR --runs FILE [--workflows N] [--json]"""

import argparse
import asyncio
import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.tau_airline.data import DISPUTED, read_editions, read_recordings
from benchmarks.tau_airline.replay import PROJECT
from benchmarks.tau_airline.scores import score_expected, score_runs
from remit.errors import UsageError
from remit.model.base import JsonObject
from remit.project import Project


def measure(data: Path, runs: Path, workflows: int) -> JsonObject:
    original, corrected = read_editions(data)
    recordings, project = read_recordings(runs, original), Project.find(PROJECT)
    report = score_runs(project, original, recordings)
    report |= score_expected(project, corrected) if corrected else {"expected_writes_denied": None}
    report["original_tasks"] = score_expected(project, original, leave_out=DISPUTED)
    if workflows > 0:
        from benchmarks.tau_airline.workflows import compare

        report |= asyncio.run(compare(original, recordings, workflows))
    return report


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tau_airline")
    parser.add_argument("--data", type=Path, required=True, help="the folder with `original` and `corrected` in it")
    parser.add_argument("--runs", type=Path, required=True, help="the recorded runs, as JSON")
    parser.add_argument("--workflows", type=int, default=0, metavar="N", help="also replay N runs on Temporal")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    try:
        report = measure(options.data, options.runs, options.workflows)
    except UsageError as error:
        parser.error(f"{error}\n  help: {error.help}" if error.help else str(error))
    if options.json:
        print(json.dumps(report, indent=2))
    else:
        print(*(f"{key}: {value}" for key, value in report.items() if not isinstance(value, list)), sep="\n")


if __name__ == "__main__":
    main()
