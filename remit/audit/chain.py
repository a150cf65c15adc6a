"""One run's record as it is stored, read as events."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property

from remit.audit.values import Reference, Resolved, Values
from remit.errors import RemitError, UsageError
from remit.gate import parse_inputs
from remit.ledger import Db, pieces, record
from remit.ledger.parsing import MalformedEntry, parse_event
from remit.ledger.parts import ERASED, Piece
from remit.ledger.record import E, Entry, Head, Recorded
from remit.ledger.run_ids import top_of
from remit.model.base import Json
from remit.model.contract import Contract
from remit.model.events import Admitted, ChildrenCreated, Event, Migrated
from remit.model.typed_text import QUOTES


def damaged(run_id: str) -> RemitError:
    return RemitError(f"the record of `{run_id}` is damaged", help="`remit audit verify` says where")


class Chain:
    def __init__(self, run_id: str, head: Head, entries: Sequence[Entry], pieces: Mapping[str, Piece]) -> None:
        self.run_id, self.head, self.entries = run_id, head, entries
        self.pieces = pieces if isinstance(pieces, Values) else Values(pieces)

    @classmethod
    def load(cls, db: Db, run_id: str, head: Head, shared: Values | None = None) -> "Chain":
        """To load many of one tree, give each the same `shared`, from `values_of_tree`."""
        entries = record.raw_entries(db, run_id)
        if shared is None:
            return cls(run_id, head, entries, pieces.named_by(db, run_id, (entry.body for entry in entries)))
        own = {} if run_id == top_of(run_id) else pieces.stored_under(db, run_id)
        return cls(run_id, head, entries, shared | own if own else shared)

    @cached_property
    def resolved(self) -> dict[int, Resolved]:
        """By entry. The bodies share what they repeat. Treat them as read-only."""
        return {entry.number: self.pieces.read(entry.body) for entry in self.entries}

    def references(self, seen: set[Reference], stop_at: Container[str] = ()) -> Iterator[tuple[int, str, str]]:
        """The entry, form and digest of each that is not among those `seen`, which it then is."""
        for entry in self.entries:
            for form, digest in self.pieces.walk(entry.body, seen, stop_at):
                yield entry.number, form, digest

    def bodies(self, *kinds: str) -> list[Json]:
        """As plain JSON, so that even a malformed record can be redacted and exported."""
        return [self.resolved[entry.number].value for entry in self.entries if not kinds or entry.kind in kinds]

    @cached_property
    def events(self) -> list[Recorded[Event]]:
        if self.malformed:
            raise damaged(self.run_id)
        return self.of(Event)

    def of(self, kind: type[E]) -> list[Recorded[E]]:
        """The well-formed ones."""
        return [Recorded(entry.number, entry.at, event) for entry, event in self._parsed if isinstance(event, kind)]

    @property
    def malformed(self) -> list[tuple[int, str]]:
        return [(entry.number, why.problem) for entry, why in self._parsed if isinstance(why, MalformedEntry)]

    @cached_property
    def migrations(self) -> list[Recorded[Migrated]]:
        return self.of(Migrated)

    @cached_property
    def last_naming(self) -> dict[str, int]:
        """By child: the entry as of which it was started."""
        naming = ((number, event) for number, _, event in self.of(Event))
        return {
            child: at for at, event in naming if isinstance(event, ChildrenCreated | Migrated) for child in event.runs
        }

    def edition_at(self, number: int) -> str | None:
        """Of the run's own contract, once that entry was made."""
        first = self._parsed[0][1] if self._parsed else None
        moved = [one.event.edition for one in self.migrations if one.number <= number]
        return moved[-1] if moved else first.edition if isinstance(first, Admitted) else None

    @property
    def editions(self) -> set[str]:
        """Of its own contracts, and of those of its ancestors and the organisation's rules that had a say."""
        own = {body["edition"] for body in self.bodies("admitted", "migration")}
        own |= {body["rules"] for body in self.bodies("admitted") if body.get("rules")}
        return own | {ground["edition"] for body in self.bodies("decision") for ground in body["grounds"]}

    @cached_property
    def _parsed(self) -> list[tuple[Entry, Event | MalformedEntry]]:
        parsed: list[tuple[Entry, Event | MalformedEntry]] = []
        for entry in self.entries:
            body = self.resolved[entry.number]
            try:
                parsed.append((entry, parse_event(entry.chain, entry.kind, body.value, whole=not body.gone)))
            except MalformedEntry as error:
                parsed.append((entry, error))
        return parsed


def values_of_tree(db: Db, root_id: str) -> Values:
    return Values(pieces.stored_under(db, root_id))


class Seen:
    """The references that were met so far, in each set of values. Runs of earlier releases have one each."""

    def __init__(self) -> None:
        self._by_values: dict[int, set[Reference]] = {}

    def of(self, chain: Chain) -> set[Reference]:
        return self._by_values.setdefault(id(chain.pieces), set())


def typed_answer(contract: Contract, name: str, text: str | None) -> Json:
    """The value that a recorded answer gave to an input. None if it was erased, or releases differ on it."""
    if text is None or text == ERASED:
        return None
    try:
        value = parse_inputs(contract, {name: text}, partial=True)[name]
    except UsageError:
        return None
    return None if isinstance(value, list) and any(mark in text for mark in ("$", *QUOTES)) else value
