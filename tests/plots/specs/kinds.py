from learnerapp.plots.specs.catalogue import CHARTS


def charts_for(task):
    return tuple(kind for kind in CHARTS if task in kind.tasks)
