"""Versions, suspensions and tokens."""
