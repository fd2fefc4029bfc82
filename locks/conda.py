"""Installs programs from conda-forge into a folder. Usage: conda.py FOLDER PACKAGE...

It may have to fetch our Python, so it keeps to what Python 3.11 understands.
"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(folder: Path, packages: list[str]) -> None:
    downloads = folder.parent / "conda-downloads"
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, cache_dir=downloads, show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:
        sys.exit(f"conda-forge did not deliver {' '.join(sys.argv[2:])}: {error}")
