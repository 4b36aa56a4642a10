"""Lists the manual's Chinese pages that are missing or out of date, after marking the named ones as up to date.

python packaging/stamp_manual.py [NAME ...]
"""

import hashlib
import re
import sys
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[1] / "docs" / "manual"


def stamp_of(english: str) -> str:
    """A translation's first line, which says what it was translated from."""
    return f"<!-- english: {hashlib.sha256(english.encode()).hexdigest()[:12]} -->"


def _stamp(page: Path) -> str:
    return stamp_of(page.read_text(encoding="utf-8"))


def _translation(page: Path) -> Path:
    return page.parent / "zh_CN" / page.name


def restamp(page: Path) -> None:
    text = re.sub(r"\A<!-- english:.*\n", "", _translation(page).read_text(encoding="utf-8"))
    _translation(page).write_text(f"{_stamp(page)}\n{text}", encoding="utf-8", newline="\n")


def stale_pages(folder: Path) -> list[str]:
    return [
        page.name
        for page in sorted(folder.glob("*.md"))
        if not (_translation(page).exists() and _translation(page).read_text(encoding="utf-8").startswith(_stamp(page)))
    ]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        restamp(MANUAL / f"{Path(name).stem}.md")
    for name in stale_pages(MANUAL):
        print(f"To translate: {name}")
