import os
import re
import struct
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QImage, QPainter, QRawFont
from PySide6.QtSvg import QSvgRenderer

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.parameters import find_parameter
from learnerapp.plots.qt.figures import figure_image, figure_svg, paint_figure, save_figure
from learnerapp.plots.qt.fonts import bundled_family, load_fonts
from learnerapp.plots.qt.page import natural_height
from learnerapp.plots.specs.editing import STYLE
from learnerapp.plots.specs.marks import Bars, Line, Points, Style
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
    root = ElementTree.fromstring(figure_svg(replace(chart, style=Style(grid=True))))
    (clip,) = root.findall(".//{*}clipPath/{*}path")
    left, top, right, _top, _right, bottom = map(float, re.findall(r"[\d.]+", clip.get("d"))[:6])
    assert 20 < left < 100 < 400 < right < float(root.get("viewBox").split()[2]) - 5
    assert 5 < top < 100 < 350 < bottom < 430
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


def test_a_tiff_is_compressed_without_loss(tmp_path):
    for name in ("a.tif", "a.png"):
        save_figure(CHART, tmp_path / name, 85, None, 200)
    content = (tmp_path / "a.tif").read_bytes()
    (start,) = struct.unpack_from("<I", content, 4)
    entries = (struct.unpack_from("<HHIH", content, start + 2 + 12 * index) for index in range(content[start]))
    tags = {tag: value for tag, _type, _count, value in entries}
    width, compression, samples, lzw = 256, 259, 277, 5
    assert (tags[width], tags[compression], tags[samples]) == (669, lzw, 3)
    tiff, png = QImage(str(tmp_path / "a.tif")), QImage(str(tmp_path / "a.png"))
    assert (tiff == png, round(tiff.dotsPerMeterX() * 0.0254)) == (True, 200)


@pytest.mark.parametrize(("width", "size"), [(60, None), (170, None), (85, 7), (130, 10.5)])
def test_type_has_its_size_in_points_at_any_width(width, size):
    root = ElementTree.fromstring(figure_svg(replace(CHART, style=Style(size=size)), width, 60))
    points_a_unit = width / 25.4 * 72 / float(root.get("viewBox").split()[2])
    sizes = {float(text.get("font-size")) * points_a_unit for text in root.findall(".//{*}text")}
    assert list(sizes) == [pytest.approx(size or 8, abs=0.001)]


@pytest.mark.parametrize("name", list(gallery()))
def test_grayscale_holds_no_color(name):
    document = figure_svg(replace(gallery()[name], style=Style(palette="grayscale")), dpi=50)
    colors = np.array([list(bytes.fromhex(color)) for color in re.findall(r'="#(\w{6})"', document)])
    assert np.ptp(colors, axis=1).max() <= 1


def test_gray_lines_differ_in_their_dashes():
    x = np.arange(5.0)
    chart = plain(*(Line(x, x * index, str(index), index) for index in range(4)))
    document = figure_svg(replace(chart, style=Style(palette="grayscale")))
    assert len(set(re.findall(r'stroke-dasharray="([\d.,]+)"', document))) == 3


@pytest.mark.parametrize("slope", [1, -1])
def test_a_legend_in_a_corner_covers_no_point(slope):
    x = np.linspace(0, 1, 50)
    root = ElementTree.fromstring(figure_svg(plain(Points(x, slope * x, "Series")), 85, 70))
    (label,) = [text for text in root.iter() if text.text == "Series"]
    (group,) = [group for group in root.iter() if label in group]
    left, top = map(float, group.get("transform")[7:-1].split(",")[4:])
    points = np.array([[float(dot.get("cx")), float(dot.get("cy"))] for dot in root.findall(".//{*}circle")[:50]])
    assert points[:, 1].min() - 15 < top < points[:, 1].max()
    assert np.hypot(*(points - [left, top]).T).min() > 50


def test_a_panel_looks_as_the_plot_does_alone():
    whole = replace(CHART, panels=(gallery()["bars"], CHART), columns=2)
    panel = ink(figure_image(whole, 203.2, 76.2, 99))[13:, 396:]
    alone = ink(figure_image(CHART, 101.6, 76.2 - 13 / 99 * 25.4, 99))
    assert np.corrcoef(panel.sum(axis=1), alone.sum(axis=1))[0, 1] > 0.9
    assert len(ElementTree.fromstring(figure_svg(whole)).findall(".//{*}clipPath")) == 2


@pytest.mark.parametrize("name", ["loadings", "grid", "grouped"])
def test_a_page_that_scales_a_figure_scales_all_of_it(name):
    expected = figure_image(gallery()[name], 127, 101.6, 200)
    drawn = QImage(expected.size(), expected.format())
    with QPainter(drawn) as painter:
        paint_figure(painter, gallery()[name], QRectF(drawn.rect()), 127, 200)
    blocks = [ink(image).reshape(80, 10, 100, 10).mean(axis=(1, 3)) for image in (expected, drawn)]
    assert np.abs(blocks[0] - blocks[1]).max() < 45


def test_any_style_at_any_size_is_drawn_or_refused():
    random = np.random.default_rng(0)
    places, palettes = ([choice.id for choice in find_parameter(STYLE, id).choices] for id in ("legend", "colors"))
    for chart in [*gallery().values()] * 2:
        style = Style("", random.choice([5, 8, 36]), random.choice(palettes), (), random.choice(places))
        bounds = tuple(random.choice([None, -1e300, 0, 1, 1e300], 2))
        chart = replace(chart, style=style, x=replace(chart.x, bounds=bounds))
        chart = replace(chart, panels=(chart,) * 3, columns=3) if random.random() < 0.2 else chart
        width = float(random.choice([30, 85, 400]))
        if width / chart.columns < 2.57 * style.size:
            with pytest.raises(InputError, match="too small"):
                figure_image(chart, width, natural_height(chart, width), 50)
        else:
            assert ink(figure_image(chart, width, natural_height(chart, width), 50)).any()
