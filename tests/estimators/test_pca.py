import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from eigenfaces.errors import InputError
from eigenfaces.estimators.pca import PCA, RankWarning


def table(n, d, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n, d)) * random.uniform(0.5, 5, d) + random.normal(size=d) * 10


@given(
    st.integers(2, 30),
    st.integers(1, 30),
    st.integers(1, 30),
    st.booleans(),
    st.sampled_from(["auto", "svd"]),
)
def test_matches_scikit_learn(n, d, k, whiten, route):
    k = min(k, n - 1, d)
    x, new = np.split(table(n + 3, d, seed=n * d), [n])
    ours = PCA(k, whiten=whiten, route=route)
    scores = ours.fit_transform(x)
    theirs = decomposition.PCA(k, whiten=whiten, svd_solver="full").fit(x)
    for name in "components_", "mean_", "explained_variance_ratio_", "singular_values_":
        assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=0, atol=1e-9)
    assert_allclose(ours.explained_variance_, theirs.explained_variance_, rtol=1e-9)
    assert_allclose(scores, theirs.transform(x), rtol=0, atol=1e-9)
    assert_allclose(ours.transform(new), theirs.transform(new), rtol=1e-9, atol=1e-9)
    assert_allclose(ours.inverse_transform(scores), theirs.inverse_transform(scores), 0, 1e-9)


def test_the_three_ways_to_choose_k():
    x = table(40, 12)
    variances = PCA().fit(x).explained_variance_
    assert PCA(variance=0.8).fit(x).n_components_ == decomposition.PCA(0.8).fit(x).n_components_
    assert PCA(variance=1).fit(x).n_components_ == 12
    assert PCA(min_eigenvalue=variances[3:5].mean()).fit(x).n_components_ == 4


def test_more_than_the_rank_keeps_the_rank_and_says_so():
    with pytest.warns(RankWarning, match="kept 3 components, not 9"):
        scores = PCA(9, whiten=True).fit_transform(table(4, 20))
    assert_allclose(np.cov(scores.T), np.eye(3), atol=1e-12)


def test_scaling_solves_the_correlation_matrix_whatever_the_units():
    x = table(30, 4)
    constant = np.c_[np.full(30, 0.1), np.resize([0.3, 0.1 + 0.2], 30)]
    wild = np.c_[x * [1e-200, 1, 1e200, 1], constant]
    pca = PCA(scale=True).fit(wild)
    assert_allclose(pca.explained_variance_, np.linalg.eigvalsh(np.corrcoef(x.T))[::-1])
    assert_allclose(pca.inverse_transform(pca.transform(wild)), wild)
    assert_allclose(pca.transform(wild), pca.fit_transform(wild), atol=1e-12)


def test_without_centring_it_is_the_svd():
    x = table(8, 5)
    pca = PCA(center=False).fit(x)
    assert_allclose(pca.singular_values_, np.linalg.svd(x)[1])
    assert not pca.mean_.any()


def test_a_constant_table_has_no_components():
    pca = PCA(scale=True, whiten=True)
    assert pca.inverse_transform(pca.fit_transform([[1, 2], [1, 2]])).tolist() == [[1, 2], [1, 2]]
    assert pca.n_components_ == 0


@pytest.mark.parametrize(
    ("pca", "x", "message"),
    [
        *((PCA(variance=bad), np.eye(3), "fraction in") for bad in (0, 1.5, -1, np.nan)),
        (PCA(0.95), np.eye(3), "use variance"),
        (PCA(2, 0.5), np.eye(3), "only one"),
        (PCA(), [[1, np.nan], [2, 3]], "NaN"),
        (PCA(), [[1j, 1], [2, 3]], "complex"),
        (PCA(), [[1, 2]], "1 sample"),
        (PCA(), np.ma.masked_equal(np.eye(3), 1), "masked"),
        (PCA(), scipy.sparse.eye(3), "svd"),
    ],
)
def test_refusals(pca, x, message):
    with pytest.raises(InputError, match=message):
        pca.fit(x)


def test_columns_in_another_order_are_refused():
    class Frame(np.ndarray):
        columns = ("a", "b")

    frame = table(5, 2).view(Frame)
    pca = PCA().fit(frame)
    frame.columns = ("b", "a")
    with pytest.raises(InputError, match="another order"):
        pca.transform(frame)


def test_pipeline_clone_and_grid_search():
    x, y = load_iris(return_X_y=True)
    ours, theirs = (
        GridSearchCV(
            make_pipeline(pca, KNeighborsClassifier()), {"pca__n_components": [1, 2]}, cv=3
        ).fit(x, y)
        for pca in (PCA(), decomposition.PCA())
    )
    assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])
    assert repr(clone(PCA(2, scale=True).fit(x))) == "PCA(n_components=2, scale=True)"
    assert make_pipeline(PCA(2)).fit(x).get_feature_names_out().tolist() == ["pca0", "pca1"]
    with pytest.raises(InputError, match="no parameter 'k'"):
        PCA().set_params(k=2)


@pytest.mark.filterwarnings("ignore:Estimator PCA does not inherit")
def test_scikit_learns_own_checks():
    refused_otherwise = {
        "check_complex_data": "refused in other words",
        "check_dtype_object": "refused with a ValueError, not a TypeError",
    }
    results = check_estimator(PCA(), expected_failed_checks=refused_otherwise, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 40


def test_scikit_learn_is_not_needed():
    code = (
        "import sys; sys.modules['sklearn'] = None; import eigenfaces;"
        "print(eigenfaces.PCA(1).fit_transform([[0, 0], [3, 4]]).round(9).tolist())"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[[-2.5], [2.5]]"
