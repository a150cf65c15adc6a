"""Executors only propose. Those that need code of their own are here: a script, and a model."""
