"""The cache of compiled kernels."""

import ast
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import learnerapp
from learnerapp.learn.kernels import compiling
from learnerapp.learn.kernels.bits import bit_length

PACKAGE = Path(learnerapp.__file__).parent
CALLEE = "from trial.kernels.compiling import compiled\n@compiled()\ndef inner():\n    return {}\n"
CALLER = (
    "from trial.callee import inner\nfrom trial.kernels.compiling import compiled\n"
    "@compiled()\ndef outer():\n    return inner()\n"
)
REPORT = "from trial.caller import outer\nprint(outer(), sum(outer.stats.cache_hits.values()))"


@pytest.fixture
def run(tmp_path):
    """Runs code beside a package of two kernels in two files, which has its own copy of compiling.py."""
    (tmp_path / "trial/kernels").mkdir(parents=True)
    shutil.copy(compiling.__file__, tmp_path / "trial/kernels")
    (tmp_path / "trial/callee.py").write_text(CALLEE.format(1))
    (tmp_path / "trial/caller.py").write_text(CALLER)

    def run(code):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-B", "-c", code]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.split()

    return run


def test_an_edit_to_a_callee_in_another_file_recompiles_the_caller(run, tmp_path):
    assert run(REPORT) == ["1", "0"]
    assert run(REPORT) == ["1", "1"]
    (tmp_path / "trial/callee.py").write_text(CALLEE.format(2))
    assert run(REPORT) == ["2", "0"]


def test_long_unused_folders_go_and_a_host_programs_kernels_stay_apart(run, tmp_path):
    ours = tmp_path / "cache/learnerapp-kernels"
    for name, days in (("recent", 20), ("forgotten", 90)):
        (ours / name).mkdir(parents=True)
        (ours / name / "used").touch()
        os.utime(ours / name / "used", (time.time() - days * 86400,) * 2)
    (tmp_path / "host.py").write_text("import numba\n@numba.njit(cache=True)\ndef own():\n    return 3\n")
    run(f"{REPORT}\nimport host\nhost.own()")
    assert (ours / "recent").exists()
    assert not (ours / "forgotten").exists()
    places = {path.name.split(".")[0]: ours in path.parents for path in (tmp_path / "cache").rglob("*.nbi")}
    assert places == {"caller": True, "callee": True, "host": False}


def test_kernels_run_uncached_where_the_cache_cannot_be_made(run, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert run(REPORT) == ["1", "0"]
    assert not list(tmp_path.rglob("*.nbi"))


def test_the_hash_covers_every_kernel_and_all_that_kernels_use():
    hashed = compiling.kernel_sources()
    assert {path for path in PACKAGE.rglob("*.py") if b"@compiled" in path.read_bytes()} == set(hashed)
    for path, source in hashed.items():
        module = ast.parse(source)
        unhashed = {
            alias.asname or alias.name
            for node in module.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("learnerapp")
            if node.module != "learnerapp.common.types"
            if PACKAGE.parent.joinpath(*node.module.split(".")).with_suffix(".py") not in hashed
            for alias in node.names
        }
        kernels = [node for node in module.body if "@compiled(" in ast.unparse(node)]
        statements = [line for kernel in kernels for line in kernel.body]
        statements += [node for node in module.body if isinstance(node, ast.Assign)]
        used = {node.id for line in statements for node in ast.walk(line) if isinstance(node, ast.Name)}
        assert not used & unhashed, path


def test_bit_length_is_pythons():
    values = [1, 2**53, *(2**power + step for power in range(1, 53) for step in (-1, 0, 1))]
    assert [bit_length(value) for value in values] == [value.bit_length() for value in values]


@pytest.mark.parametrize(("files", "content"), [("*.nbi", b""), ("*.nbc", b""), ("*.nb?", bytes(500))])
def test_a_damaged_cache_file_is_compiled_again_and_replaced(run, tmp_path, files, content):
    run(REPORT)
    for path in (tmp_path / "cache").rglob(files):
        path.write_bytes(content)
    assert run(REPORT) == ["1", "0"]
    run(REPORT)
    assert run(REPORT) == ["1", "1"]


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files")
def test_kernels_run_though_the_disk_is_full(run, tmp_path):
    assert run(f"import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))\n{REPORT}") == ["1", "0"]
    assert not list(tmp_path.rglob("*.nbc"))
