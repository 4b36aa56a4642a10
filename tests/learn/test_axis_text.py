import pytest

from learnerapp.common.errors import InputError
from learnerapp.common.parameters import Parameter
from learnerapp.learn.axis_text import parse_axis

COUNT = Parameter("count", "Count", "", "integer", 1, 1, 1000)
SHARE = Parameter("share", "Share", "", "number", 0.5, 0, 1)


@pytest.mark.parametrize(
    ("parameter", "text", "as_matlab", "values"),
    [
        (COUNT, "10:20:100", True, (10, 30, 50, 70, 90)),
        (COUNT, "[1, 5 : 5 : 15]", True, (1, 5, 10, 15)),
        (COUNT, "１：３", True, (1, 2, 3)),
        (COUNT, "1:100:3:log", True, (1, 10, 100)),
        (COUNT, "10:20:100:step", False, (10, 30, 50, 70, 90)),
        (COUNT, "10:20:100:lin", False, tuple(range(10, 21))),
        (COUNT, "1:9:3", False, (1, 5, 9)),
        (COUNT, "10:5:20", False, (10, 15, 20)),
        (SHARE, "0.1:0.1:0.3", False, (0.1, 0.2, 0.3)),
        (SHARE, "0:1:3", False, (0, 0.5, 1)),
    ],
)
def test_ranges(parameter, text, as_matlab, values):
    assert parse_axis(parameter, text, as_matlab).values == values


def test_a_range_with_both_readings_is_refused_with_a_spelling_for_each():
    with pytest.raises(InputError, match=r"10:20:100:step for 10, 30, 50, 70, 90.*10:20:100:lin for 100 points"):
        parse_axis(COUNT, "10:20:100")


@pytest.mark.parametrize("text", ["1:0:5", "5:1:2", "1:x:5", "1:2:3:4", "1:nan:3", "1:1e-999999:2", "1:inf"])
def test_steps_that_lead_nowhere_are_refused(text):
    with pytest.raises(InputError, match="is no range"):
        parse_axis(COUNT, text, as_matlab=True)
