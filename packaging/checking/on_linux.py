"""python -m checking.on_linux tarball|older|deb|glibc|predict LAUNCHER RESULTS, inside the chroot."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from checking.trial import Trial, act_as_user, require, wait_until


def tarball(trial: Trial) -> None:
    require(os.geteuid() != 0 and not os.access(trial.launcher.parent, os.W_OK), "the folder is read-only")
    trial.train()
    require(list(Path.home().glob(".cache/learnerapp/**/*.nbi")), "the kernels are kept in the user's cache")
    # So that the window, too, is seen on a first run.
    shutil.rmtree(Path.home() / ".cache/learnerapp")
    _open_window(trial, trial.session, "session")
    trial.self_test("tarball", "en")
    trial.predict()


def deb(trial: Trial) -> None:
    subprocess.run(["desktop-file-validate", "/usr/share/applications/learnerapp.desktop"], check=True)
    require(Path("/usr/share/icons/hicolor/scalable/apps/learnerapp.svg").exists(), "the menu entry has its icon")
    trial.open_after_upgrade()
    _open_window(trial, trial.older_session, "older-session")
    trial.self_test("deb", "zh_CN")


def glibc(trial: Trial) -> None:
    require(os.confstr("CS_GNU_LIBC_VERSION") == "glibc 2.28", "this system has glibc 2.28")
    trial.learner("train", trial.documents / "wine.csv", "--models", "fine-tree,linear-svm,fine-knn")


def _open_window(trial: Trial, session: Path, picture: str) -> None:
    with subprocess.Popen([trial.launcher, session]) as window:
        try:
            wait_until(lambda: _has_window("Learner"), "the window opens")
            wait_until(lambda: _has_window(session.stem), "it shows the saved session")
            trial.look_at_window(picture)
        finally:
            window.terminate()


def _has_window(title: str) -> bool:
    found = subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "Learner"], capture_output=True, text=True)
    names = (subprocess.check_output(["xdotool", "getwindowname", id], text=True) for id in found.stdout.split())
    return any(title in name for name in names)


if __name__ == "__main__":
    act_as_user()
    parts = {
        "tarball": tarball,
        "older": Trial.save_before_upgrade,
        "deb": deb,
        "glibc": glibc,
        "predict": Trial.predict,
    }
    parts[sys.argv[1]](Trial("linux", Path(sys.argv[2]), Path(sys.argv[3])))
