"""The tables that come with the app."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from learnerapp.common.i18n import N_
from learnerapp.common.tasks import Task


@dataclass(frozen=True)
class Sample:
    id: str
    name: str
    description: str
    task: Task
    response: str
    suffix: str = ".csv"

    @property
    def path(self) -> Path:
        return Path(str(files("learnerapp.resources") / "samples" / f"{self.id}{self.suffix}"))


SAMPLES = (
    Sample(
        "iris",
        N_("Iris flowers"),
        N_("Tell three species apart from four measurements of 150 flowers."),
        Task.CLASSIFICATION,
        "Species",
    ),
    Sample(
        "wine",
        N_("Wine cultivars"),
        N_("Find the cultivar of 178 wines from 13 chemical analyses."),
        Task.CLASSIFICATION,
        "Cultivar",
    ),
    Sample(
        "breast-cancer",
        N_("Breast cancer"),
        N_("Tell benign from malignant in 569 biopsies, from 30 features of the cell nuclei."),
        Task.CLASSIFICATION,
        "Diagnosis",
    ),
    Sample(
        "diabetes",
        N_("Diabetes progression"),
        N_("Predict how far the disease advances in a year, for 442 patients."),
        Task.REGRESSION,
        "Progression",
    ),
    Sample(
        "reaction-yield",
        N_("Reaction yield"),
        N_("Predict the yield of 300 simulated reactions, with categories and gaps."),
        Task.REGRESSION,
        "Yield",
    ),
)

WALK_THROUGHS = (
    Sample(
        "contest",
        N_("Contest problem"),
        N_("Join three sheets, and predict which firms will default."),
        Task.CLASSIFICATION,
        "Defaulted",
        ".xlsx",
    ),
    Sample(
        "diagnosis",
        N_("Diagnostic model"),
        N_("From 500 patients to an ROC curve, a nomogram and a report."),
        Task.CLASSIFICATION,
        "Diagnosis",
    ),
    Sample(
        "spectra",
        N_("Spectral calibration"),
        N_("Predict the protein in wheat from near-infrared spectra."),
        Task.REGRESSION,
        "Protein (%)",
    ),
)
"""Made-up tables, each with a page of the manual that is named after its id."""
