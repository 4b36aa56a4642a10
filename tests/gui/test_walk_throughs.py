"""The manual's examples can be followed click by click, and what they say of the results is so."""

import docx
import make_samples
import pandas as pd
import pytest
from stamp_manual import MANUAL
from walk_throughs import PAGES, Reader

from learnerapp.data.io.frames import to_frame
from learnerapp.data.io.read import read_table
from learnerapp.data.samples import WALK_THROUGHS
from learnerapp.gui.dialogs.manual import Manual
from learnerapp.gui.dialogs.new_session import NewSessionDialog


@pytest.fixture
def follow(robot, drafts, tmp_path):
    """Follows a page, with only the models that it names."""

    def run(page, *models):
        drafts(*models)
        pictures = []
        PAGES[page](Reader(robot, tmp_path, lambda name, widget: pictures.append(f"en-{page}-{name}.png")))
        assert sorted(pictures) == sorted(path.name for path in MANUAL.glob(f"images/en-{page}-*"))
        return robot.context.study, robot.context.session.card

    return run


def test_the_tutorial(follow, tmp_path):
    _study, card = follow("tutorial", "coarse-tree")
    assert card.final and len(pd.read_csv(tmp_path / "predictions.csv")) == 150


def test_the_contest_problem(follow, tmp_path):
    study, card = follow("contest", "logistic-regression")
    invoices = pd.read_excel(WALK_THROUGHS[0].path, "Invoices", header=1, engine="openpyxl").query("Status == 'Valid'")
    assert list(study.table.column("Amount_sum").values) == list(invoices.groupby("Firm")["Amount"].sum())
    assert "Growth" in study.dataset.names and len(study.dataset) == 120
    assert card.score("accuracy") > study.cards[0].score("accuracy") + 0.1
    assert "Amount_sum" in [study.dataset.names[index] for index in study.rankings[0].order[:2]]
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 30 and (tmp_path / "report.docx").exists()


def test_the_diagnostic_model(follow, tmp_path):
    study, card = follow("diagnosis", "logistic-regression")
    assert "Patient ID" not in study.dataset.names and len(study.dataset) == 500
    assert study.dataset.classes[study.positive] == "Malignant" and len(study.test_sets[0].rows) == 150
    assert card.score("recall") == pytest.approx(0.9, abs=0.03) and card.tests["test"].values["auc"] > 0.75
    text = docx.Document(tmp_path / "report.docx").element.xml.lower()
    assert [words for words in ("nomogram", "odds ratio", "calibration of the") if words not in text] == []


def test_the_spectral_calibration(follow, tmp_path):
    study, card = follow("spectra", "pls")
    assert study.setup.groups.column == "Sample"
    assert card.search and card.score("rmse") < 0.25
    predictions = pd.read_csv(tmp_path / "predictions.csv")
    assert len(predictions) == 10 and "lower_Protein (%)" in predictions


def test_a_sample_opens_with_its_page(robot):
    robot.click(robot.window.central.start_page.samples["diagnosis"])
    assert robot.find(Manual).page.toPlainText().startswith("A diagnostic model")
    robot.click(robot.find(NewSessionDialog).cancel)


@pytest.mark.parametrize("sample", WALK_THROUGHS, ids=lambda sample: sample.id)
def test_a_sample_is_what_its_script_makes(sample, tmp_path):
    make_samples.write(make_samples.MAKERS[sample.id](), made := tmp_path / sample.path.name)
    pd.testing.assert_frame_equal(*(to_frame(read_table(path).table) for path in (made, sample.path)))
