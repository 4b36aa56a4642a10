"""Reading a table with all checks, against bare pandas."""

from csv import QUOTE_ALL

from tests.benchmarks import tables
from tests.benchmarks.measuring import script
from tests.benchmarks.page import both, mebibytes, verdict

_MOST = 3


def rows(bench):
    frame = tables.classification(300_000, 19, bench.seed)
    rounded = frame.round(4)
    gappy = frame.mask((frame.iloc[:, :-1].abs() < 0.02).assign(y=False))
    csv, xlsx = bench.folder / "table.csv", bench.folder / "table.xlsx"
    rounded.to_csv(csv, index=False)
    yield _compare("CSV, 300,000 x 20, 4 decimals", csv)
    rounded.to_csv(csv, index=False, quoting=QUOTE_ALL)
    yield _compare("The same with every cell quoted", csv)
    rounded.assign(**{name: rounded[name].astype(str) + "%" for name in rounded.columns[:5]}).to_csv(csv, index=False)
    yield _compare("The same with percent signs in 5 columns, which pandas leaves as text", csv)
    marked = rounded.astype(object)
    for place, mark in enumerate(("NA", "--", "", "n/a")):
        marked = marked.mask(((frame.iloc[:, :-1].abs() * 1000 % 50).astype(int) == place).assign(y=False), mark)
    marked.to_csv(csv, index=False)
    yield _compare("The same with four marks for gaps, in 8% of the cells", csv)
    frame.to_csv(csv, index=False)
    yield _compare("CSV, 300,000 x 20, 17 digits", csv)
    gappy.to_csv(csv, index=False, na_rep="--")
    yield _compare("The same with `--` for gaps, which pandas is told of", csv)
    gappy.astype(object).mask((frame.iloc[:, :-1].abs() > 5).assign(y=False), "NA").to_csv(csv, index=False)
    yield _compare("The same with both `NA` and empty cells", csv)
    tables.sales(300_000, bench.seed).to_csv(csv, index=False)
    yield _compare("CSV, 300,000 x 9 with dates, units and `<LOD`, which pandas leaves as text", csv)
    tables.classification(200, 5_000, bench.seed).round(4).to_csv(csv, index=False)
    yield _compare("CSV, 200 x 5,000", csv)
    frame[:30_000].to_excel(xlsx, index=False, engine="xlsxwriter")
    yield _compare("xlsx, 30,000 x 20", xlsx)


def _compare(name, path):
    ours, theirs = script("read", "learner", path), script("read", "pandas", path)
    ratio = ours.output["seconds"] / theirs.output["seconds"]
    return {
        "Work": name,
        "Seconds, Learner / pandas": both(ours.output["seconds"], theirs.output["seconds"]),
        "Times as long": f"{ratio:.1f}x",
        "Target": verdict(f"at most {_MOST}x", ratio <= _MOST),
        "In CPU time": f"{ours.output['cpu'] / theirs.output['cpu']:.1f}x",
        "Peak MiB": both(ours.peak_bytes, theirs.peak_bytes, mebibytes),
        "Numeric columns": both(ours.output["numeric"], theirs.output["numeric"], str),
    }
