"""Writes this version's files, which every later one must open: python -m tests.storage.make_fixtures

It only ever writes a new folder. docs/development/file-formats.md says when to run it.
"""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from learnerapp.api.session import Session
from learnerapp.common.display_names import DisplayName
from learnerapp.common.messages import message
from learnerapp.common.version import VERSION
from learnerapp.data.io.frames import from_frame
from learnerapp.data.table import PackedSpellings
from learnerapp.learn.models.catalogue import presets
from learnerapp.storage.files import save_model, save_session
from learnerapp.storage.schema import fields_of, name_in_files
from learnerapp.storage.upgrades import FORMAT
from learnerapp.study.figures import COMBINED, FigureSpec, Presentation
from learnerapp.study.report_items import ReportItem
from learnerapp.study.study import Card, Status
from tests.learn.preprocessing.tables import absorbances
from tests.storage.saved import FIXTURES, FROZEN, LAYOUT, digest, model_of, observations, saved_records


def plants(rows, seed):
    random = np.random.default_rng(seed)
    kind = np.arange(rows) % 3
    length, width = (kind + random.normal(5, 0.6, rows)).round(2), random.normal(3, 1, rows).round(2)
    frame = pd.DataFrame(
        {
            "Length": length.astype(str),
            "宽度": width,
            "Site": random.choice(["North", "South", "西"], rows),
            "Sown": pd.Timestamp("2024-03-01") + pd.to_timedelta(random.integers(60, size=rows), "D"),
            "Species": np.array(["setosa", "山鸢尾", "virginica"])[kind],
            "Healthy": np.where(width + random.normal(0, 0.7, rows) > 3, "yes", "no"),
            "Yield": (2 * length + width + random.normal(0, 0.5, rows)).round(2),
        }
    )
    frame["Sown"] = frame["Sown"].dt.strftime("%m/%d/%Y")
    frame.loc[1, "Length"], frame.loc[2, "Site"] = "--", None
    return frame


def _session(response, data=None, **options):
    data = plants(36, 0) if data is None else data
    return Session(data, response, predictors=["Length", "宽度", "Site", "Sown"], jobs=1, **options)


def _three_classes():
    strangers = plants(9, 1).replace({"Site": {"North": "East"}, "Species": {"setosa": "unknown"}})
    with _session("Species", validation="kfold:2", test=strangers) as session:
        session.train("fine-tree,quadratic-discriminant,kernel-naive-bayes,linear-svm,cubic-svm")
        session.train("fine-knn", distance="mahalanobis")
        session.train("bagged-trees,subspace-discriminant,subspace-knn", learners=2)
        session.rank("relieff")
        session.rank("anova")
        session.set_options(predictors=["Site"])
        session.train("fine-tree")
        session.train("bagged-trees", learners=2)
        return _finished(session)


def _leave_one_out():
    with _session("Healthy", plants(12, 0), validation="loo", metric="auc") as session:
        session.train("baseline")
        session.tune("medium-knn", {"neighbors": [1, 3]}, nested=True)
        return _finished(session)


def _two_classes():
    with _session("Healthy", validation="repeated:2x2", test=0.2) as session:
        session.set_options(costs=[[0, 1], [3, 0]], binning="count", select="relieff", top=3)
        session.set_threshold(session.train("logistic-regression").index[0], 0.4)
        tuned = session.tune("medium-knn", {"neighbors": [1, 3]}, nested=True, time_limit=600)
        session.set_threshold(tuned, "sensitivity:0.8")
        return _finished(session)


def _regression():
    table = from_frame(plants(36, 0), "plants.csv")
    # Only tables of over a thousand rows come by packed spellings naturally.
    codes, texts = table.columns[0].spelled()
    packed = PackedSpellings("".join(texts), np.cumsum([0, *map(len, texts)]), codes)
    table = replace(table, columns=(replace(table.columns[0], spellings={}, packed=packed), *table.columns[1:]))
    with _session("Yield", table, validation="time:Sown") as session:
        session.set_options(pca="count", predictors=["Length", "宽度", "Site"])
        session.train("interactions-linear,matern-52-gpr,least-squares-kernel,narrow-neural-network,elastic-net")
        session.tune("ridge", {"lambda": "0.001:1:3:log"}, search="random", iterations=3)
        return _finished(session)


def _spectra():
    frame = absorbances(24, 12)
    frame.loc[3, "Heat"] = frame.loc[4, "854 nm"] = None
    with Session(frame, "Fat", validation="kfold:2", groups=np.arange(24) // 2, jobs=1) as session:
        session.train("pls", spectra="msc", transform="power", log_response=True, drop_redundant=True)
        session.train("fine-tree", spectra="snv-derivative1", transform="quantile", fill="knn", select="ftest", top=4)
        return _finished(session)


def _uneven_errors():
    """Enough rows for intervals that follow the prediction, and for clumps of rows."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Dose": random.uniform(1, 9, 130), "Heat": random.normal(size=130)}).round(2)
    frame["Yield"] = (frame["Dose"] + random.normal(0, frame["Dose"] ** 2 / 40)).round(2)
    with Session(frame, "Yield", validation="kfold:2", jobs=1) as session:
        session.train("linear")
        return _finished(session)


def _blends():
    frame = plants(48, 0).assign(Plot=[f"plot {n % 12}" for n in range(48)])
    with Session(frame, "Healthy", predictors=["Length", "宽度", "Plot"], validation="kfold:2", jobs=1) as session:
        boosted = session.train("gradient-boosting", max_splits=1).index[0]
        session.blend([boosted, session.train("kernel-ridge", transform="log").index[0]])
        session.train("linear-svm", calibrate=True)
        return _finished(session)


def _with_steps():
    """Every kind of step, two responses and a test table."""
    wide = plants(36, 0)[["Length", "宽度", "Site", "Healthy", "Yield"]].rename_axis("Plant").reset_index()
    wide.loc[[7, 8], "Site"] = ["north", "North"]
    rain = pd.DataFrame(
        {"Site": ["North", "South", "西"] * 4, "Season": ["wet", "dry"] * 6, "mm": np.arange(12.0) ** 2}
    )
    by_season = [
        {"step": "aggregate", "by": ["Site", "Season"], "columns": {"mm": ["sum"]}},
        {"step": "pivot", "index": "Site", "names": "Season", "values": "mm_sum"},
    ]
    soil = pd.DataFrame({"Site": ["pH"], "North": [6.5], "South": [7.25], "西": [5.5]})
    steps = [
        {"step": "append", "file": wide[:6]},
        {"step": "exclude", "rows": [3]},
        {"step": "fill_down", "columns": "Site"},
        {"step": "join", "file": rain, "on": "Site", "steps": by_season},
        {"step": "join", "file": soil, "on": "Site", "steps": [{"step": "transpose"}]},
        {"step": "blanks", "columns": "Length", "means": 5},
        {"step": "numbers", "columns": "Length", "unit": "cm", "factors": {"hand": 10}},
        {"step": "not_detected", "columns": "Length", "also": "n.d."},
        {"step": "recode", "columns": "Site", "map": {"西": "West"}},
        {"step": "retype", "columns": "pH", "type": "category"},
        {"step": "formula", "name": "Area", "formula": "[Length] * SUM([Length]:[宽度])"},
        {"step": "filter", "keep": "[Area] > 34"},
        {"step": "rename", "map": {"wet": "Rain"}, "units": {"Rain": "mm"}},
        {"step": "drop", "columns": "Plant"},
    ]
    with Session(wide, ["Yield", "Healthy"], steps=steps, validation="kfold:2", test=wide[::3], jobs=1) as session:
        session.train("ridge,coarse-tree")
        return [_finished(session[name]) for name in session.responses]


def _finished(session):
    if session.study.has_test_rows:
        session.test()
    for card in session.study.cards:
        assert card.status is Status.TRAINED, card.error
        session.retrain(card.number)
    return session.study


def _with_drafts(study):
    """A draft of every preset, so that a change to any preset's settings is noticed; and the ways to fail."""
    drafts = [Card(f"90.{n}", study.defaults.for_preset(preset.id)) for n, preset in enumerate(presets(study.task), 1)]
    error = message("failed", "Stopped after {seconds} s. {cause}", seconds=1.5, cause=message("cause", "No memory."))
    cards = [*study.cards, *drafts, Card("91", study.defaults, Status.FAILED, error, starred=True, chosen_from="2")]
    for index, card in enumerate(cards):
        if card.search:
            failed = replace(card.search.trials[0], score=np.nan, scored=None, error=error)
            cards[index] = replace(card, search=replace(card.search, trials=(*card.search.trials, failed)))
    return replace(study, cards=tuple(cards))


def _presented(study):
    roc = FigureSpec("roc", "2", "test", {"overlay": True}, {"size": 7.5}, "Healthy")
    both = FigureSpec(COMBINED, panels=(roc, FigureSpec("confusion")), columns=1)
    presentation = Presentation({"roc": {"x:Recall": "灵敏度"}}, {"Length": DisplayName("Leaf length", "cm")}, (both,))
    report = (
        ReportItem("comparison", "2", {"auc": True}, True, caption="模型比较"),
        ReportItem(figure=both),
        ReportItem(cells=(("Site", "n"), ("North", "12")), name="Sites"),
    )
    return replace(
        study,
        presentation=presentation,
        report=report,
        cards=(replace(study.cards[0], own_name="Chance"), *study.cards[1:]),
    )


def _spelled(field):
    parts = [each.value for each in field.form] if issubclass(field.form, StrEnum) else [*map(_spelled, field.parts)]
    return field.form.__name__ + (f"[{', '.join(parts + ['...'] * field.any_length)}]" if parts else "")


def _write_json(path, entries):
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    path.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def _write(folder):
    sessions = {
        "three-classes": [_three_classes()],
        "two-classes": [_presented(_with_drafts(_two_classes()))],
        "regression": [_with_drafts(_regression())],
        "spectra": [_spectra()],
        "leave-one-out": [_leave_one_out()],
        "uneven-errors": [_uneven_errors()],
        "blends": [_blends()],
        "steps": _with_steps(),
    }
    expected = {name: {} for name in sessions}
    for name, (study, *others) in sessions.items():
        save_session(study, folder / f"{name}.lsession", LAYOUT, others)
        for card in study.trained:
            model = model_of((study, *others), card.number)
            save_model(model, folder / f"{name}-{card.number}.lmodel")
            expected[name][card.number] = observations(model, study.source)
    _write_json(folder / "expected.json", expected)
    schema = {
        tag: {name_in_files(record, name): _spelled(field) for name, field in fields_of(record).items()}
        for tag, record in sorted(saved_records().items())
    }
    _write_json(folder / "schema.json", schema)


def main():
    folder = FIXTURES / f"format-{FORMAT}-{VERSION}"
    if folder.name in FROZEN or folder.exists():
        sys.exit(f"{folder.name} has been written already, and stays as it is. See docs/development/file-formats.md.")
    with tempfile.TemporaryDirectory() as draft:
        _write(Path(draft))
        shutil.copytree(draft, folder)
    print(f'On release, add "{folder.name}": "{digest(folder)}" to FROZEN in tests/storage/saved.py.')


if __name__ == "__main__":
    main()
