"""Five effects on a dictionary. Tools that cost nothing leave only the overhead to be measured."""

import os
import time
from collections import defaultdict

from remit import effect, read

done: defaultdict[str, list[str]] = defaultdict(list)
DELAY = float(os.environ.get("BENCHMARK_TOOL_SECONDS", "0"))


def _do(job: str, what: str) -> str:
    if DELAY:
        time.sleep(DELAY)
    done[job].append(what)
    return what


@read
def progress(job: str) -> list[str]:
    """What has been done for the job."""
    return list(done[job])


@effect(changes=["done"])
def reserve(job: str) -> str:
    """Reserves the goods."""
    return _do(job, "reserve")


@effect(changes=["done"])
def charge(job: str) -> str:
    """Charges the card."""
    return _do(job, "charge")


@effect(changes=["done"])
def pack(job: str) -> str:
    """Packs the parcel."""
    return _do(job, "pack")


@effect(changes=["done"])
def ship(job: str) -> str:
    """Ships the parcel."""
    return _do(job, "ship")


@effect(changes=["done"])
def notify(job: str) -> str:
    """Tells the customer."""
    return _do(job, "notify")


EFFECTS = (reserve, charge, pack, ship, notify)
