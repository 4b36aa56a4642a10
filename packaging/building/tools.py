"""The programs that a build needs, fetched into its cache without root."""

import asyncio
import importlib
import os
import site
import sys
from pathlib import Path
from typing import Any

from building.workshop import PACKAGING, Workshop, run

_PYTHON_TOOLS = ("py-rattler==0.30.0", "setuptools==84.0.0", "uv==0.14.0")
CONDA_PINS = PACKAGING / "building" / "conda"


def python_tools(workshop: Workshop) -> Path:
    def make(folder: Path) -> None:
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/python", "-m", "pip", "install", "--quiet", "--only-binary=:all:", *_PYTHON_TOOLS)

    return workshop.stage("tools", [*_PYTHON_TOOLS, sys.version], make)


def uv(workshop: Workshop, *arguments: str | Path) -> None:
    programs = python_tools(workshop) / "bin"
    settings = {
        "UV_CACHE_DIR": str(workshop.cache / "uv"),
        "UV_PYTHON": str(programs / "python"),
        "UV_LINK_MODE": "copy",
    }
    run(programs / "uv", "--quiet", *arguments, env=os.environ | settings)


def install_conda(workshop: Workshop, pins: Path, platform: str, folder: Path) -> list[Any]:
    """Exactly the pinned packages, with nothing solved. Gives their records, which say where each is unpacked."""
    site.addsitedir(str(next(python_tools(workshop).glob("lib/python3.*/site-packages"))))
    rattler = importlib.import_module("rattler")
    wanted = dict(line.split() for line in pins.read_text("utf-8").splitlines() if not line.startswith("#"))
    cache = workshop.cache / "conda"

    async def install() -> None:
        names = [pin.partition("=")[0] for pin in wanted]
        found = await rattler.Gateway(cache).query(["conda-forge"], [platform, "noarch"], names, recursive=False)
        records = {record.sha256.hex(): record for channel in found for record in channel if record.sha256}
        if missing := [pin for pin, checksum in wanted.items() if checksum not in records]:
            sys.exit(f"conda-forge has no package with the pinned checksum for: {', '.join(missing)}")
        await rattler.install(
            [records[checksum] for checksum in wanted.values()],
            folder,
            cache_dir=cache,
            platform=rattler.Subdir(platform),
            execute_link_scripts=False,
            show_progress=False,
            # Python finds its own folder when it starts; this only keeps the builder's path out of the files.
            alternative_target_prefix="/opt/learnerapp/runtime",
        )

    asyncio.run(install())
    return [rattler.PrefixRecord.from_path(path) for path in sorted(folder.glob("conda-meta/*.json"))]


def conda_tool(workshop: Workshop, name: str) -> Path:
    pins = CONDA_PINS / f"{name}.txt"
    return workshop.stage(name, [pins], lambda folder: install_conda(workshop, pins, "linux-64", folder))


def makensis(workshop: Workshop, script: Path, **definitions: str | Path) -> None:
    """Debian's NSIS, because conda-forge's makes only 32-bit installers."""

    def make(folder: Path) -> None:
        run("apt-get", "download", "-qq", "nsis", "nsis-common", cwd=folder)
        for package in folder.glob("*.deb"):
            run("dpkg-deb", "--extract", package, folder)

    nsis = workshop.stage("nsis", [], make) / "usr"
    options = ["-V2", "-WX", "-NOCONFIG", "-INPUTCHARSET", "UTF8", *(f"-D{k}={v}" for k, v in definitions.items())]
    settings = {"NSISDIR": str(nsis / "share/nsis"), "LC_ALL": "C.UTF-8"}
    run(nsis / "bin/makensis", *options, script, env=os.environ | settings)
