import sys

import numpy as np

from learnerapp.common.licenses import RUNTIME_NOTICES, license_notices


def test_the_notices_cover_what_runs_and_not_the_test_tools(tmp_path, monkeypatch):
    (tmp_path / RUNTIME_NOTICES).write_text("The runtime's own", "utf-8")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    notices = license_notices()
    assert f"\nnumpy {np.__version__}\n=" in notices and "NumPy Developers" in notices
    assert notices.startswith("learnerapp ") and "Copyright (c) 2027, The Learner developers" in notices
    assert "\nllvmlite " in notices and "WenQuanYi Project" in notices
    assert notices.endswith("The runtime's own")
    assert "\npytest " not in notices
