"""What the bounds and the conditions in pyproject.toml are there for."""

import sys

import pytest

import learnerapp
from learnerapp.common.errors import FileError
from learnerapp.data.io.read import read_table
from learnerapp.data.samples import SAMPLES
from learnerapp.export.tables import write_table


def test_numbers_with_many_leading_zeros_are_read_exactly(tmp_path):
    """pandas before 3.1 reads them as 0."""
    cells = ["0.000000000000000000001234", "0.00000000000000000123", "0.1234567890123456789"]
    (tmp_path / "a.csv").write_text("a,b\n" + "".join(f"{cell},{row}\n" for row, cell in enumerate(cells)))
    assert learnerapp.tidy(tmp_path / "a.csv")["a"].tolist() == [float(cell) for cell in cells]


def test_matlab_files_say_what_they_need_where_it_is_not_installed(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matio", None)
    (tmp_path / "a.mat").write_text("MATLAB")
    with pytest.raises(FileError, match="need the library mat-io"):
        read_table(tmp_path / "a.mat")
    with pytest.raises(FileError, match="need the library mat-io"):
        write_table(read_table(SAMPLES[0].path).table, tmp_path / "a.mat")
