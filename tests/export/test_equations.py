"""The written equation and the Excel formulas predict what the model does."""

import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.data.io.frames import from_frame
from learnerapp.data.matching import align
from learnerapp.export.equations import can_describe
from learnerapp.export.workbook import write_workbook
from learnerapp.learn.models.catalogue import presets
from tests.export.fitted import described, fitted_card, study_of, trial_plots
from tests.export.spreadsheet import calculated

FRAME = trial_plots()
STUDIES = {response: study_of(FRAME, response) for response in ("Yield", "Sick", "Grade")}
NEW = trial_plots(25, seed=1).replace({"Site": {"North": "north pole"}})


def as_typed(value):
    """What a cell holds once the value has been typed into Excel."""
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return float((value - pd.Timestamp("1899-12-30")).days)
    return {"0": 0.0, "007": 7.0, "true": True}.get(value, value)


def workbook(study, card):
    with tempfile.TemporaryDirectory() as folder:
        write_workbook(described(study, card).excel, Path(folder, "a.xlsx"))
        return openpyxl.load_workbook(Path(folder, "a.xlsx")).active


def assert_excel_predicts(study, card, frame=NEW):
    headings, cells = ([cell.value for cell in row] for row in workbook(study, card).rows)
    formulas = [cell for cell in cells if str(cell).startswith("=")]
    inputs = frame[headings[: len(cells) - len(formulas)]].to_numpy(object)
    sheet = pd.DataFrame([calculated(map(as_typed, row), formulas) for row in inputs], columns=headings)
    dataset = study.dataset
    scores = card.fitted.score(align(from_frame(frame), dataset.predictors, dataset.response).x)
    if dataset.classes:
        chosen = [dataset.classes[int(index)] for index in study.decision(card).predict(scores)]
        assert sheet[f"predicted_{dataset.response.name}"].tolist() == chosen
    outputs = [f"score_{name}" for name in dataset.classes] or [f"predicted_{dataset.response.name}"]
    np.testing.assert_allclose(sheet[outputs].to_numpy(float), scores, rtol=1e-7, atol=1e-7)
    return headings


@pytest.mark.parametrize("response", STUDIES)
def test_every_preset_that_offers_a_description_has_one(response):
    study = STUDIES[response]
    offered = [preset.id for preset in presets(study.task) if can_describe(study.defaults.for_preset(preset.id))]
    assert {"linear-svm", "pls", "fine-tree"} <= set(offered)
    assert ("linear-discriminant" in offered) == (study.task is Task.CLASSIFICATION)
    for id in offered:
        card = fitted_card(study, id)
        if id.endswith("tree"):
            assert described(study, card).rules.startswith("If ")
        else:
            assert_excel_predicts(study, card)


def test_other_models_are_refused():
    card = fitted_card(STUDIES["Grade"], "linear-discriminant", boundary="quadratic")
    assert not can_describe(card.recipe)
    with pytest.raises(InputError, match="Only linear"):
        described(STUDIES["Grade"], card)


@pytest.mark.parametrize(
    "settings",
    [
        {"terms": "quadratic", "scaling": "range", "fill": "mean"},
        {"terms": "quadratic", "pca": "count"},
        {"terms": "interactions", "binning": "count"},
        {"binning": "width", "bins": 256, "pca": "variance"},
        {"select": "ftest", "top": 2, "scaling": "none"},
        {"transform": "power", "terms": "interactions", "log_response": True},
        {"transform": "power", "pca": "count", "drop_redundant": True},
        {"transform": "quantile", "binning": "width"},
    ],
    ids=str,
)
def test_excel_repeats_the_preparation(settings):
    assert_excel_predicts(STUDIES["Yield"], fitted_card(STUDIES["Yield"], "linear", **settings))


@pytest.mark.parametrize("preset", ["linear", "interactions-linear"])
def test_excel_marks_missing_numbers(preset):
    study = study_of(FRAME.assign(Mass=FRAME["Mass"].mask(FRAME.index % 4 == 0)), "Yield")
    card = fitted_card(study, preset)
    assert "[Mass = (empty)]" in described(study, card).text
    assert_excel_predicts(study, card)


def test_excel_knows_pooled_levels_and_labels_that_it_retypes():
    study = study_of(FRAME, "Yield", ("Mass", "Plot", "Dose"))
    card = fitted_card(study, "linear")
    assert card.fitted.preparation.encodings[0].width < len(study.dataset.predictors[1].levels)
    assert_excel_predicts(study, card, NEW.assign(Dose=NEW["Dose"].where(NEW.index > 3)))


def test_excel_follows_the_threshold_and_the_costs():
    assert_excel_predicts(STUDIES["Sick"], fitted_card(STUDIES["Sick"], "logistic-regression", threshold=0.2))
    costs = np.array([[0, 1, 1], [5, 0, 5], [1, 2, 0.0]])
    assert_excel_predicts(STUDIES["Grade"], fitted_card(STUDIES["Grade"], "linear-discriminant", costs))


def test_a_spectrum_is_summed_over_several_cells():
    spectra = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 400))).add_prefix("nm")
    study = study_of(spectra, "nm0", spectra.columns[1:])
    assert "Subtotal" in assert_excel_predicts(study, fitted_card(study, "pls"), spectra[:2])


def test_a_model_that_excel_cannot_hold_says_so_and_keeps_its_equation():
    frame = pd.DataFrame({"x": np.arange(600.0), "y": [f"class {row // 2}" for row in range(600)]})
    study = study_of(frame, "y", ["x"])
    description = described(study, fitted_card(study, "linear-discriminant"))
    assert description.text and not description.excel
    assert description.notices[-1].id == "too-large-for-formulas"


def test_the_text_has_enough_digits_for_a_year_and_its_square():
    years = np.arange(1990.0, 2025)
    frame = pd.DataFrame({"Year": years, "Output": np.sin(years / 7) + (years - 2000) ** 2 / 97})
    study = study_of(frame, "Output", ["Year"])
    card = fitted_card(study, "linear", terms="quadratic")
    text = described(study, card).text.removeprefix("Output =").replace("×", "*").replace("²", "**2")
    np.testing.assert_allclose(eval(f"({text})", {"Year": years}), card.fitted.score(years[:, None])[:, 0], atol=1e-3)


def test_a_known_equation_is_written_out():
    dose, arm = np.arange(12.0), np.arange(12) % 2
    frame = pd.DataFrame({"dose_%": dose * 1e6, "Arm": np.where(arm, "b&{c}", "a"), "y": 2 - 3 * dose + 0.5 * arm})
    study = study_of(frame, "y", ["dose_%", "Arm"])
    description = described(study, fitted_card(study, "linear"))
    assert description.text.startswith("y = 2\n    - 3e-06 × dose_%\n    + 0.5 × [Arm = b&{c}]\n")
    assert description.latex.splitlines() == [
        r"\begin{align*}",
        r"\text{y} &= 2 - 3 \times 10^{-6} \cdot \text{dose\_\%} + 0.5 \cdot \text{[Arm = b\&\{c\}]}",
        r"\end{align*}",
    ]
    assert any("[Arm = a]" in str(notice) for notice in description.notices)


def test_headings_and_labels_are_text_in_the_workbook():
    frame = FRAME.rename(columns={"Mass": "=1+1"}).assign(Age=pd.Categorical(["1-3", "4-6", "7-9"] * 50))
    study = study_of(frame, "Yield", ["=1+1", "Age", "Sown"])
    sheet = workbook(study, fitted_card(study, "linear"))
    headings, example = ({head.value: cell for head, cell in zip(sheet[1], row, strict=True)} for row in sheet.rows)
    assert headings["=1+1"].data_type == example["Age"].data_type == "s"
    assert (example["Age"].value, example["Sown"].value) == ("1-3", frame["Sown"][0])
    assert sheet.column_dimensions[example["Age"].column_letter].number_format == "@"


@pytest.mark.parametrize("name", ["850", "1e3", "2 h", "-5", ".5", "８５０", "a+b", "x - 1"])
def test_a_name_cannot_be_taken_for_a_number(name):
    dose = np.arange(30.0)
    study = study_of(pd.DataFrame({"x": dose, "y": 2 - 3 * dose}).rename(columns={"x": name}), "y", [name])
    description = described(study, fitted_card(study, "linear"))
    assert description.text == f"y = 2\n    - 3 × “{name}”"
    assert f"“{name}”" in description.latex
    assert described(study, fitted_card(study, "fine-tree")).rules.startswith(f"If “{name}” <")
