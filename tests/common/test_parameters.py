import pickle

import pytest

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import replacing
from learnerapp.common.messages import message
from learnerapp.common.parameters import Choice, Parameter, Shape, complete, resolve

COUNT = Parameter("count", "Count", "", "integer", 3, low=1, high=10)
SCALE = Parameter("kernel_scale", "Scale", "", "number", None, low=0.001, automatic=lambda shape: shape.features**0.5)
KIND = Parameter("kind", "Kind", "", "choice", "a", choices=(Choice("a", "First"), Choice("b", "Second")))
SWITCH = Parameter("switch", "Switch", "", "switch", False)


@pytest.mark.parametrize(
    ("parameter", "given", "expected"),
    [
        (COUNT, " ５ ", 5),
        (COUNT, 4.0, 4),
        (SCALE, "1e-2", 0.01),
        (SCALE, "Auto", None),
        (SCALE, 2, 2.0),
        (KIND, "second", "b"),
        (SWITCH, "Yes", True),
        (SWITCH, False, False),
    ],
)
def test_values_are_read_as_users_type_them(parameter, given, expected):
    parsed = parameter.parse(given)
    assert parsed == expected
    assert type(parsed) is type(expected)


@pytest.mark.parametrize(
    ("parameter", "given"),
    [
        (COUNT, 2.5),
        (COUNT, 11),
        (COUNT, None),
        (COUNT, True),
        (SCALE, "nan"),
        (SCALE, "inf"),
        (SCALE, "1,5"),
        (KIND, "c"),
    ],
)
def test_a_bad_value_is_refused_with_the_settings_name(parameter, given):
    with pytest.raises(InputError, match=parameter.label):
        parameter.parse(given)


def test_settings_are_completed_and_automatic_values_worked_out():
    settings = complete([COUNT, SCALE], {"count": "7"})
    assert resolve([COUNT, SCALE], settings, Shape(100, 16)) == {"count": 7, "kernel_scale": 4.0}
    with pytest.raises(InputError, match="count, kernel_scale"):
        complete([COUNT, SCALE], {"box": 1})


def test_a_template_only_ever_substitutes_plain_names():
    assert str(message("id", "{a} {a.__class__} {b}", a="{b}", b=0.123456789)) == "{b} {a.__class__} 0.123457"


def test_errors_keep_their_type_and_text_between_processes():
    error = pickle.loads(pickle.dumps(FileError("id", "No {name}.", name="x")))
    assert (type(error), str(error)) == (FileError, "No x.")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "结果 1.csv"
    path.write_text("old")
    with pytest.raises(FileError, match="No space"), replacing(path) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_range_without_an_end_is_not_called_inf():
    with pytest.raises(InputError, match="from 0 to ∞"):
        Parameter("size", "Size", "", "number", 1, 0).parse("-1")
