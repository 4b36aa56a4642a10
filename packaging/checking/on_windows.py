"""python -m checking.on_windows INSTALLER RESULTS [OLDER_INSTALLER], on the portable zip's Python.

It installs and uninstalls Learner for the current user, so it is for Wine or a machine that is thrown away.
"""

import ctypes
import os
import subprocess
import sys
import winreg
from functools import partial
from importlib import metadata
from pathlib import Path

from building.workshop import files_in, step

from checking.trial import OWN_FILE, Trial, act_as_user, listing, require, wait_until

assert sys.platform == "win32"

_REGISTRATION = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Learner"
_WM_CLOSE = 0x10
_FOLDER = Path.home() / "我的 软件" / "Learner"
_START_MENU = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs")
_windows = ctypes.windll.user32


def main(installer: Path, results: Path, older_installer: Path | None = None) -> None:
    require(_registered(_REGISTRATION, "DisplayName") is None, "Learner is not installed yet")
    trial = Trial("windows", _FOLDER / "learnerapp.cmd", results)
    if older_installer:
        require(_install(older_installer) == 0, "the older version installs")
        trial.save_before_upgrade()
    (_FOLDER / OWN_FILE).parent.mkdir(parents=True, exist_ok=True)
    (_FOLDER / OWN_FILE).touch()
    with step("Installing"):
        require(_install(installer) == 0, "the installer succeeds")
    # Files alone, since the zip holds no empty folders.
    own, shipped = ({path.relative_to(top) for path in files_in(top)} for top in (_FOLDER, Path(sys.prefix).parent))
    differing = own ^ (shipped | {Path("Uninstall.exe"), Path(OWN_FILE)})
    require(not differing, f"no file of an older version is left {sorted(differing)[:10] or ''}")
    installed = listing(_FOLDER)
    require(_registered(_REGISTRATION, "DisplayVersion") == metadata.version("learnerapp"), "the version is registered")
    require(_registered(r"Software\Classes\.lmodel") == "Learner.Model", "models are associated with Learner")

    if older_installer:
        trial.open_after_upgrade()
    trial.train()
    trial.predict()
    trial.self_test("installer", "en")
    _open_window(trial, installer, trial.older_session if older_installer else trial.session)
    require(listing(_FOLDER) == installed, "running adds nothing to the installed folder")
    _uninstall()
    Trial("windows", Path(sys.prefix).parent / "learnerapp.cmd", results).self_test("zip", "zh_CN")


def _open_window(trial: Trial, installer: Path, session: Path) -> None:
    # Wine's shell ignores a user's own associations, so follow this one by hand.
    file_type = _registered(r"Software\Classes\.lsession")
    command = str(_registered(rf"Software\Classes\{file_type}\shell\open\command")).replace("%1", str(session))
    for start, title, picture in (
        (partial(os.startfile, _START_MENU / "Learner.lnk"), "Learner", "start-menu"),
        (partial(subprocess.check_call, command), f"{session.name} – Learner", "session"),
    ):
        start()
        wait_until(partial(_windows.FindWindowW, None, title), f"the window “{title}” opens")
        trial.look_at_window(picture)
        require(_install(installer) == 2, "the installer refuses while Learner runs")
        _windows.PostMessageW(_windows.FindWindowW(None, title), _WM_CLOSE, 0, 0)
        wait_until(_nothing_runs, "closing the window ends Learner and its workers")


def _uninstall() -> None:
    subprocess.run([_FOLDER / "Uninstall.exe", "/S"], check=True)
    wait_until(lambda: _registered(_REGISTRATION, "DisplayName") is None, "the uninstaller finishes")
    require(listing(_FOLDER) == {"runtime", OWN_FILE}, "it leaves the user's file and nothing else")
    require(not list(_START_MENU.glob("Learner*")), "it removes the shortcuts")
    require(_registered(r"Software\Classes\.lsession") is None, "it removes the associations")


def _install(installer: Path) -> int:
    # One string, because NSIS takes the folder without quotes.
    return subprocess.call(f'"{installer}" /S /D={_FOLDER}')


def _nothing_runs() -> bool:
    try:
        (_FOLDER / "runtime/pythonw.exe").open("r+b").close()
    except PermissionError:
        return False
    return True


def _registered(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return None


if __name__ == "__main__":
    act_as_user()
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
