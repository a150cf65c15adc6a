import argparse
import asyncio
from importlib.util import find_spec

from benchmarks.bench.figures import report
from benchmarks.bench.stage import staged
from benchmarks.speed import gate, runs, sessions

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description="Remit's speed beside its peers'.")
parser.add_argument("--json", action="store_true")
parser.add_argument("--rounds", type=int, default=30, help="single runs of each contender")
parser.add_argument("--at-once", type=int, default=200, help="runs in a burst")
parser.add_argument("--bursts", type=int, default=3)
options = parser.parse_args()
if not find_spec("cedarpy"):
    parser.error("the peers are not installed; run this with `uv run --group benchmarks`")

figures = gate.measure()
with staged() as root:
    figures |= asyncio.run(runs.measure(root, rounds=options.rounds, at_once=options.at_once, bursts=options.bursts))
    figures |= asyncio.run(sessions.measure(root, rounds=options.rounds))
report(figures, as_json=options.json)
