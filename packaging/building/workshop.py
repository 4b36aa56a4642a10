"""The folder where a build keeps its tools and its finished stages, and small helpers for files and programs."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGING = Path(__file__).resolve().parents[1]
FILES = PACKAGING / "building" / "files"
DEFAULT_CACHE = Path.home() / ".cache" / "learnerapp-build"


@dataclass(frozen=True)
class Workshop:
    cache: Path

    def stage(self, name: str, inputs: Iterable[str | Path], make: Callable[[Path], object]) -> Path:
        """A folder that `make` has filled, once for each state of the texts and files in `inputs`."""
        parts = [item.read_bytes() if isinstance(item, Path) else item.encode() for item in inputs]
        folder = self.cache / f"{name}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:12]}"
        finished = folder.with_name(f"{folder.name}.finished")
        if not (finished.exists() and folder.exists()):
            finished.unlink(missing_ok=True)
            with step(f"Preparing {name}"):
                make(emptied(folder))
            finished.touch()
        return folder

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """On the stages' file system, so that their files can be linked instead of copied."""
        self.cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.cache) as folder:
            yield Path(folder)


@dataclass(frozen=True)
class Source:
    """A commit, exported without whatever else lies in the checkout."""

    folder: Path
    commit: str
    version: str


def export_head(folder: Path) -> Source:
    commit = output_of("git", "rev-parse", "--short=12", "HEAD", cwd=PACKAGING)
    with tempfile.TemporaryFile() as archive:
        run("git", "archive", commit, cwd=PACKAGING.parent, stdout=archive)
        archive.seek(0)
        with tarfile.open(fileobj=archive) as files:
            files.extractall(folder, filter="data")
    return Source(folder, commit, (folder / "learnerapp/common/version.py").read_text("utf-8").split('"')[-2])


@contextmanager
def step(title: str) -> Iterator[None]:
    print(f"{title} ...", flush=True)
    start = time.monotonic()
    yield
    print(f"{title}: {time.monotonic() - start:.0f} s", flush=True)


def run(*command: str | Path, **options: Any) -> None:
    """Ends the script if the program fails; the program has said why."""
    if code := subprocess.call(command, **options):
        sys.exit(f"{command[0]} failed with exit code {code}.")


def output_of(*command: str | Path, **options: Any) -> str:
    return subprocess.check_output(command, encoding="utf-8", **options).strip()


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def link_tree(source: Path, target: Path) -> None:
    """The files are shared with `source`: replace them, but never write into them."""
    shutil.copytree(source, target, symlinks=True, copy_function=os.link, dirs_exist_ok=True)


def remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
