"""The six steps, clicked through in the real window for both tasks, with their results checked."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtWidgets import QMessageBox, QWidget

from learnerapp.common.i18n import N_, _
from learnerapp.data.samples import SAMPLES
from learnerapp.data.steps.replay import NewRows
from learnerapp.gui.app import create_window
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.gallery import Gallery
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.gui.panels.chart import ChartPanel
from learnerapp.gui.panels.predict import PredictPanel
from learnerapp.gui.robot import Robot, Stuck
from learnerapp.gui.steps.dialog import StepDialog
from learnerapp.gui.steps.editors import FormulaEditor
from learnerapp.learn.final_model import privacy_notices
from learnerapp.learn.metrics.catalogue import main_metric
from learnerapp.learn.models.blends import AUTO
from learnerapp.learn.prediction import predict
from learnerapp.plots.specs.catalogue import MAIN_PLOTS
from learnerapp.storage.files import load_model


@dataclass(frozen=True)
class Case:
    """A sample, and the ranges that are well known for it."""

    sample: str
    rows: int
    scores: dict[str, tuple[float, float]]
    """Of the main metric, by preset."""
    tuned: str
    tuned_score: tuple[float, float]
    strongest: tuple[int, ...]
    """The predictors of which one should rank first."""
    ratio: tuple[str, str] | None = None
    """Two columns whose ratio a step adds, which every prediction then has to work out again."""


CASES = (
    Case(
        "iris",
        150,
        {"baseline": (0.33, 0.34), "linear-discriminant": (0.96, 0.99), "fine-tree": (0.9, 0.98), AUTO: (0.94, 1)},
        "medium-gaussian-svm",
        (0.92, 0.99),
        (2, 3),
    ),
    Case(
        "diabetes",
        442,
        {"baseline": (76, 79), "linear": (53, 57), "coarse-tree": (57, 66), AUTO: (52, 57)},
        "medium-gaussian-svm",
        (52, 58),
        (2, 8),
        ("LDL", "HDL"),
    ),
)


def run_self_test(screenshots: Path | None, say: Callable[[str], object]) -> None:
    """Raises Stuck at the first thing that is wrong. The user's own settings and files are not touched."""
    for case in CASES:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            window = create_window(Path(folder))
            window.resize(1366, 768)
            window.show()
            try:
                Tour(Robot(window), case, Path(folder), screenshots, say).run()
                if window.errors.path.exists():
                    raise Stuck(window.errors.path.read_text(encoding="utf-8"))
            finally:
                window.close_now()


class Tour:
    def __init__(
        self, robot: Robot, case: Case, folder: Path, screenshots: Path | None, say: Callable[[str], object]
    ) -> None:
        self._robot, self._case, self._folder, self._screenshots, self._say = robot, case, folder, screenshots, say
        self._context = robot.context
        self._sample = next(sample for sample in SAMPLES if sample.id == case.sample)

    def run(self) -> None:
        steps = (
            (N_("1 Data"), self._import),
            *([(N_("Formula"), self._add_step)] if self._case.ratio else []),
            (N_("2 Models"), self._add_model),
            (N_("3 Train"), self._train),
            (N_("4 Tune"), self._tune),
            (N_("5 Final"), self._retrain),
            (N_("6 Predict"), self._predict),
            (N_("Auto (Blend)"), self._export_auto),
            (N_("Plots"), self._look_at_every_panel),
            (N_("Saving and opening"), self._save_and_open),
        )
        for name, step in steps:
            step()
            self._say(f"{_(self._sample.name)}: {_(name)}: {_('passed')}")

    def _import(self) -> None:
        robot = self._robot
        self._picture("0-start")
        robot.click(robot.window.central.start_page.samples[self._sample.id])
        dialog = robot.find(NewSessionDialog)
        self._picture("1-new-session", dialog)
        robot.click(dialog.ok)
        robot.wait_until(lambda: self._context.current, "the session")
        study = self._context.study
        _check("table", (len(study.dataset), study.task), (self._case.rows, self._sample.task))

    def _add_step(self) -> None:
        robot, table, (above, below) = self._robot, self._context.study.table, self._case.ratio or ("", "")
        robot.press("step-formula")
        dialog = robot.find(StepDialog)
        robot.settle()
        formula = dialog.editors["formula"]
        assert isinstance(formula, FormulaEditor)
        formula.box.write(f"[{above}] / [{below}]")
        self._picture("1-formula", dialog)
        robot.click(dialog.ok)
        robot.wait_until(lambda: self._context.study.steps, "the step")
        robot.settle()
        study = self._context.study
        added = [study.table.column(name).values for name in study.dataset.names if name not in table]
        expected = table.column(above).values / table.column(below).values
        _check("formula", [np.allclose(values, expected) for values in added], [True])

    def _add_model(self) -> None:
        self._robot.press("models")
        gallery = self._robot.find(Gallery)
        self._picture("2-gallery", gallery)
        self._robot.click(gallery.items[self._case.tuned])
        self._picture("2-models")

    def _train(self) -> None:
        self._robot.press("train-all")
        self._picture("3-train")
        study = self._context.study
        _check("failures", [str(card.error) for card in study.cards if not card.result], [])
        scores = {card.recipe.preset_id: card.score(main_metric(study.task).id) for card in study.cards}
        for id, expected in self._case.scores.items():
            _check_range(id, scores.get(id, np.nan), expected)

    def _tune(self) -> None:
        robot = self._robot
        robot.select(self._context.study.cards[-1].number)
        robot.press("tune")
        dialog = robot.find(TuneDialog)
        self._picture("4-tune", dialog)
        robot.click(dialog.ok)
        self._picture("4-search")
        tuned = next(card for card in reversed(self._context.study.cards) if card.search)
        _check("search", bool(tuned.search and tuned.search.complete), True)
        _check_range(tuned.title, tuned.score(main_metric(self._sample.task).id), self._case.tuned_score)

    def _retrain(self) -> None:
        self._robot.press("retrain")
        self._context.open_panel("summary")
        self._picture("5-final")
        _check("retrained", any(card.final for card in self._context.study.cards), True)

    def _predict(self) -> None:
        robot, study = self._robot, self._context.study
        robot.press("predict")
        robot.choose_file(self._sample.path)
        panel = robot.panel("predict")
        assert isinstance(panel, PredictPanel)
        self._picture("6-predict")
        robot.click(panel.predictor.save_button)
        robot.choose_file(self._folder / "预测 1.csv")
        for file in ("模型 1.lmodel", "模型 1.onnx", "model_1.m"):
            robot.press("export-model")
            robot.choose_file(self._folder / file)
            robot.settle()
            # That an SVM's file holds training rows.
            robot.answer()
            _check(file, (self._folder / file).exists(), True)
        expected = predict(load_model(self._folder / "模型 1.lmodel"), NewRows(study.source))
        name = f"predicted_{self._sample.response}"
        with (self._folder / "预测 1.csv").open(encoding="utf-8-sig", newline="") as stream:
            saved = [row[name] for row in csv.DictReader(stream)]
        column = expected.table.column(name)
        values = [column.levels.index(text) if column.levels else float(text) for text in saved]
        _check("saved predictions", len(values) == len(column.values) and np.allclose(values, column.values), True)
        self._check_model("模型 1.lmodel", self._case.tuned_score)

    def _export_auto(self) -> None:
        robot = self._robot
        robot.select(next(card for card in self._context.study.cards if card.recipe.preset_id == AUTO).number)
        self._context.open_panel("summary")
        self._picture("auto")
        robot.press("export-model")
        robot.choose_file(self._folder / "auto.lmodel")
        robot.settle()
        # Whether it holds training rows depends on its members.
        if privacy_notices(load_model(self._folder / "auto.lmodel")):
            robot.answer()
        self._check_model("auto.lmodel", self._case.scores[AUTO])

    def _check_model(self, file: str, expected: tuple[float, float]) -> None:
        """On the rows that it learned from, it does at least as well as validation may find."""
        study = self._context.study
        metric, tests = main_metric(study.task), predict(load_model(self._folder / file), NewRows(study.source)).tests
        score = tests[study.dataset.response.name].values[metric.id]
        _check(f"predictions of {file}", metric.merit(score) >= min(map(metric.merit, expected)), True)

    def _look_at_every_panel(self) -> None:
        robot, study = self._robot, self._context.study
        linear = ("logistic-regression", "linear")
        special: dict[str, tuple[str, ...]] = {"tree": ("coarse-tree",), "vip": ("pls",)}
        special |= dict.fromkeys(("equation", "forest", "nomogram"), linear)
        special |= dict.fromkeys(("calibration", "decision-curve"), (AUTO,))
        for kind in PANELS.values():
            if not applies(kind, study) or kind.on_test or not kind.gallery or not kind.offered(study):
                continue
            wanted = special.get(kind.id, ())
            robot.select(next((c for c in study.cards if c.recipe.preset_id in wanted), study.cards[-1]).number)
            self._context.open_panel(kind.id)
            panel = robot.panel(kind.id)
            self._picture(f"panel-{kind.id}")
            if isinstance(panel, ChartPanel):
                _check(kind.id, panel.drawn or panel.stage.message.text(), True)
            if kind.id not in ("summary", "results", *MAIN_PLOTS[study.task]) and robot.window.central.workspace:
                robot.window.central.workspace.close_panel(panel)
        _check(
            "ranking", [ranking.order[0] in self._case.strongest for ranking in self._context.study.rankings], [True]
        )

    def _save_and_open(self) -> None:
        robot, before, path = self._robot, self._context.study, self._folder / "会话 1.lsession"
        for command in ("save", "open"):
            robot.press(command)
            robot.choose_file(path)
            robot.settle()
        after, metric = self._context.study, main_metric(before.task).id
        _check("reopened", after is not before, True)
        _check(
            "reopened scores",
            [card.score(metric) for card in after.cards],
            [card.score(metric) for card in before.cards],
        )
        robot.press("report")
        robot.choose_file(self._folder / "报告 1.pdf")
        robot.settle()
        _check("report", (self._folder / "报告 1.pdf").exists(), True)

    def _picture(self, name: str, widget: QWidget | None = None) -> None:
        """Once the window has settled, with no message in the way."""
        self._robot.settle()
        _check("messages", [box.text() for box in self._robot.window.findChildren(QMessageBox) if box.isVisible()], [])
        if self._screenshots:
            path = self._screenshots / f"{self._sample.task}-{name}.png"
            _check(str(path), (widget or self._robot.window).grab().save(str(path)), True)


def _check(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise Stuck(f"{what}: {found!r}, where {expected!r} was expected")


def _check_range(what: str, found: float, expected: tuple[float, float]) -> None:
    if not expected[0] <= found <= expected[1]:
        raise Stuck(f"{what}: {found:.4g}, where {expected[0]} to {expected[1]} was expected")
