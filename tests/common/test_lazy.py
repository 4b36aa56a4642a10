import pickle
import re
from pathlib import Path
from pkgutil import resolve_name

import learnerapp
from learnerapp.common.lazy import Lazy


def test_each_stand_in_names_the_module_that_mypy_checks_in_its_place():
    found = 0
    for path in Path(learnerapp.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for name, package, module in re.findall(r'(\w+) = Lazy\("([\w.]+)\.(\w+)"\)', source):
            assert name == module
            assert re.search(rf"from {package} import (\([^)]*|.*)\b{module}\b", source), path
            found += 1
    assert found > 10


def test_the_commands_that_are_named_by_text_exist():
    from learnerapp.cli.main import _COMMANDS

    assert [resolve_name(name).name for name in _COMMANDS.values()] == list(_COMMANDS)


def test_a_function_can_be_sent_to_a_worker_without_being_imported():
    assert pickle.loads(pickle.dumps(Lazy("statistics").median))([1, 9, 2]) == 2
