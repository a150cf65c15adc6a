"""A mistake in a user's file, with its place and the way out."""

from typing import Literal

from remit.model.base import Value


class Diagnostic(Value):
    severity: Literal["error", "warning"] = "error"
    code: str
    file: str
    line: int
    message: str
    help: str

    def __str__(self) -> str:
        head = f"{self.file}:{self.line}: {self.severity}[{self.code}]: {self.message}".replace("\n", "\\n")
        return head + "\n  help: " + self.help.replace("\n", "\n    ")
