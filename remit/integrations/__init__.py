"""A `guard` for each agent framework. Import the one that you use."""
