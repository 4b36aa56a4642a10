import numpy as np
import pandas as pd
import pytest

from learnerapp.api.session import Session
from learnerapp.common.i18n import set_language
from tests.export.reports.reading import FRAME


@pytest.fixture(scope="package")
def studies():
    """One for each kind of response, with a test share and a test file. The models are tested."""
    frame = FRAME.assign(
        group=np.where(FRAME["产率"] + FRAME["dose"].sample(frac=1, random_state=0).values > 1, "a", "b")
    )
    other = pd.concat([frame[:30]]).assign(dose=lambda rows: (rows["dose"] + 0.1).mask(rows.index < 3))
    with Session(frame, ["产率", "group"], validation="kfold:3", test=0.25, seed=7, jobs=1) as session:
        session.add_test_set(other, "Lyon")
        session["产率"].train("linear")
        session["产率"].tune("fine-tree", {"max_splits": [2, 5]})
        session["产率"].rank("ftest")
        session["group"].train("logistic-regression")
        session.test()
        return [session[name].study for name in session.responses]


@pytest.fixture
def study(qapp, studies):
    return studies[0]


@pytest.fixture
def chinese():
    set_language("zh_CN")
    yield
    set_language("en")
