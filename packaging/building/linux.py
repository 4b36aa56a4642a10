"""The tarball and the Debian package."""

import shutil
from pathlib import Path

from building.workshop import FILES, Source, Workshop, files_in, link_tree, run, step

_TARBALL_LIMIT = 200_000_000
_ICON = "resources/icons/learner.svg"


def package(workshop: Workshop, source: Source, bundle: Path, output: Path, fast: bool) -> dict[Path, int | None]:
    """The artefacts, each with the most bytes that it may have."""
    shutil.copyfile(FILES / "learnerapp.sh", bundle / "learnerapp")
    (bundle / "learnerapp").chmod(0o755)
    shutil.copyfile(source.folder / _ICON, bundle / "learnerapp.svg")
    run("chmod", "-R", "u+w,go-w,a+rX", bundle)
    tarball = output / f"learnerapp-{source.version}-linux-x86_64.tar.xz"
    deb = output / f"learnerapp_{source.version}_amd64.deb"
    with step(f"Writing {tarball.name}"):
        run(
            *("tar", "--create", f"--file={tarball}", f"--use-compress-program=xz -T0 -{0 if fast else 3}"),
            *("--owner=0", "--group=0", "--numeric-owner", "--sort=name", f"--directory={bundle.parent}", bundle.name),
        )
    with step(f"Writing {deb.name}"):
        _write_deb(workshop, bundle, source.version, deb, fast)
    return {tarball: _TARBALL_LIMIT, deb: None}


def _write_deb(workshop: Workshop, bundle: Path, version: str, deb: Path, fast: bool) -> None:
    kilobytes = sum(path.lstat().st_size for path in files_in(bundle)) // 1024
    with workshop.scratch() as root:

        def place(name: str) -> Path:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            return root / name

        link_tree(bundle, root / "opt/learnerapp")
        place("usr/bin/learnerapp").symlink_to("/opt/learnerapp/learnerapp")
        place("usr/share/icons/hicolor/scalable/apps/learnerapp.svg").symlink_to("/opt/learnerapp/learnerapp.svg")
        place("usr/share/doc/learnerapp/copyright").symlink_to("/opt/learnerapp/THIRD-PARTY-NOTICES.txt")
        shutil.copyfile(FILES / "learnerapp.desktop", place("usr/share/applications/learnerapp.desktop"))
        shutil.copyfile(FILES / "learnerapp.xml", place("usr/share/mime/packages/learnerapp.xml"))
        place("DEBIAN/control").write_text((FILES / "control").read_text().format(version=version, kilobytes=kilobytes))
        run("chmod", "-R", "u+w,go-w,a+rX", root)
        compression = ("-Zgzip", "-z1") if fast else ("-Zxz", "-z1")
        run("dpkg-deb", "--root-owner-group", *compression, "--build", root, deb)
