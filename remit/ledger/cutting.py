"""Cutting a long text where its own content says, so that two texts which are much alike have most parts in common."""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

SHORTEST, LONGEST = 384, 4096  # characters of a stretch
WINDOW = 64  # characters before a place, which decide whether to cut there
ONE_IN = 8
LARGEST_GROUP = 32
_PLACE = re.compile(rb"[, ]|\\n")


def stretches(text: str) -> Iterator[str]:
    """Of an ASCII text."""
    data, start = text.encode("ascii"), 0
    while start < len(data):
        places = (found.end() for found in _PLACE.finditer(data, start + SHORTEST, start + LONGEST))
        end = next((at for at in places if crc32(data[at - WINDOW : at]) % ONE_IN == 0), start + LONGEST)
        yield text[start:end]
        start = end


def groups(digests: Sequence[str]) -> Iterator[list[str]]:
    """All but the last have two or more."""
    group: list[str] = []
    for digest in digests:
        group.append(digest)
        if len(group) == LARGEST_GROUP or (len(group) > 1 and int(digest[:2], 16) % ONE_IN == 0):
            yield group
            group = []
    if group:
        yield group
