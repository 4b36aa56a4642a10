import os
import re
import subprocess
import sys
from dataclasses import replace
from html import unescape

import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPdfWriter

from learnerapp.api.session import Session
from learnerapp.common.errors import InputError
from learnerapp.common.version import VERSION
from learnerapp.export.reports.content import compose
from learnerapp.export.reports.document import Figure, Grid, Heading, Listing, Paragraph, Report
from learnerapp.export.reports.pdf import _lay_out
from learnerapp.export.reports.writing import write_report
from learnerapp.learn.fitting import fit_dataset
from learnerapp.storage.files import save_session
from learnerapp.study.final import all_rows
from learnerapp.study.sets import ExternalTable
from tests.plots.specs.studies import make_study

NAME = "温度 <script>alert(1)</script> {{ 7*7 }} \x07"
SHOWN = NAME.replace("\x07", r"\x07")
RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame({NAME: RANDOM.normal(size=80), "dose": RANDOM.normal(size=80)})
FRAME["产率"] = 3 * FRAME[NAME] - FRAME["dose"] + RANDOM.normal(size=80)


@pytest.fixture(scope="module")
def study():
    """The baseline, a linear model and a tuned tree, all tested."""
    with Session(FRAME, "产率", validation="kfold:3", test=0.25, seed=7, jobs=1) as session:
        session.train("linear")
        session.tune("fine-tree", {"max_splits": [2, 5]})
        session.test()
        session.rank("ftest")
        return session.study


def of_kind(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


@pytest.mark.parametrize("retrained", [False, True])
def test_the_coefficients_are_those_of_the_fit_that_is_named(study, retrained):
    card, rows = study.card("2"), study.problem.split.rows
    if retrained:
        card, rows = replace(card, final=fit_dataset(study.dataset, card.recipe, 7)), np.arange(80)
    document = compose(replace(study, cards=(card,)), card)
    values = FRAME.to_numpy()[rows]
    design = np.column_stack([np.ones(len(rows)), values[:, :2]])
    estimates, squares, *_ = np.linalg.lstsq(design, values[:, 2])
    errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * squares / (len(rows) - 3))
    table = next(grid for grid in of_kind(document, Grid) if grid.rows[0][0] == "Term")
    np.testing.assert_allclose(np.array([row[1:3] for row in table.rows[1:]], float).T, [estimates, errors], rtol=1e-3)
    wording = "test rows included" if retrained else "the 60 rows that are not test rows"
    assert any(wording in paragraph.text for paragraph in of_kind(document, Paragraph))


def test_a_tuned_tree_gets_its_search_its_rules_and_honest_methods(study):
    card = study.card("3")
    document = compose(study, card)
    headings = {heading.text for heading in of_kind(document, Heading)}
    assert {"Test plots", "Hyperparameter search", "Rules", "Feature ranking"} <= headings
    assert len(of_kind(document, Figure)) == 7
    methods = document.blocks[-1].text
    for part in (
        "20 were set aside",
        "3-fold",
        "grid search of 2 points",
        "z-scores",
        "bias correction",
        VERSION,
        "seed 7",
    ):
        assert part in methods
    assert f"NumPy {np.__version__}" in methods


def test_html_is_one_file_in_which_users_text_stays_text(qapp, study, tmp_path):
    write_report([(study, None)], tmp_path / "报告 1.html")
    page = (tmp_path / "报告 1.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert SHOWN in unescape(page)
    assert "Chosen model: 2 Linear" in page
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * 5


def test_word_holds_the_same_text_tables_and_figures(qapp, study, tmp_path):
    write_report([(study, None)], tmp_path / "report.docx")
    file, document = docx.Document(str(tmp_path / "report.docx")), compose(study, study.best())
    written = [[[cell.text for cell in row.cells] for row in table.rows] for table in file.tables]
    grids = of_kind(document, Grid)
    assert written == [[[text.replace("\x07", r"\x07") for text in row] for row in grid.rows] for grid in grids]
    assert SHOWN in written[0][3][1]
    assert file.paragraphs[-1].text == document.blocks[-1].text
    assert len(file.inline_shapes) == 5


def test_the_command_writes_a_pdf_with_no_display(study, tmp_path):
    save_session(study, tmp_path / "work.lsession")
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "learnerapp", "report", "work.lsession", "--output", "out.pdf", "--model", "3"]
    subprocess.run(command, cwd=tmp_path, env=bare, check=True, capture_output=True)
    content = (tmp_path / "out.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert 4 <= len(re.findall(rb"/Type /Page\b", content)) <= 10
    assert content.count(b"/Subtype /Image") >= 7


def test_many_classes_and_models_are_all_listed():
    study = make_study(20, rows=400, long=True, models=["fine-knn"] * 60)
    document = compose(study, study.cards[3])
    comparison = next(grid for grid in of_kind(document, Grid) if grid.marked)
    assert len(comparison.rows) == 61
    assert comparison.rows[comparison.marked][0] == study.cards[3].title
    assert [len(grid.rows) for grid in of_kind(document, Grid) if grid.rows[0][0] == "Class"] == [21, 21]
    assert not of_kind(document, Listing)


def test_what_cannot_be_reported_is_refused(study, tmp_path):
    draft = replace(study, cards=(replace(study.card("2"), result=None),))
    cases = [
        (study, "a.txt", None, "can be saved as"),
        (study, "a.pdf", "9", "no model 9"),
        (draft, "a.pdf", "2", "not been trained"),
        (draft, "a.pdf", None, "no trained model"),
    ]
    for subject, name, number, words in cases:
        with pytest.raises(InputError, match=words):
            write_report([(subject, number)], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_retrained_equation_counts_the_rows_of_a_test_file(study):
    extra = study.dataset.take(np.arange(10))
    study = replace(study, test_files=(ExternalTable("new.csv", None, replace(extra, y=extra.y + 4)),))
    card = study.card("2")
    card = replace(card, tests={}, final=fit_dataset(all_rows(study), card.recipe, 7))
    values = np.vstack([FRAME.to_numpy(), FRAME.to_numpy()[:10] + np.array([0, 0, 4])])
    expected = np.linalg.lstsq(np.column_stack([np.ones(90), values[:, :2]]), values[:, 2])[0]
    document = compose(replace(study, cards=(card,)), card)
    table = next(grid for grid in of_kind(document, Grid) if grid.rows[0][0] == "Term")
    assert [float(row[1]) for row in table.rows[1:]] == pytest.approx(expected, rel=1e-3)
    assert any("87 degrees of freedom" in paragraph.text for paragraph in of_kind(document, Paragraph))


def test_the_comparison_keeps_its_columns_and_the_methods_give_automatic_values():
    frame = FRAME.assign(产率=np.where(FRAME["产率"] > 0, "high", "low"))
    with Session(frame, "产率", test=0.25, jobs=1) as session:
        number = session.train("pls").index[0]
        session.tune("fine-tree", {"max_splits": [1, 2]})
        session.test()
        document = compose(session.study, session.study.card(number))
    headings = [text for grid in of_kind(document, Grid) if grid.marked for text in grid.rows[0]]
    assert {"AUC", "F1", "Accuracy (test)", "Accuracy (uncorrected)", "Training time"} <= set(headings)
    assert "Number of components: 2 (auto)" in document.blocks[-1].text


def test_a_pdf_breaks_no_number(qapp, tmp_path):
    cells = [["Term", *"abcdef"], *([f"a long name for a term {'x ' * n}", *["-4.453e-05"] * 6] for n in range(40))]
    lines = [Paragraph("word " * 15 + "i" * n + " -4.453e-05") for n in range(60)]
    report = Report("Numbers", (Grid(cells), *lines))
    writer = QPdfWriter(str(tmp_path / "a.pdf"))
    writer.setResolution(96)
    text, found = _lay_out(report, writer, QSizeF(640, 950)), 0
    assert text.pageCount() > 1
    for block in map(text.findBlockByNumber, range(text.blockCount())):
        for line in map(block.layout().lineAt, range(block.layout().lineCount())):
            found += block.text()[line.textStart() :][: line.textLength()].count("-4.453e-05")
    assert found == 6 * 40 + 60
