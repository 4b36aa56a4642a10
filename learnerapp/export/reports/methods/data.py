"""The observations, the response and the predictors."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind
from learnerapp.export.reports.wording import count_and_share, fill, number, series
from learnerapp.learn.preprocessing.options import plain_spectra
from learnerapp.study.study import Study

_MOST_CLASSES, _MOST_GAPPY = 12, 3


def sample(study: Study) -> Iterator[str]:
    if study.problem_or_none is None:
        text = _("The data comprised {rows} observations of {columns} variables.")
        yield fill(text, rows=f"{len(study.table):,}", columns=f"{len(study.table.columns):,}")
        return
    dataset, total = study.dataset, len(study.table)
    if blank := int(np.isnan(study.table.column(dataset.response.name).values).sum()):
        text = _("Of {total} observations, those with no recorded {response} were excluded (n = {count}).")
        yield fill(text, total=f"{total:,}", response=dataset.response.label, count=f"{blank:,}")
    yield fill(_("The data set comprised {rows} observations."), rows=f"{len(dataset):,}")
    yield from _response(study)
    yield from _predictors(dataset)
    yield _missing(dataset)


def _response(study: Study) -> Iterator[str]:
    dataset, name = study.dataset, study.dataset.response.label
    if not dataset.classes:
        y = dataset.y
        yield fill(
            _("The response, {response}, ranged from {low} to {high} (mean {mean}, standard deviation {deviation})."),
            response=name,
            low=number(y.min()),
            high=number(y.max()),
            mean=number(y.mean()),
            deviation=number(y.std(ddof=1)),
        )
        return
    counts = np.bincount(dataset.y.astype(np.int64), minlength=len(dataset.classes))
    if len(counts) > _MOST_CLASSES:
        text = _("The response, {response}, had {count} classes, of {low} to {high} observations each.")
        yield fill(text, response=name, count=len(counts), low=f"{counts.min():,}", high=f"{counts.max():,}")
        return
    classes = (
        fill(_("“{name}” (n = {count}, {share})"), name=label, count=f"{count:,}", share=f"{count / len(dataset):.1%}")
        for label, count in zip(dataset.classes, counts, strict=True)
    )
    yield fill(_("The response, {response}, had the classes {classes}."), response=name, classes=series(classes))
    if len(counts) == 2:
        yield fill(_("The positive class was “{name}”."), name=dataset.classes[study.positive])


def _predictors(dataset: Dataset) -> Iterator[str]:
    spectra = [channels.predictors for channels in plain_spectra(dataset)]
    in_spectra = {int(index) for channels in spectra for index in channels}
    others = [variable for index, variable in enumerate(dataset.predictors) if index not in in_spectra]
    names = [
        fill(
            _("a spectrum of {count} channels ({first} to {last})"),
            count=len(channels),
            first=dataset.predictors[channels[0]].label,
            last=dataset.predictors[channels[-1]].label,
        )
        for channels in spectra
    ] + [variable.label for variable in others]
    if len(dataset.predictors) == 1:
        yield fill(_("The only predictor was {name}."), name=names[0])
    else:
        yield fill(_("The {count} candidate predictors were {names}."), count=len(dataset.names), names=series(names))
    categorical = [variable.label for variable in others if variable.kind is Kind.CATEGORY]
    if len(categorical) == len(dataset.predictors) > 1:
        yield _("All were categorical.")
    elif len(categorical) > 1:
        yield fill(_("Of these, {names} were categorical."), names=series(categorical))
    elif categorical:
        yield fill(_("The predictor {name} was categorical."), name=categorical[0])


def _missing(dataset: Dataset) -> str:
    gaps = np.isnan(dataset.x)
    if not gaps.any():
        return _("No predictor values were missing.")
    counts = gaps.sum(axis=0)
    gappy = [index for index in np.argsort(-counts, kind="stable") if counts[index]]
    text = (
        _("Predictor values were missing for {rows}, most often in {columns}.")
        if len(gappy) > _MOST_GAPPY
        else _("Predictor values were missing for {rows}, in {columns}.")
    )
    columns = (
        fill(_("{name} (n = {count})"), name=dataset.predictors[index].label, count=f"{counts[index]:,}")
        for index in gappy[:_MOST_GAPPY]
    )
    return fill(text, rows=count_and_share(int(gaps.any(axis=1).sum()), len(dataset)), columns=series(columns))
