"""The licenses of Learner, and of everything that it is built on and ships with."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from importlib.resources import files
from pathlib import Path

# The installers' builder writes it, for Python and the libraries that are not Python packages.
RUNTIME_NOTICES = "runtime-notices.txt"

# In a checkout, Learner's own is listed at the top.
_LICENSE_FILE = re.compile(r"^license$|\.dist-info/(licenses/|licen[cs]e|copying|notice)", re.IGNORECASE)
_ICON_FONT = "By the Pictogrammers group, under the Apache License 2.0, whose text stands above."


def license_notices() -> str:
    """Plain text, left in the words of each license's authors."""
    fonts = files("learnerapp.resources") / "fonts"
    sections = [notice(f"{package.name} {package.version}", *_license_texts(package)) for package in _packages()]
    sections += [
        notice("WenQuanYi Micro Hei", *((fonts / name).read_text("utf-8") for name in ("NOTICE.txt", "LICENSE.txt"))),
        notice("Material Design Icons", _ICON_FONT),
    ]
    if (runtime := Path(sys.prefix, RUNTIME_NOTICES)).exists():
        sections.append(runtime.read_text("utf-8"))
    return "\n".join(sections)


def notice(title: str, *texts: str) -> str:
    return "\n\n".join([f"{title}\n{'=' * len(title)}", *filter(None, (text.strip("\r\n") for text in texts))]) + "\n\n"


def _packages() -> list[metadata.Distribution]:
    """Learner, and then all that it needs."""
    found: dict[str, metadata.Distribution] = {}
    own = metadata.distribution("learnerapp")
    waiting = [own]
    while waiting:
        for requirement in waiting.pop().requires or ():
            if re.search(r"\bextra\s*==", requirement):
                continue
            # What only another system or Python needs is not installed.
            with suppress(metadata.PackageNotFoundError):
                package = metadata.distribution(re.split(r"[^\w.-]", requirement)[0])
                if found.setdefault(package.name.lower(), package) is package:
                    waiting.append(package)
    return [own, *(found[name] for name in sorted(found))]


def _license_texts(package: metadata.Distribution) -> Iterator[str]:
    """What the package declares, then its license files. Some declare a whole text that is also a file."""
    texts = [
        file.read_binary().decode(errors="replace").replace("\r\n", "\n")
        for file in package.files or ()
        if _LICENSE_FILE.search(file.as_posix())
    ]
    for declared in package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or ():
        if not texts or "\n" not in declared:
            yield declared
    yield from dict.fromkeys(texts)
