"""Observing facts, the effect protocol, requests and reconciliation. Knows nothing of Temporal."""
