"""One model against another, with a test for each metric."""

import math
from collections.abc import Iterator

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings
from learnerapp.export.reports.document import Block, Grid, Procedure
from learnerapp.export.reports.estimates import estimate, score_text
from learnerapp.export.reports.tables import model_names, set_label, the_model, validation_name
from learnerapp.export.reports.tested import with_tests
from learnerapp.export.reports.wording import clauses, fill, in_sentence, p_value, prose, series
from learnerapp.learn.metrics.pairs import TESTS
from learnerapp.study.metric_choice import metric_name, shown_metrics
from learnerapp.study.pairs import compare_cards, pair_notes
from learnerapp.study.results_table import ranked
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Study


def pair(study: Study, card: Card, options: Settings) -> Iterator[Block]:
    """By default against the best of the others, in validation."""
    rival = next(each for each in ranked(study) if each.result and each.number != card.number)
    second, rows = (
        study.card(str(options.get("second", rival.number))),
        study.row_set(str(options.get("set", VALIDATION))),
    )
    if rows.id != VALIDATION:
        study, second = with_tests(study, second)
    found = compare_cards(study, card, second, rows.id, shown_metrics(study) if options.get("everything") else None)
    names, tests = model_names(study), dict[str, list[str]]()
    table = [[_("Metric"), names[card.number], names[second.number], _("Difference (95% CI)"), _("p-value")]]
    for metric, each in found.items():
        scores = (score_text(study, metric, score) for score in (each.first, each.second))
        difference = estimate(study, metric, each.difference, (each.low, each.high))
        table.append([metric_name(study, metric), *scores, difference, p_value(each.p)])
        if not math.isnan(each.p):
            tests.setdefault(in_sentence(_(TESTS[each.test])), []).append(in_sentence(metric_name(study, metric)))
    caption = fill(
        _("Comparison of {first} with {second} ({rows})"),
        first=the_model(study, card),
        second=the_model(study, second),
        rows=in_sentence(validation_name(study)) if rows.id == VALIDATION else set_label(rows),
    )
    text = _("the {test} test for {metrics}")
    listed = clauses(fill(text, test=test, metrics=series(own)) for test, own in tests.items())
    used = listed and fill(_("The tests were {tests}."), tests=listed)
    yield Grid(table, caption=caption, note=prose([used, *pair_notes(study, card, second, rows.id, found)]))
    if any(each.test == "delong" and not math.isnan(each.p) for each in found.values()):
        yield Procedure(_("Two models' AUCs were compared by DeLong's test (DeLong et al., 1988)."), "comparisons")
