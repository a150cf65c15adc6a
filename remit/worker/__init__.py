"""A worker: Temporal's, with Remit's workflow and activities, and the sweeps that mend what a crash leaves."""

from remit.worker.running import working

__all__ = ["working"]
