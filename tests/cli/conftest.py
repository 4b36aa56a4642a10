import json

import pytest

from learnerapp.cli.main import main
from learnerapp.common.i18n import set_language


@pytest.fixture
def command(capsys):
    """Runs `learnerapp` with these arguments. Gives its JSON where that is asked for, or else what it printed."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as end:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert end.value.code == status, printed.err
        return json.loads(printed.out) if "--json" in arguments and not status else printed

    yield run
    set_language("en")
