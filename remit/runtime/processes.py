"""Naming this process, so that another can later prove that it is dead."""

import os
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil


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
    pid, place = name.split(" ", 1)
    if place != _place():
        return False
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False
