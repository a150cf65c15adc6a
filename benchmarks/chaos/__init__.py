"""Remit and plain Temporal workflows under the same faults. Run with `python -m benchmarks.chaos`."""
