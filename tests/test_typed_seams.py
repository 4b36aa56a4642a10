"""mypy refuses wrong arguments where code is handed over to be called later, or elsewhere."""

import re
from pathlib import Path

from mypy import api

ROOT = Path(__file__).parents[1]
WRONG = """
from learnerapp.gui import commands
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
    commands.model_actions.train_all(session)  # wrong
    commands.model_actions.train_every  # wrong
"""


def test_mypy_finds_each_wrong_call_and_no_other(monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    (tmp_path / "wrong.py").write_text(WRONG)
    report, _errors, _status = api.run(
        ["--implicit-reexport", "--cache-dir", str(tmp_path), str(tmp_path / "wrong.py")]
    )
    found = {int(line) for line in re.findall(r"wrong.py:(\d+): error", report)}
    assert found == {number for number, line in enumerate(WRONG.splitlines(), 1) if line.endswith("# wrong")}, report
