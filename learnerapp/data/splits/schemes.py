"""The validation schemes, as users name and read them."""

from dataclasses import dataclass

from learnerapp.common.display_names import displayed
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.data.splits.split import Method, RowGroups, Scheme

MOST_REPEATS = 100
LARGEST_SHARE = 0.9


@dataclass(frozen=True)
class MethodEntry:
    method: Method
    label: str
    help: str
    fields: tuple[str, ...]
    """The fields of Scheme that it uses."""


METHODS = (
    MethodEntry(
        Method.KFOLD,
        N_("Cross-validation"),
        N_("Every row is predicted once by a model that has not seen it. Right for most tables."),
        ("folds",),
    ),
    MethodEntry(
        Method.REPEATED,
        N_("Repeated cross-validation"),
        N_("Cross-validation several times over, for steadier scores on small tables."),
        ("folds", "repeats"),
    ),
    MethodEntry(
        Method.HOLDOUT,
        N_("Holdout validation"),
        N_("One share of the rows is held out. Quick, and good enough for large tables."),
        ("share",),
    ),
    MethodEntry(
        Method.LEAVE_ONE_OUT,
        N_("Leave-one-out validation"),
        N_("One model is trained for each row. Only for very small tables."),
        (),
    ),
    MethodEntry(
        Method.GROUPED,
        N_("Grouped cross-validation"),
        N_("Rows of one subject, batch or site stay together. Use it for repeated measurements."),
        ("folds", "column"),
    ),
    MethodEntry(
        Method.TIME,
        N_("Time-ordered validation"),
        N_("Models learn from earlier rows and are scored on later ones. Use it for forecasts."),
        ("folds", "column"),
    ),
    MethodEntry(
        Method.RESUBSTITUTION,
        N_("Resubstitution (no validation)"),
        N_("Models are scored on the rows they learned from, so the scores are too good."),
        (),
    ),
)


def parse_scheme(text: str) -> Scheme:
    """From the command line's form, such as "kfold:5", "repeated:5x3" or "group:Subject"."""
    name, _colon, detail = text.strip().partition(":")
    try:
        method = Method(name.strip().lower())
        if not detail:
            scheme = Scheme(method)
        elif method in (Method.GROUPED, Method.TIME):
            scheme = Scheme(method, column=detail.strip())
        elif method is Method.HOLDOUT:
            scheme = Scheme(method, share=float(detail[:-1]) / 100 if detail.endswith("%") else float(detail))
        elif method is Method.REPEATED:
            folds, _times, repeats = detail.lower().replace("×", "x").partition("x")
            scheme = Scheme(method, int(folds), int(repeats or Scheme.repeats))
        elif method is Method.KFOLD:
            scheme = Scheme(method, int(detail))
        else:
            raise ValueError(detail)
    except ValueError as error:
        raise InputError(
            "bad-validation",
            "“{text}” is not a validation scheme. Write kfold:5, repeated:5x3, holdout:0.25, loo, group:COLUMN, time, "
            "time:COLUMN or none.",
            text=text,
        ) from error
    check_scheme(scheme)
    return scheme


def describe_scheme(scheme: Scheme, groups: RowGroups | None = None) -> str:
    templates = {
        Method.KFOLD: _("{folds}-fold cross-validation"),
        Method.REPEATED: _("{folds}-fold cross-validation, repeated {repeats} times"),
        Method.HOLDOUT: _("Holdout validation on {percent}% of the rows"),
        Method.LEAVE_ONE_OUT: _("Leave-one-out validation"),
        Method.GROUPED: _("{folds}-fold cross-validation, grouped by {column}"),
        Method.TIME: _("{folds}-fold time-ordered validation, by {column}")
        if scheme.column
        else _("{folds}-fold time-ordered validation, by row order"),
        Method.RESUBSTITUTION: _("Resubstitution (no validation)"),
    }
    text = templates[scheme.method].format(
        folds=scheme.folds,
        repeats=scheme.repeats,
        percent=f"{scheme.share * 100:.3g}",
        column=displayed(scheme.column).name,
    )
    if groups is None or scheme.method is Method.RESUBSTITUTION:
        return text
    kept = _("{scheme}, grouped by {column}") if groups.column else _("{scheme}, with copies kept together")
    return kept.format(scheme=text, column=displayed(groups.column).name)


def check_scheme(scheme: Scheme, test_share: float = 0.0) -> None:
    if scheme.folds < 2:
        raise InputError("bad-folds", "Validation needs at least 2 folds, not {folds}.", folds=scheme.folds)
    if not 1 <= scheme.repeats <= MOST_REPEATS:
        raise InputError("bad-repeats", "The number of repeats must be from 1 to {most}.", most=MOST_REPEATS)
    if not 0 < scheme.share <= LARGEST_SHARE:
        raise InputError(
            "bad-holdout", "The share held out must be above 0 and at most 0.9, not {share}.", share=scheme.share
        )
    if not 0 <= test_share <= LARGEST_SHARE:
        raise InputError("bad-test-share", "The test share must be from 0 to 0.9, not {share}.", share=test_share)
    if scheme.method is Method.GROUPED and not scheme.column:
        raise InputError("no-group-column", "Grouped validation needs the column that names each row's group.")
