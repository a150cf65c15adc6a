"""Metrics, traces and JSON logs. Each is off, and its library unloaded, until it is asked for."""
