"""The airline's database: what was loaded, which never changes, and one run's changes on top."""

from copy import deepcopy
from dataclasses import dataclass, field

from remit import Refused
from remit.model.base import JsonObject

CLOCK = "2024-05-15T15:00:00"


@dataclass
class Airline:
    tables: JsonObject = field(default_factory=dict)  # users, reservations and flights, each by id
    stores_cabin: bool = False  # the original API charges for a new cabin and goes on showing the old one
    written: dict[tuple[str, str], JsonObject] = field(default_factory=dict)
    cabins_paid_for: dict[str, str] = field(default_factory=dict)

    def reset(self, tables: JsonObject, *, stores_cabin: bool = False) -> None:
        self.tables, self.stores_cabin, self.written, self.cabins_paid_for = tables, stores_cabin, {}, {}

    def has(self, table: str, key: str) -> bool:
        return (table, key) in self.written or key in self.tables[table]

    def get(self, table: str, key: str) -> JsonObject:
        """A copy, so that a call that fails half way changes nothing."""
        if not self.has(table, key):
            raise Refused(f"{table.removesuffix('s')} not found")
        return deepcopy(self.written.get((table, key)) or self.tables[table][key])

    def put(self, table: str, key: str, row: JsonObject) -> None:
        self.written[table, key] = deepcopy(row)

    def changes(self) -> dict[tuple[str, str], JsonObject]:
        """Two databases are equal when these are."""
        return {(table, key): row for (table, key), row in self.written.items() if row != self.tables[table].get(key)}

    def flight(self, number: str, date: str) -> JsonObject:
        """The flight's timetable entry and its state on that day."""
        if number not in self.tables["flights"]:
            raise Refused(f"flight {number} not found")
        timetable = dict(self.tables["flights"][number])
        dates = timetable.pop("dates")
        if date not in dates:
            raise Refused(f"flight {number} not found on date {date}")
        return {**timetable, **dates[date]}


airline = Airline()
