"""Changes that come from outside a run."""
