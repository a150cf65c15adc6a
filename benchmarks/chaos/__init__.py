"""Remit and a plain Temporal workflow under the same faults. Run with `python -m benchmarks.chaos`."""
