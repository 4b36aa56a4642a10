"""Measures Learner beside other programs, and prints a table for each section."""

import argparse
import compileall
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from platformdirs import user_cache_path

from tests.benchmarks import page
from tests.benchmarks.measuring import ROOT, Failed

USUAL = ("warm", "training", "grids", "ranking", "reading", "startup", "window")
SECTIONS = (
    *USUAL,
    "steps",
    "released",
    "accuracy",
    "wide",
    "memory",
    "growth",
    "statements",
    "checks",
    "intervals",
    "shapley",
    "cluster",
    "forecasts",
)


@dataclass(frozen=True)
class Bench:
    seed: int
    peers: Path
    folder: Path
    """For scratch files."""
    released: Path | None = None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default the first seven")
    parser.add_argument(
        "--peers", type=Path, default=user_cache_path("learnerapp-peers"), help="for their environments"
    )
    parser.add_argument("--released", type=Path, help="the Python of an environment that has the released version")
    parser.add_argument("--seed", type=int, default=int(time.time()) % 10_000, help="by default a new one every run")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in docs/development")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    # As installing does. The peers' modules are compiled too.
    compileall.compile_dir(ROOT / "learnerapp", quiet=1)
    print(page.conditions(options.seed), flush=True)
    finished = [_run(section, options) for section in options.sections or USUAL]
    sys.exit(not all(finished))


def _run(section, options):
    started = time.perf_counter()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        bench = Bench(options.seed, options.peers, Path(folder), options.released)
        try:
            tables = page.markdown(resolve_name(f"tests.benchmarks.{section}:rows")(bench))
        except Failed as error:
            print(f"\n## {section} failed\n\n{error}", flush=True)
            return False
    print(f"\n## {section} (measured in {time.perf_counter() - started:.0f} s)\n\n{tables}", flush=True)
    if options.write:
        page.rewrite(section, f"{tables}\n\n{page.conditions(options.seed)}")
    return True


main()
