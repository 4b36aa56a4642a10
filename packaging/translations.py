"""Brings each translation up to date with the source, lists what is left to translate, and compiles it.

python packaging/translations.py
"""

import ast
import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = sorted((ROOT / "resources" / "locale").glob("*/LC_MESSAGES/learnerapp.po"))

# Which argument of each call is the English text.
_TEXT_ARGUMENT = {
    "_": 0,
    "N_": 0,
    "message": 1,
    "InputError": 1,
    "FileError": 1,
    "FitError": 1,
    "Unanswered": 1,
    "ChangedElsewhere": 1,
}


def source_texts() -> Iterator[tuple[str, str]]:
    """Each text, and the file that it stands in."""
    for path in sorted((ROOT / "learnerapp").rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            position = _TEXT_ARGUMENT.get(call.func.id) if isinstance(call.func, ast.Name) else None
            text = call.args[position] if position is not None and position < len(call.args) else None
            if isinstance(text, ast.Constant) and isinstance(text.value, str) and text.value:
                yield text.value, path.relative_to(ROOT).as_posix()


def updated(path: Path) -> Catalog:
    """The catalogue with the source's texts and no others."""
    with path.open("rb") as stream:
        catalogue = read_po(stream)
    template = Catalog()
    for text, file in source_texts():
        template.add(text, locations=[(file, 0)])
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def compiled(catalogue: Catalog) -> bytes:
    stream = io.BytesIO()
    write_mo(stream, catalogue)
    return stream.getvalue()


def main() -> None:
    for path in CATALOGUES:
        catalogue = updated(path)
        with path.open("wb") as stream:
            write_po(stream, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
        path.with_suffix(".mo").write_bytes(compiled(catalogue))
        for entry in catalogue:
            if not entry.string:
                print(f"{catalogue.locale}: untranslated: {entry.id}")


if __name__ == "__main__":
    main()
