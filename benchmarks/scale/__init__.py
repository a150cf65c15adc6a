"""How Remit holds up as runs, turns, records, workers and collections grow."""
