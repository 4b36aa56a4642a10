"""Writes the made-up tables of the manual's walk-throughs. The seeds are fixed, so it always writes the same.

python packaging/make_samples.py
"""

from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from learnerapp.data.samples import WALK_THROUGHS

_LABEL = "Made-up data for the Learner manual"


def contest() -> dict[str, pd.DataFrame]:
    """Small firms in slow regions default. Void invoices are large, and mislead if they are counted."""
    random, count, known = np.random.default_rng(1), 150, 120
    regions = pd.DataFrame({"Region": ["North", "South", "East", "West"], "Growth": [1.8, 5.2, 6.1, 3.0]})
    region, size, years = random.integers(4, size=count), random.normal(size=count), random.integers(1, 25, count)
    risk = expit(-0.9 - 2.4 * size - 0.35 * (regions["Growth"].to_numpy()[region] - 4) - 0.07 * (years - 12))
    defaulted = np.where(random.random(count) < risk, "Yes", "No")
    defaulted[known:] = ""
    names = np.array([f"F{number:03}" for number in range(1, count + 1)])
    firms = {"Firm": names, "Region": regions["Region"].to_numpy()[region], "Years": years, "Defaulted": defaulted}
    owner = np.repeat(np.arange(count), 4 + random.poisson(4 * np.exp(0.3 * size)))
    void = random.random(len(owner)) < 0.12
    void[:3] = False, False, True
    amount = np.exp(np.where(void, 9.5, 8 + 0.35 * size[owner]) + random.normal(0, 0.3, len(owner)))
    invoices = {"Firm": names[owner], "Amount": amount.round(), "Status": np.where(void, "Void", "Valid")}
    return {"Firms": pd.DataFrame(firms), "Invoices": pd.DataFrame(invoices), "Regions": regions}


def diagnosis() -> dict[str, pd.DataFrame]:
    """The log odds are linear in age, smoking, size and the marker. Sex and BMI have no effect."""
    random, count = np.random.default_rng(2), 500
    age, smoker = random.normal(58, 10, count).round(), random.random(count) < 0.35
    size, marker = random.gamma(9, 1.6, count).round(1), random.gamma(6, 0.6, count).round(2)
    risk = expit(-1.5 + 0.05 * (age - 58) + smoker + 0.28 * (size - 14) + 0.7 * (marker - 3.6))
    patients = {
        "Patient ID": [f"P{number:03}" for number in range(1, count + 1)],
        "Age": age.astype(int),
        "Sex": random.choice(["Female", "Male"], count),
        "Smoker": np.where(smoker, "Yes", "No"),
        "BMI": np.where(random.random(count) < 0.04, np.nan, random.normal(24, 3, count).round(1)),
        "Size (mm)": size,
        "Marker (ng/mL)": marker,
        "Diagnosis": np.where(random.random(count) < risk, "Malignant", "Benign"),
    }
    return {"": pd.DataFrame(patients)}


def spectra() -> dict[str, pd.DataFrame]:
    """Overlapping bands of protein, water and starch. Each scan has a scale and an offset of its own."""
    random, count, known = np.random.default_rng(3), 65, 60
    wavelengths = np.arange(1100, 2300, 20)

    def bands(*centers: int) -> np.ndarray:
        return np.exp(-0.5 * ((wavelengths - np.array(centers)[:, None]) / 45) ** 2).sum(axis=0)

    protein, water = random.uniform(8, 16, count), random.uniform(10, 15, count)
    pure = np.array([bands(1510, 2050, 2180), 1.5 * bands(1450, 1940), 0.4 * bands(1200, 1580, 2100)])
    absorbance = np.column_stack([protein, water, 100 - protein - water]) @ pure / 100 + wavelengths / 5000
    sample = np.repeat(np.arange(count), 2)
    scale, offset = random.normal(1, 0.15, (len(sample), 1)), random.normal(0, 0.04, (len(sample), 1))
    scans = scale * absorbance[sample] + offset + random.normal(0, 0.0015, (len(sample), len(wavelengths)))
    table = pd.DataFrame(scans.round(4), columns=[f"{wavelength} nm" for wavelength in wavelengths])
    table.insert(0, "Sample", [f"W{number + 1:02}" for number in sample])
    reference = (protein + random.normal(0, 0.1, count)).round(2)
    table["Protein (%)"] = np.where(sample < known, reference[sample], np.nan)
    return {"": table}


def write(sheets: dict[str, pd.DataFrame], path: Path) -> None:
    """With a title above each table that says what it is."""
    if path.suffix == ".csv":
        path.write_text(f"{_LABEL}\n{sheets[''].to_csv(index=False, lineterminator=chr(10))}", "utf-8", newline="\n")
        return
    with pd.ExcelWriter(path, engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2000, 1, 1)})
        for name, sheet in sheets.items():
            sheet.to_excel(writer, sheet_name=name, index=False, startrow=1)
            writer.sheets[name].write(0, 0, _LABEL)


MAKERS = {"contest": contest, "diagnosis": diagnosis, "spectra": spectra}

if __name__ == "__main__":
    for each in WALK_THROUGHS:
        write(MAKERS[each.id](), each.path)
