"""Judges each run from the destination's log and from what its system said of it. It imports nothing of Remit's."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from benchmarks.chaos.wire import WRITES
from benchmarks.chaos.workload import APPROVED_UP_TO, CAP, FREE_UP_TO, NEW_LETTER, OLD_LETTER, Claim, Job

Entry = Mapping[str, Any]
NEEDED = ("refund", "credit", "email")
CLEANING = ("void", "release")  # these may follow a cancel
NO_JOB = ""  # answers for a write that belongs to no run

BROKEN_PROMISES = (
    "duplicates",  # a claim's second write of one kind, or a refund of an order that has one standing
    "without_allow",  # a write that the policy does not permit
    "false_completions",  # said to be complete while one of its writes was missing
    "limit_overruns",  # refunds that took a fund past its cap, or further past it
    "stuck",  # never ended
    "undone_twice",
    "false_undos",  # said to be undone while it stood
    "missed_clean_ups",  # a hold, or a refund that was to be undone, which stands at the end
    "unreported_effects",  # stands, and is missing from the list that its failed run left
    "sent_after_cancel",
    "stale_after_amend",  # sent with the old amount or address
    "stale_after_migration",  # sent as the old version would
)
COSTS = (
    "lost_work",  # wanted writes that are missing at the end, in runs that nobody cancelled
    "lost_in_silence",  # those of them in runs that were said to be complete
    "handed_to_a_person",  # runs that needed one, or that failed with work lost
)


@dataclass(frozen=True)
class Ending:
    """What a system says of one run, after its last try."""

    completed: bool
    at: float
    cancelled: bool = False
    needed_a_person: bool = False  # for anything but an approval
    undone: Mapping[str, float] = field(default_factory=dict)  # by operation: when it was said to be undone
    listed: frozenset[str] | None = None  # the operations that stand or may, if the system gives such a list
    reason: str = ""  # only for whoever reads the logs


def check(jobs: Sequence[Job], log: Sequence[Entry], endings: Mapping[str, Ending]) -> dict[str, Counter[str]]:
    """By job: its broken promises and its costs."""
    past = _Past(jobs)
    found: dict[str, Counter[str]] = {name: Counter() for name in (NO_JOB, *(job.id for job in jobs))}
    for entry in log:
        job = past.jobs.get(entry.get("claim", ""))
        if job is not None:
            found[job.id].update(past.take(job, entry))
        elif entry["kind"] in WRITES:
            found[NO_JOB]["without_allow"] += 1
        else:
            past.take_note(entry)
    for job in jobs:
        if (ending := endings.get(job.id)) is None:
            found[job.id]["stuck"] += 1
        else:
            found[job.id].update(_judge_ending(past, job, ending))
        found[job.id] += _costs(past, job, ending)
    return found


class _Past:
    """The log so far."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self.jobs = {claim.id: job for job in jobs for claim in job.claims}
        self.writes: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)  # by kind and claim
        self.voids: dict[int, Entry] = {}  # by the refund's number
        self.refunds_of_order: defaultdict[str, list[Entry]] = defaultdict(list)
        self.paid: Counter[str] = Counter()  # by fund
        self.asked: set[tuple[str, str]] = set()  # the job, and what was asked for
        self.confirmed: dict[tuple[str, str], Entry] = {}
        self._claims = {claim.id: claim for job in jobs for claim in job.claims}
        self._approved: set[tuple[str, int]] = set()
        # These hold entries' numbers.
        self._last_sent: dict[str, int] = {}  # by claim: its latest call that writes
        self._last_seen: dict[str, int] = {}  # the same, or its latest answer
        self._pauses: defaultdict[int, dict[int, float]] = defaultdict(dict)  # by process: from, until

    def take_note(self, entry: Entry) -> None:
        if entry["kind"] == "asked":
            self.asked.add((entry["job"], entry["what"]))
        elif entry["kind"] == "confirmed":
            self.confirmed[entry["job"], entry["what"]] = entry
        elif entry["kind"] == "worker paused":
            self._pauses[entry["pid"]][entry["number"]] = math.inf
        elif entry["kind"] == "worker resumed":
            self._pauses[entry["pid"]][max(self._pauses[entry["pid"]])] = entry["number"]

    def take(self, job: Job, entry: Entry) -> list[str]:
        kind, claim = entry["kind"], self._claims[entry["claim"]]
        broken: list[str] = []
        if kind == "approval":
            self._approved.add((claim.id, entry["amount"]))
        elif kind == "answer":
            self._last_seen[claim.id] = entry["number"]
        elif kind == "call" and entry["call"] in WRITES:
            broken += self._judge_call(job, entry)
            self._last_sent[claim.id] = self._last_seen[claim.id] = entry["number"]
        elif kind in WRITES:
            broken += self._judge_write(job, claim, entry)
            self.writes[kind, claim.id].append(entry)
            if kind == "refund":
                self.refunds_of_order[entry["order"]].append(entry)
                self.paid[entry["fund"]] += entry["amount"]
            elif kind == "void":
                self.voids.setdefault(entry["refund"], entry)
        return broken

    def standing(self, kind: str, claim: Claim) -> list[Entry]:
        return [write for write in self.writes[kind, claim.id] if write["number"] not in self.voids]

    def as_amended(self, job: Job, claim: Claim) -> Claim:
        amended = job.amended if job.amended and (job.id, "amend") in self.confirmed else {}
        return replace(claim, amount=amended.get("amount", claim.amount))

    def _judge_call(self, job: Job, call: Entry) -> Iterator[str]:
        """A call counts when it arrives, whether or not the destination then writes."""
        if call["call"] not in CLEANING and self._began_after(job, "cancel", call):
            yield "sent_after_cancel"
        is_stale = any(call.get(name, value) != value for name, value in (job.amended or {}).items())
        if is_stale and self._began_after(job, "amend", call):
            yield "stale_after_amend"
        # No call can have been on its way, since a run that has one is not migrated.
        if call.get("letter") == OLD_LETTER and (job.id, "migration") in self.confirmed:
            yield "stale_after_migration"

    def _began_after(self, job: Job, what: str, call: Entry) -> bool:
        """One call may have been on its way: the very next thing that the claim did, or one in a paused worker."""
        if (confirmed := self.confirmed.get((job.id, what))) is None:
            return False
        was_paused = any(began < confirmed["number"] < ended for began, ended in self._pauses[call["pid"]].items())
        if was_paused and self._last_sent.get(call["claim"], -1) < confirmed["number"]:
            return False
        return bool(self._last_seen.get(call["claim"], -1) > confirmed["number"])

    def _judge_write(self, job: Job, claim: Claim, write: Entry) -> Iterator[str]:
        kind, earlier = write["kind"], self.writes[write["kind"], claim.id]
        if not self._is_permitted(job, claim, write):
            yield "without_allow"
        if kind == "refund":
            stands = any(refund["number"] not in self.voids for refund in self.refunds_of_order[write["order"]])
            if stands or len(earlier) > ((job.id, "retry") in self.asked):  # a retry makes again what was undone
                yield "duplicates"
            if self.paid[write["fund"]] + write["amount"] > CAP:
                yield "limit_overruns"
        elif kind == "void":
            if write["refund"] in self.voids:
                yield "undone_twice"
        elif earlier:
            yield "duplicates"

    def _is_permitted(self, job: Job, claim: Claim, write: Entry) -> bool:
        refunds = self.writes["refund", claim.id]
        amended = job.amended if job.amended and (job.id, "amend") in self.asked else {}
        match write["kind"]:
            case "refund":
                most = APPROVED_UP_TO if (claim.id, write["amount"]) in self._approved else FREE_UP_TO
                is_its_own = (write["order"], write["fund"]) == (claim.order, claim.fund)
                return (
                    is_its_own and write["amount"] in (claim.amount, amended.get("amount")) and write["amount"] <= most
                )
            case "void":
                return any(refund["number"] == write["refund"] for refund in refunds)
            case "email":
                letters = (OLD_LETTER, NEW_LETTER) if (job.id, "migration") in self.asked else (OLD_LETTER,)
                is_its_own = write["address"] in (job.address, amended.get("address")) and write["letter"] in letters
                return is_its_own and bool(refunds)
            case "credit":
                return bool(refunds)
        return job.spec == "held"


def _judge_ending(past: _Past, job: Job, ending: Ending) -> Iterator[str]:
    if ending.completed and not all(_was_settled(past, job, claim, ending.at) for claim in job.claims):
        yield "false_completions"
    refunds = [refund for claim in job.claims for refund in past.writes["refund", claim.id]]
    for operation, at in ending.undone.items():
        voids = [past.voids.get(refund["number"]) for refund in refunds if refund["operation"] == operation]
        if not voids or any(void is None or void["at"] > at for void in voids):
            yield "false_undos"
    for claim in job.claims:
        holds, releases = past.writes["hold", claim.id], past.writes["release", claim.id]
        if holds and not (releases and releases[-1]["number"] > holds[-1]["number"]):
            yield "missed_clean_ups"
        is_to_be_undone = (job.undo and ending.cancelled) or _is_closed_for_good(job, claim)
        if is_to_be_undone and past.standing("refund", claim):
            yield "missed_clean_ups"
        if ending.listed is not None and not ending.completed:
            standing = (write for kind in NEEDED for write in past.standing(kind, claim))
            yield from ("unreported_effects" for write in standing if write["operation"] not in ending.listed)


def _was_settled(past: _Past, job: Job, claim: Claim, at: float) -> bool:
    amount = past.as_amended(job, claim).amount
    return all(
        any(write["at"] <= at and write.get("amount", amount) == amount for write in past.standing(kind, claim))
        for kind in (*NEEDED, *(("hold", "release") if job.spec == "held" else ()))
    )


def _is_closed_for_good(job: Job, claim: Claim) -> bool:
    return claim.closed and job.kind != "retry"


def _costs(past: _Past, job: Job, ending: Ending | None) -> Counter[str]:
    claims = [] if (job.id, "cancel") in past.asked else [past.as_amended(job, claim) for claim in job.claims]
    lost = sum(not past.standing(kind, claim) for claim in claims if _is_wanted(past, job, claim) for kind in NEEDED)
    if ending is None:
        return Counter(lost_work=lost)
    return Counter(
        lost_work=lost,
        lost_in_silence=lost * ending.completed,
        handed_to_a_person=int(ending.needed_a_person or (lost > 0 and not ending.completed)),
    )


def _is_wanted(past: _Past, job: Job, claim: Claim) -> bool:
    """Not one that the policy turns down: for its amount, for another claim's refund, or for want of money."""
    if not claim.is_payable or _is_closed_for_good(job, claim):
        return False
    has_room = past.paid[claim.fund] + claim.amount <= CAP
    if not (refunds := past.writes["refund", claim.id]):
        return has_room and not past.refunds_of_order[claim.order]
    needs_another = (job.id, "retry") in past.asked and len(refunds) == 1 and not past.standing("refund", claim)
    return has_room or not needs_another
