"""A volume with a quota, as a folder on this machine. It is made, nearly full, on first use."""

import json
from pathlib import Path
from typing import TypedDict

from remit import effect, read

DATA = Path(__file__).parent / "data"
KB = 1024
FIRST_QUOTA_KB = 1000
FIRST_FILES_KB = {
    "db/orders.db": 300,
    "uploads/catalogue.pdf": 100,
    "logs/app.log": 40,
    "logs/app.log.1": 260,
    "logs/app.log.2": 250,
}


class Usage(TypedDict):
    used_kb: int
    quota_kb: int
    old_logs: list[str]


class File(TypedDict):
    path: str
    kb: int


def _volume() -> Path:
    if not (DATA / "quota.json").exists():
        for name, size in FIRST_FILES_KB.items():
            (path := DATA / "volume" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"." * size * KB)
        _write_quota(FIRST_QUOTA_KB)
    return DATA / "volume"


def _write_quota(kb: int) -> None:
    (new := DATA / "quota.new").write_text(json.dumps({"kb": kb}))
    new.replace(DATA / "quota.json")


def _files() -> list[File]:
    volume = _volume()
    found = (path for path in volume.rglob("*") if path.is_file())
    return [File(path=path.relative_to(volume).as_posix(), kb=path.stat().st_size // KB) for path in found]


def _old_logs() -> list[Path]:
    return sorted(_volume().glob("logs/*.log.[0-9]*"))


@read
def volume_usage() -> Usage:
    """How full the volume is, and which logs have been rotated."""
    used = sum(file["kb"] for file in _files())
    quota = json.loads((DATA / "quota.json").read_text())["kb"]
    return Usage(used_kb=used, quota_kb=quota, old_logs=[path.name for path in _old_logs()])


@read
def largest_files(count: int = 5) -> list[File]:
    """The largest files on the volume, largest first."""
    return sorted(_files(), key=lambda file: -file["kb"])[:count]


@effect(idempotent=True, changes=["volume"])
def delete_old_logs() -> list[str]:
    """Deletes the rotated logs for good, and keeps the current ones."""
    logs = _old_logs()
    for path in logs:
        path.unlink()
    return [path.name for path in logs]


@effect(idempotent=True, changes=["volume"])
def set_quota(kb: int) -> None:
    """Sets the size of the volume."""
    _volume()
    _write_quota(kb)
