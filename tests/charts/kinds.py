from learnerapp.charts.catalogue import CHARTS


def charts_for(task):
    return tuple(kind for kind in CHARTS if task in kind.tasks)


def find_chart(id):
    return next(kind for kind in CHARTS if kind.id == id)
