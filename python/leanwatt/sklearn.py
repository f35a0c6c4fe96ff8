"""A scikit-learn search that drops weak candidates after a fold or two."""

import time
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv, cross_validate
from sklearn.model_selection._search import BaseSearchCV
from sklearn.utils import check_random_state, indexable

from leanwatt._core import Trial
from leanwatt._distributions import Distributions
from leanwatt.metering import MeterOptions, meter
from leanwatt.tuning import tune

__all__ = ["LeanSearchCV"]


class LeanSearchCV(BaseSearchCV):  # type: ignore[misc]
    """Used as `RandomizedSearchCV` is. Each fold is an epoch of `lw.tune`.

    Args:
        estimator: Any estimator or Pipeline.
        param_distributions: Lists, SciPy distributions, `lw.Float` or `lw.Int` by name; or a list
            of such dicts.
        n_iter: The most candidates. With neither this nor `budget`, it spends about as much as 20
            full cross-validations.
        budget: Such as "5Wh" or "10min". Refitting comes on top.
        scoring: One scorer, or its name.
        options: More keywords of `lw.tune`, such as `goal`, `algorithm`, `country` or `dir`.

    Beside scikit-learn's attributes, fitting sets `result_`, which is `lw.tune`'s, and `energy_wh_`
    and `co2e_g_`, which include the refit.
    """

    def __init__(
        self,
        estimator: Any,
        param_distributions: Any,
        *,
        n_iter: int | None = None,
        budget: str | None = None,
        scoring: Any = None,
        cv: Any = None,
        refit: bool = True,
        random_state: Any = None,
        verbose: int = 0,
        options: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(estimator, scoring=scoring, cv=cv, refit=refit, verbose=verbose)
        self.param_distributions = param_distributions
        self.n_iter = n_iter
        self.budget = budget
        self.random_state = random_state
        self.options = options

    def fit(self, X: Any, y: Any = None, *, groups: Any = None, **params: Any) -> Self:
        """`groups` goes to the splitter, and `params` to the estimator's own `fit`."""
        if isinstance(self.scoring, list | tuple | set | dict) or not isinstance(self.refit, bool):
            raise ValueError("LeanSearchCV takes one scorer, and True or False for refit.")
        X, y, groups = indexable(X, y, groups)
        splitter = check_cv(self.cv, y, classifier=is_classifier(self.estimator))
        folds = list(splitter.split(X, y, groups))
        scorer = check_scoring(self.estimator, self.scoring)
        distributions = Distributions(self.param_distributions)
        estimator = self.estimator
        records: dict[tuple[int, int], dict[str, Any]] = {}

        def cross_validation(trial: Trial) -> Iterator[float]:
            candidate = _with_params(estimator, distributions.params(trial.params))
            for number, fold in enumerate(folds):
                records[trial.number, number] = record = cross_validate(
                    candidate, X, y, cv=[fold], scoring=scorer, params=params, error_score="raise"
                )
                yield record["test_score"][0]

        options = self.options or {}
        metering = {key: options[key] for key in options if key in MeterOptions.__annotations__}
        with meter(f"search of {type(estimator).__name__}", **metering) as whole:
            self.result_ = tune(
                cross_validation,
                distributions.space,
                budget=self.budget,
                trials=self.n_iter,
                max_epochs=len(folds),
                score="mean",
                seed=int(check_random_state(self.random_state).randint(2**31)),
                verbose=self.verbose > 0,
                **options,
            )
            self.scorer_, self.multimetric_, self.n_splits_ = scorer, False, len(folds)
            self.best_index_, self.best_score_ = self.result_.best.trial, self.result_.best.value
            self.cv_results_ = self._table(distributions, records)
            self.best_params_ = self.cv_results_["params"][self.best_index_]
            if self.refit:
                self._refit(X, y, params)
        self.energy_wh_, self.co2e_g_ = whole.energy_wh, whole.co2e_g
        return self

    def _refit(self, X: Any, y: Any, params: dict[str, Any]) -> None:
        began = time.perf_counter()
        self.best_estimator_ = _with_params(self.estimator, self.best_params_)
        self.best_estimator_.fit(*([X] if y is None else [X, y]), **params)
        self.refit_time_ = time.perf_counter() - began
        if hasattr(self.best_estimator_, "feature_names_in_"):
            self.feature_names_in_ = self.best_estimator_.feature_names_in_

    def _table(
        self, distributions: Distributions, records: dict[tuple[int, int], dict[str, Any]]
    ) -> dict[str, Any]:
        """Means are over the folds that a candidate was given. Those with more rank higher."""
        trials = self.result_.trials
        candidates = [distributions.params(trial.params) for trial in trials]
        table: dict[str, Any] = {"params": candidates}
        for name in dict.fromkeys(name for candidate in candidates for name in candidate):
            column: Any = np.ma.masked_all(len(trials), object)
            table[f"param_{name}"] = column
            for row, candidate in enumerate(candidates):
                if name in candidate:
                    column[row] = candidate[name]
        for key in ("fit_time", "score_time", "test_score"):
            values = np.ma.masked_all((len(trials), self.n_splits_))
            for cell, record in records.items():
                values[cell] = record[key][0]
            table[f"mean_{key}"] = values.mean(axis=1).filled(np.nan)
            table[f"std_{key}"] = values.std(axis=1).filled(np.nan)
        table |= {f"split{n}_test_score": fold for n, fold in enumerate(values.filled(np.nan).T)}
        table["mean_test_score"] = means = np.array([trial.value for trial in trials], float)
        table["n_splits"] = splits = np.array([trial.epochs for trial in trials])
        table["energy_wh"] = np.array([trial.energy_wh for trial in trials])
        is_other = np.arange(len(trials)) != self.best_index_
        order = np.lexsort([-means, -splits, np.isnan(means), is_other])
        table["rank_test_score"] = order.argsort() + 1
        return table


def _with_params(estimator: Any, params: dict[str, Any]) -> Any:
    return clone(estimator).set_params(**clone(params, safe=False))
