"""Tools that cost nothing leave only the overhead to be measured."""

import os
import time
from collections import defaultdict
from pathlib import Path

from remit import Refused, effect, read

done: defaultdict[str, list[str]] = defaultdict(list)
STAMPS = Path(__file__).with_name("stamps")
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


@read
def list_jobs(batch: str, count: int) -> list[str]:
    """The jobs of a batch."""
    return [f"{batch}-{number}" for number in range(count)]


@read
def is_stamped(job: str) -> bool:
    """Whether the job has its stamp. It is a file, so that every worker sees it."""
    return (STAMPS / job).exists()


@effect(idempotent=True, changes=["stamped"], timeout=10)
def stamp(job: str) -> None:
    """Stamps the job, unless it is the seventh of its batch."""
    if job.endswith("-7"):
        raise Refused("the seventh job is always out of stock")
    STAMPS.mkdir(exist_ok=True)
    (STAMPS / job).touch()
