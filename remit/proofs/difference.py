"""How one version of a contract differs from another, by meaning."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from remit.model.base import JsonObject, Value
from remit.model.durations import BusinessTime, Duration, is_longer

Authority = Literal["same", "narrower", "wider", "unknown"]
Goals = Literal["same", "stronger", "weaker", "unknown"]
Way = Literal["wider", "unknown", "weaker", "unknown goals", "narrower", "stronger", "note"]

LABELS: dict[Way, str] = {
    "wider": "Wider",
    "weaker": "Weaker",
    "unknown": "Unknown",
    "unknown goals": "Unknown",
    "narrower": "Narrower",
    "stronger": "Stronger",
    "note": "Also",
}
AUTHORITY: dict[Way, Authority] = {"wider": "wider", "unknown": "unknown", "narrower": "narrower"}
GOALS: dict[Way, Goals] = {"weaker": "weaker", "unknown goals": "unknown", "stronger": "stronger"}


@dataclass(frozen=True)
class Finding:
    way: Way
    text: str
    example: JsonObject | None = None
    tool: str | None = None  # some of whose calls are no longer made as freely
    spares_steps: bool = False  # it can't make one of the spec's own steps fail
    delays: bool = False  # it may keep a run waiting, with what it has done still standing
    position: int | None = None  # of the step of the new version that does so

    @property
    def restricts(self) -> bool:
        return self.way in ("narrower", "stronger") or self.tool is not None


def if_so(is_wider: bool) -> Way:
    return "wider" if is_wider else "narrower"


def changed(what: str, was: object, now: object, way: Way) -> Iterator[Finding]:
    """`way` counts only if they differ."""
    if was != now:
        yield Finding(way, f"{what} was {_shown(was)} and is {_shown(now)}")


def by_length(was: Duration | None, now: Duration | None, longer: Way, shorter: Way) -> Way:
    """Of two that differ. One that is not set has no end."""
    is_now_longer = now is None if was is None or now is None else is_longer(now, was)
    return "unknown" if is_now_longer is None else longer if is_now_longer else shorter


def of_length(
    name: str, was: Duration, now: Duration, longer: tuple[Way, str], shorter: tuple[Way, str]
) -> Iterator[Finding]:
    if was != now and (is_now_longer := is_longer(now, was)) is None:
        yield Finding("unknown", f"the time in {name} was {in_seconds(was)} and is {in_seconds(now)}")
    elif was != now:
        way, words = longer if is_now_longer else shorter
        yield Finding(way, f"{name} {words}")


def in_seconds(length: Duration) -> str:
    return _shown(length) + " seconds" * (not isinstance(length, BusinessTime))


def _shown(value: object) -> str:
    if isinstance(value, BusinessTime):
        amounts = ((value.days, "days"), (value.seconds / 3600, "hours"))
        return f"{' '.join(f'{amount:,.6g} business {unit}' for amount, unit in amounts if amount)} ({value.calendar})"
    return f"{value:,.15g}" if isinstance(value, int | float) else "not set" if value is None else f"`{value}`"


class Difference(Value):
    """A version that is wider in one way and narrower in another is wider."""

    authority: Authority
    goals: Goals
    examples: tuple[JsonObject, ...] = ()  # calls that the new version lets through more easily
    changes: tuple[str, ...] = ()  # sentences, the gravest first

    @property
    def widens(self) -> bool:
        return self.authority in ("wider", "unknown") or self.goals in ("weaker", "unknown")

    @staticmethod
    def of(findings: Iterable[Finding]) -> "Difference":
        found = sorted(findings, key=lambda finding: list(LABELS).index(finding.way))
        examples = [finding.example for finding in found if finding.example]
        return Difference(
            authority=next((AUTHORITY[each.way] for each in found if each.way in AUTHORITY), "same"),
            goals=next((GOALS[each.way] for each in found if each.way in GOALS), "same"),
            examples=tuple(each for index, each in enumerate(examples) if each not in examples[:index]),
            changes=tuple(dict.fromkeys(f"{LABELS[each.way]}: {each.text}." for each in found)),
        )

    @staticmethod
    def overall(parts: Collection["Difference"]) -> "Difference":
        """Of several specs together."""
        return Difference(
            authority=next((way for way in AUTHORITY.values() if any(part.authority == way for part in parts)), "same"),
            goals=next((way for way in GOALS.values() if any(part.goals == way for part in parts)), "same"),
            examples=tuple(example for part in parts for example in part.examples),
            changes=tuple(change for part in parts for change in part.changes),
        )
