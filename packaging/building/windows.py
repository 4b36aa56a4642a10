"""The installer and the portable zip."""

import struct
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath

from building.tools import conda_tool, makensis
from building.workshop import FILES, Source, Workshop, files_in, run, step

_INSTALLER_LIMIT = 150_000_000
_ICON_SIZES = (16, 24, 32, 48, 64, 256)


def package(workshop: Workshop, source: Source, bundle: Path, output: Path, fast: bool) -> dict[Path, int | None]:
    """The artefacts, each with the most bytes that it may have."""
    _add_launchers(workshop, source, bundle)
    installer = output / f"Learner-{source.version}-windows-x64-setup.exe"
    portable = output / f"Learner-{source.version}-windows-x64-portable.zip"
    with step(f"Writing {installer.name} and {portable.name}"), ThreadPoolExecutor() as pool:
        zipping = pool.submit(_write_zip, bundle, portable, fast)
        _write_installer(workshop, bundle, source.version, installer, fast)
        zipping.result()
    return {installer: _INSTALLER_LIMIT, portable: None}


def _add_launchers(workshop: Workshop, source: Source, bundle: Path) -> None:
    resvg, pictures = conda_tool(workshop, "resvg") / "bin/resvg", {}
    with workshop.scratch() as scratch:
        for size in _ICON_SIZES:
            run(resvg, "--width", str(size), source.folder / "resources/icons/learner.svg", scratch / "icon.png")
            pictures[size] = (scratch / "icon.png").read_bytes()
    (bundle / "Learner.ico").write_bytes(icon_file(pictures))
    (bundle / "learnerapp.cmd").write_text((FILES / "learnerapp.cmd").read_text(), newline="\r\n")
    makensis(workshop, FILES / "launcher.nsi", BUNDLE=bundle, VERSION=source.version, OUTPUT=bundle / "Learner.exe")


def _write_installer(workshop: Workshop, bundle: Path, version: str, installer: Path, fast: bool) -> None:
    with workshop.scratch() as scratch:
        (scratch / "removals.nsh").write_text(removals(bundle), "utf-8")
        makensis(
            workshop,
            FILES / "installer.nsi",
            BUNDLE=bundle,
            VERSION=version,
            OUTPUT=installer,
            REMOVALS=scratch / "removals.nsh",
            COMPRESSOR="zlib" if fast else "/SOLID lzma",
            KILOBYTES=str(sum(path.stat().st_size for path in files_in(bundle)) // 1024),
            LONGEST_PATH=str(max(len(str(path.relative_to(bundle))) for path in files_in(bundle))),
        )


def removals(bundle: Path) -> str:
    """NSIS commands that delete each installed file by name, and each folder only if that leaves it empty."""
    commands = []
    for path in sorted(bundle.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
        commands.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(commands)


def icon_file(pictures: dict[int, bytes]) -> bytes:
    """An .ico of square PNG pictures, given by their widths."""
    header = struct.pack("<3H", 0, 1, len(pictures))
    offset = len(header) + 16 * len(pictures)
    for size, picture in pictures.items():
        header += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    return header + b"".join(pictures.values())


def _write_zip(bundle: Path, path: Path, fast: bool) -> None:
    level = 1 if fast else 6
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=level, strict_timestamps=False) as archive:
        for file in files_in(bundle):
            archive.write(file, "Learner" / file.relative_to(bundle))
