import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone, is_classifier
from sklearn.cluster import KMeans
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import leanwatt as lw
from leanwatt.sklearn import LeanSearchCV
from tests.frameworks.examples import run_example

X, Y = load_iris(return_X_y=True, as_frame=True)
C = {"C": stats.loguniform(1e-4, 1e2)}


def test_scores_are_scikit_learns_own_and_weak_candidates_get_fewer_folds():
    search = LeanSearchCV(SVC(), C, n_iter=12, random_state=0, options={"algorithm": "asha"})
    table = pd.DataFrame(search.fit(X, Y).cv_results_)
    assert len(table) == 12 and table.n_splits.sum() < 12 * 5 / 2
    for _, row in table.iterrows():
        scores = cross_val_score(SVC(C=row.param_C), X, Y)[: row.n_splits]
        assert [row[f"split{n}_test_score"] for n in range(row.n_splits)] == list(scores)
        assert row.mean_test_score == pytest.approx(scores.mean())
        assert row.std_test_score == pytest.approx(scores.std())
    best = table.loc[search.best_index_]
    assert (best.rank_test_score, best.n_splits, best.params) == (1, 5, search.best_params_)
    assert search.best_score_ == best.mean_test_score
    expected = SVC(**search.best_params_).fit(X, Y).decision_function(X)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).decision_function(X), expected)
    assert search.energy_wh_ > search.result_.energy_wh > table.energy_wh.sum() > 0
    assert list(search.feature_names_in_) == list(X.columns)


def test_it_is_a_step_of_a_pipeline_that_is_cloned_and_cross_validated():
    search = LeanSearchCV(LogisticRegression(), {"C": [1, 10]}, cv=2)
    pipeline = clone(make_pipeline(StandardScaler(), search))
    assert is_classifier(pipeline) and not hasattr(search, "transform")
    assert cross_val_score(pipeline, X, Y, cv=2, scoring="roc_auc_ovr").min() > 0.9


def test_each_dict_of_a_list_is_searched_with_its_own_parameters():
    groups = [
        {"model": [SVC()], "model__C": stats.expon(), "model__tol": stats.uniform(0.01, 0.01)},
        {
            "model": [DecisionTreeClassifier()],
            "model__max_depth": stats.randint(1, 4),
            "model__random_state": np.arange(5000),
            "model__min_samples_leaf": stats.poisson(3, loc=1),
        },
    ]
    options = {"algorithm": "random"}
    search = LeanSearchCV(Pipeline([("model", SVC())]), groups, n_iter=12, cv=2, options=options)
    table = search.set_params(random_state=1).fit(X, Y).cv_results_
    assert {tuple(params) for params in table["params"]} == {tuple(group) for group in groups}
    assert not np.isnan(table["mean_test_score"]).any()
    assert set(table["param_model__max_depth"].compressed()) <= {1, 2, 3}
    assert all(0.01 <= tol <= 0.02 for tol in table["param_model__tol"].compressed())
    assert not hasattr(groups[0]["model"][0], "classes_")


def test_groups_weights_and_a_scorer_reach_their_owners():
    x, y = load_diabetes(return_X_y=True)
    groups, weights = np.arange(len(y)) % 7, np.linspace(0.1, 2, len(y))
    options = {"cv": GroupKFold(3), "scoring": "neg_mean_absolute_error"}
    search = LeanSearchCV(Ridge(), {"alpha": lw.Float(0.01, 1)}, n_iter=3, **options)
    search.fit(x, y, groups=groups, sample_weight=weights)
    best = Ridge(**search.best_params_)
    folds = cross_val_score(best, x, y, groups=groups, params={"sample_weight": weights}, **options)
    assert search.best_score_ == pytest.approx(folds.mean())
    np.testing.assert_allclose(search.predict(x), best.fit(x, y, weights).predict(x))


def test_it_needs_no_labels_and_a_bad_candidate_fails_alone():
    search = LeanSearchCV(KMeans(n_init=1), {"n_clusters": [-1, 2, 3]}, cv=2).fit(X)
    table = pd.DataFrame(search.cv_results_).set_index("param_n_clusters")
    assert np.isnan(table.mean_test_score[-1]) and table.rank_test_score[-1] == 3
    assert search.transform(X).shape == (150, search.best_params_["n_clusters"])


@pytest.mark.parametrize(
    ("distributions", "options", "told"),
    [
        ({"C": 1.0}, {}, "Give a list"),
        ({"gama": [1, 2]}, {}, "Invalid parameter 'gama'"),
        (C, {"scoring": ["accuracy", "f1_macro"]}, "one scorer"),
    ],
)
def test_a_mistake_is_named(distributions, options, told):
    with pytest.raises(ValueError, match=told):
        LeanSearchCV(SVC(), distributions, **options).fit(X, Y)


def test_the_example():
    example = run_example("sklearn_search.py")
    assert example["search"].score(example["held_out"], example["truth"]) > 0.95
