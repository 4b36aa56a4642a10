import os
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QFont, QImage, QPainter, QRawFont
from PySide6.QtSvg import QSvgRenderer

from learnerapp.common.errors import FileError, InputError
from learnerapp.plots.qt.figures import figure_image, figure_svg, save_figure
from learnerapp.plots.qt.fonts import bundled_family, load_fonts
from learnerapp.plots.specs.marks import Bars, Line, Points
from tests.plots.qt.gallery import MARKUP, cloud, gallery, marked_up, plain

pytestmark = pytest.mark.usefixtures("qapp")

NAME = '好瓜 <b>&"\x01'
CHART = plain(Points(np.arange(3.0), np.arange(3.0), NAME))


def ink(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return 255 - np.array(image.constBits(), float).reshape(image.height(), -1)[:, : image.width()]


def test_a_png_has_the_size_and_resolution_asked_for_on_white(tmp_path):
    save_figure(CHART, tmp_path / "图 1.PNG", 127, 101.6, 200)
    image = QImage(str(tmp_path / "图 1.PNG"))
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (1000, 800, 200)
    assert image.pixelColor(0, 0).name() == image.pixelColor(999, 799).name() == "#ffffff"


def test_a_higher_resolution_keeps_every_proportion():
    coarse, fine = (ink(figure_image(CHART, 127, 101.6, dpi)) for dpi in (100, 400))
    blocks = [image.reshape(40, len(image) // 40, 50, -1).mean(axis=(1, 3)).ravel() for image in (coarse, fine)]
    assert np.corrcoef(blocks)[0, 1] > 0.98


def test_an_svg_keeps_users_text_as_text(tmp_path):
    save_figure(CHART, tmp_path / "figure.svg", 85, 70)
    root = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("85mm", "70mm")
    assert NAME[:-1] in [text.text for text in root.findall(".//{*}text")]


def test_no_label_of_a_figure_is_read_as_markup():
    texts = " ".join(text.text for text in ElementTree.fromstring(figure_svg(marked_up(), 200)).findall(".//{*}text"))
    for part in ("title", "sub", "foot", "x", "y", "legend", "name", "note", "bar", "tick", "caption"):
        assert f"{MARKUP} {part}" in texts


@pytest.mark.parametrize("name", ["log", "grid", "loadings", "grouped", "tree", "bars"])
def test_vector_files_hold_no_bitmaps_and_their_lines_scale_with_them(tmp_path, name):
    document = figure_svg(gallery()[name])
    assert "<image" not in document
    stroked = [group for group in ElementTree.fromstring(document).iter() if group.get("stroke", "").startswith("#")]
    assert {shape.get("vector-effect", "none") for group in stroked for shape in group} == {"none"}
    save_figure(gallery()[name], tmp_path / "figure.pdf")
    assert b"/Subtype /Image" not in (tmp_path / "figure.pdf").read_bytes()


@pytest.mark.parametrize("chart", [marked_up(), replace(CHART, title=""), replace(plain(), title="")])
def test_an_svg_clips_the_marks_and_nothing_else(chart):
    """Qt's own renderer ignores clips, so a picture would not show this."""
    root = ElementTree.fromstring(figure_svg(chart))
    (clip,) = root.findall(".//{*}clipPath/{*}path")
    left, top, right, _top, _right, bottom = map(float, re.findall(r"[\d.]+", clip.get("d"))[:6])
    assert 20 < left < 100 < 400 < right < float(root.get("viewBox").split()[2]) - 5
    assert 10 < top < 100 < 350 < bottom < 430
    clipped = [shape for group in root.findall(".//{*}g[@clip-path]") for shape in group.iter()]
    assert any(shape.tag.endswith("polyline") for shape in clipped)
    assert {shape.text for shape in clipped if shape.tag.endswith("text")} <= {f"{MARKUP} caption"}


def test_points_are_shapes_until_they_are_a_crowd():
    assert figure_svg(plain(Points(*np.random.default_rng(0).random((2, 3000))))).count("<circle") == 3000
    assert figure_svg(cloud(30_000), dpi=100).count("<image") == 1


@pytest.mark.parametrize("offset", [0, 1e9])
def test_an_svg_shows_what_the_png_does_even_for_data_with_many_digits(offset):
    x = offset + np.arange(6.0)
    chart = plain(Bars(x, x % 4 + 1), Line(x, x % 3, color=1), Points(x, x % 5, color=2))
    expected = figure_image(chart, 127, 101.6, 100)
    drawn = QImage(expected.size(), expected.format())
    with QPainter(drawn) as painter:
        QSvgRenderer(figure_svg(chart, 127, 101.6).encode()).render(painter)
    blocks = [ink(image).reshape(80, 5, 100, 5).mean(axis=(1, 3)).ravel() for image in (expected, drawn)]
    assert np.corrcoef(blocks)[0, 1] > 0.98


def test_svgs_can_share_a_web_page():
    documents = [figure_svg(gallery()[name]) for name in ("grid", "loadings")]
    ids = [set(re.findall(r' id="([^"]+)"', document)) for document in documents]
    assert not ids[0] & ids[1]
    assert [set(re.findall(r"url\(#([^)]+)\)", document)) for document in documents] == ids


@pytest.mark.parametrize("name", list(gallery()))
def test_every_mark_exports_as_svg_and_as_one_page_of_pdf(tmp_path, name):
    chart = gallery()[name]
    assert QSvgRenderer(figure_svg(chart, dpi=100).encode()).isValid()
    save_figure(chart, tmp_path / "figure.pdf", 127, 101.6, 100)
    content = (tmp_path / "figure.pdf").read_bytes()
    assert re.findall(rb"/MediaBox \[0 0 (\d+)\.0* (\d+)", content) == [(b"360", b"288")]
    assert b"/FontFile" in content


@pytest.mark.parametrize(
    ("name", "size"), [("a.jpg", ()), ("a.png", (5, 100)), ("a.pdf", (np.nan, 100)), ("a.png", (1000, 1000, 2400))]
)
def test_bad_requests_are_refused_and_write_nothing(tmp_path, name, size):
    with pytest.raises(InputError):
        save_figure(CHART, tmp_path / name, *size)
    assert not list(tmp_path.iterdir())


def test_a_missing_folder_gives_a_plain_error(tmp_path):
    with pytest.raises(FileError, match="cannot be written"):
        save_figure(CHART, tmp_path / "absent" / "a.svg")


def test_the_bundled_font_is_the_fallback_and_has_chinese(qapp):
    load_fonts()
    load_fonts()
    assert qapp.font().families().count(bundled_family()) == 1
    assert all(QRawFont.fromFont(QFont(bundled_family())).supportsCharacter(ord(sign)) for sign in "混淆矩阵−²·…")


def test_a_command_can_draw_without_a_display():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    code = "from learnerapp.plots.qt.application import *; assert ensure_application() is ensure_application()"
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0
