"""Workflow code. It imports only pure code, and calls activities by name."""

from remit.workflows.spec_run import SpecRun

__all__ = ["SpecRun"]
