"""The builder's own logic. packaging/check.py tests what it builds."""

import importlib
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageReader

PACKAGING = Path(__file__).parents[2] / "packaging"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installers are built on Linux")


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    return importlib.import_module


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_stage_is_made_again_only_if_it_failed_or_an_input_changed(load, tmp_path):
    workshop, pins, made = load("building.workshop").Workshop(tmp_path / "cache"), tmp_path / "pins", []

    def fail(folder):
        write(folder, "half")
        raise OSError

    pins.write_text("1")
    with pytest.raises(OSError):
        workshop.stage("stage", [pins], fail)
    first = workshop.stage("stage", [pins], made.append)
    assert workshop.stage("stage", [pins], made.append) == first
    assert not (first / "half").exists()
    pins.write_text("2")
    second = workshop.stage("stage", [pins], made.append)
    assert made == [first, second] and first != second


def test_the_uninstaller_names_each_file_before_its_folder(load, tmp_path):
    write(tmp_path, "a/b/$1.txt", "a/库.py")
    assert load("building.windows").removals(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\a\库.py"',
        r'Delete "$INSTDIR\a\b\$$1.txt"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


def test_qt_reads_every_size_of_the_icon(load, tmp_path, qapp):
    pictures = {}
    for size in (16, 256):
        image, buffer = QImage(size, size, QImage.Format.Format_ARGB32), QBuffer()
        image.fill(0)
        image.save(buffer, "PNG")
        pictures[size] = buffer.data().data()
    (tmp_path / "a.ico").write_bytes(load("building.windows").icon_file(pictures))
    reader = QImageReader(str(tmp_path / "a.ico"))
    assert [reader.jumpToImage(index) and reader.read().width() for index in range(reader.imageCount())] == [16, 256]


def test_a_library_for_a_newer_glibc_stops_the_build(load, tmp_path):
    check_glibc = load("building.runtime").check_glibc
    (tmp_path / "old.so").write_bytes(b"\x7fELF\0GLIBC_2.3.4\0GLIBC_2.28\0")
    check_glibc(tmp_path)
    (tmp_path / "new.so").write_bytes(b"\x7fELF\0GLIBC_2.29\0")
    with pytest.raises(SystemExit, match=r"new\.so"):
        check_glibc(tmp_path)


def test_pruning_keeps_every_qt_module_that_learner_imports(load, tmp_path):
    sources = "".join(path.read_text("utf-8") for path in (PACKAGING.parent / "learnerapp").rglob("*.py"))
    needed = {f"PySide6/{module}.pyd" for module in re.findall(r"PySide6\.(Qt\w+)", sources)}
    needed |= {"PySide6/translations/qtbase_zh_CN.qm", "qtawesome/fonts/materialdesignicons6-webfont-1.ttf"}
    targets = load("building.targets")
    site_packages = tmp_path / targets.WINDOWS.site_packages
    write(site_packages, *needed, "PySide6/Qt6Quick.dll", "scipy/stats/tests/test_fit.py")
    load("building.workshop").remove(tmp_path, targets.unused_files(targets.WINDOWS))
    assert {path.relative_to(site_packages).as_posix() for path in site_packages.rglob("*.*")} == needed


@pytest.mark.parametrize(
    ("other", "same"),
    [("a,0.30000000000000004", True), ("a,0.3001", False), ("b,0.3", False), ("a,", False), ("a,0.3\na,0.3", False)],
)
def test_predictions_may_differ_only_by_rounding(load, other, same):
    assert load("checking.trial").same_table("a,0.3", other) is same


def test_the_notices_cover_the_libraries_inside_the_pinned_qt(load):
    notices = "".join(load("building.runtime")._notices([]))
    pinned = re.search(r"PySide6-Essentials==([\d.]+)", (PACKAGING / "constraints.txt").read_text())[1]
    assert f"The libraries inside Qt {pinned}" in notices
    owners = {
        "HarfBuzz": "Behdad Esfahbod",
        "FreeType": "David Turner",
        "PCRE2": "University of Cambridge",
        "libwebp": "Google Inc.",
        "ICU": "Unicode, Inc.",
    }
    for library, owner in owners.items():
        assert owner in notices.split(f"\n{library}\n---")[1][:2000], library


@pytest.mark.parametrize("script", ["installer.nsi", "launcher.nsi"])
def test_windows_before_1809_is_refused(script):
    files = PACKAGING / "building" / "files"
    assert "${OrIfNot} ${AtLeastBuild} 17763" in (files / "common.nsh").read_text("utf-8")
    assert "!insertmacro RefuseOldWindows" in (files / script).read_text("utf-8")


@pytest.mark.parametrize(("minor", "refused"), [(10, True), (11, False), (14, False), (15, True)])
def test_a_python_without_ready_libraries_is_refused_before_anything_is_installed(load, monkeypatch, minor, refused):
    script, installed = load("setup_and_run"), []
    monkeypatch.setattr(script, "sys", SimpleNamespace(version_info=(3, minor, 1), exit=sys.exit))
    monkeypatch.setattr(script, "install", installed.append)
    monkeypatch.setattr(script, "run", lambda *arguments, folder: None)
    with pytest.raises(SystemExit, match=r"3\.13 or 3\.14") if refused else nullcontext():
        script.main([])
    assert bool(installed) is not refused
