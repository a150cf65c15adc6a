"""Who manages whom. Gitea does not know, so it comes from staff.csv."""

import csv
from pathlib import Path

from remit import read


@read
def look_up_manager(user: str) -> str | None:
    """By their names in Gitea."""
    with Path(__file__).with_name("staff.csv").open(encoding="utf-8-sig", newline="") as file:
        return next((row["manager"] for row in csv.DictReader(file) if row["user"] == user), None)
