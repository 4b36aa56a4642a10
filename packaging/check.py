"""Tests the installers, on Debian or Ubuntu for x86-64. See docs/development/installers.md."""

import argparse
import tempfile
from pathlib import Path

from building.targets import TARGETS
from building.workshop import DEFAULT_CACHE, Workshop
from checking.artefacts import check
from checking.suite import run_suite


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for tools and chroots (%(default)s)")
    commands = parser.add_subparsers(dest="command", required=True)
    artefacts = commands.add_parser("artefacts", help="install, work, upgrade and uninstall what build.py made")
    artefacts.add_argument("folder", type=Path, help="the output folder of build.py")
    artefacts.add_argument("--older", type=Path, required=True, help="the same of a release to upgrade from")
    suite = commands.add_parser("suite", help="run the last commit's tests on the Python and libraries that ship")
    suite.add_argument("system", choices=TARGETS)
    suite.add_argument("pytest", nargs=argparse.REMAINDER, help="arguments for pytest")
    options = parser.parse_args()
    workshop = Workshop(options.cache.resolve())
    if options.command == "suite":
        run_suite(workshop, TARGETS[options.system], options.pytest)
    else:
        folder = options.folder.resolve()
        check(workshop, folder, options.older.resolve(), Path(tempfile.mkdtemp(prefix="check-", dir=folder)))


if __name__ == "__main__":
    main()
