"""Runs the project's tests on the very Python, libraries and copy of Learner that an installer holds."""

import os
import shutil

from building.bundle import assemble
from building.runtime import install_wheels, project
from building.targets import LINUX, Target
from building.workshop import Workshop, export_head, remove, run

from checking.chroots import WINE, Machine


def run_suite(workshop: Workshop, target: Target, arguments: list[str]) -> None:
    with workshop.scratch() as scratch:
        folder = scratch / "suite"
        source = export_head(folder / "source")
        assemble(workshop, source, target, folder)
        site_packages = folder / "runtime" / target.site_packages
        # One test imports qtawesome, which then needs the fonts that the installers leave out.
        remove(site_packages, ["qtawesome"])
        tools = [*project(source)["optional-dependencies"]["test"], "qtawesome"]
        install_wheels(workshop, source, target, site_packages / "test-tools", *tools)
        # Both come after the shipped packages, so that those are the ones imported.
        added = (os.path.relpath(path, site_packages) for path in (source.folder, source.folder / "packaging"))
        (site_packages / "tests.pth").write_text("\n".join(["test-tools", *added]))
        pytest = ["-m", "pytest", "-o", "pythonpath=", "-p", "no:cacheprovider", *arguments]
        if target is LINUX:
            settings = {"PYTHONSAFEPATH": "1", "NUMBA_CACHE_DIR": str(scratch / "kernels")}
            run(folder / "runtime/bin/python", *pytest, cwd=source.folder, env=os.environ | settings)
        else:
            (scratch / "results").mkdir()
            if tables := os.environ.get("LEARNERAPP_TEST_DATA"):
                shutil.copytree(tables, folder / "public-tables")
            settings = {"PYTHONSAFEPATH": "1", "LEARNERAPP_TEST_DATA": "Z:/artefacts/public-tables"}
            wine = Machine(workshop, WINE, scratch / "wine", folder, scratch / "results")
            wine.run_windows(
                "/artefacts/runtime/python.exe",
                *pytest,
                environment=["--chdir=/artefacts/source", *map("=".join, settings.items())],
            )
