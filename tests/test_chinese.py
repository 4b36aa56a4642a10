"""The Chinese keeps to the glossary's terms and punctuation, and errors hold no English."""

import errno
import os
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from learnerapp.cli.main import main
from learnerapp.common.errors import FileError
from learnerapp.common.files import replacing
from learnerapp.common.i18n import HAN, _, set_language
from learnerapp.common.messages import message

ROOT = Path(__file__).parents[1]
GLOSSARY = (ROOT / "docs/development/glossary.md").read_text(encoding="utf-8").partition("## Chinese terms")[2]
TERMS = [[cell.strip() for cell in row.split("|")] for row in re.findall(r"(?m)^\|(.*)\|$", GLOSSARY)[2:]]


@pytest.fixture(scope="module")
def texts():
    with (ROOT / "resources/locale/zh_CN/LC_MESSAGES/learnerapp.po").open("rb") as stream:
        return {entry.id: entry.string for entry in read_po(stream) if entry.id and entry.string}


@pytest.fixture
def chinese():
    set_language("zh_CN")
    yield
    set_language("en")


def test_each_term_has_the_glossarys_translation(texts):
    terms = {name: term for names, term, _banned in TERMS for name in names.partition(" (")[0].lower().split(", ")}
    found = {english: text for english, text in texts.items() if english.lower() in terms}
    assert len(found) > 30
    assert found == {english: terms[english.lower()] for english in found}


def test_no_message_or_page_uses_another_word_for_a_term(texts):
    banned = [word for row in TERMS for word in row[2].split(", ") if word]
    assert "调优" in banned
    assert [(word, text) for text in texts.values() for word in banned if word in text] == []
    pages = {page.name: page.read_text(encoding="utf-8") for page in (ROOT / "docs/manual/zh_CN").glob("*.md")}
    assert [(word, name) for name, text in pages.items() for word in banned if word in text] == []


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(rf"[{HAN}”）][,;?!]|[{HAN}”）][.:](\s|$)|[,;?!][{HAN}]|\.\.\.", id="half-width punctuation"),
        pytest.param(rf"(?<!\w)\([^()]*[{HAN}][^()]*\)", id="half-width brackets"),
        pytest.param(rf"[{HAN}][A-Za-z0-9]|[A-Za-z0-9%][{HAN}]", id="no space beside a Latin word"),
        pytest.param(rf"[{HAN}] [{HAN}]|\s[，。；：？！、）”（]|[，。；：？！、（“）] |  ", id="a needless space"),
    ],
)
def test_punctuation_and_spacing(texts, fault):
    assert [text for text in texts.values() if re.search(fault, text)] == []


def test_brackets_and_quotation_marks_are_paired(texts):
    assert [text for text in texts.values() if any(text.count(a) != text.count(b) for a, b in ("（）", "“”"))] == []


def test_a_message_ends_as_its_english_does(texts):
    ends = {"?": "？", "…": "…", ":": "："}
    assert [text for english, text in texts.items() if not text.endswith(ends.get(english[-1], ""))] == []


@pytest.mark.parametrize(("metric", "expected"), [("RMSE", "打乱后 RMSE 的增幅"), ("错误率", "打乱后错误率的增幅")])
def test_spaces_suit_the_value_that_is_filled_in(chinese, metric, expected):
    template = "Rise in {metric} when shuffled"
    assert _(template).format(metric=metric) == str(message("rise", template, metric=metric)) == expected


def test_filling_leaves_the_users_text_as_it_is(chinese):
    assert _("Saved {path}").format(path="/数据 a/{b}表1.csv") == "已保存 /数据 a/{b}表1.csv"
    assert _("Rename: {changes}").format(changes="a") == "重命名：a"


@pytest.mark.parametrize(
    "line",
    [
        "train a.csv --seed x",
        "train a.csv --seed -1",
        "train a.csv --folds 1.5",
        "train a.csv --beta x",
        "train a.csv --seed",
        "train a.csv --sead 1",
        "train a.csv --json=1",
        "train a.csv --type a",
        "train a.csv --task x",
        "train a.csv b.csv",
        "train a.csv --save .",
        "train a.csv --save b/c.lsession",
        "train a.csv --threshold x",
        "train",
        "train .",
        "trian a.csv",
        "tidy a.csv",
        "inspect b.csv",
        "inspect a.csv/b.csv",
        "inspect a.csv --steps b.json",
        f"inspect {'b' * 300}.csv",
        "predict b.lmodel a.csv --output c.csv",
    ],
    ids=lambda line: line[:40],
)
def test_a_bad_command_line_gets_no_english(chinese, tmp_path, monkeypatch, capsys, line):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("a,b\n1,2\n3,4\n")
    with pytest.raises(SystemExit) as ended:
        main(["--language", "zh_CN", *line.split()])
    error = capsys.readouterr().err.partition("错误：")[2]
    assert ended.value.code == 2
    assert re.search(f"[{HAN}]", error)
    # What is typed stays as it is: the line's own words, and the options and choices that are offered.
    prose = re.sub(r"'[^']*'|--[\w-]+|\.\w+|youden|\w+:0\.9|\dx?<=\S+", "", error, flags=re.ASCII)
    assert [word for word in re.findall("[A-Za-z]{2,}", prose) if word not in line] == []


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "磁盘空间不足"), (errno.ENXIO, "系统错误 ENXIO")])
def test_the_systems_reason_is_in_chinese(chinese, tmp_path, number, cause):
    with pytest.raises(FileError, match=f"：{cause}。$"), replacing(tmp_path / "a.csv"):
        raise OSError(number, os.strerror(number))
