"""A model's explanations as data frames, and from the command line."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner

from learnerapp import LearnerError, Session
from learnerapp.cli.explain import explain
from tests.export.fitted import trial_plots

FRAME = trial_plots(80, gaps=False).rename(columns={"温度 (°C)": "Heat"})[["Mass", "Heat", "Site", "Yield"]]
PEER = smf.ols("Yield ~ Mass + Heat + Site", FRAME).fit()


def test_the_numbers_reach_programs_and_the_command_line(tmp_path):
    with Session(FRAME, "Yield", jobs=1) as session:
        linear, pls = session.train(["linear", "pls"]).index
        found = session.explain(linear)
        assert found.coefficients().loc["Heat", ["lower", "upper"]].tolist() == pytest.approx(
            PEER.conf_int().loc["Heat"].tolist()
        )
        assert found.statistics()["f"] == pytest.approx(PEER.fvalue)
        assert found.vif()["df"].to_dict() == {"Mass": 1, "Heat": 1, "Site": 2}
        values = found.shapley()
        assert values.sum(axis=1).tolist() == pytest.approx(PEER.fittedvalues.tolist())
        assert values.index[0] == 1 and values.attrs == {"exact": True, "references": 80, "scale": "own"}
        assert found.lime(3).attrs["score"] == pytest.approx(PEER.fittedvalues[2])
        assert found.lime(FRAME.iloc[2]).to_numpy() == pytest.approx(found.lime(3).to_numpy())
        assert np.mean(session.explain(pls).vip() ** 2) == pytest.approx(1)
        assert session.figure("qq", linear).data()["Row"].nunique() == 80
        for refused in (found.vip, lambda: found.lime({"Mass": 1}), lambda: found.lime(81), lambda: found.shapley("x")):
            with pytest.raises(LearnerError):
                refused()
        session.save(tmp_path / "a.lsession")
    arguments = [
        str(tmp_path / "a.lsession"),
        "statistics",
        "--model",
        linear,
        "--json",
        "--output",
        str(tmp_path / "a.csv"),
    ]
    printed = json.loads(CliRunner().invoke(explain, arguments, catch_exceptions=False).stdout)
    assert dict(printed["rows"])["adjusted_r2"] == pytest.approx(PEER.rsquared_adj)
    assert pd.read_csv(tmp_path / "a.csv", index_col=0)["value"]["aic"] == pytest.approx(PEER.aic)
