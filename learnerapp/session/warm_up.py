"""Starting the workers, and compiling what they will run, while nobody is waiting for them."""

from collections.abc import Iterable

from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.jobs.runner import Runner
from learnerapp.learn.models.base import Preset
from learnerapp.learn.models.catalogue import PRESETS
from learnerapp.learn.ranking.base import Ranker
from learnerapp.learn.ranking.catalogue import RANKERS
from learnerapp.learn.warm_up import warm_preset, warm_ranker

_MOST_WORKERS_WARMED = 4


def warm_everything(runner: Runner) -> None:
    warm_workers(runner, sorted(PRESETS, key=lambda preset: not preset.quick), RANKERS)


def warm_workers(runner: Runner, presets: Iterable[Preset], rankers: Iterable[Ranker] = ()) -> Activity:
    # One of each algorithm, and task by task, so that two workers seldom compile the same kernel side by side.
    chosen = sorted({preset.algorithm: preset for preset in presets}.values(), key=lambda preset: preset.task)
    calls = [(Call(warm_preset, preset.task, preset.id), preset.algorithm.library) for preset in chosen]
    calls += [(Call(warm_ranker, ranker.tasks[0], ranker.id), ranker.library) for ranker in rankers]

    def work(activity: Activity) -> None:
        # The first round compiles each kernel once; later rounds let other workers load it.
        workers = min(runner.executor.workers, _MOST_WORKERS_WARMED)
        for call, library in calls * workers:
            activity.submit(Job(call, Urgency.IDLE, library=library, most_workers=workers))
        # A failure here recurs, and is reported, when the work is asked for in earnest.
        for _event in activity.events():
            pass

    return runner.start("", work, lambda result: None, lambda error: None)
