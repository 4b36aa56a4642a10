import re
import runpy
from pathlib import Path

import pytest

TOOL = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "translations.py"))


@pytest.fixture(scope="module", params=TOOL["CATALOGUES"], ids=lambda path: path.parents[1].name)
def translation(request):
    return request.param, TOOL["updated"](request.param)


def test_every_message_is_translated(translation):
    assert [entry.id for entry in translation[1] if entry.id and (not entry.string or entry.fuzzy)] == []


def test_translations_keep_their_placeholders(translation):
    def names(text):
        return set(re.findall(r"\{[^}]*\}|[{}]", text))

    assert [
        entry.id for entry in translation[1] if entry.id and entry.string and names(entry.id) != names(entry.string)
    ] == []


def test_the_compiled_catalogue_is_up_to_date(translation):
    path, catalogue = translation
    assert path.with_suffix(".mo").read_bytes() == TOOL["compiled"](catalogue)
