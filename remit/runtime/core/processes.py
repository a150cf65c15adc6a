"""Naming this process, so that another can later tell whether a call that it made is still running."""

import os
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from remit.ledger.operations import Attempt, Operation


@cache
def _place() -> str:
    """Process ids mean the same to two processes only where this is equal."""
    parts = [socket.gethostname()]
    with suppress(OSError):  # Linux only, where containers make a host's name too little to go on
        parts += [
            Path("/proc/sys/kernel/random/boot_id").read_text().strip(),
            str(Path("/proc/self/ns/pid").readlink()),
        ]
    return "/".join(parts)


def this_process() -> str:
    return f"{os.getpid()} {_place()}"


def provably_dead(name: str) -> bool:
    """A reused process id looks alive, which errs on the safe side."""
    return _status(name) in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)


def still_running(operation: Operation, now: float) -> str | None:
    """Names an attempt that is. One whose worker has fallen silent and can't be seen is taken to be lost."""

    def is_alive(attempt: Attempt) -> bool:
        heard = now < attempt.until and not provably_dead(attempt.sender)
        return heard or _status(attempt.sender) in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)

    for attempt in filter(is_alive, operation.running):
        pid, _, place = attempt.sender.partition(" ")
        where = f"process {pid} on {place.partition('/')[0]}"
        return f"attempt {attempt.number} at {operation.tool}, in {where},"
    return None


def _status(name: str) -> str | None:
    """None where this process can't see that one."""
    pid, _, place = name.partition(" ")
    if place != _place():
        return None
    try:
        return str(psutil.Process(int(pid)).status())
    except psutil.NoSuchProcess:
        return str(psutil.STATUS_DEAD)
    except psutil.AccessDenied:
        return None
