"""Figures from programs and from the command line."""

from xml.etree import ElementTree

import pytest

from learnerapp import LearnerError, Session
from learnerapp.cli.main import main
from tests.storage.make_fixtures import plants


@pytest.fixture(scope="module")
def session():
    data = plants(60, 0)[["宽度", "Site", "Healthy", "Yield"]]
    with Session(data, ["Yield", "Healthy"], validation="kfold:2", test=0.25, jobs=1) as session:
        session.train("coarse-tree")
        session.test()
        yield session


def texts(path):
    return [text.text for text in ElementTree.parse(path).findall(".//{*}text")]


def test_panels_of_several_responses_with_edits_and_names(session, tmp_path):
    session["Healthy"].rename("2", "CART <1>")
    session.set_display_name("Yield", "产量", "t/ha")
    confusion = session["Healthy"].figure("confusion", "2", rows="test").edit(names={"yes": "Sound"}, x_label="Call")
    figure = session.combine([confusion, session["Yield"].figure("residuals", "2", x="宽度")]).edit(size=7)
    figure.save(tmp_path / "a.svg")
    assert {"a", "b", "Sound", "Call", "宽度"} < set(texts(tmp_path / "a.svg"))
    assert any("t/ha" in text for text in texts(tmp_path / "a.svg"))
    assert figure.caption.startswith("(a) Confusion matrix (CART <1>; ")
    assert session["Healthy"].results().name["2"] == "CART <1>"
    assert "Yield" in session.table

    figure.keep()
    session.save(tmp_path / "a.lsession")
    arguments = ["figure", tmp_path / "a.lsession", "combined-1", "--response", "Yield", "--output", tmp_path / "b.svg"]
    with pytest.raises(SystemExit) as end:
        main([*map(str, arguments)])
    assert (end.value.code, texts(tmp_path / "b.svg")) == (0, texts(tmp_path / "a.svg"))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda part: part.figure("roc"),
        lambda part: part.figure("residuals", colour=1),
        lambda part: part.figure("residuals", rows="elsewhere"),
        lambda part: part.figure("correlation", rows="test"),
        lambda part: part.figure("residuals").edit(colors="pink"),
        lambda part: part.figure("residuals").edit(x_limits=(2, 1)),
        lambda part: part.figure("residuals").edit(names={"Nobody": "x"}),
        lambda part: part.figure("predicted-actual").edit(series_colors={"Observations": "red"}),
        lambda part: part.figure("residuals").save("a.png", width="wide"),
        lambda part: part.set_display_name("Site", "Healthy"),
    ],
)
def test_mistakes_are_refused(session, mistake):
    with pytest.raises(LearnerError):
        mistake(session["Yield"])
