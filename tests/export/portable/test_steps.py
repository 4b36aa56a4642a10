"""Exported models do a table's steps as the app does, or say that they cannot."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from learnerapp.api.inputs import as_source, choose_columns
from learnerapp.common.errors import InputError
from learnerapp.data.formulas.functions import FUNCTIONS
from learnerapp.data.steps.base import Effect
from learnerapp.data.steps.catalogue import STEPS
from learnerapp.export.model_formats import write_model
from learnerapp.export.portable import formulas
from learnerapp.export.portable.program import program_of
from learnerapp.export.portable.steps import made
from learnerapp.study.new import examined_studies
from tests.export.portable.running import Case, check_in_octave, check_in_onnx, model_of, needs_octave


def batches(rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.integers(-30, 60, rows) / 10,
            "b": random.integers(-3, 4, rows).astype(float),
            "水": random.uniform(1, 9, rows).round(3),
            "dose": random.choice([1.0, 10, 100, 1000], rows),
            "day": pd.Timestamp("1899-12-25") + pd.to_timedelta(random.integers(0, 1_300_000, rows), "h"),
            "grade": random.choice(["low", "mid", "高's"], rows),
            "flag": random.choice(["True", "False"], rows),
            "lot": pd.Categorical(random.choice(["5", "20"], rows)),
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.08)
    return frame.assign(y=random.normal(size=rows))


def new_batches():
    frame = batches(80, 1).drop(columns="y").astype({"lot": object})
    frame.loc[[0, 1, 2], "水"] = -999, 9999, np.inf
    frame.loc[[3, 4, 5], "a"] = 0.3, 2.675, -999
    frame.loc[[3, 4], ["grade", "lot", "dose"]] = [["unheard of", "7", 7], ["LOW", "5", 1000]]
    frame.loc[[6, 7, 8], "day"] = pd.to_datetime(["2000-02-29", "1900-03-01", "2023-12-31"])
    return frame


def trained(steps, predictors, table=None):
    table = batches(90, 0) if table is None else table
    found = as_source(table, steps).examine(lambda own: choose_columns(own, "y", None, predictors), checked=False)
    return model_of(examined_studies(found)[0], "ridge")


def formula(text, name="f"):
    return {"step": "formula", "name": name, "formula": text}


def of_formulas(*texts):
    steps = [formula(text, f"f{place}") for place, text in enumerate(texts)]
    return steps, [step["name"] for step in steps]


def recode(column, changes):
    return {"step": "recode", "columns": [column], "map": changes}


def retype(column, type):
    return {"step": "retype", "columns": [column], "type": type}


RECIPES = {
    "arithmetic": of_formulas(
        "[a]/[b] - 2*[水]%", "-([a]^[b]) + POWER([水], [a]/9)", "[b]^0.5", "[a]^0+[b]", "PI()*[a]"
    ),
    "functions": of_formulas(
        *(f"{name}([a])" for name in ("LN", "LOG2", "EXP", "SQRT", "ABS", "INT", "SIN", "COS", "TAN", "ROUND")),
        *("INT(LOG10([dose]))", "ROUND([a]*[水], [b])", "ROUND([a], 2)", "MOD([a], [b])", "MOD([a], 0.1)"),
    ),
    "runs": of_formulas(*(f"{name}([a]:[水], 2)" for name in ("SUM", "AVERAGE", "MIN", "MAX", "STDEV", "COUNT"))),
    "conditions": of_formulas(
        *(f"[a] + 0.2 {sign} [b]/10" for sign in ("=", "<>", "<", "<=", ">", ">=")),
        *("AND([a]>0, [b])", "OR([a]>0, [flag])", "NOT([b])", "ISBLANK([grade])", '[a]=""', "[flag]=TRUE"),
        *('IF([a]>1, [b], "")', "IF([b], [a])", '[grade]="low"', '[grade]<>"高\'s"', '[grade]="unheard of"'),
        *("IF([水]=-999, 0, [水])", '[a]>"2"', '[grade]=""'),
    ),
    "labels": of_formulas(
        'IF([a]>2, "big", IF([a]>0, "small", ""))', 'IF([b]>0, [grade], "none of it")', 'IF([a]>2, "top", [b])'
    ),
    "dates": of_formulas(
        *(f"{name}([day])" for name in ("YEAR", "MONTH", "DAY", "HOUR", "WEEKDAY")),
        *(
            "WEEKDAY([day], [b])",
            '[day]-"1950-01-01"',
            '[day]>"1960-06-01"',
            "MONTH([day]+40)",
            "MAX([day], [day]+[b])",
        ),
    ),
    "a column overwritten and renamed": (
        [formula("[a]*2", "a"), {"step": "rename", "map": {"a": "b", "b": "a"}}, {"step": "filter", "keep": "[水]>2"}],
        ["a", "b", "水"],
    ),
    "recoding": (
        [recode("grade", {"low": "mid", "mid": "低", "": "none given"}), recode("b", {"-3": None, "1": "2", "2": "1"})],
        ["grade", "b"],
    ),
    "words to numbers and back": (
        [recode("grade", {"low": "1", "mid": "2", "高's": "4"}), recode("dose", {"1": "least"}), formula("[grade]^2")],
        ["grade", "dose", "f"],
    ),
    "gaps": (
        [
            {"step": "blanks", "columns": ["a", "flag"], "means": "0"},
            {"step": "fill_down", "columns": ["b", "grade"]},
            {"step": "not_detected", "columns": ["水"]},
        ],
        ["a", "flag", "b", "grade", "水"],
    ),
    "types": (
        [formula("[b]*2"), retype("b", "category"), retype("dose", "category"), formula("[lot]*3", "g")],
        ["b", "f", "dose", "g", "lot"],
    ),
}


@cache
def cases():
    found = {name: Case(trained(*recipe), new_batches()) for name, recipe in RECIPES.items()}
    shares = batches(90, 0).assign(a=[f"{share}%" for share in range(5, 95)])
    typed = new_batches().assign(a=np.resize([0.3, 30, 500, 1.5], 80))
    return found | {"percentages": Case(trained([formula("[a]*[b]")], ["a", "f"], shares), typed)}


def test_in_onnx_runtime(subtests, tmp_path):
    check_in_onnx(cases(), subtests, tmp_path)


@needs_octave
def test_in_octave(subtests, tmp_path):
    check_in_octave(cases(), subtests, tmp_path)


def test_a_column_is_asked_for_in_the_type_that_its_steps_need():
    kinds = {own.name: own.kind for own in cases()["types"].inputs}
    assert kinds == {"b": "number", "dose": "category", "lot": "number"}


def test_every_step_and_function_is_described_or_refused():
    by_row = {Effect.COLUMNS, Effect.REPAIR}
    others = {id: kind for id, kind in STEPS.items() if kind not in made.registry}
    # What a join makes is an input, as is what comes of combining rows.
    assert [id for id, kind in others.items() if kind.effect.fget(None) in by_row] == ["join"]
    assert {*formulas.FUNCTIONS, *formulas.TEXT_FUNCTIONS, "IF"} == FUNCTIONS.keys()


@pytest.mark.parametrize(
    ("text", "part"),
    [("LEN([grade])", "LEN"), ("[grade] & [flag]", "&"), ("[grade] = [flag]", "="), ('[grade] < "m"', "<")],
)
def test_work_on_characters_is_refused_by_name(text, part, tmp_path):
    with pytest.raises(InputError) as refusal:
        write_model(trained([formula(text)], ["f", "a"]), tmp_path / "a.onnx")
    assert f"“f = {text}”" in str(refusal.value) and f"“{part}”" in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


def test_joined_and_summed_columns_are_inputs():
    prices = pd.DataFrame({"grade": ["low", "mid", "高's"], "price": [1.5, 2, 7]})
    steps = [formula("[a]+[b]"), {"step": "join", "file": prices, "on": ["grade"]}, formula("[price]*[a]", "cost")]
    program = program_of(trained(steps, ["f", "cost"]))
    assert [own.name for own in program.inputs] == ["a", "b", "cost"]
    assert str(*program.notices).endswith("as they are after the steps: cost.")


def test_steps_that_read_texts_among_numbers_are_named():
    assert "in 水: 0.5" in str(*program_of(cases()["gaps"].model).notices)
