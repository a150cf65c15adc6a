"""Text that has several spellings for one value, by its JSON Schema `format`."""

import ipaddress
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from pydantic import TypeAdapter
from pydantic_core import Url

T = TypeVar("T")
_FRACTION = re.compile(r"(?<=\d\d:\d\d:\d\d)[.,](\d+)")


class Format(NamedTuple):
    """`spell` gives the usual spelling, then others that a `pattern` may ask for. It raises ValueError."""

    spell: Callable[[str, tzinfo | None], list[str]]
    wanted: str | None = None  # where the gate itself respells the argument: what it must be


def spellings(name: object, text: str, zone: tzinfo | None) -> list[str]:
    """None at all for text that is not of the format, or a format that is not known."""
    try:
        return FORMATS[name].spell(text, zone) if isinstance(name, str) and name in FORMATS else []
    except (ValueError, OverflowError):
        return []


def sample(name: str, number: int) -> str | None:
    """Made-up text of the format, which differs for each small number."""
    day = date(2030, 1, 1) + timedelta(days=number)
    samples = {"date": f"{day}", "date-time": f"{day}T12:00:00Z", "time": f"12:{number % 60:02}:00"}
    samples |= {"duration": f"P{number}D", "ipv6": f"2001:db8::{number}", "uri": f"https://example.com/{number}"}
    samples |= dict.fromkeys(["ipv4", "ipvanyaddress"], f"192.0.2.{number % 256}")
    samples |= {"email": f"person{number}@example.com"}
    return f"00000000-0000-{name[4:] or 4}000-8000-{number:012}" if name.startswith("uuid") else samples.get(name)


def _uuid(text: str, _: tzinfo | None) -> list[str]:
    value = UUID(text.strip().lower())
    return [str(value), str(value).upper(), value.hex, value.hex.upper()]


def _date(text: str, _: tzinfo | None) -> list[str]:
    value = datetime.fromisoformat(text.strip().upper())
    if value.time() != time():
        raise ValueError("it has a time of day")
    return [value.date().isoformat()]


def _date_time(text: str, zone: tzinfo | None) -> list[str]:
    """In the project's zone. The fraction is kept as text, since a service may count nanoseconds."""
    found = _FRACTION.search(text)
    fraction = found[1].rstrip("0") if found else ""
    value = datetime.fromisoformat(_FRACTION.sub("", text.strip().upper()))
    if zone is None:
        return [text]
    value = (value if value.tzinfo else value.replace(tzinfo=zone)).astimezone(UTC)
    local = value.astimezone(zone)
    if local.utcoffset() is None or local.strftime("%z")[5:]:  # before standard time, an offset had seconds
        local = value

    def written(moment: datetime, digits: str) -> str:
        whole = moment.isoformat()
        return whole[:19] + (f".{digits}" if digits else "") + whole[19:].replace("+00:00", "Z")

    return [written(local, fraction), written(value, fraction), written(value, fraction.ljust(3, "0"))]


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def parsed_as(kind: type[T], text: str) -> T:
    """It raises ValueError."""
    hashable: type = kind
    value: T = _adapter(hashable).validate_python(text)
    return value


def _as_pydantic(kind: type) -> Format:
    return Format(lambda text, _: [_adapter(kind).dump_python(parsed_as(kind, text), mode="json")])


def _as_text(read: Callable[[str], object], wanted: str | None = None) -> Format:
    return Format(lambda text, _: [str(read(text))], wanted)


def _address(text: str) -> str:
    name, at, domain = text.strip().rpartition("@")
    return name + at + domain.lower()


FORMATS = {
    **dict.fromkeys(["uuid", *(f"uuid{version}" for version in range(1, 9))], Format(_uuid, "a UUID")),
    "date": Format(_date, "a date, such as 2026-03-31"),
    "date-time": Format(_date_time, "a date and time, such as 2026-03-31T14:00:00"),
    "ipv4": _as_text(ipaddress.IPv4Address, "an IPv4 address"),
    "ipv6": _as_text(ipaddress.IPv6Address, "an IPv6 address"),
    "ipvanyaddress": _as_text(ipaddress.ip_address, "an IP address"),
    # A service may tell these spellings apart, so they are sent as written unless a Python annotation converts them.
    **dict.fromkeys(["ipv4network", "ipv6network", "ipvanynetwork"], _as_text(ipaddress.ip_network)),
    **dict.fromkeys(["ipv4interface", "ipv6interface", "ipvanyinterface"], _as_text(ipaddress.ip_interface)),
    **dict.fromkeys(["path", "file-path", "directory-path"], _as_text(PurePath)),
    **dict.fromkeys(["email", "hostname"], _as_text(_address)),
    "uri": _as_text(Url),
    "time": _as_pydantic(time),
    "duration": _as_pydantic(timedelta),
}
