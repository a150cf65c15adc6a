import argparse
import asyncio

from benchmarks.bench.figures import report
from benchmarks.bench.stage import staged
from benchmarks.scale import collections, inbox, records, timers, turns, waiting, workers

PARTS = {
    "waiting": waiting.measure,
    "timers": timers.measure,
    "turns": turns.measure,
    "records": records.measure,
    "inbox": inbox.measure,
    "workers": workers.measure,
    "collections": collections.measure,
    "killed": collections.measure_with_a_kill,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description="How Remit holds up as it grows.")
parser.add_argument("--only", action="append", choices=list(PARTS))
parser.add_argument("--json", action="store_true")
options = parser.parse_args()

figures: dict[str, float] = {}
for name in options.only or PARTS:
    with staged() as root:
        figures |= asyncio.run(PARTS[name](root))
report(figures, as_json=options.json)
