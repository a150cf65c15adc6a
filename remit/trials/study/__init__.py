"""The study that ships with Remit: a project, and the scenarios for it."""
