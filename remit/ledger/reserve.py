"""Room on the disk that is set aside for receipts, since a full disk stops the embedded Temporal server too."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

SIZE = 2**20


class Reserve:
    def __init__(self, database: Path) -> None:
        self._path = database.with_name(f"{database.name}.reserve")

    def keep(self) -> None:
        if self._path.exists():
            return
        descriptor, draft = tempfile.mkstemp(dir=self._path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(os.urandom(SIZE))  # zeros might take no room
            Path(draft).replace(self._path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def release(self) -> bool:
        """Only if the disk is full, or its quota is used up."""
        try:
            with tempfile.TemporaryFile(dir=self._path.parent) as file:
                file.write(os.urandom(SIZE))
        except OSError:
            with suppress(OSError):
                self._path.unlink()
                return True
        return False
