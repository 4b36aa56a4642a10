"""Bare Debian systems with no Python, and no network but their own loopback, in which the artefacts are tried."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from building.workshop import PACKAGING, Workshop, run

# Any desktop has these. Qt's xcb helper libraries are not among them: Learner has to bring its own.
_DESKTOP = (
    "libgl1 libegl1 libfontconfig1 libglib2.0-0 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 libxcb-shape0 "
    "libxcb-randr0 libxcb-render0"
)
_DISPLAY = "xvfb xauth"
USER = 1000
HOME = "/home/研究 员"

# Every change goes to a layer that is thrown away, and every mount and process ends with the namespaces.
_ENTER = """
set -e
system=$1 layer=$2 packaging=$3 artefacts=$4 results=$5 user=$6; shift 6
root=$layer/root
ip link set lo up
mount -t overlay overlay -o "lowerdir=$system,upperdir=$layer/changes,workdir=$layer/work" "$root"
mkdir -p "$root/packaging" "$root/artefacts" "$root/results"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount --rbind /sys "$root/sys"
mount --bind -o ro "$packaging" "$root/packaging"
mount --bind -o ro "$artefacts" "$root/artefacts"
mount --bind "$results" "$root/results"
chroot --userspec="$user:$user" "$root" "$@"
"""


@dataclass(frozen=True)
class Debian:
    release: str
    packages: str


OLD_DESKTOP = Debian("bullseye", f"{_DESKTOP} {_DISPLAY} xz-utils xdotool desktop-file-utils")
WINE = Debian("trixie", f"wine wine64 fonts-wine fonts-wqy-microhei {_DISPLAY}")
_ENVIRONMENT = (f"HOME={HOME}", "PATH=/usr/bin:/bin:/usr/sbin:/sbin", "LANG=C.UTF-8")
# No offers to fetch .NET and a browser, no crash dialog, and Microsoft's C library, as Wine's lacks functions.
_WINE_SETTINGS = ("WINEDLLOVERRIDES=mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b", "WINEDEBUG=-all", "LANG=zh_CN.UTF-8")


def prepare(workshop: Workshop, debian: Debian) -> Path:
    if os.geteuid() != 0 or not all(map(shutil.which, ("debootstrap", "ip"))):
        sys.exit("The checks need root, debootstrap and iproute2, to make and enter their chroots.")

    def make(root: Path) -> None:
        with (root / "setup.log").open("w") as log:
            run("unshare", "--mount", "debootstrap", "--variant=minbase", debian.release, root, stdout=log)
            install = ["apt-get", "install", "--yes", "--no-install-recommends", *debian.packages.split()]
            run("chroot", root, "env", "DEBIAN_FRONTEND=noninteractive", *install, stdout=log, stderr=log)
        run("chroot", root, "apt-get", "clean")
        run("chroot", root, "useradd", f"--uid={USER}", "--create-home", f"--home-dir={HOME}", "scientist")

    return workshop.stage(debian.release, [debian.packages, HOME], make)


class Machine:
    """A fresh copy of a system. It sees /packaging and /artefacts, and can write to /results."""

    def __init__(self, workshop: Workshop, debian: Debian, layer: Path, artefacts: Path, results: Path) -> None:
        for name in ("root", "changes", "work"):
            (layer / name).mkdir(parents=True)
        os.chown(results, USER, USER)
        results.chmod(0o755)
        self._folders = (prepare(workshop, debian), layer, PACKAGING, artefacts, results)
        self.changes = layer / "changes"
        """What differs from the fresh system. Files put here between commands appear in it."""

    def run(self, *command: str, user: int = USER) -> None:
        isolated = ("unshare", "--mount", "--net", "--pid", "--kill-child", "sh", "-c", _ENTER, "enter")
        run(*isolated, *self._folders, str(user), "env", "-i", f"--chdir={HOME}", *_ENVIRONMENT, *command)

    def run_on_display(self, *command: str) -> None:
        self.run("xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", *command)

    def run_windows(self, python: str, *arguments: str, environment: Sequence[str]) -> None:
        # Wine is Chinese Windows if the locale has this name. Its shortcuts can only hold paths in its own language.
        locale = self.changes / "usr/lib/locale/zh_CN.utf8"
        if not locale.is_symlink():
            locale.parent.mkdir(parents=True)
            locale.symlink_to("C.utf8")
        # Python under Wine can use pipes as its standard streams, but not every kind of file.
        # A window that a failed check leaves open would hold the pipe for ever.
        script = ': | { "$@"; code=$?; wineserver -k; exit $code; } 2>&1 | cat'
        piped = ("bash", "-o", "pipefail", "-c", script, "piped")
        self.run_on_display(*piped, "env", *environment, *_WINE_SETTINGS, "wine", python, "-u", *arguments)
