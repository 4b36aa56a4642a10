"""Peak memory of whole commands, also where Learner is told of more cores than there are."""

from tests.benchmarks import tables
from tests.benchmarks.measuring import learner, script
from tests.benchmarks.page import mebibytes, verdict


def rows(bench):
    path = bench.folder / "table.csv"
    tables.classification(100_000, 50, bench.seed).to_csv(path, index=False)
    quick = "train", path, "--models", "quick", "--seed", bench.seed
    yield _memory("The quick presets on 100,000 x 50", learner(*quick), 2)
    yield _memory("The same, told that there are 32 cores and 64 GB", script("many_cores", 64, *quick), 2)
    if census := tables.census():
        run = script("many_cores", 8, "train", census, "--models", "all", "--seed", bench.seed)
        yield _memory("All presets on the census table, told of 32 cores and 8 GB", run, 8)


def _memory(name, run, gigabytes):
    statuses = [model["status"] for model in run.output["models"]]
    return {
        "Work, 5-fold, whole process": name,
        "Trained": f"{statuses.count('trained')} of {len(statuses)}",
        "CPU seconds": f"{run.cpu_seconds:.0f}",
        "Peak MiB": mebibytes(run.peak_bytes),
        "Target": verdict(f"under {gigabytes} GB", run.peak_bytes < gigabytes * 1e9),
    }
