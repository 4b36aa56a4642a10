"""A Session's methods that train, tune and finish models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from learnerapp.api.core import SessionCore
from learnerapp.api.inputs import (
    Data,
    announce,
    as_names,
    whole_number,
)
from learnerapp.api.model import Model
from learnerapp.api.ranking import as_series
from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import find_parameter
from learnerapp.learn.axis_text import parse_axis
from learnerapp.learn.grids import MOST_POINTS, list_axis
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.models.catalogue import USUAL, find_preset
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD
from learnerapp.learn.search import Strategy
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL
from learnerapp.session import cards, finishing, tuning
from learnerapp.session.ranking import ranked
from learnerapp.session.session import LiveSession
from learnerapp.session.training import train
from learnerapp.study.metric_choice import with_metrics
from learnerapp.study.search_summary import in_vain_note
from learnerapp.study.study import Card, Status
from learnerapp.study.thresholds import parse_threshold


class TrainingMethods(SessionCore):
    def set_options(
        self,
        *,
        predictors: Iterable[object] | None = None,
        ranker: Mapping[str, Any] | None = None,
        costs: Sequence[Sequence[float]] | None = None,
        **settings: Any,
    ) -> None:
        """Set options for the models trained from now on.

        Parameters
        ----------
        predictors : a fixed list of the predictors to use
        ranker : the settings of the ranking method that `select` names
        costs : the cost of each mistake, true class by predicted class, in the order of the classes
        **settings : preparation options, such as select, top, pca, scaling, fill, spectra, transform and log_response
        """
        fields: dict[str, Any] = {}
        if predictors is not None:
            fields["predictors"] = self.lives[0].study.known_predictors(as_names(predictors))
        if ranker is not None:
            fields["ranker_settings"] = ranker
        if costs is not None:
            try:
                fields["costs"] = np.array(costs, dtype=np.float64)
            except (TypeError, ValueError) as error:
                raise InputError("bad-cost-shape", "The costs need a row and a column for each class.") from error
        cards.set_options_of_each([self.live] if costs is not None else self.lives, settings, **fields)

    def set_metric(self, metric: str) -> None:
        """Change the metric that says which model is best. Nothing is trained again.

        Parameters
        ----------
        metric : the id of a metric, such as "auc" or "mae"
        """
        for live, study in zip(self.lives, with_metrics([live.study for live in self.lives], [metric]), strict=True):
            cards.set_metric(live, study.metric.id)

    def train(self, models: str | Iterable[str] = USUAL, **settings: Any) -> pd.DataFrame:
        """Train and validate models.

        Parameters
        ----------
        models : ids of presets, or of groups such as "quick", "all" and "all-tree"; by default the quick presets
            and "auto"
        **settings : hyperparameters or options that replace the presets' own

        Returns
        -------
        Their rows of results().
        """
        ids = [id.strip() for name in as_names(models) for id in name.split(",") if id.strip()]
        chosen = cards.add_to_each(self.lives, ids, settings)
        for live, own in zip(self.lives, chosen, strict=True):
            # Drafts go along, such as the baseline; a model that failed or was interrupted is not tried again unasked.
            train(live, [card for card in live.study.cards if card in own or card.status is Status.DRAFT])
        self._wait()
        return self._results(chosen)

    def blend(self, models: Iterable[str] | None = None) -> str:
        """Train a blend of trained models, and give its number.

        Parameters
        ----------
        models : their numbers; by default the best of each family
        """
        picked = None if models is None else [self.study.card(str(number)) for number in as_names(models)]
        return blend_cards(self, self.live, cards.usual_members(self.study) if picked is None else picked)

    def tune(
        self,
        model: str,
        grid: Mapping[str, str | Iterable[object]] | None = None,
        *,
        search: str = "grid",
        metric: str | None = None,
        iterations: int = 30,
        time_limit: float | None = None,
        nested: bool = False,
    ) -> str:
        """Search for the best settings of a model.

        Parameters
        ----------
        model : the id of a preset, or the number of a model; of a blend, the heaviest member is tuned
        grid : by setting, a list of values, or text such as "1,2,5", "LOW:HIGH:POINTS:lin", "LOW:HIGH:POINTS:log" or
            "FIRST:STEP:LAST:step"; by default the preset's own grid
        search : "grid", "random" or "bayes"
        metric : the id of the metric to optimize; by default the session's
        iterations : how many points a random or Bayesian search tries
        time_limit : seconds after which the best point so far wins
        nested : whether to repeat the search inside each fold, for the tuned model's score

        Returns
        -------
        The number of the tuned model. Where tuning did not help, the untuned model is listed too, and ranks above it.
        """
        study = self.study
        source = self.live.find(str(model))
        recipe = tuning.tunable(source) if source else study.defaults.for_preset(find_preset(study.task, str(model)).id)
        if search not in list(Strategy):
            raise InputError("bad-search", "The search must be grid, random or bayes, not “{search}”.", search=search)
        plan = tuning.default_plan(study, recipe, Strategy(search))
        axes = [
            (parse_axis(parameter, values) if isinstance(values, str) else list_axis(parameter, _several(values)))
            for parameter, values in ((find_parameter(recipe.parameters, id), v) for id, v in (grid or {}).items())
        ]
        plan = replace(
            plan,
            axes=tuple(axes) or plan.axes,
            metric=find_metric(study.task, metric or plan.metric).id,
            iterations=whole_number("iterations", iterations, 1, MOST_POINTS),
            time_limit=time_limit,
            nested=nested,
        )
        card = tuning.add_search(self.live, recipe, plan)
        _train_one(self, self.live, card)
        if (ended := self.study.card(card.number).search) and (note := in_vain_note(ended)):
            announce([note])
        return card.number

    def rank(self, method: str = DEFAULT_METHOD, **options: Any) -> pd.Series:
        """The predictors' scores on all rows but the test rows, best first.

        Parameters
        ----------
        method : "relieff", "mrmr", "nca", "forest", "lasso", "chi2", "ftest", "anova" or "kruskal"
        **options : the method's settings
        """
        live, study = self.live, self.study
        found = self._run(lambda activity: ranked(live, activity, study, method, options), _("Ranking predictors"))
        announce(found.notices)
        return as_series(found, study.dataset.names)

    def set_threshold(self, model: str, threshold: float | str | None) -> float | None:
        """Set the decision threshold of a model of two classes.

        Parameters
        ----------
        model : the number of a model
        threshold : the score from which the positive class is predicted; None for the usual rule; or "youden",
            "sensitivity:0.9" or "specificity:0.9" to choose it on the validation predictions, each of which is then
            classified by a threshold that it did not help to choose

        Returns
        -------
        The threshold for test rows and new rows.
        """
        cards.set_threshold(self.live, self._card(model), parse_threshold(threshold))
        self._wait()
        return self.study.decision(self._card(model)).threshold

    def retrain(self, model: str | None = None) -> Model:
        """A model retrained on all rows, test rows included. With several responses it predicts them all.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return retrain_cards(self, [part._card(model) for part in self._parts(model)])

    def predict(self, data: Data, model: str | None = None, *, level: float = USUAL_LEVEL) -> pd.DataFrame:
        """Predict a table with a model retrained on all rows, as Model.predict() does.

        Parameters
        ----------
        data : a pandas DataFrame, or the path of a table file
        model : the number of a model; by default the best
        level : of the intervals, or the sets of classes
        """
        return self.retrain(model).predict(data, level=level)


def blend_cards(session: SessionCore, live: LiveSession, picked: Sequence[Card]) -> str:
    return _train_one(session, live, cards.add_blend(live, picked))


def _train_one(session: SessionCore, live: LiveSession, card: Card) -> str:
    train(live, [card])
    session._wait()
    if error := live.study.card(card.number).error:
        raise LearnerError.of(error)
    return card.number


def retrain_cards(session: SessionCore, chosen: Sequence[Card]) -> Model:
    """A card for each of the session's responses."""
    finished: list[Model] = []
    finishing.retrain(list(zip(session.lives, chosen, strict=True)), lambda record: finished.append(Model(record)))
    session._wait()
    return finished[0]


def _several(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) else [values]
