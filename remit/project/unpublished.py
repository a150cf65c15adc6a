"""A project as its files say, for tests and trials, which come before anything is published."""

from remit.model.settings import Settings
from remit.project.project import Project


class Unpublished(Project):
    @property
    def settings(self) -> Settings:
        return super().settings.model_copy(update={"publishing": None})
