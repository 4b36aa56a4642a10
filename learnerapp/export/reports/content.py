"""What a report says of the session: its data, its validation, its models side by side, and its rankings."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.version import VERSION
from learnerapp.data.splits.schemes import describe_scheme
from learnerapp.data.steps.other_table import describe_fully
from learnerapp.export.reports.catalogue import PARTS
from learnerapp.export.reports.chosen import chosen_model, with_fit
from learnerapp.export.reports.document import Block, Figure, Grid, Heading, Items, Paragraph, Report
from learnerapp.export.reports.methods import methods_paragraph
from learnerapp.export.reports.tables import fitting_the_page, part_note, ranker_rows, settings_text
from learnerapp.plots.specs.ranking import ranking_chart
from learnerapp.study.responses import compare_responses
from learnerapp.study.results_table import describe_settings, measures, ranked
from learnerapp.study.study import Card, Study
from learnerapp.study.verdicts import best_of_all, describe_best_of_all

_MOST_NAMES, _MOST_NOTICES, _MOST_CLASSES, _MOST_RANKED = 30, 60, 50, 20


def compose(study: Study, card: Card) -> Report:
    """On a trained card. It fits the card if its equation or settings need that."""
    title = _("Predicting {response}").format(response=study.dataset.response.name)
    made = _("Made with Learner {version} on {date}.")
    corrected, fitted = best_of_all(study), with_fit(study, card)
    blocks = (
        Heading(title, 1),
        Paragraph(made.format(version=VERSION, date=date.today().isoformat()), minor=True),
        *_data(study),
        *_validation(study),
        *_comparison(study, card, describe_best_of_all(study, corrected) if corrected else ""),
        *chosen_model(study, fitted),
        *(
            b
            for part in PARTS
            if part.offered(study, card) and part.usual(study, card)
            for b in part.blocks(study, fitted)
        ),
        Heading(_("Methods")),
        Paragraph(methods_paragraph(study, fitted, corrected)),
    )
    return Report(title, blocks)


def compose_several(chosen: Sequence[tuple[Study, Card | None]]) -> Report:
    """A table that compares the responses, and then the report on each that has a model."""
    title = _("Predicting {response}").format(response=listing((s.dataset.response.name for s, _card in chosen), 10))
    table = compare_responses(chosen)
    rows = [tuple(column.text(row) for column in table.columns) for row in range(len(table))]
    parts = (block for study, card in chosen if card for block in compose(study, card).blocks)
    return Report(title, (Heading(title, 1), *fitting_the_page(Grid([table.names, *rows])), *parts))


def _data(study: Study) -> Iterator[Block]:
    dataset = study.dataset
    yield Heading(_("Data"))
    facts = [
        (_("Table"), study.table.name),
        (_("Rows used"), _("{count} of {total}").format(count=len(dataset), total=len(study.table))),
        (_("Response"), dataset.response.label),
        (
            _("Predictors ({count})").format(count=len(dataset.names)),
            listing((each.label for each in dataset.predictors), _MOST_NAMES),
        ),
        (_("Gaps among the predictors"), str(np.count_nonzero(np.isnan(dataset.x)))),
    ]
    if len(dataset.classes) == 2:
        facts.append((_("Positive class"), dataset.classes[study.positive]))
    if not dataset.classes:
        ends = _("{low} to {high}").format(low=f"{dataset.y.min():.6g}", high=f"{dataset.y.max():.6g}")
        facts.append((_("Range of the response"), ends))
    yield Grid(facts, 2, headed=False)
    if dataset.classes:
        counts = np.bincount(dataset.y.astype(np.int64), minlength=len(dataset.classes))
        rows = [(name, str(n), f"{n / len(dataset):.1%}") for name, n in zip(dataset.classes, counts, strict=True)]
        yield Grid([(_("Class"), _("Count"), _("Share")), *rows[:_MOST_CLASSES]])
        yield from part_note(_MOST_CLASSES, len(rows))
    if study.steps:
        yield Heading(_("Steps"), 3)
        yield Items([f"{number}. {text}" for number, text in enumerate(map(describe_fully, study.steps), 1)])
    if notices := study.notices:
        yield Heading(_("What was done to the data, and what to know of it"), 3)
        yield Items([str(notice) for notice in notices[:_MOST_NOTICES]])
        yield from part_note(_MOST_NOTICES, len(notices))


def _validation(study: Study) -> Iterator[Block]:
    split = study.problem.split
    from_file = _("{count}, from {table}")
    counts = (
        from_file.format(count=len(s.rows), table=s.name) if s.file else str(len(s.rows)) for s in study.test_sets
    )
    tested = "; ".join(counts) or "0"
    yield Heading(_("Validation"))
    facts = [
        (_("Scheme"), describe_scheme(study.setup.scheme, study.setup.groups)),
        (_("Rows for training and validation"), str(len(split.rows))),
        (_("Test rows"), tested),
        (_("Seed"), str(study.problem.seed)),
    ]
    yield Grid(facts, 2, headed=False)


def _comparison(study: Study, chosen: Card, expectation: str) -> Iterator[Block]:
    cards, main = [card for card in ranked(study) if card.result], study.metric
    offered = [measure for measure in measures(study) if measure.default]
    columns = sorted(offered, key=lambda measure: measure.id not in (main.id, f"{main.id}_raw", f"{main.id}_test"))
    rows = [(card.title, *(measure.text(card) for measure in columns)) for card in cards]
    yield Heading(_("Comparison of models"))
    if expectation:
        yield Paragraph(expectation)
    headings = (_("Model"), *(measure.label for measure in columns))
    yield from fitting_the_page(Grid([headings, *rows], marked=1 + cards.index(chosen)))
    text = _("Validation scores, best first by {metric}. The chosen model is in bold.")
    yield Paragraph(text.format(metric=_(main.name)), minor=True)
    if any(card.search for card in cards):
        yield Paragraph(_("A tuned model's scores are corrected for the luck of winning its search."), minor=True)
    if changed := [(card.title, text) for card in cards if (text := describe_settings(card.recipe))]:
        yield Grid([(_("Model"), _("Changed settings")), *changed], 2)
    if failed := [f"{card.title}: {card.error}" for card in study.cards if card.error]:
        yield Heading(_("Models that failed"), 3)
        yield Items(failed)


def rankings(study: Study, card: Card) -> Iterator[Block]:
    if not study.rankings:
        return
    yield Heading(_("Feature ranking"))
    for ranking in study.rankings:
        shown = min(len(ranking.order), _MOST_RANKED)
        yield Figure(ranking_chart(study.dataset, [ranking], count=shown), 42 + 4.5 * shown)
        settings = settings_text(ranker_rows(study, ranking.method, ranking.settings, len(study.problem.split.rows)))
        yield from (Paragraph(str(note), minor=True) for note in (settings, *ranking.notices) if note)
    yield Paragraph(_("Each method ranked the predictors once, on all rows but the test rows."), minor=True)
