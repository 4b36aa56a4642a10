"""A table's rows as points, and their principal components. No response is needed."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.parameters import complete
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.preprocessing.encoding import Encoding
from learnerapp.learn.preprocessing.options import preparation_parameters
from learnerapp.learn.preprocessing.preparation import learn_preparation

MOST_COMPONENTS = 30
_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Space:
    """Which columns place a row, and how."""

    columns: tuple[str, ...]
    scaling: str = "zscore"
    categories: bool = False
    seed: int = 0


@dataclass(frozen=True, eq=False)
class PointCloud:
    x: FloatArray
    """Rows by coordinates: gaps filled, numbers scaled, a 0/1 column for each level, and none constant."""
    names: tuple[str, ...]
    notices: tuple[Message, ...]


@dataclass(frozen=True, eq=False)
class Components:
    scores: FloatArray
    """Rows by components."""
    loadings: FloatArray
    """Coordinates by components; each component has length 1."""
    shares: FloatArray
    """Of the total variance."""
    names: tuple[str, ...]
    notices: tuple[Message, ...]


def mostly_categories(table: Table, columns: tuple[str, ...]) -> bool:
    """A few text columns among measurements are labels, which groups are compared with rather than made from."""
    named = set(columns)
    return 2 * sum(column.kind is Kind.CATEGORY for column in table.columns if column.name in named) > len(columns)


def cloud_of(table: Table, space: Space) -> PointCloud:
    named = set(space.columns)
    offered = [column for column in table.columns if column.name in named]
    columns = [column for column in offered if space.categories or column.kind is not Kind.CATEGORY]
    if len(table) < _FEWEST_ROWS:
        raise InputError("explore-few-rows", "This needs at least {count} rows.", count=_FEWEST_ROWS)
    if not columns:
        raise _nothing_varies()
    raw = np.column_stack([column.values for column in columns])
    variables = tuple(Variable(column.name, column.kind, column.levels) for column in columns)
    dataset = Dataset(variables, Variable("", Kind.NUMBER), raw, np.zeros(len(raw)), np.arange(len(raw)))
    settings = complete(preparation_parameters(Task.REGRESSION), {"scaling": space.scaling})
    preparation, x = learn_preparation(dataset, np.arange(len(columns)), settings, mark_numbers=False)
    names = [columns[index].name for index in preparation.numeric]
    names += [name for e in preparation.encodings for name in _level_names(columns[e.predictor], e)]
    varies = np.ptp(x, axis=0) > 0
    if not varies.any():
        raise _nothing_varies()

    notices = []
    if labels := [column.name for column in offered if column.kind is Kind.CATEGORY and not space.categories]:
        notices.append(message("categories-unused", "Categories are left out: {names}.", names=listing(labels, 3)))
    if gaps := int(np.isnan(raw).any(axis=1).sum()):
        notices.append(
            message(
                "gaps-filled-for-exploring",
                "Rows with gaps, which count as the median or as a category of their own: {count}.",
                count=gaps,
            )
        )
    return PointCloud(x[:, varies], tuple(names[index] for index in np.flatnonzero(varies)), tuple(notices))


def principal_components(table: Table, space: Space, progress: Progress = no_progress) -> Components:
    cloud = cloud_of(table, space)
    progress(0.3)
    return components_of(cloud, space.seed)


def components_of(cloud: PointCloud, seed: int, most: int = MOST_COMPONENTS) -> Components:
    from sklearn.decomposition import PCA

    # Centered first, since the covariance solver loses digits to a large mean, such as a date's.
    x = cloud.x - cloud.x.mean(axis=0)
    pca = PCA(min(most, len(x) - 1, x.shape[1]), iterated_power=10, random_state=seed).fit(x)
    loadings = pca.components_.T
    return Components(x @ loadings, loadings, pca.explained_variance_ratio_, cloud.names, cloud.notices)


def _level_names(column: Column, encoding: Encoding) -> list[str]:
    present = np.unique(column.values[column.values >= 0]).astype(np.int64)
    slots = encoding.slots[present]
    return [
        f"{column.name} = {listing((column.levels[level] for level in present[slots == slot]), 2) or _('(empty)')}"
        for slot in range(encoding.width)
    ]


def _nothing_varies() -> InputError:
    return InputError("explore-nothing-varies", "None of the columns in use varies. Choose others, or use categories.")
