"""A run's states, which move comes next, and what is done about a failure."""
