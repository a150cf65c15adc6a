"""A real model on short tasks, as a plain tool loop and under Remit."""
