"""An open project, and all that speaks to Temporal from outside a worker."""
