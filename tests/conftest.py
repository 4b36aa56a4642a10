import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from learnerapp.cli.window import check_qt_libraries
from learnerapp.common.errors import InputError
from learnerapp.jobs.pace import own_pace
from learnerapp.jobs.pool import Pool
from tests.workers import SharingPool, end_idle_workers

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:
    # Without a display, Qt does not look for Windows's fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
# The tests run in several processes, which fill the cores between them.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
# For the processes that tests start: English messages, and deprecations as errors.
os.environ["LANGUAGE"] = "en"
os.environ["PYTHONWARNINGS"] = "error::FutureWarning"
# Containers often set this, and each of the hundreds of workers would then compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

POOLS = ("learnerapp.api.session.Pool", "learnerapp.gui.app.Pool")
PUBLIC_DATA = Path(os.environ.get("LEARNERAPP_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """Before pytest-qt imports Qt, which would fail with one library's name at most."""
    try:
        check_qt_libraries()
    except InputError as error:
        raise pytest.UsageError(str(error)) from error


@pytest.fixture(scope="session", autouse=True)
def shared_workers():
    with pytest.MonkeyPatch.context() as patch:
        for name in POOLS:
            patch.setattr(name, SharingPool)
        yield
    end_idle_workers()


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    os.environ["LEARNERAPP_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def unknown_pace(scratch_home):
    """The times that a test is shown do not depend on the tests before it."""
    (Path(os.environ["LEARNERAPP_HOME"]) / "pace.json").unlink(missing_ok=True)
    own_pace.cache_clear()


@pytest.fixture
def own_workers(monkeypatch):
    """For tests of how workers start or end. Ask for it before any fixture that opens a session or a window."""
    for name in POOLS:
        monkeypatch.setattr(name, Pool)


@pytest.fixture(scope="session")
def public_table():
    """Gives the path of a public table by file name, or skips the test where the tables are absent."""

    def find(name):
        path = PUBLIC_DATA / name
        if not path.exists():
            pytest.skip(f"the public table {name} is absent; set LEARNERAPP_TEST_DATA to its folder")
        return path

    return find


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Python 3.14 is installed without mat-io."""
    if not find_spec("matio") and (item.path.name == "test_matlab.py" or "[.mat]" in item.name):
        pytest.skip("mat-io is not installed")
    return (yield)
