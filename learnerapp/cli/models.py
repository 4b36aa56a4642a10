"""learnerapp models"""

from typing import Any

import click

from learnerapp.cli.output import json_option, print_json, print_table
from learnerapp.common.i18n import _
from learnerapp.common.parameters import AUTOMATIC, Parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import LISTED


@click.command(help=_("List the presets and their hyperparameters."))
@click.option("--task", type=click.Choice([task.value for task in Task]), help=_("List those of one task only."))
@json_option
def models(task: str | None, as_json: bool) -> None:
    presets = [preset for preset in LISTED if task in (None, preset.task)]
    if as_json:
        described = [
            {
                "id": preset.id,
                "name": _(preset.name),
                "task": preset.task.value,
                "family": preset.family.id,
                "quick": preset.quick,
                "parameters": [_described(parameter) for parameter in preset.parameters],
            }
            for preset in presets
        ]
        print_json({"models": described})
        return
    for listed, heading in ((Task.CLASSIFICATION, _("Classification")), (Task.REGRESSION, _("Regression"))):
        rows = [[p.id, _(p.name), " ".join(map(_default, p.parameters))] for p in presets if p.task is listed]
        if rows:
            print_table([heading, _("Model"), _("Hyperparameters")], rows)
            click.echo()


def _default(parameter: Parameter) -> str:
    return f"{parameter.id}={AUTOMATIC if parameter.default is None else parameter.default}"


def _described(parameter: Parameter) -> dict[str, Any]:
    described = {"id": parameter.id, "type": parameter.type, "default": parameter.default, "help": _(parameter.help)}
    if parameter.type == "choice":
        return described | {"choices": [choice.id for choice in parameter.choices]}
    return described | {"low": parameter.low, "high": parameter.high}
