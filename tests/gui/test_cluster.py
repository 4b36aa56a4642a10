import subprocess
import sys

from learnerapp.gui.dialogs.cluster import ClusterDialog
from learnerapp.session.training import train
from tests.jobs.clusters import LoopbackCluster


def test_the_windows_side_of_a_cluster_imports_neither_dask_nor_pandas():
    code = "import sys, learnerapp.gui.dialogs.cluster, learnerapp.jobs.build; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"dask", "distributed", "pandas", "scipy", "sklearn", "numba"} & set(loaded)


def open_dialog(robot):
    robot.window.central.commands["cluster"].trigger()
    return robot.find(ClusterDialog)


def connect(robot, url):
    dialog = open_dialog(robot)
    dialog.address.setText(url)
    robot.click(dialog.ok)
    return dialog


def test_a_mistyped_address_is_said_in_the_dialog_and_cancel_ends_an_attempt(robot, tmp_path):
    dialog = connect(robot, "not an address")
    assert "is not the address" in dialog.failure.text() and robot.context.cluster.address is None
    dialog.address.setText("127.0.0.1")
    for field in dialog.files:
        field.setText(str(tmp_path / "absent.pem"))
    robot.click(dialog.ok)
    assert dialog.state.text() == "Connecting…"
    robot.click(dialog.cancel)
    robot.settle()
    assert robot.context.cluster.connection is None


def test_connecting_disconnecting_and_losing_the_scheduler_in_mid_training(robot, begin, tmp_path):
    session, shown = begin(), robot.window.central.status.cluster
    with LoopbackCluster(tmp_path, tls=False) as cluster:
        worker = cluster.add_worker()
        assert not shown.isVisible()
        connect(robot, cluster.url)
        robot.wait_until(shown.isVisible, "the connection")
        robot.settle()
        assert shown.text() == "Cluster cores: 1"
        robot.click(shown)
        dialog = robot.find(ClusterDialog)
        robot.click(dialog.leave)
        robot.wait_until(lambda: not shown.isVisible(), "the end of the connection")
        robot.click(dialog.ok)
        robot.wait_until(shown.isVisible, "the second connection")
        robot.settle()

        kept = []

        def kill_after_the_first_model():
            if not kept and session.study.trained:
                kept.extend(session.study.trained)
                assert worker.children() and session.working
                cluster.kill(cluster.scheduler)

        session.changed.connect(kill_after_the_first_model)
        train(session, [card for card in session.study.cards if "tree" in card.recipe.preset_id][:2])
        assert "scheduler was lost. Finished models are kept" in robot.answer()
        robot.settle()
    assert not shown.isVisible()
    assert len(session.study.trained) == 2
    assert session.study.card(kept[0].number).result is kept[0].result
    files = [path for path in robot.context.preferences.home.rglob("*") if path.is_file()]
    assert not any(b"127.0.0.1" in path.read_bytes() for path in files)
