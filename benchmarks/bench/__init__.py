"""A small project on a server of its own, which the speed and scale benchmarks share."""
