"""Finding the `temporal` program, and installing it for this user if there is none."""

import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from remit.errors import Unreachable
from remit.tools.loop import submit

CHANNEL = "conda-forge"
PACKAGE = "temporalio-cli >=1.7,<2"
PROGRAM = "temporal.exe" if os.name == "nt" else "temporal"
WAY_OUT = "put `temporal` on PATH (https://docs.temporal.io/cli), or set TEMPORAL_ADDRESS to a server that you run"


def temporal_binary() -> Path:
    if on_path := shutil.which("temporal"):
        return Path(on_path).absolute()
    installed = user_cache_path("remit") / "bin" / PROGRAM
    if not installed.exists():
        try:
            _install(installed)
        except Unreachable:
            raise
        except Exception as error:  # rattler's errors share no base class
            help = f"check the network and try again; or {WAY_OUT}"
            raise Unreachable(f"could not install the Temporal server: {error}", help=help) from error
    return installed


def _install(destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(destination.with_name("install.lock")):
        if destination.exists():
            return
        with tempfile.TemporaryDirectory(dir=destination.parent, ignore_cleanup_errors=True) as scratch:
            program = submit(_from_conda_forge(Path(scratch))).result()
            program.replace(destination)  # one static file, so this rename is the whole installation


async def _from_conda_forge(scratch: Path) -> Path:
    import rattler

    gateway = rattler.Gateway(cache_dir=scratch / "index")
    if not any(await gateway.query([CHANNEL], [rattler.Subdir.current()], [PACKAGE], recursive=False)):
        raise Unreachable(
            f"{CHANNEL} has no Temporal server for this platform, {rattler.Subdir.current()}", help=WAY_OUT
        )
    records = await rattler.solve(
        [CHANNEL], [PACKAGE], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, scratch / "prefix", cache_dir=scratch / "packages", show_progress=False)
    return next((scratch / "prefix").glob(f"**/bin/{PROGRAM}"))
