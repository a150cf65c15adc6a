"""Whether a chain is what was signed: its links, its head, and the values and contracts that it names."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from remit.audit.chain import Chain
from remit.audit.findings import Audit
from remit.ledger.parts import REFERENCE
from remit.ledger.record import entry_hash, head_message
from remit.ledger.signing import is_signed
from remit.model import base
from remit.model.contract import Contract
from remit.model.events import Erased, UnsignedHead

Fault = tuple[int | None, str]
Editions = Callable[[str], Contract | None]


def is_intact(audit: Audit, chain: Chain, keys: Sequence[str], redacted: Collection[str] = ()) -> bool:
    audit.entries += len(chain.entries)
    faults = [*_links(chain), *_head(chain, keys), *_changed_values(chain)]
    # Until those hold, nothing that the entries say can be relied on.
    try:
        faults = faults or [*_gone_values(audit, chain, redacted), *_resigned(chain, keys)] or [*chain.malformed]
    except (ValueError, TypeError, RecursionError):
        faults = [(None, "its entries can't be read")]
    for number, problem in faults:
        audit.find(chain.run_id, number, problem)
    return not faults


def checked_editions(text_of: Callable[[str], str | None]) -> Editions:
    """Contracts by edition, believed only if they hash to it: None for one that is missing or was changed."""

    @cache
    def contract(edition: str) -> Contract | None:
        text = text_of(edition) or "null"
        try:
            stored = json.loads(text)
            return Contract.load(edition, stored) if base.digest(stored) == edition else None
        except (ValueError, RecursionError):
            return None

    return contract


def _links(chain: Chain) -> Iterator[Fault]:
    numbers = [entry.number for entry in chain.entries]
    if misplaced := [number for number, due in zip(numbers, sorted(numbers), strict=True) if number != due]:
        yield min(misplaced), "it is out of order"
    last, previous = 0, ""
    for entry in sorted(chain.entries, key=lambda entry: entry.number):
        if entry.number <= last:
            yield entry.number, "it was inserted: the record has no place for it"
            continue
        if entry.number > last + 1:
            yield last + 1, f"{_span(last + 1, entry.number - 1)} deleted"
        elif entry.hash != entry_hash(previous, chain.run_id, entry.number, entry.at, entry.kind, entry.body):
            yield entry.number, "it was changed or moved, or the one before it was: its hash does not follow"
        last, previous = entry.number, entry.hash


def _head(chain: Chain, keys: Sequence[str]) -> Iterator[Fault]:
    head, hashes = chain.head, {entry.number: entry.hash for entry in chain.entries}
    last = max(hashes, default=0)
    if head.length and not is_signed(head_message(chain.run_id, head.length, head.hash), head.signature, keys):
        yield head.length, "the head is not signed by the key: the record was rewritten or cut, or has another key"
    if last < head.length:
        yield last + 1, f"the record was truncated: {_span(last + 1, head.length)} deleted"
    elif last > head.length:
        yield head.length + 1, f"{_span(head.length + 1, last)} added after the signed head"
    elif last and hashes[last] != head.hash:
        yield last, "the record was rewritten at or before this entry: it does not lead to the signed head"


def _changed_values(chain: Chain) -> Iterator[Fault]:
    changed = {digest for digest, piece in chain.pieces.items() if piece.digest != digest}
    seen: set[str] = set()
    for entry in chain.entries if changed else ():
        texts = [entry.body]
        for text in texts:
            for digest in {digest for _, digest in REFERENCE.findall(text)} - seen:
                seen.add(digest)
                if digest in changed:
                    yield entry.number, f"its value {digest[:12]} was changed"
                elif digest in chain.pieces:
                    texts.append(chain.pieces[digest].text)
    for digest in sorted(changed - seen):
        yield None, f"the value {digest[:12]} was changed or added"


def _gone_values(audit: Audit, chain: Chain, redacted: Collection[str]) -> Iterator[Fault]:
    erased = {digest for _, _, erasure in chain.of(Erased) for digest in erasure.digests}
    audit.erased += len(erased)
    audit.redacted += len(redacted)
    accounted = erased | set(redacted)
    for number, body in chain.resolved.items():
        for digest in sorted(body.gone - accounted):
            accounted.add(digest)
            yield number, f"its value {digest[:12]} was deleted, and no erasure is recorded"


def _resigned(chain: Chain, keys: Sequence[str]) -> Iterator[Fault]:
    for number, _, head in chain.of(UnsignedHead):
        if not is_signed(head_message(chain.run_id, head.length, head.hash), head.signature, keys):
            yield number, "a worker found the head unsigned here: what came before was altered, or has another key"


def _span(first: int, last: int) -> str:
    return f"entry {first} was" if first == last else f"entries {first} to {last} were"
