"""Takes the built artefacts through their life: installing, upgrading, working and uninstalling."""

import shutil
import zipfile
from pathlib import Path

from building.tools import conda_tool
from building.workshop import Workshop, run, step

from checking.chroots import HOME, OLD_DESKTOP, WINE, Machine
from checking.trial import MODELS, OWN_FILE, listing, require, same_table

_PROGRAMS = f"{HOME}/我的 软件"


def check(workshop: Workshop, artefacts: Path, older: Path, results: Path) -> None:
    """`older` holds the artefacts of an earlier release, to upgrade from."""
    systems = {path.stem.partition("-")[2] for path in artefacts.glob("SHA256SUMS-*.txt")}
    require(systems, f"{artefacts} holds artefacts")
    run("sha256sum", "--check", *(f"SHA256SUMS-{system}.txt" for system in systems), cwd=artefacts)
    with workshop.scratch() as scratch:
        if "linux" in systems:
            desktop = Machine(workshop, OLD_DESKTOP, scratch / "linux", artefacts, results)
            with step("Linux"):
                folder = _check_tarball(desktop, _built(artefacts, "linux", ".xz"))
                _check_deb(desktop, _built(artefacts, "linux", ".deb"), older / _built(older, "linux", ".deb"), folder)
        if "windows" in systems:
            with step("Windows, under Wine"):
                _check_windows(Machine(workshop, WINE, scratch / "wine", artefacts, results), artefacts, older)
        if "linux" in systems:
            # The desktop's libraries and X server need a newer glibc than this, so it comes last and has no window.
            _downgrade_glibc(workshop, desktop)
            for part in ("glibc", "predict"):
                desktop.run(*_on_linux(part, folder))
    if len(systems) == 2:
        _compare_predictions(results / "models")
    print(f"All passed. The screenshots are in {results}.")


def _on_linux(part: str, folder: str, launcher: str | None = None) -> list[str]:
    python = ["env", "PYTHONPATH=/packaging", f"{folder}/runtime/bin/python", "-B"]
    return [*python, "-m", "checking.on_linux", part, launcher or f"{folder}/learnerapp", "/results"]


def _check_tarball(desktop: Machine, tarball: str) -> str:
    desktop.run("mkdir", _PROGRAMS)
    desktop.run("tar", "--extract", f"--file=/artefacts/{tarball}", f"--directory={_PROGRAMS}")
    desktop.run("chmod", "-R", "a-w", _PROGRAMS)
    folder = f"{_PROGRAMS}/{tarball.partition('-linux')[0]}"
    desktop.run_on_display(*_on_linux("tarball", folder))
    return folder


def _check_deb(desktop: Machine, deb: str, older: Path, unpacked: str) -> None:
    folder = "/opt/learnerapp"
    installed = desktop.changes / folder.lstrip("/")
    shutil.copyfile(older, desktop.changes / "older.deb")
    desktop.run("dpkg", "--install", "/older.deb", user=0)
    desktop.run(*_on_linux("older", folder, "/usr/bin/learnerapp"))
    (installed / OWN_FILE).touch()
    desktop.run("dpkg", "--install", f"/artefacts/{deb}", user=0)
    shipped = listing(desktop.changes / unpacked.lstrip("/"))
    require(listing(installed) == shipped | {OWN_FILE}, "no file of the older version is left")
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


def _check_windows(wine: Machine, artefacts: Path, older: Path) -> None:
    shutil.copyfile(older / _built(older, "windows", ".exe"), wine.changes / "older.exe")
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


def _built(artefacts: Path, system: str, suffix: str) -> str:
    names = (artefacts / f"SHA256SUMS-{system}.txt").read_text().split()
    return next(name for name in names if name.endswith(suffix))
