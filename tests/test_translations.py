import json
import re
import runpy
from pathlib import Path

import click
import pytest

from learnerapp.cli.click_texts import BAD_NUMBER, REWORDED, TEXTS
from learnerapp.cli.main import main
from learnerapp.common.i18n import set_language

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


def test_the_texts_listed_for_click_are_its_own():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(click.__file__).parent.glob("*.py"))
    assert [text for text in (*TEXTS, *REWORDED, BAD_NUMBER) if json.dumps(text) not in source] == []


def test_usage_errors_are_in_the_chosen_language(capsys):
    try:
        with pytest.raises(SystemExit):
            main(["--language", "zh_CN", "train", "iris.csv", "--task", "x"])
    finally:
        set_language("en")
    error = capsys.readouterr().err
    assert error.startswith("用法：")
    assert "'x' 不是可选值" in error
