"""A folder with a remit.yaml: its settings, tools and specs."""

from remit.project.project import Project

__all__ = ["Project"]
