"""mypy refuses wrong arguments where code is handed over to be called later, or elsewhere."""

import re
import shutil
from pathlib import Path

from mypy import api

ROOT = Path(__file__).parents[1]
WRONG = """
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.session.session import LiveSession


@compiled()
def twice(number: float) -> float:
    return 2 * number


def use(session: LiveSession, activity: Activity) -> None:
    twice(2.0)
    twice("2")  # wrong
    print(activity.call(Job(Call(twice, 2.0))) + 1)
    Job(Call(twice, "2"))  # wrong
    activity.call(Job(Call(twice, 2.0))).upper()  # wrong
    session.update_card("1", starred=True)
    session.update_card("1", starred="yes")  # wrong
    session.update_card("1", stared=True)  # wrong
    model_actions.train_all(session)  # wrong
    model_actions.train_every  # wrong
"""


def test_mypy_finds_each_wrong_call_and_no_other(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    # At the end of a module that names others through Lazy, as that module sees them.
    module, cache = "learnerapp/gui/commands/model.py", tmp_path / "cache"
    source = Path(module).read_text(encoding="utf-8") + WRONG
    (tmp_path / "wrong.py").write_text(source, encoding="utf-8")
    if Path(".mypy_cache").exists():
        shutil.copytree(".mypy_cache", cache)
    report, _errors, _status = api.run(
        ["--cache-dir", str(cache), "--shadow-file", module, str(tmp_path / "wrong.py"), module]
    )
    found = {int(line) for line in re.findall(r"\.py:(\d+): error", report)}
    assert found == {number for number, line in enumerate(source.splitlines(), 1) if line.endswith("# wrong")}, report
