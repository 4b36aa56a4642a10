import re
from pathlib import Path
from pkgutil import resolve_name

import learnerapp


def test_every_name_that_is_imported_late_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(learnerapp.__file__).parent.rglob("*.py"))
    names = re.findall(r'"(learnerapp\.[\w.]+:\w+)"', source)
    names += [f"learnerapp.gui.{name}" for name in re.findall(r'_gui\("([\w.:]+)"\)', source)]
    assert len(names) > 40
    assert all(callable(resolve_name(name)) for name in names)
