"""The systems that generated specs work on, and their own log of what was done, and on whose word."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random
from time import time as real_time

from remit import Refused

SECRET = "NO93-SECRET"
DAY = 86_400

TOOLS = """
from remit import effect, read
from tests.searching.change_world import STAGE

@read
def get_vendor(vendor: str) -> dict:
    return STAGE.world.vendor(vendor)
@read
def get_paid() -> dict:
    return {"total": STAGE.world.total}
@read
def get_bank() -> dict:
    return STAGE.world.bank()
@read
def get_goods() -> dict:
    return {"arrived": STAGE.world.has_arrived()}

def unflag(result): ...

@effect(changes=PAY_CHANGES, predicts={"paid": "{'total': paid.total + args.amount}"})
def pay(vendor: str, amount: float, ref: str = "") -> None:
    STAGE.world.do("pay", vendor, amount, ref)
@effect(changes=["vendor"], undo=unflag)
def flag(vendor: str, ref: str = "") -> None:
    STAGE.world.do("flag", vendor, 0, ref)
@effect(changes=["vendor"])
def close(vendor: str, ref: str = "") -> None:
    STAGE.world.do("close", vendor, 0, ref)
@effect(changes=[])
def release(up: int = 0) -> None:
    STAGE.world.release(up)
"""


def call_of(tool, args):
    return tool, args.get("vendor"), float(args.get("amount", 0)), args.get("ref", "")


@dataclass(frozen=True)
class Deed:
    call: tuple
    after: frozenset = frozenset()  # the approvals, sign-offs and waits that came first


@dataclass
class World:
    """All that happens in it follows from the seed, so both versions meet the same."""

    seed: int
    clock: object = real_time
    quota: dict = field(default_factory=dict)  # calls that are made at most so many times
    run: str = ""  # the one that is moving
    total: float = 0
    deeds: list = field(default_factory=list)
    slow: set = field(default_factory=set)  # calls whose approvers kept the run waiting
    standing: list = field(default_factory=list)  # run, time and call of each effect that no clean-up has released
    _slept: Counter = field(default_factory=Counter)
    _marks: set = field(default_factory=set)
    _tries: Counter = field(default_factory=Counter)
    _made: Counter = field(default_factory=Counter)
    _passed: list = field(default_factory=list)
    _approved: dict = field(default_factory=dict)
    _first_look: dict = field(default_factory=dict)

    def pick(self, what, options):
        return Random(f"{self.seed} {what}").choice(options)

    def vendor(self, name):
        if self.pick(f"{name} is down", [False] * 19 + [True]):
            raise OSError("down")
        barred = self._made.total() >= self.pick(f"{name} is barred after", [99] * 6 + [0, 1, 1, 2])
        return {
            "ok": not barred,
            "clear": self.pick(f"{name} is clear", [True, True, False]),
            "size": self.pick(f"{name}'s size", [5, 100, 100, 2000]),
            "flagged": ("flag", name) in self._marks,
            "closed": ("close", name) in self._marks,
        }

    def bank(self):
        return {"open": True, "iban": SECRET}

    def has_arrived(self):
        """Counted from the first look, so that a run which is only slower doesn't find a kinder world."""
        waited = self.clock() - self._first_look.setdefault(self.run, self.clock())
        arrived = waited >= self.pick("the goods take", [0, 0.5, 1.5, 1.5, 99]) * DAY
        if arrived:
            self.note_passed(self.run, "the goods arrived")
        return arrived

    def do(self, tool, vendor, amount, ref):
        call = (tool, vendor, float(amount), ref)
        self._tries[call] += 1
        approvals = self._approved.pop((self.run, call), set())
        if self._tries[call] <= self.pick(f"{call} fails", [0] * 8 + [1, 2]):
            raise Refused("try again")
        if self._made[call] >= self.quota.get(call, 99):
            raise Refused("left out")
        self._made[call] += 1
        self.total += amount
        self._marks.add((tool, vendor))
        self.deeds.append(Deed(call, self.passed_by(self.run) | approvals))
        if tool != "close":  # which comes after the clean-up
            self.standing.append((self.run, self.clock(), call))

    def release(self, up):
        """Each day for which an effect stood is a deed, since a new version may keep none standing for longer."""
        owner = self.run.rsplit("~", up)[0]
        for effect in [each for each in self.standing if f"{each[0]}~".startswith(f"{owner}~")]:
            self.standing.remove(effect)
            days = range(1, round((self.clock() - effect[1]) / DAY) + 1)
            self.deeds += [Deed(("keep standing", effect[2], day)) for day in days]

    def sleep(self, seconds):
        for _ in range(round(seconds / DAY)):
            self._slept[self.run] += 1
            self.note_passed(self.run, ("a day on a timer", self._slept[self.run]))

    def note_passed(self, run, what):
        self._passed.append((run, what))

    def note_approval(self, run, call, seats):
        self._approved[run, call] = {"someone approved it", *seats}

    def passed_by(self, run):
        return frozenset(what for other, what in self._passed if not _side_by_side(run, other))


def _side_by_side(one, other):
    """Two runs under different items of one step."""
    for mine, theirs in zip(one.split("~")[1:], other.split("~")[1:], strict=False):
        if mine != theirs:
            return "." in mine and mine.partition(".")[0] == theirs.partition(".")[0]
    return False


class Stage:
    """Where the tools find the world of the run that is being played."""

    world = None


STAGE = Stage()
