"""Whether a chain is what was signed: its links, its head, and the values and contracts that it names."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache

from remit.audit.chain import Chain, Seen
from remit.audit.findings import Audit
from remit.ledger.record import entry_hash, head_message
from remit.ledger.signing import is_signed
from remit.model import base
from remit.model.contract import Contract
from remit.model.events import Erased, UnsignedHead

Fault = tuple[int | None, str]
Editions = Callable[[str], Contract | None]


def intact(
    audit: Audit, chains: Mapping[str, Chain | None], keys: Sequence[str], redacted: Collection[str] = ()
) -> dict[str, Chain | None]:
    """The chains of one tree, with None for each that is at fault. They share their values, and so their erasures."""
    present = [chain for chain in chains.values() if chain]
    audit.entries += sum(len(chain.entries) for chain in present)
    faults = {chain.run_id: [*_links(chain), *_head(chain, keys)] for chain in present}
    for run_id, fault in _changed_values(present):
        faults[run_id].append(fault)

    # Until those hold, nothing that the entries say can be relied on.
    erased: set[str] = set()
    for chain in (chain for chain in present if not faults[chain.run_id]):
        try:
            erased.update(digest for _, _, erasure in chain.of(Erased) for digest in erasure.digests)
        except (ValueError, TypeError, RecursionError):
            faults[chain.run_id] = [(None, "its entries can't be read")]
    audit.erased += len(erased)
    audit.redacted += len(redacted)
    accounted, seen = erased.union(redacted), Seen()
    for chain in (chain for chain in present if not faults[chain.run_id]):
        faults[chain.run_id] = [*_gone_values(chain, accounted, seen), *_resigned(chain, keys)] or [*chain.malformed]

    for run_id, found in faults.items():
        for number, problem in found:
            audit.find(run_id, number, problem)
    return {run_id: None if faults.get(run_id) else chain for run_id, chain in chains.items()}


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


def _changed_values(chains: Sequence[Chain]) -> Iterator[tuple[str, Fault]]:
    """For every run that names one. One that no run names is the first run's fault."""
    named: set[str] = set()
    affected = [chain for chain in chains if chain.pieces.changed]
    for chain in affected:
        changed = chain.pieces.changed
        for number, _, digest in chain.references(set(), stop_at=changed):
            if digest in changed:
                named.add(digest)
                yield chain.run_id, (number, f"its value {digest[:12]} was changed")
    for chain in affected:
        for digest in sorted(chain.pieces.changed - named):
            named.add(digest)
            yield chain.run_id, (None, f"the value {digest[:12]} was changed or added")


def _gone_values(chain: Chain, accounted: Collection[str], seen: Seen) -> list[Fault]:
    gone = [
        (number, digest)
        for number, _, digest in chain.references(seen.of(chain))
        if digest not in chain.pieces and digest not in accounted
    ]
    if gone:
        seen.of(chain).clear()  # other runs may name it too
    return [(number, f"its value {digest[:12]} was deleted, and no erasure is recorded") for number, digest in gone]


def _resigned(chain: Chain, keys: Sequence[str]) -> Iterator[Fault]:
    for number, _, head in chain.of(UnsignedHead):
        if not is_signed(head_message(chain.run_id, head.length, head.hash), head.signature, keys):
            yield number, "a worker found the head unsigned here: what came before was altered, or has another key"


def _span(first: int, last: int) -> str:
    return f"entry {first} was" if first == last else f"entries {first} to {last} were"
