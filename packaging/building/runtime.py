"""A Python that runs from any folder, with the pinned libraries: all that an installer holds except Learner."""

import re
import shutil
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from building import targets
from building.targets import GLIBC, LINUX, PYTHON, Target
from building.tools import CONDA_PINS, install_conda, uv
from building.workshop import FILES, Source, Workshop, files_in, remove, run

_COMMON_LICENSES = Path("/usr/share/common-licenses")
_INSIDE_QT = FILES / "qt-notices.txt"
_QT_NOTICE = """\
Learner uses Qt, PySide6 and Shiboken6, copyright The Qt Company Ltd. and others, unmodified, under the GNU Lesser
General Public License version 3. They are shared libraries in the folders PySide6 and shiboken6, which you may replace.
Their source code is at https://code.qt.io."""


def runtime(workshop: Workshop, source: Source, target: Target) -> Path:
    pins = CONDA_PINS / f"{target.name}.txt"

    def make(folder: Path) -> None:
        packages = install_conda(workshop, pins, target.conda_platform, folder)
        (folder / "runtime-notices.txt").write_text("".join(_notices(packages)), "utf-8")
        install_wheels(workshop, source, target, folder / target.site_packages, *project(source)["dependencies"])
        _check_pinned(source, folder / target.site_packages)
        _move_libraries(folder, target)
        remove(folder, targets.unused_files(target))
        if target is LINUX:
            check_glibc(folder)
        compile_bytecode(folder if target is LINUX else runtime(workshop, source, LINUX), folder)

    inputs = [
        pins,
        _INSIDE_QT,
        _constraints(source),
        *project(source)["dependencies"],
        Path(__file__),
        Path(targets.__file__),
    ]
    return workshop.stage(f"runtime-{target.name}", inputs, make)


def project(source: Source) -> dict[str, Any]:
    return dict(tomllib.loads((source.folder / "pyproject.toml").read_text("utf-8"))["project"])


def install_wheels(workshop: Workshop, source: Source, target: Target, folder: Path, *arguments: str) -> None:
    uv(
        workshop,
        *("pip", "install", "--only-binary=:all:", f"--constraints={_constraints(source)}", f"--target={folder}"),
        *(f"--python-version={PYTHON}", f"--python-platform={target.wheel_platform}", *arguments),
    )


def compile_bytecode(linux_runtime: Path, folder: Path) -> None:
    """Bytecode is the same on both systems. It is unchecked, because unpacking changes the files' times."""
    options = ("-q", "-f", "-j0", "--invalidation-mode=unchecked-hash", "-s", folder)
    run(linux_runtime / "bin/python", "-I", "-B", "-Wignore", "-m", "compileall", *options, folder)


def check_glibc(folder: Path) -> None:
    """A wheel's tag is only a promise, so look at the symbol versions that each program and library names."""
    for path in files_in(folder):
        content = path.read_bytes()
        versions = re.findall(rb"\0GLIBC_(\d+)\.(\d+)", content) if content.startswith(b"\x7fELF") else []
        if any((int(major), int(minor)) > GLIBC for major, minor in versions):
            sys.exit(f"{path} needs a newer glibc than {GLIBC[0]}.{GLIBC[1]}.")


def _constraints(source: Source) -> Path:
    return source.folder / "packaging" / "constraints.txt"


def _check_pinned(source: Source, site_packages: Path) -> None:
    def canonical(name: str) -> str:
        return re.sub(r"[-_.]+", "-", name).lower()

    # PySide6 pins its own shiboken6.
    pinned = {canonical(line.split("==")[0]) for line in _constraints(source).read_text().splitlines()} | {"shiboken6"}
    if loose := {canonical(package.name) for package in metadata.distributions(path=[str(site_packages)])} - pinned:
        sys.exit(f"Pin these in packaging/constraints.txt: {', '.join(sorted(loose))}")


def _move_libraries(folder: Path, target: Target) -> None:
    """To where the loader looks without being told: beside the libraries that need them."""
    if target is LINUX:
        for path in list(folder.glob("lib/libxcb-*.so.*")):
            if not path.name.startswith("libxcb-ewmh"):
                shutil.move(path, folder / target.site_packages / target.qt / "lib")
    else:
        for path in list(folder.glob("Library/bin/*.dll")):
            if not (folder / path.name).exists():
                shutil.move(path, folder / "DLLs")


def _notices(packages: list[Any]) -> Iterator[str]:
    def notice(title: str, *texts: str) -> str:
        return "\n\n".join([f"{title}\n{'=' * len(title)}", *texts]) + "\n\n\n"

    for package in packages:
        licenses = files_in(Path(package.extracted_package_dir, "info", "licenses"))
        texts = [path.read_text("utf-8", "replace") for path in licenses if path.suffix not in (".docx", ".rtf")]
        yield notice(f"{package.name.normalized} {package.version}", package.license, *texts)
    # Qt's wheels name their license but do not hold it.
    yield notice("Qt", _QT_NOTICE, *((_COMMON_LICENSES / name).read_text("utf-8") for name in ("LGPL-3", "GPL-3")))
    yield _INSIDE_QT.read_text("utf-8")
