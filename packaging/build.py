"""Builds the offline installers of the last commit, on Debian or Ubuntu for x86-64."""

import argparse
import hashlib
import sys
from pathlib import Path

from building import linux, windows
from building.bundle import assemble
from building.targets import LINUX, TARGETS
from building.workshop import DEFAULT_CACHE, Workshop, export_head


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=TARGETS)
    parser.add_argument("--output", type=Path, required=True, help="the folder for the artefacts")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for tools and stages (%(default)s)")
    parser.add_argument("--fast", action="store_true", help="compress lightly, and allow any size")
    options = parser.parse_args()
    workshop, target, output = Workshop(options.cache.resolve()), TARGETS[options.system], options.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    with workshop.scratch() as scratch:
        source = export_head(scratch / "source")
        print(f"Learner {source.version} for {target.name}, from commit {source.commit}", flush=True)
        bundle = scratch / f"learnerapp-{source.version}"
        assemble(workshop, source, target, bundle)
        package = linux.package if target is LINUX else windows.package
        artefacts = package(workshop, source, bundle, output, options.fast)
    for path, limit in artefacts.items():
        size = path.stat().st_size
        print(f"{path}: {size / 1e6:.0f} MB")
        if limit and size > limit and not options.fast:
            sys.exit(f"{path.name} may have at most {limit / 1e6:.0f} MB.")
    (output / f"SHA256SUMS-{target.name}.txt").write_text("".join(map(_checksum_line, artefacts)))


def _checksum_line(path: Path) -> str:
    with path.open("rb") as stream:
        return f"{hashlib.file_digest(stream, 'sha256').hexdigest()}  {path.name}\n"


if __name__ == "__main__":
    main()
