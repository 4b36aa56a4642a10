"""What the window shows before there is a session."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLayout, QMenu, QPushButton, QScrollArea

from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.data.samples import SAMPLES, WALK_THROUGHS, Sample
from learnerapp.gui import documents
from learnerapp.gui.context import Context
from learnerapp.gui.icons import app_icon
from learnerapp.gui.widgets.parts import STRETCH, ElidedLabel, button, column, holder, label, offer, row, tip

_BOOK = "mdi6.book-open-page-variant-outline"


def offer_samples(menu: QMenu, context: Context) -> None:
    """The start page's samples and walk-throughs, which an open session hides."""
    samples, guided = menu.addMenu(_("Samples")), menu.addMenu(_("Walk-throughs"))
    for sample in SAMPLES:
        opening = partial(documents.open_path, context, sample.path, remember=False)
        offer(samples, _(sample.name), _picture(sample), opening)
    for sample in WALK_THROUGHS:
        offer(guided, _(sample.name), _BOOK, partial(_begin_walk_through, context, sample))


def _picture(sample: Sample) -> str:
    return "mdi6.shape-outline" if sample.task is Task.CLASSIFICATION else "mdi6.chart-bell-curve-cumulative"


def _begin_walk_through(context: Context, sample: Sample) -> None:
    from learnerapp.gui.dialogs.manual import show_manual

    documents.open_path(context, sample.path, remember=False)
    show_manual(context, f"{sample.id}.md")


class StartPage(QScrollArea):
    def __init__(self, context: Context) -> None:
        super().__init__(widgetResizable=True)
        self._context = context
        self.samples: dict[str, QPushButton] = {}
        logo = label()
        logo.setPixmap(app_icon().pixmap(QSize(56, 56), self.devicePixelRatioF()))
        slogan = label(_("Train, compare and tune models on your own table, without writing code."), "muted")
        heading = row(logo, column(label("Learner", "title"), slogan, gap=0), STRETCH, gap=14)
        lists = row(self._samples(), self._recent(), gap=28)
        lists.setStretch(0, 5)
        lists.setStretch(1, 2)
        page = holder(column(heading, self._drop_zone(), lists, gap=20))
        page.setMaximumWidth(1020)
        centered = row(STRETCH, page, STRETCH)
        centered.setStretch(1, 100)
        self.setWidget(holder(column(STRETCH, centered, STRETCH, STRETCH, margin=20)))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def _drop_zone(self) -> QFrame:
        context = self._context
        self.open_button = button(
            _("Open a File…"), partial(documents.choose_file, context), "mdi6.folder-open-outline", "primary"
        )
        paste = button(_("Paste from a Spreadsheet"), partial(documents.paste_table, context), "mdi6.content-paste")
        lines = (
            label(_("Drop a table here"), "heading"),
            label(_("CSV, Excel, text or MATLAB files, or a saved session or model"), "muted"),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        zone = QFrame()
        zone.setProperty("role", "drop")
        zone.setLayout(column(*lines, row(STRETCH, self.open_button, paste, STRETCH, margin=6), margin=22, gap=6))
        return zone

    def _samples(self) -> QLayout:
        samples = column(label(_("Try a sample"), "section"), *map(self._sample, SAMPLES), gap=3)
        guided = row(*map(self._walk_through, WALK_THROUGHS), STRETCH)
        heading = label(_("Follow a walk-through, on made-up data"), "section")
        return column(samples, column(heading, guided, gap=3), STRETCH, gap=16)

    def _walk_through(self, sample: Sample) -> QPushButton:
        begin = partial(_begin_walk_through, self._context, sample)
        item = self.samples[sample.id] = button(_(sample.name), begin, _BOOK, "flat")
        item.setToolTip(tip(_(sample.description)))
        return item

    def _sample(self, sample: Sample) -> QLayout:
        opening = partial(documents.open_path, self._context, sample.path, remember=False)
        item = self.samples[sample.id] = button(_(sample.name), opening, _picture(sample), "flat")
        item.setMinimumWidth(175)
        description = ElidedLabel("muted")
        description.setText(_(sample.description))
        return row(item, description, grow=description)

    def _recent(self) -> QLayout:
        items = []
        for path in self._context.preferences.recent[: len(SAMPLES)]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 220)
            items.append(button(name, partial(documents.open_path, self._context, path), "mdi6.history", "flat"))
            items[-1].setToolTip(tip(str(path)))
        nothing = [] if items else [label(_("Files that you open will be listed here."), "muted", wrap=True)]
        return column(label(_("Recent"), "section"), *items, *nothing, STRETCH, gap=3)
