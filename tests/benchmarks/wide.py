"""Every step, preset, ranker, search, plot and file, and work with Auto, on shapes that nothing was tuned to."""

from tests.benchmarks import tables
from tests.benchmarks.measuring import script
from tests.benchmarks.page import mebibytes

_GROUPS = ("presets", "rankers", "searches", "plots", "files")
_OF_AUTO = {
    "Retrain": ("retrain",),
    "Importance": ("importance",),
    "Shapley": ("shapley-summary",),
    "Slowest other explanation": ("dependence", "surface", "one-row", "lime"),
    "Predict": ("predict",),
    "Optimize": ("optimize",),
    "ONNX": ("export .onnx",),
    "MATLAB": ("export .m",),
    "Report": ("report",),
}
_NOTICEABLE = 0.5
"""Seconds, below which nobody minds a wrong forecast."""


def rows(bench):
    path = bench.folder / "table.csv"
    for name, make, shape in (
        ("150 x 4", tables.classification, (150, 4)),
        ("200 x 5,000", tables.classification, (200, 5000)),
        ("100,000 x 50", tables.classification, (100_000, 50)),
        ("1,000,000 x 9, regression", tables.regression, (1_000_000, 9)),
        ("4,000 x 20, 400 classes", tables.many_classes, (4000, 20)),
        ("20,000 x 10, up to 2,000 levels, regression", tables.many_levels, (20_000, 10)),
    ):
        make(*shape, bench.seed).round(4).to_csv(path, index=False)
        run = script("everything", path, bench.seed, "baseline", "steps", "auto")
        yield _workflow(name, run.output, run.peak_bytes)
    for name, make, shape, models in (
        ("150 x 4", tables.classification, (150, 4), "all"),
        ("200 x 5,000", tables.classification, (200, 5000), "all"),
        ("200 x 5,000, regression", tables.regression, (200, 5000), "all"),
        ("4,000 x 20, 20 classes", lambda *given: tables.classification(*given, classes=20), (4000, 20), "all"),
        ("100,000 x 50, quick presets", tables.classification, (100_000, 50), "quick"),
    ):
        make(*shape, bench.seed).to_csv(path, index=False)
        yield from _tour(bench, name, path, models)
    if census := tables.census():
        yield from _tour(bench, "Census", census, "all")


def _workflow(name, results, peak_bytes):
    def slowest(group, ids):
        done = [results[group][id]["seconds"] for id in ids if "refused" not in results[group][id]]
        return f"{max(done):.1f}" if done else "Refused"

    return {
        "CPU seconds": name,
        "Slowest step": slowest("steps", results["steps"].keys() - {"a change"}),
        "A change": slowest("steps", ["a change"]),
        "Auto, forecast / taken": "{forecast:.1f} / {seconds:.1f}".format(**results["auto"]["train"]),
        **{heading: slowest("auto", ids) for heading, ids in _OF_AUTO.items()},
        "Peak MiB": mebibytes(peak_bytes),
    }


def _tour(bench, name, path, models):
    run = script("everything", path, bench.seed, models, *_GROUPS)
    for group in _GROUPS:
        done = {id: result for id, result in run.output[group].items() if "refused" not in result}
        slowest = sorted(done, key=lambda id: -done[id]["seconds"])[:3]
        yield {
            "Table": f"{name} (peak {mebibytes(run.peak_bytes)} MiB)" if group == _GROUPS[0] else "",
            "Work": f"{len(done)} {group.replace('files', 'file operations')}",
            "CPU seconds": f"{sum(result['seconds'] for result in done.values()):.1f}",
            "Slowest": ", ".join(f"{id} {done[id]['seconds']:.1f}" for id in slowest),
            "Forecasts off by over 3x (forecast / taken)": ", ".join(
                f"{id} {result['forecast']:.1f} / {result['seconds']:.1f}"
                for id, result in done.items()
                if _off(result)
            ),
            "Refused": ", ".join(id for id in run.output[group] if id not in done),
        }


def _off(result):
    if result["forecast"] is None:
        return False
    low, high = sorted((result["forecast"], result["seconds"]))
    return high > max(3 * low, _NOTICEABLE)
