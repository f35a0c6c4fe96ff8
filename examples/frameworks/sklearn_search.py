"""Searches a Pipeline's parameters on scikit-learn's handwritten digits."""

from scipy.stats import loguniform
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import leanwatt as lw
from leanwatt.sklearn import LeanSearchCV

images, held_out, labels, truth = train_test_split(*load_digits(return_X_y=True), random_state=0)
distributions = {
    "pca__n_components": lw.Int(4, 48),
    "svc__C": loguniform(1e-2, 1e3),
    "svc__kernel": ["rbf", "poly"],
}
search = LeanSearchCV(make_pipeline(PCA(), SVC()), distributions, n_iter=15, random_state=0)
search.fit(images, labels)
print(f"held-out accuracy {search.score(held_out, truth):.3f} with {search.best_params_}")
print(f"{search.cv_results_['n_splits'].sum()} of {15 * 5} fits were needed")
print(f"{search.energy_wh_:.3g} Wh ({search.result_.source}), {search.co2e_g_:.3g} g CO2e")
