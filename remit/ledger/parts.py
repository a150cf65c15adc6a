"""Taking an entry's body apart into values that are stored once and named by digest, and putting it together again."""

import hashlib
import hmac
import json
import re
from collections.abc import Callable
from typing import NamedTuple

from remit.model.base import Json, JsonObject

ERASED = "[erased]"
REDACTED = "[redacted]"
SMALL_ENTRY = 4096  # characters; a smaller one is stored as it is
SMALL_VALUE = 256
CHUNK = 16
LARGEST_ENTRY = 1_000_000_000  # characters, once put together

# How a field is treated follows from its name. Any other text might quote users' data, and is treated as data.
DATA = frozenset({"value", "result", "item", "body"})
NAMED_DATA = frozenset({"args", "inputs", "edited", "edited_args", "outputs", "evidence", "steps"})
OWN_WORDS = frozenset(
    {"id", "operation", "operation_id", "undoes", "request", "run", "runs", "of_run", "parent_id", "execution"}
    | {"kind", "decision", "outcome", "status", "state", "step_states", "exit", "verification", "cause", "response"}
    | {"spec", "edition", "version", "executor", "model", "input", "verb", "verbs", "at", "now", "digests"}
    | {"principal", "person", "votes", "by", "judged_by", "source", "role", "approvers", "involved", "next"}
)

# `value` is a datum. `part` is an object and `items` a stretch of a list, and both may hold further references.
REFERENCE = re.compile(r'\{"\$(value|part|items)":"([0-9a-f]{64})"\}')
MARK = '{"$'

canonical: Callable[[Json], str] = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


class Piece(NamedTuple):
    salt: str
    text: str  # canonical JSON

    @property
    def digest(self) -> str:
        return hashlib.sha256((self.salt + self.text).encode()).hexdigest()


class Rewriter:
    """Copies a body, passing each piece of users' data through `datum`."""

    def datum(self, value: Json) -> Json:
        raise NotImplementedError

    def named(self, data: JsonObject) -> Json:
        raise NotImplementedError

    def listed(self, items: list[Json]) -> list[Json]:
        return items

    def rewrite(self, value: Json) -> Json:
        if isinstance(value, list):
            return self.listed([self.rewrite(item) for item in value])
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


class Packer(Rewriter):
    """With a `seed` it seals: all data goes by salted digest, since any of it may turn out to echo a marked value."""

    def __init__(self, seed: str) -> None:
        self.seed = seed.encode()
        self.pieces: dict[str, Piece] = {}

    def pack(self, body: JsonObject) -> str:
        # A history is known to be large or about to be, and writing it out just to measure it is slow.
        has_history = "gate" in body and any(ground["context"]["history"] for ground in body["grounds"])
        if not self.seed and not has_history:
            text = canonical(body)
            if len(text) < SMALL_ENTRY and MARK not in text:
                return text
        return canonical(self.rewrite(body))

    def datum(self, value: Json) -> Json:
        text = canonical(value)
        inline = not self.seed and len(text) < SMALL_VALUE and MARK not in text
        return value if inline else {"$value": self._keep(text)}

    def named(self, data: JsonObject) -> Json:
        text = canonical(data)
        return {"$part": self._keep(text)} if data and (self.seed or len(text) >= SMALL_VALUE) else data

    def listed(self, items: list[Json]) -> list[Json]:
        """A list that grows at its end shares all its whole chunks with its earlier self."""
        whole = len(items) - len(items) % CHUNK
        if not whole:
            return items
        chunks = [{"$items": self._keep(canonical(items[at : at + CHUNK]))} for at in range(0, whole, CHUNK)]
        return [*self.listed(list(chunks)), *items[whole:]]

    def _keep(self, text: str) -> str:
        piece = Piece(hmac.digest(self.seed, text.encode(), "sha256").hex()[:32] if self.seed else "", text)
        digest = piece.digest
        self.pieces[digest] = piece
        return digest


def unpack(body: str, find: Callable[[str], Piece | None]) -> str:
    """The body with its references resolved. A piece that is gone reads as ERASED."""
    room = LARGEST_ENTRY

    def resolve(reference: re.Match[str]) -> str:
        nonlocal room
        piece = find(reference[2])
        if piece is None:
            return canonical(ERASED)
        room -= len(piece.text) + SMALL_VALUE
        if room < 0:
            raise ValueError(f"it unpacks to more than {LARGEST_ENTRY:,} characters")
        if reference[1] == "value":
            return piece.text
        return REFERENCE.sub(resolve, piece.text if reference[1] == "part" else piece.text[1:-1])

    return REFERENCE.sub(resolve, body)


def _is_ordinary(value: Json) -> bool:
    """An object that can't be mistaken for a reference."""
    return isinstance(value, dict) and not any(key.startswith("$") for key in value)
