"""Names that every provider accepts."""

import re
from collections.abc import Iterable

LONGEST_NAME = 64
UNFIT_IN_TOOL = re.compile(r"[^A-Za-z0-9_-]")
UNFIT_IN_ARGUMENT = re.compile(r"[^A-Za-z0-9_]")  # Gemini's rule, which is the strictest


class Aliases:
    """A name that fits is its own alias. No alias is another's, or another real name."""

    def __init__(self, names: Iterable[str], unfit: re.Pattern[str]) -> None:
        self._unfit = unfit
        self._taken = set(names)
        self.of = {name: name if self.fit(name) == name else self.unused(name) for name in sorted(self._taken)}
        self.real = {alias: name for name, alias in self.of.items()}

    def fit(self, name: str) -> str:
        plain = self._unfit.sub("_", name)
        return (plain if re.match(r"[A-Za-z_]", plain) else f"_{plain}")[:LONGEST_NAME]

    def unused(self, wanted: str) -> str:
        name, count = self.fit(wanted), 1
        while name in self._taken:
            count += 1
            name = f"{self.fit(wanted)[: LONGEST_NAME - 6]}_{count}"
        self._taken.add(name)
        return name
