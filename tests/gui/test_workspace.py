"""The tabs of a session, when they are made anew."""

import gc
import weakref

from learnerapp.gui.panels.catalogue import PANELS, applies


def test_replaced_panels_are_let_go_one_by_one_and_the_bar_keeps_its_tabs(robot, begin):
    study, central = begin().study, robot.window.central
    for kind in [kind for kind in PANELS.values() if kind.gallery and applies(kind, study)][:12]:
        robot.context.open_panel(kind.id)
    robot.settle()
    old = central.workspace
    titles = [old.groups[0].tabText(index) for index in range(old.groups[0].count())]
    first, front = weakref.ref(old.groups[0].panels[-2]), old.groups[0].currentIndex()
    robot.context.session_switched.emit()
    # The old workspace is still held here, so it must not hold its panels.
    robot.wait_until(lambda: gc.collect() >= 0 and first() is None, "the panel to go")
    tabs = central.workspace.groups[0]
    assert [tabs.tabText(index) for index in range(tabs.count())] == titles
    assert tabs.currentIndex() == front
    assert tabs.isTabVisible(0) and tabs.isTabVisible(front)
