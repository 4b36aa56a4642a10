"""Takes the built artefacts through their life: installing, upgrading, working and uninstalling."""

import csv
import math
import shutil
import zipfile
from pathlib import Path

from building import linux, windows
from building.tools import conda_tool
from building.workshop import Workshop, export_head, run, step

from checking.chroots import HOME, OLD_DESKTOP, WINE, Machine
from checking.trial import MODELS, OBSOLETE_FILE, OWN_FILE, listing, require

_PROGRAMS = f"{HOME}/我的 软件"
_OLDER_VERSION = "0.0.1"
_TOLERANCE = 1e-9


def check(workshop: Workshop, artefacts: Path, results: Path) -> None:
    systems = {path.stem.partition("-")[2] for path in artefacts.glob("SHA256SUMS-*.txt")}
    require(systems, f"{artefacts} holds artefacts")
    run("sha256sum", "--check", *(f"SHA256SUMS-{system}.txt" for system in systems), cwd=artefacts)
    with workshop.scratch() as scratch:
        if "linux" in systems:
            desktop = Machine(workshop, OLD_DESKTOP, scratch / "linux", artefacts, results)
            with step("Linux"):
                folder = _check_tarball(desktop, _built(artefacts, "linux", ".xz"))
                _check_deb(workshop, desktop, _built(artefacts, "linux", ".deb"))
        if "windows" in systems:
            with step("Windows, under Wine"):
                _check_windows(workshop, Machine(workshop, WINE, scratch / "wine", artefacts, results), artefacts)
        if "linux" in systems:
            # The desktop's libraries and X server need a newer glibc than this, so it comes last and has no window.
            _downgrade_glibc(workshop, desktop)
            for part in ("glibc", "predict"):
                desktop.run(*_on_linux(part, folder))
    if len(systems) == 2:
        _compare_predictions(results / "models")
    print(f"All passed. The screenshots are in {results}.")


def _on_linux(part: str, folder: str, launcher: str | None = None) -> list[str]:
    python = ["env", "PYTHONPATH=/packaging", f"{folder}/runtime/bin/python"]
    return [*python, "-m", "checking.on_linux", part, launcher or f"{folder}/learnerapp", "/results"]


def _check_tarball(desktop: Machine, tarball: str) -> str:
    desktop.run("mkdir", _PROGRAMS)
    desktop.run("tar", "--extract", f"--file=/artefacts/{tarball}", f"--directory={_PROGRAMS}")
    desktop.run("chmod", "-R", "a-w", _PROGRAMS)
    folder = f"{_PROGRAMS}/{tarball.partition('-linux')[0]}"
    desktop.run_on_display(*_on_linux("tarball", folder))
    return folder


def _check_deb(workshop: Workshop, desktop: Machine, deb: str) -> None:
    folder = "/opt/learnerapp"
    installed = desktop.changes / folder.lstrip("/")
    with workshop.scratch() as scratch:
        linux.write_deb(workshop, _older_bundle(scratch), _OLDER_VERSION, desktop.changes / "older.deb", fast=True)
    desktop.run("dpkg", "--install", "/older.deb", user=0)
    (installed / OWN_FILE).touch()
    desktop.run("dpkg", "--install", f"/artefacts/{deb}", user=0)
    require(not (installed / OBSOLETE_FILE).exists(), "no file of an older version is left")
    desktop.run_on_display(*_on_linux("deb", folder, "/usr/bin/learnerapp"))
    desktop.run("dpkg", "--purge", "learnerapp", user=0)
    require(listing(installed) == {"runtime", OWN_FILE}, "removing the package leaves the user's file and nothing else")


def _downgrade_glibc(workshop: Workshop, desktop: Machine) -> None:
    old = conda_tool(workshop, "glibc") / "x86_64-conda-linux-gnu/sysroot/lib64"
    libraries = desktop.changes / "usr/lib/x86_64-linux-gnu"
    libraries.mkdir(parents=True, exist_ok=True)
    for name in ("ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "librt", "libutil"):
        for path in old.glob(f"{name}.so.?"):
            shutil.copy(path, libraries)
    (desktop.changes / "usr/lib64").mkdir(exist_ok=True)
    shutil.copy(old / "ld-linux-x86-64.so.2", desktop.changes / "usr/lib64")


def _check_windows(workshop: Workshop, wine: Machine, artefacts: Path) -> None:
    with workshop.scratch() as scratch:
        older = _older_bundle(scratch / "older")
        windows.add_launchers(workshop, export_head(scratch / "source"), older)
        windows.write_installer(workshop, older, _OLDER_VERSION, wine.changes / "older.exe", fast=True)
    # Unpacked by root, so that the user cannot write to it.
    with zipfile.ZipFile(artefacts / _built(artefacts, "windows", ".zip")) as portable:
        portable.extractall(wine.changes / "便携 版")
    wine.run_windows(
        *("/便携 版/Learner/runtime/python.exe", "-Xutf8", "-m", "checking.on_windows"),
        *(f"Z:/artefacts/{_built(artefacts, 'windows', '.exe')}", "Z:/results", "Z:/older.exe"),
        environment=["PYTHONPATH=Z:/packaging"],
    )


def _compare_predictions(folder: Path) -> None:
    for model in (f"{sample}.{system}" for sample in MODELS for system in ("linux", "windows")):
        tables = [(folder / f"{model}.on-{system}.csv").read_text("utf-8") for system in ("linux", "windows")]
        require(same_table(*tables), f"{model}.lmodel predicts the same on both systems")


def same_table(first: str, second: str) -> bool:
    """Whether two CSV texts have the same words, and the same numbers but for rounding."""

    def same(one: str, other: str) -> bool:
        try:
            return one == other or math.isclose(float(one), float(other), rel_tol=_TOLERANCE, abs_tol=1e-12)
        except ValueError:
            return False

    ones, others = ([cell for row in csv.reader(text.splitlines()) for cell in row] for text in (first, second))
    return len(ones) == len(others) > 0 and all(map(same, ones, others))


def _older_bundle(folder: Path) -> Path:
    """Stands for an earlier release: what matters is that it has a file which the new one has not."""
    (folder / OBSOLETE_FILE).parent.mkdir(parents=True)
    (folder / OBSOLETE_FILE).write_text("pass\n")
    return folder


def _built(artefacts: Path, system: str, suffix: str) -> str:
    names = (artefacts / f"SHA256SUMS-{system}.txt").read_text().split()
    return next(name for name in names if name.endswith(suffix))
