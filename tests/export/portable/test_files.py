"""What callers of an exported model meet: its inputs and outputs, its files, and its errors."""

import json
import re

import numpy as np
import pytest
from scipy.io import savemat

from learnerapp.api.model import Model
from learnerapp.common.errors import InputError
from learnerapp.export.matlab_names import RESERVED, callable_file
from learnerapp.export.model_formats import write_model
from learnerapp.storage.files import load_model
from tests.export.fitted import study_of, trial_plots
from tests.export.portable.running import Case, literal, model_of, needs_octave, octave, onnx_session
from tests.storage.saved import RELEASES

NAMES = {"Mass": "v0", "温度 (°C)": "温度'); error('ran'); %", "Site": "scores"}
FRAME = trial_plots().rename(columns=NAMES).replace({"scores": {"North": "x\nerror('ran')\n%{"}})
PREDICTORS = (*NAMES.values(), "Sown")


@pytest.fixture(scope="module")
def forest():
    return model_of(study_of(FRAME, "Grade", PREDICTORS), "random-forest", learners=150)


def test_the_onnx_model_has_an_input_for_each_predictor_and_takes_any_number_of_rows(forest, subtests, tmp_path):
    session = onnx_session(forest, tmp_path / "a.onnx")
    described = [(each.name, each.type, each.shape) for each in (*session.get_inputs(), *session.get_outputs())]
    number, text = "tensor(double)", "tensor(string)"
    assert described == [
        *((name, text if name == "scores" else number, ["N"]) for name in PREDICTORS),
        ("predicted_Grade", text, ["N"]),
        ("scores_2", number, ["N", 3]),
    ]
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == {"Grade": ["A", "B's", "丙"]}
    for rows in (1, 1000):
        case = Case(forest, FRAME.sample(rows, replace=True, random_state=0))
        predicted, scores = session.run(None, dict(case.columns()))
        case.check([predicted], [scores])
    assert session.run(None, {name: column[:0] for name, column in case.columns()})[1].shape == (0, 3)


@needs_octave
def test_the_function_takes_tables_structs_matrices_and_cells_and_names_bad_input(forest, tmp_path):
    dosed = trial_plots().assign(Dose=lambda frame: frame["Dose"].cat.rename_categories({"true": "2.5"}))
    plain = model_of(study_of(dosed, "Yield", ["Mass", "Dose"]), "linear")
    Model(forest).export(tmp_path / "model.m")
    for name in ("predict", "stale"):
        write_model(plain, tmp_path / f"{name}.m")
    (tmp_path / "stale.mat").write_bytes((tmp_path / "model.mat").read_bytes())
    script = f"""
        show = @(values) disp(sprintf('%.12g ', values));
        names = {{{", ".join(map(literal, PREDICTORS))}}};
        columns = {{[450; NaN], {{'18.5'; []}}, {{' 西 & 50% '; ''}}, {{'2023-03-01'; '2023-09-01 12:00'}}}};
        [~, scores] = model(table(fliplr(columns), fliplr(names), {{}})); show(scores');
        headings = cellfun(@(name) ['Original column heading: ''' name ''''], names, 'UniformOutput', false);
        [~, scores] = model(table(columns, {{'a', 'b', 'c', 'd'}}, headings)); show(scores');
        row = {{int16(450), single(18.5), '西 & 50%', 19417}};
        [yfit, scores] = model(row); show(scores);
        row{{4}} = datenum(2023, 3, 1);
        [~, scores] = model(repmat(row, 1000, 1)); show(scores(end, :));
        show(size(model(cell(0, 4))));
        show(predict([480 7; 510 2.5]));
        show(predict(struct('mass', [480; 510], 'Dose', ['007'; '2.5'], 'more', [1; 2])));
        predict({{480, 'new'}}); disp(lastwarn());
        calls = {{@() predict([1 2 3]), @() predict(struct('Mass', 1)), @() predict({{'1,5', '0'}})}};
        for call = [calls, {{@() stale([1 2])}}]
          try call{{1}}(); catch failure, disp(failure.message); end
        end
    """
    lines = octave(script, tmp_path).splitlines()
    numbers = [np.array(line.split(), float) for line in lines[:7]]
    rows = FRAME[list(PREDICTORS)][:2].astype(object)
    rows.iloc[:] = [[450, 18.5, "西 & 50%", "2023-03-01"], [None, None, None, "2023-09-01 12:00"]]
    scores = Model(forest).predict(rows).filter(like="score_").to_numpy()
    yields = Model(plain).predict(dosed[:2].assign(Mass=[480, 510], Dose=["007", "2.5"]))["predicted_Yield"]
    for found, wanted in zip(numbers, [scores, scores, scores[0], scores[0], [0, 1], yields, yields], strict=True):
        np.testing.assert_allclose(found, np.ravel(wanted), atol=1e-9)
    assert lines[7:11] == [
        "“Dose” is “new”, which no training row has.",
        "T must be a table, or a matrix or cell array whose columns are, in this order: Mass, Dose.",
        "The table has no column named “Dose”.",
        "“Mass” needs a number in each row, not “1,5”.",
    ]
    assert "belongs to another model" in lines[11]


def test_users_text_is_only_in_comments_and_no_file_can_hide_a_function_that_is_called(forest, tmp_path):
    write_model(forest, tmp_path / "a.m")
    lines = (tmp_path / "a.m").read_text("utf-8").splitlines()
    assert any("x\\nerror('ran')" in line for line in lines)
    code = "\n".join(line for line in lines[1:] if not line.lstrip().startswith("%"))
    assert code.isascii() and "'ran'" not in code
    code = re.sub(r"(?<![\w)\]])'[^'\n]*'", "", code)
    variables = {"T", "x", "list", "bytes", "yes", *re.findall(r"(\w+) = ", code)}
    assert set(re.findall(r"(?<![.\w])([A-Za-z]\w*)\(", code)) - variables <= RESERVED


@pytest.mark.parametrize(
    ("name", "better"),
    [("my model.m", "my_model.m"), ("模型.m", "model.m"), ("2nd.m", "model_2nd.m"), ("exp.m", "model_exp.m")],
)
def test_a_name_that_matlab_cannot_call_is_refused(forest, name, better, tmp_path):
    with pytest.raises(InputError, match=f"as in {better}"):
        write_model(forest, tmp_path / name)
    assert callable_file(tmp_path / better) == tmp_path / better and list(tmp_path.iterdir()) == []


def test_the_numbers_replace_their_own_file_and_no_other(forest, tmp_path):
    savemat(tmp_path / "data.mat", {"X": np.eye(2)})
    before = (tmp_path / "data.mat").read_bytes()
    with pytest.raises(InputError, match=r"data\.mat, which holds other data"):
        write_model(forest, tmp_path / "data.m")
    assert (tmp_path / "data.mat").read_bytes() == before
    assert write_model(forest, tmp_path / "a.m") == write_model(forest, tmp_path / "a.m") == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.m", "a.mat", "data.mat"]


def test_the_first_releases_models_export(tmp_path):
    paths = sorted(RELEASES[0].glob("*.lmodel"))
    for model in map(load_model, paths):
        assert onnx_session(model, tmp_path / "a.onnx").get_outputs()[0].name == f"predicted_{model.response.name}"
    assert len(paths) > 10
