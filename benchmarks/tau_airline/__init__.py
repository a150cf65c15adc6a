"""Recorded runs of tau-bench's airline agent, replayed through Remit."""
