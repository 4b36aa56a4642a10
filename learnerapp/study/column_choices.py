"""What the results table offers to show, in groups, and which columns follow from the user's ticks."""

from collections.abc import Mapping
from dataclasses import dataclass

from learnerapp.common.i18n import _
from learnerapp.study.metric_choice import is_average, paper_metrics
from learnerapp.study.results_table import Measure, measures
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Study

Ticks = Mapping[str, bool]
"""Those that the user has changed: by a column's id, or by that of a whole test set."""


@dataclass(frozen=True)
class Offer:
    id: str
    label: str
    help: str
    ticked: bool
    words: str = ""

    def matches(self, text: str) -> bool:
        known = f"{self.label} {self.id} {self.words}".casefold()
        return all(word in known for word in text.casefold().split())


@dataclass(frozen=True)
class OfferGroup:
    name: str
    offers: list[Offer]
    open: bool = False


def chosen_measures(study: Study, ticks: Ticks) -> list[Measure]:
    every = measures(study)
    ticked = {measure.id for measure in every if ticks.get(measure.id, measure.default)}

    def with_its_set(measure: Measure) -> bool:
        return bool(ticks.get(_set_key(measure.set_id)) and measure.metric and measure.metric.id in ticked)

    return [measure for measure in every if measure.id in ticked or with_its_set(measure)]


def offer_groups(study: Study, ticks: Ticks) -> list[OfferGroup]:
    papers = paper_metrics(study)
    usual, more, averages, details, costs = (list[Offer]() for _group in range(5))
    for measure in measures(study):
        metric, ticked = measure.metric, ticks.get(measure.id, measure.default)
        words = f"{metric.name} {metric.synonyms}" if metric else ""
        offer = Offer(measure.id, measure.label, measure.help, ticked, words)
        if metric is None:
            costs.append(offer)
        elif measure.set_id == VALIDATION:
            (usual if metric in papers or measure.default else averages if is_average(metric) else more).append(offer)
        elif metric is study.metric or ticked:
            details.append(offer)
    help = _("Each ticked metric gets a column for these rows too.")
    sets = [Offer(_set_key(each.id), each.name, help, ticks.get(_set_key(each.id), False)) for each in study.test_sets]
    groups = (
        OfferGroup(_("Usual metrics"), usual, open=True),
        OfferGroup(_("Every ticked metric also on"), sets, open=True),
        OfferGroup(_("More metrics"), more),
        OfferGroup(_("Averages over the classes"), averages),
        OfferGroup(_("More on the session's metric"), details),
        OfferGroup(_("Time and size"), costs),
    )
    return [group for group in groups if group.offers]


def _set_key(id: str) -> str:
    return f"set:{id}"
