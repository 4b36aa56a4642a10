import math
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnerapp import LearnerError, tidy
from learnerapp.api.inputs import as_table
from learnerapp.data.formulas.functions import FUNCTIONS
from learnerapp.data.formulas.syntax import quoted
from tests.data.steps.running import tidied

FRAME = pd.DataFrame(
    {
        "a": [1.5, -2, np.nan],
        "b": [2.0, 0, 4],
        "c [mg/L]": [10.0, 20, 30],
        "孕周（周）": ["11w+6", "13w", None],
        "day": pd.to_datetime(["2024-02-29 13:00", "1969-12-31 00:00", None]),
        "ok": [True, False, True],
    }
)
TABLE = as_table(FRAME)


def values(formula, frame=FRAME):
    found = tidy(frame, [{"step": "formula", "name": "out", "formula": formula}]).out
    return [None if pd.isna(value) else value for value in found]


CASES = {
    "=[a] + [B] * 2 ^ 2": [9.5, -2, None],
    "[a] / [b]": [0.75, None, None],
    "2 ^ 3 ^ 2 - 2 ^ -1 + 50%": [64] * 3,
    "[a] ^ 0": [1, 1, None],
    "[c [mg/L]] - -[b]": [12, 20, 34],
    "（【a】＋１）×２": [5, -2, None],
    "ln([b]) + Log10(100) + LOG2(8) + EXP(0) + SQRT(4) + ABS(-1)": [math.log(2) + 9, None, math.log(4) + 9],
    "SIN(PI() / 2) + COS(0) + TAN(0) + POWER(2, 3) + INT(-1.5) + MOD(-1, 3)": [10] * 3,
    "SUM([a]:[c [mg/L]])": [13.5, 18, 34],
    "AVERAGE([b]:[a], 6)": [9.5 / 3, 4 / 3, 5],
    'MIN([a], [b]) & "|" & MAX([a]:[b]) & COUNT([a]:[b])': ["1.5|22", "-2|02", "4|41"],
    "STDEV([a], [b])": [0.125**0.5, 2**0.5, None],
    'IF([a] > 0, "up", “down”)': ["up", "down", None],
    'IF([b] = 0, "", [b])': [2, None, 4],
    "IF(ISBLANK([a])，0；[a])": [1.5, -2, 0],
    "AND([a] > 0, [b] < 3)": [1, 0, 0],
    "OR([a] > 0, [b] ≤ 0)": [1, 1, None],
    "NOT([ok]) + ([ok] = TRUE) * 2": [2, 1, 2],
    "[a] <> 1.5": [0, 1, 1],
    '[孕周（周）] <> "13w"': [1, 0, 1],
    '[a] = ""': [0, 0, 1],
    "0.1 + 0.2 = 0.3": [1] * 3,
    "SUM(NUMBER([孕周（周）], 1), NUMBER([孕周（周）], 2) / 7)": [11 + 6 / 7, 13, None],
    'NUMBER("10-20 mg", 2) & NUMBER("约-5.5℃", 1) & NUMBER("03部位1") & NUMBER("1,200 kg", 1)': ["20-5.531200"] * 3,
    "LEFT([孕周（周）], 2) & RIGHT([孕周（周）]) & MID([孕周（周）], 3, 2)": ["116w+", "13ww", None],
    'LEFT([孕周（周）], 2) + LEN([孕周（周）]) + CONTAINS([孕周（周）], "+")': [17, 16, None],
    "YEAR([day]) & MONTH([day]) & DAY([day]) & HOUR([day])": ["202422913", "196912310", None],
    "WEEKDAY([day]) * 10 + WEEKDAY([day], 2)": [54, 43, None],
    '[day] > "2000-01-01"': [1, 0, None],
    'INT([day] - "1970-01-01")': [19782, -1, None],
    "YEAR([day] + 1)": [2024, 1970, None],
    "ROUND(2.675, 2) & ROUND(-2.5) & ROUND(1250, -2)": ["2.68-31300"] * 3,
}


@pytest.mark.parametrize("formula", CASES)
def test_formulas_give_what_is_worked_out_by_hand(formula):
    assert values(formula) == pytest.approx(CASES[formula])


def test_every_function_has_a_case():
    assert [name for name in FUNCTIONS if not any(f"{name}(" in formula.upper() for formula in CASES)] == []


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("1 + LOG([a])", "LN or LOG10. .At character 5"),
        ("-[a]^2", r"Write -\(x\^2\)"),
        ("[a] + [z]", "no column named “z”.*character 7"),
        ("a / b", r"as in \[a\]"),
        ("SQR([a])", "Choose from: SQRT"),
        ("ROUND()", r"ROUND\(x, n\)"),
        ("([a] + 1", "closing bracket"),
        ("[a + 1", "between . and ]"),
        ("[a] *", "ends too soon"),
        ("0 < [a] < 2", "AND"),
        ("[a]:[b] + 1", "only stand inside: SUM"),
        ("LEFT([孕周（周）], 3) * 7", "“11w” is a text.*NUMBER"),
        ("YEAR([a])", "A date is needed"),
        ("__import__('os').getcwd()", "no meaning"),
        ("(" * 31 + "1" + ")" * 31, "30 deep"),
        ("1+" * 2000 + "1", "4000 characters"),
    ],
)
def test_a_bad_formula_is_refused_with_its_place(formula, said):
    with pytest.raises(LearnerError, match=said):
        values(formula)


def test_the_longest_and_the_deepest_formulas_work():
    assert values("1+" * 1999 + "1") == [2000] * 3
    assert values("1+2*-ABS(" * 30 + "0" + ")" * 30) == [-1] * 3


NUMBERS = st.sampled_from([("[a]", 1.5), ("[b]", 2.0), ("3", 3.0), ("0.25", 0.25)])
OPERATORS = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__}


def joined(parts):
    (left, first), sign, (right, second) = parts
    return f"({left} {sign} {right})", OPERATORS[sign](first, second)


@given(
    st.recursive(
        NUMBERS, lambda part: st.tuples(part, st.sampled_from(list(OPERATORS)), part).map(joined), max_leaves=12
    )
)
def test_brackets_give_what_python_does(case):
    assert values(case[0])[0] == case[1]


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 9)), max_size=12))
def test_precedence_is_pythons(parts):
    formula = "7" + "".join(f"{sign}{number}" for sign, number in parts)
    assert values(formula)[0] == pytest.approx(eval(formula))


@given(st.decimals(-1000, 1000, places=3), st.integers(-2, 2))
def test_round_is_that_of_decimals(number, digits):
    assert values(f"ROUND({number}, {digits})")[0] == float(
        number.quantize(Decimal(10) ** -digits if digits >= 0 else Decimal(f"1E{-digits}"), ROUND_HALF_UP)
    )


@given(
    st.text(st.sampled_from('ab []\\］【】"（'), min_size=1, max_size=6).filter(
        lambda name: name == " ".join(name.split())
    )
)
def test_any_name_can_be_written(name):
    assert values(f"{quoted(name)} + {quoted(name)}", pd.DataFrame({name: [2.5]})) == [5]


PIECES = st.sampled_from([*map(quoted, FRAME.columns), '"x"', '""', "1e308", "0", "-1", "TRUE", "[a]:[day]"])


def called(part):
    function = st.tuples(st.sampled_from(list(FUNCTIONS)), st.lists(part, min_size=1, max_size=3))
    operator = st.tuples(part, st.sampled_from([*"+-*/^&<=", "<>"]), part)
    return function.map(lambda c: f"{c[0]}({', '.join(c[1])})") | operator.map(lambda parts: f"({''.join(parts)})")


@given(st.lists(st.recursive(PIECES, called, max_leaves=5) | st.text(max_size=8), min_size=25, max_size=25))
def test_any_formula_is_refused_or_gives_each_row_what_it_gives_that_row_alone(formulas):
    for formula in formulas:
        steps = [{"step": "formula", "name": "out", "formula": formula}]
        with suppress(LearnerError):
            whole = tidied(TABLE, steps).table.column("out")
            assert not np.isinf(whole.values).any()
            for row in range(len(TABLE)):
                assert tidied(TABLE.take(np.array([row])), steps).table.column("out").text(0) == whole.text(row), (
                    formula
                )
