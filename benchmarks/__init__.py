"""Measurements of Remit beside its peers."""
