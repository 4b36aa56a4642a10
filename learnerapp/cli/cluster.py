"""learnerapp cluster"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from learnerapp.api.inputs import announce, column_ticks
from learnerapp.cli.options import (
    TABLE_OUTPUT,
    Command,
    accepting,
    column_names,
    read,
    table_options,
)
from learnerapp.cli.output import print_json, print_table
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.data.checks.examination import Examination
from learnerapp.data.checks.roles import Roles
from learnerapp.data.table import Kind
from learnerapp.explore import clustering
from learnerapp.explore.cluster_options import CLUSTER_PARAMETERS, DBSCAN, HIERARCHICAL, KMEANS, Grouping, grouping_of
from learnerapp.explore.clustering import Clustering, with_clusters
from learnerapp.explore.space import Space, mostly_categories
from learnerapp.export.tables import write_table
from learnerapp.plots.specs.exploring import SCALING
from learnerapp.plots.specs.marks import show_number

_PRINTED_TRAITS, _PRINTED_CLUSTERS = 15, 20


def _setting_options(command: Command) -> Command:
    for parameter in reversed((*CLUSTER_PARAMETERS, SCALING)):
        metavar = "|".join(choice.id for choice in parameter.choices) or "N"
        command = click.option(f"--{parameter.id}", metavar=metavar, help=_(parameter.help))(command)
    return command


@click.command(help=_("Find groups of similar rows. No response is needed."))
@table_options
@accepting("--jobs")
@click.option("--predictors", multiple=True, metavar="COL,COL", help=_("Use these columns only."))
@click.option("--exclude", multiple=True, metavar="COL,COL", help=_("Leave these columns out."))
@click.option("--response", metavar="COL", help=_("A column to compare the clusters with, and not to make them from."))
@click.option(
    "--categories/--no-categories",
    default=None,
    help=_("Whether categories count. By default they do if they outnumber the other columns, or are named."),
)
@_setting_options
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, help=_("Decides all chance."))
@click.option("--output", type=TABLE_OUTPUT, help=_("Save the table with each row's cluster."))
def cluster(output: Path | None, **options: Any) -> None:
    grouping, source = _grouping(options), read(options)
    named, excluded = (column_names(source.names, options[key]) for key in ("predictors", "exclude"))
    excluded += filter(None, [options["response"]])
    tidy = source.tidied(lambda table: Roles({}, column_ticks(table, named or None, excluded)))
    table, space = tidy.table, _space(tidy, options)
    described = [table.column(options["response"])] if options["response"] else []
    found = clustering.cluster(table, space, grouping, described)
    if output:
        write_table(with_clusters(table, found.partition), output)
    notices = (*tidy.notices, *found.notices)
    announce(notices)
    if options["as_json"]:
        print_json(_as_json(found, grouping) | {"notices": [str(notice) for notice in notices]})
    else:
        _print(found)


def _grouping(options: dict[str, Any]) -> Grouping:
    """An option of one method chooses that method, and is refused with another."""
    given = {p.id: options[p.id] for p in CLUSTER_PARAMETERS if options[p.id] is not None}
    implied = HIERARCHICAL if "linkage" in given else DBSCAN if given.keys() & {"radius", "neighbors"} else KMEANS
    grouping = grouping_of({"method": implied} | given)
    for parameter in CLUSTER_PARAMETERS:
        if parameter.id in given and not parameter.applies(asdict(grouping)):
            raise InputError(
                "option-not-of-method",
                "--{option} does not apply to the method {method}.",
                option=parameter.id,
                method=grouping.method,
            )
    return grouping


def _space(tidy: Examination, options: dict[str, Any]) -> Space:
    assert tidy.setup is not None
    table, columns, categories = tidy.table, tidy.setup.predictors, options["categories"]
    if categories is None:
        named = (table.column(name) for name in columns if tidy.ticks.get(name))
        categories = mostly_categories(table, columns) or any(column.kind is Kind.CATEGORY for column in named)
    return Space(columns, str(SCALING.parse(options["scaling"] or SCALING.default)), categories, options["seed"])


def _as_json(found: Clustering, grouping: Grouping) -> dict[str, Any]:
    partition, profile = found.partition, found.profile
    return {
        "clusters": partition.count,
        "silhouette": partition.silhouette,
        "method": grouping.method,
        "distance": grouping.distance,
        "radius": partition.radius,
        "columns": found.plane.names,
        "sizes": partition.sizes.tolist(),
        "noise": partition.noise,
        "tried": [
            {"clusters": count, "silhouette": score, "within": partition.within[count]}
            for count, score in partition.tried.items()
        ],
        "profile": [{"name": t.name, "means": m} for t, m in zip(profile.traits, profile.means.tolist(), strict=True)],
    }


def _print(found: Clustering) -> None:
    partition, profile = found.partition, found.profile
    click.echo(_("Columns used: {names}").format(names=listing(found.plane.names, 10)))
    if partition.radius is not None:
        text = _("Radius: {radius}; rows that are noise: {noise}")
        click.echo(text.format(radius=show_number(partition.radius), noise=partition.noise))
    score = f"{partition.silhouette:.3f}" if partition.count > 1 else _("n/a")
    click.echo(_("Clusters: {count}; mean silhouette: {score}").format(count=partition.count, score=score))
    if not partition.count:
        return
    count = min(partition.count, _PRINTED_CLUSTERS)
    traits = zip(profile.traits[:_PRINTED_TRAITS], profile.means[:, :count].tolist(), strict=False)
    print_table(
        [_("Cluster"), *map(str, range(1, count + 1))],
        [
            [_("Count"), *map(str, partition.sizes[:count])],
            *([t.name, *map(show_number, means)] for t, means in traits),
        ],
        numeric=range(1, count + 1),
    )
