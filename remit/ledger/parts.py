"""Taking an entry's body apart into values that are stored once and named by digest, and putting it together again."""

import hashlib
import hmac
import json
import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

from remit.ledger import cutting
from remit.model.base import Json, JsonObject
from remit.model.recent import Recent, shared_start

ERASED = "[erased]"
REDACTED = "[redacted]"
SMALL_ENTRY = 4096  # characters; a smaller one is stored as it is
SMALL_VALUE = 256
LONG_VALUE = 512
CHUNK = 16
LARGEST_ENTRY = 1_000_000_000  # characters, once put together

# How a field is treated follows from its name. Any other text might quote users' data, and is treated as data.
DATA = frozenset({"value", "result", "item", "body"})
NAMED_DATA = frozenset(
    {"args", "inputs", "results", "edited", "edited_args", "outputs", "evidence", "steps", "written"}
)
OWN_WORDS = frozenset(
    {"id", "operation", "operation_id", "undoes", "request", "run", "runs", "of_run", "parent_id", "execution"}
    | {"earlier_tries", "retried_as", "changed"}
    | {"kind", "decision", "outcome", "status", "state", "step_states", "exit", "verification", "cause", "response"}
    | {"spec", "edition", "version", "executor", "model", "input", "verb", "verbs", "at", "now", "digests"}
    | {"principal", "person", "votes", "by", "judged_by", "source", "role", "approvers", "involved", "next"}
    | {"people", "stands_in_for", "batch"}
)

# `value` is a datum. `part` is an object and `items` a stretch of a list, and both may hold further references.
# `long` is a datum too, by its JSON text: its piece is that text, or a list of the `long`s that make it up.
REFERENCE = re.compile(r'\{"\$(value|part|items|long)":"([0-9a-f]{64})"\}')
MARK = '{"$'
DATA_FORMS = ("value", "long")

canonical: Callable[[Json], str] = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


class Piece(NamedTuple):
    salt: str
    text: str  # canonical JSON

    @property
    def digest(self) -> str:
        return hashlib.sha256((self.salt + self.text).encode()).hexdigest()


Find = Callable[[str], Piece | None]


class Rewriter:
    """Copies a body, passing each piece of users' data through `datum`."""

    def datum(self, value: Json) -> Json:
        raise NotImplementedError

    def named(self, data: JsonObject) -> Json:
        raise NotImplementedError

    def rewrite(self, value: Json) -> Json:
        if isinstance(value, list):
            return [self.rewrite(item) for item in value]
        if _is_ordinary(value):
            return {name: self.field(name, item) for name, item in value.items()}
        return self.datum(value) if isinstance(value, str | dict) else value

    def field(self, name: str, value: Json) -> Json:
        if value is None or (name in OWN_WORDS and MARK not in canonical(value)):
            return value
        if name in NAMED_DATA and _is_ordinary(value):
            return self.named({key: self.datum(item) for key, item in value.items()})
        if name in DATA or name in NAMED_DATA:
            return self.datum(value)
        if name == "facts" and _is_ordinary(value):
            return {fact: self.rewrite(seen) for fact, seen in value.items()}
        return self.rewrite(value)


class Packed(NamedTuple):
    """A value that later entries are likely to hold again."""

    value: Json
    reference: Json
    pieces: dict[str, Piece]


class PackedList(NamedTuple):
    items: list[Json]
    levels: list[list[Json]]  # each item, then each whole chunk of those, and so on
    pieces: dict[str, Piece]


# Each child's decision holds its ancestors' inputs, facts and `steps`, and each call the `history` before it.
_VALUES: Recent[Packed] = Recent(32)
_HISTORIES: Recent[PackedList] = Recent(64)


class Packer(Rewriter):
    """With a `seed` it seals: all data goes by salted digest, since any of it may turn out to echo a marked value."""

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.pieces: dict[str, Piece] = {}
        self._earlier: list[dict[str, Piece]] = []  # of what was packed before, and is named again
        self._within = ""

    def find(self, digest: str) -> Piece | None:
        """Any piece that what it packed leads to."""
        return next((known[digest] for known in (self.pieces, *self._earlier) if digest in known), None)

    def pack(self, body: JsonObject) -> str:
        if not self.seed and not self._is_known_to_be_large(body):
            text = canonical(body)
            if MARK not in text and len(text) < SMALL_ENTRY and not (len(text) > LONG_VALUE and _has_long_fact(body)):
                return text
        return canonical(self.rewrite(body))

    def rewrite(self, value: Json) -> Json:
        if isinstance(value, list):
            return _outline(self._levels(value, 0, []))
        return super().rewrite(value)

    def field(self, name: str, value: Json) -> Json:
        if name == "history" and self._within == "context" and isinstance(value, list) and value:
            return self._history(value)
        around = self._within
        self._within = name if name in ("context", "facts", "evidence") else around
        try:
            return super().field(name, value)
        finally:
            self._within = around

    def datum(self, value: Json) -> Json:
        if self._within == "context" and (known := _VALUES.get((self.seed, id(value)))):
            return self._again(known)
        text = canonical(value)
        if self._within == "context" and len(text) >= SMALL_ENTRY:
            return self._remembered((self.seed, id(value)), value, text, cut=False)
        if self._within in ("facts", "evidence") and len(text) >= LONG_VALUE:
            # A fact is read afresh each time, and may differ a little from the last reading.
            known = _VALUES.get((self.seed, text))
            return self._again(known) if known else self._remembered((self.seed, text), None, text, cut=True)
        if not self.seed and len(text) < SMALL_VALUE and MARK not in text:
            return value
        return self._reference(text, cut=False)

    def named(self, data: JsonObject) -> Json:
        text = canonical(data)
        return {"$part": self._keep(text)} if data and (self.seed or len(text) >= SMALL_VALUE) else data

    def _is_known_to_be_large(self, body: JsonObject) -> bool:
        """Writing it out just to measure it would be slow. A history is large or about to be."""
        contexts = [ground["context"] for ground in body["grounds"]] if "gate" in body else []
        named = (one[name] for one in contexts for name in ("inputs", "steps"))
        data = (value for values in named if isinstance(values, dict) for value in values.values())
        return any(one["history"] for one in contexts) or any(_VALUES.get((self.seed, id(value))) for value in data)

    def _history(self, calls: list[Json]) -> list[Json]:
        key, apart = (self.seed, id(calls[0])), Packer(self.seed)
        last = _HISTORIES.get(key) or PackedList([], [], {})
        apart.pieces = last.pieces
        levels = apart._levels(calls, shared_start(last.items, calls), last.levels)
        for more in apart._earlier:
            last.pieces.update(more)
        _HISTORIES.put(key, PackedList(calls, levels, last.pieces))
        self._earlier.append(last.pieces)
        return _outline(levels)

    def _levels(self, items: list[Json], same: int, before: list[list[Json]]) -> list[list[Json]]:
        """A list that grows at its end shares all its whole chunks with its earlier self, of which `same` are left."""
        levels = [(before[0][:same] if same else []) + [self.rewrite(item) for item in items[same:]]]
        while len(below := levels[-1]) >= CHUNK:
            same //= CHUNK
            starts = range(same * CHUNK, len(below) - CHUNK + 1, CHUNK)
            chunks = [{"$items": self._keep(canonical(below[at : at + CHUNK]))} for at in starts]
            levels.append((before[len(levels)][:same] if same else []) + chunks)
        return levels

    def _remembered(self, key: Hashable, value: Json, text: str, *, cut: bool) -> Json:
        apart = Packer(self.seed)
        return self._again(_VALUES.put(key, Packed(value, apart._reference(text, cut=cut), apart.pieces)))

    def _again(self, packed: Packed) -> Json:
        self._earlier.append(packed.pieces)
        return packed.reference

    def _reference(self, text: str, *, cut: bool) -> Json:
        # A datum that quotes a reference could have the very text of a part, and be stored in its place.
        if not cut and MARK not in text:
            return {"$value": self._keep(text)}
        digests = [self._keep(canonical(stretch)) for stretch in cutting.stretches(text)]
        while len(digests) > 1:
            digests = [self._keep(canonical([{"$long": one} for one in group])) for group in cutting.groups(digests)]
        return {"$long": digests[0]}

    def _keep(self, text: str) -> str:
        salt = hmac.digest(self.seed.encode(), text.encode(), "sha256").hex()[:32] if self.seed else ""
        piece = Piece(salt, text)
        digest = piece.digest
        self.pieces[digest] = piece
        return digest


def _has_long_fact(value: Json) -> bool:
    """Many runs of a tree may each read it."""
    if not isinstance(value, dict):
        return isinstance(value, list) and any(map(_has_long_fact, value))
    if isinstance(read := value.get("facts") or value.get("evidence"), dict):
        return any(len(canonical(one)) >= LONG_VALUE for one in read.values())
    return _has_long_fact(value.get("grounds")) or _has_long_fact(value.get("handoff"))


def _outline(levels: list[list[Json]]) -> list[Json]:
    """What is in no whole chunk, from the largest chunks down to single items."""
    return [one for level in reversed(levels) for one in level[len(level) - len(level) % CHUNK :]]


def unpack(body: str, find: Find) -> str:
    """The body with its references resolved. A piece that is gone reads as ERASED."""
    room = LARGEST_ENTRY

    def resolve(reference: re.Match[str]) -> str:
        nonlocal room
        form, text = reference[1], text_of(reference[1], reference[2], find)
        if text is None:
            return canonical(ERASED)
        room -= len(text) + SMALL_VALUE
        if room < 0:
            raise too_large()
        return text if form in DATA_FORMS else REFERENCE.sub(resolve, text if form == "part" else text[1:-1])

    return REFERENCE.sub(resolve, body)


def text_of(form: str, digest: str, find: Find) -> str | None:
    """The JSON that a reference stands for. None if any of it is gone."""
    waiting, found, room = [digest], [], LARGEST_ENTRY
    while waiting:
        if (piece := find(waiting.pop())) is None:
            return None
        if form != "long":
            return piece.text
        if (room := room - len(piece.text) - SMALL_VALUE) < 0:
            raise too_large()
        if piece.text.startswith('"'):
            found.append(json.loads(piece.text))
        else:
            waiting += [inner for _, inner in reversed(REFERENCE.findall(piece.text))]
    return "".join(found)


def named_within(form: str, piece: Piece) -> list[tuple[str, str]]:
    """The form and digest of each reference in a piece. What looks like one in a datum is none."""
    return [] if form == "value" else REFERENCE.findall(piece.text)


def too_large() -> ValueError:
    return ValueError(f"it unpacks to more than {LARGEST_ENTRY:,} characters")


def _is_ordinary(value: Json) -> bool:
    """An object that can't be mistaken for a reference."""
    return isinstance(value, dict) and not any(key.startswith("$") for key in value)
