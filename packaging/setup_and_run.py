"""Installs Learner into .venv beside the source, if it is not there yet, and then runs it, its tests or its checks.

python packaging/setup_and_run.py [ARGUMENTS]     the app, with any of its arguments
python packaging/setup_and_run.py test [OPTIONS]  the tests, with any options of pytest
python packaging/setup_and_run.py lint            ruff, mypy and import-linter
"""

import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def run(program: str, *arguments: str, folder: Path | None = ROOT) -> None:
    """Ends this script if the program fails; the program has said why."""
    if code := subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder):
        sys.exit(code)


def install(extra: str) -> None:
    """Once for each state of the requirements, so that later starts are quick and need no network."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    stamp = ENVIRONMENT / f"installed-{extra}-{hashlib.sha256(requirements).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing Learner and its libraries. This takes a few minutes the first time.", file=sys.stderr)
    if code := subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        sys.exit(code)
    target = f".[{extra}]" if extra else "."
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        str(CONSTRAINTS.relative_to(ROOT)),
        "--editable",
        target,
    )
    stamp.touch()


def main(arguments: list[str]) -> None:
    # The pinned libraries have ready builds for these, and compiling them is no task for a user.
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit("Learner needs Python 3.11, 3.12, 3.13 or 3.14. Install one of them, and run this with it.")
    if arguments[:1] == ["test"]:
        install("test")
        run("python", "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])
    elif arguments == ["lint"]:
        install("lint")
        run("ruff", "check", ".")
        run("ruff", "format", "--check", ".")
        run("mypy")
        run("lint-imports")
    else:
        install("")
        run("learnerapp", *arguments, folder=None)


if __name__ == "__main__":
    main(sys.argv[1:])
