"""How long a killed worker's runs stand still."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

Entry = Mapping[str, Any]
SERVER_FAULTS = ("Temporal killed", "database crashed")
SERVER_RETURNS = ("Temporal back", "database back")


class Sign(NamedTuple):
    """A worker did something for a claim's run."""

    at: float
    claim: str
    pid: int
    idle: bool = False  # the run has ended, or waits for a person


class Stall(NamedTuple):
    seconds: float
    claim: str
    died_at: float
    alone: bool  # nothing else was killed, paused or down meanwhile


def stalls(log: Sequence[Entry], moves: Iterable[Sign], end: float) -> list[Stall]:
    """One for each run that a killed worker was the last to work on. A run that never moved again counts to `end`."""
    workers = {entry["pid"] for entry in log if entry["kind"] == "worker ready"}
    signs: defaultdict[str, list[Sign]] = defaultdict(list)
    for move in moves:
        signs[move.claim].append(move)
    # A lookup may come after its run has ended.
    busy_until = {claim: last.at if (last := max(its)).idle else math.inf for claim, its in signs.items()}
    for call in log:
        if call["kind"] == "call" and call["pid"] in workers and call["at"] < busy_until.get(call["claim"], 0):
            signs[call["claim"]].append(Sign(call["at"], call["claim"], call["pid"]))
    for of_claim in signs.values():
        of_claim.sort()
    spans, found = list(_spans(log)), []
    deaths = [entry for entry in log if entry["kind"] == "worker killed"]
    for death in deaths:
        for claim, of_claim in signs.items():
            after = bisect(of_claim, death["at"], key=lambda sign: sign.at)
            while after < len(of_claim) and of_claim[after].pid == death["pid"]:
                after += 1  # its last call may arrive after its death
            if after == 0 or of_claim[after - 1].pid != death["pid"] or of_claim[after - 1].idle:
                continue
            began, moved = death["at"], of_claim[after].at if after < len(of_claim) else end
            within = [(min(span.until, moved) - max(span.since, began), span) for span in spans]
            within = [(seconds, span) for seconds, span in within if seconds > 0]
            alone = all(span.is_calm for _, span in within) and not any(began < one["at"] < moved for one in deaths)
            found.append(Stall(sum(seconds for seconds, span in within if span.can_move), claim, began, alone))
    return found


def summary(found: Sequence[Stall]) -> dict[str, Any]:
    if not found:
        return {"runs": 0}
    worst = max(found)
    middle = median(stall.seconds for stall in found)
    return {
        "runs": len(found),
        "median": round(middle, 1),
        "worst": round(worst.seconds, 1),
        "worst_claim": worst.claim,
    }


class _Span(NamedTuple):
    since: float
    until: float
    can_move: bool  # both servers are up, and so is a worker
    is_calm: bool  # both servers are up, and no worker is paused


def _spans(log: Sequence[Entry]) -> Iterator[_Span]:
    ready: set[int] = set()
    paused: set[int] = set()
    servers_down = 0
    changes = [one for one in log if one["kind"].startswith("worker") or one["kind"] in SERVER_FAULTS + SERVER_RETURNS]
    for entry, following in pairwise([*changes, {"at": math.inf}]):
        servers_down += (entry["kind"] in SERVER_FAULTS) - (entry["kind"] in SERVER_RETURNS)
        match entry["kind"]:
            case "worker ready":
                ready.add(entry["pid"])
            case "worker killed" | "worker ended":
                ready.discard(entry["pid"])
            case "worker paused":
                paused.add(entry["pid"])
            case "worker resumed":
                paused.discard(entry["pid"])
        yield _Span(
            entry["at"], following["at"], not servers_down and bool(ready - paused), not (servers_down or paused)
        )
