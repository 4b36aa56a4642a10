"""How the time of steps, presets, rankers and work with Auto grows with ten times the rows, or the columns."""

from statistics import median

from tests.benchmarks import tables
from tests.benchmarks.measuring import script

_STEEP = 15
_SHORTEST = 0.02
"""Seconds; anything quicker is lost in the clock's ticks."""


def rows(bench):
    for work, models, groups in (
        ("Steps and Auto", "baseline", ("steps", "auto")),
        ("Presets and rankers", "all", ("presets", "rankers")),
    ):
        for make in tables.classification, tables.regression:
            for shapes in ((1000, 20), (10_000, 20)), ((500, 50), (500, 500)):
                small, large = (_seconds(bench, make(*shape, bench.seed), models, groups) for shape in shapes)
                sizes = " to ".join(f"{length:,} x {width}" for length, width in shapes)
                yield _row(work, f"{make.__name__}, {sizes}", small, large)


def _row(work, name, small, large):
    growth = {id: large[id] / max(small[id], _SHORTEST) for id in large.keys() & small.keys()}
    steep = sorted((id for id in growth if growth[id] > _STEEP), key=growth.get, reverse=True)
    return {
        work: name,
        "CPU seconds in all": f"{sum(small.values()):.1f} to {sum(large.values()):.1f}",
        "Median growth": f"{median(growth.values()):.1f}x",
        f"Over {_STEEP}x": ", ".join(f"{id} {growth[id]:.0f}x ({large[id]:.1f} s)" for id in steep),
    }


def _seconds(bench, frame, models, groups):
    frame.to_csv(path := bench.folder / "table.csv", index=False)
    results = script("everything", path, bench.seed, models, *groups).output
    return {
        id: result["seconds"] for group in groups for id, result in results[group].items() if "refused" not in result
    }
