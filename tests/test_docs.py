import hashlib
import inspect
import re
from pathlib import Path

import pytest
from babel.messages.mofile import read_mo
from make_docs import preset_references
from PySide6.QtGui import QTextDocument
from stamp_manual import restamp, stale_pages
from walk_throughs import PAGES as WALKED

import learnerapp
from learnerapp.data.formulas.functions import FUNCTIONS
from learnerapp.data.steps.catalogue import STEPS
from learnerapp.gui.widgets.manual_page import anchor_of

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "docs" / "manual"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_preset_reference_is_that_of_the_catalogue():
    for path, text in preset_references().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python packaging/make_docs.py presets"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    return [anchor_of(heading) for heading in re.findall(r"(?m)^#+ (.+)", prose(page))]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_pictures_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose(page)):
        target = (page.parent / name).resolve() if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"
        # F1 shows only the manual's pages, in one language.
        if MANUAL in page.parents:
            assert target.parent == (page.parent if target.suffix == ".md" else MANUAL / "images").resolve()


def test_every_page_of_the_manual_has_an_up_to_date_translation():
    assert stale_pages(MANUAL) == [], "Translate these, and then run: python packaging/stamp_manual.py NAME"
    for page in (MANUAL / "zh_CN").glob("*.md"):
        assert len(anchors(page)) == len(anchors(MANUAL / page.name)), page.name


def test_a_translation_is_stale_from_a_change_of_its_english_until_it_is_stamped(tmp_path):
    english, chinese = tmp_path / "a.md", tmp_path / "zh_CN" / "a.md"
    chinese.parent.mkdir()
    english.write_bytes(b"One\r\n")
    assert stale_pages(tmp_path) == ["a.md"]
    chinese.write_text("一\n", encoding="utf-8")
    restamp(english)
    english.write_bytes(b"One\n")
    assert stale_pages(tmp_path) == []
    english.write_bytes(b"Two\n")
    assert stale_pages(tmp_path) == ["a.md"]
    restamp(english)
    assert (
        chinese.read_text("utf-8") == f"<!-- english: {hashlib.sha256(english.read_bytes()).hexdigest()[:12]} -->\n一\n"
    )


def test_all_bold_text_is_shown_as_bold(qapp):
    """Markdown does not end bold text between a bracket and a Chinese letter."""
    document = QTextDocument()
    for page in MANUAL.rglob("*.md"):
        document.setMarkdown(re.sub("`.*?`", "code", prose(page)))
        assert re.findall(r".{,12}\*\*.{,12}", document.toPlainText()) == [], name_of(page)


@pytest.mark.parametrize("name", WALKED)
def test_the_examples_name_buttons_as_the_window_does(name):
    with (ROOT / "resources/locale/zh_CN/LC_MESSAGES/learnerapp.mo").open("rb") as stream:
        labels = {(entry.id.rstrip("…"), entry.string.rstrip("…")) for entry in read_mo(stream)}
    english, chinese = (
        set(re.findall(r"\*\*(.+?)\*\*", prose(MANUAL / folder / f"{name}.md"))) for folder in (".", "zh_CN")
    )
    both = {(one, other) for one, other in labels if one in english and other in chinese}
    assert (english, chinese) == tuple(map(set, zip(*both, strict=True)))


@pytest.mark.parametrize(
    ("index", "folder"),
    [("docs/manual/contents.md", "."), ("docs/manual/zh_CN/contents.md", "."), ("CONTRIBUTING.md", "docs/development")],
)
def test_every_page_is_listed(index, folder):
    text, home = (ROOT / index).read_text(encoding="utf-8"), (ROOT / index).parent
    links = [f"({page.relative_to(home).as_posix()})" for page in (home / folder).glob("*.md") if page != ROOT / index]
    assert links and [link for link in links if link not in text] == []


def test_the_source_files_that_developers_are_pointed_to_exist():
    text = "".join(page.read_text("utf-8") for page in PAGES if MANUAL not in page.parents)
    paths = set(re.findall(r"`(\w+/[\w/]*\w+\.py)`", text))
    assert (
        paths
        and [path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "learnerapp"))] == []
    )


def test_the_public_docstrings_name_their_parameters():
    for name in set(learnerapp.__all__) - {"LearnerError"}:
        public = getattr(learnerapp, name)
        methods = [getattr(public, key) for key in dir(public) if key[0] != "_"] if inspect.isclass(public) else []
        # Only the app itself makes a Model.
        for function in filter(callable, [*methods, *[public] * (name != "Model")]):
            if getattr(function, "__module__", "").startswith("learnerapp"):
                described = re.findall(r"^\**(\w+) : ", inspect.getdoc(function), re.M)
                assert set(inspect.signature(function).parameters) - {"self"} <= set(described), function


def test_the_api_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.findall(r"```python\n(.*?)```", (MANUAL / "python-api.md").read_text(encoding="utf-8"), re.S)[0], {})
    assert "predicted_target" in capsys.readouterr().out


def test_every_step_field_and_function_is_in_the_manual():
    text = (MANUAL / "steps.md").read_text(encoding="utf-8")
    names = {*STEPS, *(argument.name for kind in STEPS.values() for argument in kind.arguments())}
    assert [name for name in names | {each.usage for each in FUNCTIONS.values()} if f"`{name}`" not in text] == []
