"""Installs packages from conda-forge into a folder: `conda_install.py FOLDER PACKAGE...`."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, *packages: str) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    os._exit(0)  # one of rattler's threads can crash an interpreter that is shutting down
