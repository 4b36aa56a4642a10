import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

import learnerapp
from learnerapp.common.errors import FileError, InputError
from learnerapp.data.io.matfiles import save_variables
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.io.read import read_table
from tests.data.tables import shown

X = np.array([[1.5, 2], [3, np.nan], [5, 6]])
COLUMNS = {"Column1": ["1.5", "3", "5"], "Column2": ["2", "", "6"]}
LABELS = np.array(["a", "bb", "a"], dtype=object)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"X": X}, COLUMNS),
        ({"X": sparse.csc_array(X), "n": 3}, COLUMNS),
        ({"meas": X, "species": LABELS}, COLUMNS | {"species": ["a", "bb", "a"]}),
        ({"X": X, "y": [1, 2, 1], "weights": [3, 3, 4]}, COLUMNS | {"y": ["1", "2", "1"]}),
        ({"X": X.T, "y": np.array(["a ", "bb", "a "])}, COLUMNS | {"y": ["a", "bb", "a"]}),
        ({"s": {"X": X, "y": [1, 2, 1]}}, COLUMNS | {"s.y": ["1", "2", "1"]}),
        ({"y": [1, 2], "p": [3, 4], "q": [5, 6]}, {"p": ["3", "4"], "q": ["5", "6"], "y": ["1", "2"]}),
        ({"C": np.array([["x", "c"], [1.5, "a"], [2, "b"]], dtype=object)}, {"x": ["1.5", "2"], "c": ["a", "b"]}),
    ],
)
def test_matrices_vectors_and_cell_arrays(tmp_path, variables, expected):
    savemat(tmp_path / "a.mat", variables)
    assert shown(read_table(tmp_path / "a.mat").table) == expected


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_tables(tmp_path, version):
    frame = pd.DataFrame(
        {
            "x": [1.5, np.nan],
            "c": pd.Categorical(["合格", None]),
            "s": ["p", "q"],
            "d": pd.to_datetime(["2024-01-31"] * 2),
        }
    )
    save_variables(tmp_path / "a.mat", {"T": frame, "X": X}, version)
    reading = read_table(tmp_path / "a.mat")
    assert shown(reading.table) == {"x": ["1.5", ""], "c": ["合格", ""], "s": ["p", "q"], "d": ["2024-01-31"] * 2}
    assert (reading.options.variable, reading.variables) == ("T", ("T", "X"))
    assert shown(read_table(tmp_path / "a.mat", ReadOptions(variable="X")).table) == COLUMNS


def test_choosing_the_response_variable(tmp_path):
    path = tmp_path / "a.mat"
    savemat(path, {"X": X, "y": [1, 2, 1], "z": [7, 8, 9], "long": [1, 2, 3, 4]})
    assert read_table(path, ReadOptions(response_variable="z")).table.names[-1] == "z"
    assert shown(read_table(path, ReadOptions(response_variable="")).table) == COLUMNS
    with pytest.raises(InputError, match="each of the 3 rows"):
        read_table(path, ReadOptions(response_variable="long"))
    with pytest.raises(InputError, match="X, y, z"):
        read_table(path, ReadOptions(variable="W"))


@pytest.mark.parametrize("length", [10, 140, 200])
def test_a_file_that_was_cut_short(tmp_path, length):
    path = tmp_path / "a.mat"
    savemat(path, {"X": X})
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(FileError, match="cut short"):
        read_table(path)


def test_a_variable_of_no_known_class(tmp_path):
    savemat(path := tmp_path / "a.mat", {"X": X})
    whole = path.read_bytes()
    path.write_bytes(whole[:144] + b"\x63" + whole[145:])
    with pytest.raises(FileError, match="damaged"):
        read_table(path)


@pytest.mark.parametrize("by_columns", [False, True])
def test_a_one_hot_matrix_is_the_response(tmp_path, by_columns):
    classes = np.arange(24) * 7 % 4
    variables = {"inputs": np.random.default_rng(0).random((24, 2)), "marks": np.eye(4)[classes]}
    savemat(tmp_path / "a.mat", {name: each.T if by_columns else each for name, each in variables.items()})
    table = learnerapp.tidy(tmp_path / "a.mat")
    assert table.columns.tolist() == ["Column1", "Column2", "marks"]
    assert table["marks"].tolist() == [str(number + 1) for number in classes]
