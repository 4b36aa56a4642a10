import inspect
import re
from pathlib import Path

import pytest
from make_docs import preset_references

import learnerapp
from learnerapp.data.formulas.functions import FUNCTIONS
from learnerapp.data.steps.catalogue import STEPS

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "docs" / "manual"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_preset_reference_is_that_of_the_catalogue():
    for path, text in preset_references().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python packaging/make_docs.py presets"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    targets = [(page.parent / link).resolve() for link in re.findall(r"\]\(([^)#]+)[^)]*\)", page.read_text("utf-8"))]
    # A page that has no translation is shown in English.
    assert [
        target for target in targets if not Path(str(target).replace("zh_CN", "", target.suffix == ".md")).exists()
    ] == []
    # Only the manual is installed, and shown under F1.
    assert MANUAL not in page.parents or all(target.is_relative_to(MANUAL.resolve()) for target in targets)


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
        methods = [getattr(public, key) for key in vars(public) if key[0] != "_"] if inspect.isclass(public) else []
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
