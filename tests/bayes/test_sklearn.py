"""`BayesianNetworkClassifier`, as scikit-learn and its users call it."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import bayes
from bayes.learning.classifier import training
from bayes.learning.classifier.conversion import network_of
from bayes.learning.classifier.posteriors import PRIOR_CASES, ClassPosteriors
from bayes.learning.contingency import CaseCounter
from bayes.sklearn import BayesianNetworkClassifier

TITANIC = Path(__file__).parents[3] / "shared" / "data" / "tables" / "titanic.csv"


@parametrize_with_checks([BayesianNetworkClassifier(), BayesianNetworkClassifier("naive-bayes")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def raw_frame(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    age, town = rng.uniform(0, 90, rows), rng.choice(["Leeds", "York", "Hull"], rows)
    frame = pd.DataFrame(
        {"id": range(rows), "age": age, "town": town, "member": rng.random(rows) < 0.5}
    ).assign(name=[f"person {at}" for at in range(rows)], constant=1, blank=None)
    frame.loc[::9, "age"], frame.loc[::13, "town"] = np.nan, None
    frame.loc[7, "town"] = "Bath"
    return frame, pd.Series(np.where((age > 50) ^ (town == "York"), "yes", "no"), name="buys")


def test_a_raw_frame_works_in_a_pipeline_and_in_cross_validation():
    pipeline = make_pipeline(FunctionTransformer(), BayesianNetworkClassifier())
    assert cross_val_score(pipeline, *raw_frame(), error_score="raise").mean() > 0.85


@pytest.mark.parametrize("structure", ["auto", "tan", "weighted-naive-bayes", "naive-bayes"])
def test_predictions_are_the_posteriors_of_a_network_that_can_be_saved(structure, tmp_path):
    frame, buys = raw_frame()
    classifier = BayesianNetworkClassifier(structure).fit(frame, buys)
    classifier.network_.save(tmp_path / "net.bif")
    net, new = (
        bayes.load(tmp_path / "net.bif"),
        frame[:2].assign(age=[200, None], town=["York", "Ely"]),
    )
    assert set(net.variables) == {"age", "town", "member", "buys"}
    assert "'name' (an id or free text)" in "".join(classifier.notes_)
    evidence = [{"age": 200, "town": "York"}, {}]
    expected = [
        net.query("buys", seen | {"member": member}, method="enumeration").table
        for seen, member in zip(evidence, new.member, strict=True)
    ]
    np.testing.assert_allclose(pickle.loads(pickle.dumps(classifier)).predict_proba(new), expected)


def test_the_kind_of_table_and_its_order_do_not_matter():
    frame, buys = raw_frame()
    frame = frame[["age", "town", "member"]]
    expected = BayesianNetworkClassifier().fit(frame, buys).predict_proba(frame)
    rows = frame.astype(object).where(frame.notna(), None).values.tolist()
    for table in (rows, pl.DataFrame(rows, list(frame), orient="row"), frame.iloc[:, ::-1]):
        found = BayesianNetworkClassifier().fit(table[::-1], buys[::-1]).predict_proba(table)
        np.testing.assert_allclose(found, expected, atol=1e-9)


def test_predictions_come_near_the_true_networks_even_with_gaps_and_copied_columns():
    truth = bayes.examples.asia()
    target = list(truth.variables)[4]
    train, test = (pd.DataFrame(dict(truth.sample(4000, seed=seed))) for seed in (0, 1))
    copies = ["copy 1", "copy 2", "copy 3"]
    classes, answers = train.pop(target), test.pop(target)
    classifier = BayesianNetworkClassifier().fit(
        train.assign(**dict.fromkeys(copies, train.iloc[:, -1])), classes
    )
    for share in (0, 0.4, 1):
        seen = test.astype(object).mask(np.random.default_rng(0).random(test.shape) < share)
        best = truth.query_batch(seen, target).probability(target, classifier.classes_[1])
        found = classifier.predict_proba(seen.assign(**dict.fromkeys(copies, seen.iloc[:, -1])))
        assert log_loss(answers, found) < log_loss(answers, best) + 0.015


def test_with_no_useful_column_it_predicts_the_prior():
    frame = pd.DataFrame({"constant": [1] * 9})
    classifier = BayesianNetworkClassifier().fit(frame, list("aaaaaaabb"))
    np.testing.assert_allclose(classifier.predict_proba(frame[:1]), [[0.75, 0.25]])


def test_a_left_out_estimate_is_that_of_the_other_cases():
    rng = np.random.default_rng(0)
    columns = np.array([x := rng.integers(3, size=60), (x > 0) ^ (rng.random(60) < 0.2)])
    posteriors = ClassPosteriors(CaseCounter(columns, [3, 2]), 1, (), np.arange(60))
    prior = np.exp(posteriors.given(()).table)

    def by_hand(row, weight):
        others = np.delete(columns, row, axis=1)
        counts = np.bincount(others[1, others[0] == x[row]], minlength=2) + weight * prior
        return np.log(counts / counts.sum())

    tables = [np.array([by_hand(row, weight) for row in range(60)]) for weight in PRIOR_CASES]
    best = max(tables, key=lambda table: table[range(60), columns[1]].sum())
    np.testing.assert_allclose(posteriors.given((0,)).left_out, best)


def test_the_weights_are_a_logistic_regressions_but_never_negative(monkeypatch):
    monkeypatch.setattr(training, "RIDGE", 1.0)
    rng = np.random.default_rng(0)
    features = rng.normal(size=(500, 3))
    classes = features @ [1, 2, -1] + rng.logistic(size=500) > 0
    terms = np.stack([0 * features.T, features.T], axis=-1)
    found = training.fitted_weights(terms, ["a", "b", "c"], np.zeros(2), np.c_[~classes, classes])
    expected = LogisticRegression(fit_intercept=False).fit(features[:, :2], classes).coef_[0]
    np.testing.assert_allclose(found, [*expected, 0], atol=0.01)


def test_factors_become_a_network_with_the_same_distribution():
    rng, ring = np.random.default_rng(0), [bayes.Variable(name, range(3)) for name in "ABCD"]
    factors = [bayes.Factor([ring[at - 1], ring[at]], rng.random((3, 3))) for at in range(4)]
    expected = np.einsum("da,ab,bc,cd->abcd", *(factor.table for factor in factors))
    found = bayes.Network(network_of(factors, "BDAC").nodes.values()).query(list("ABCD"))
    np.testing.assert_allclose(found.table, expected / expected.sum())


@pytest.mark.skipif(not TITANIC.exists(), reason="the public tables are absent")
def test_titanic():
    frame = pd.read_csv(TITANIC)
    survived = frame.pop("Survived")
    assert cross_val_score(BayesianNetworkClassifier(), frame, survived).mean() > 0.78


def test_with_nothing_observed_it_predicts_the_share_of_each_class():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=2000)
    frame = pd.DataFrame({f"x{at}": (kind + (rng.random(2000) < 0.2)) % 3 for at in range(12)})
    classes = (frame.x0 == 0) & (frame.x1 == 0) ^ (rng.random(2000) < 0.1)
    classifier = BayesianNetworkClassifier().fit(frame, classes)
    assert classifier.network_.query("class")[True] == pytest.approx(classes.mean(), abs=0.02)


DAYS = "shhwn shhsn ohhwy rmhwy rcnwy rcnsn ocnsy smhwn scnwy rmnwy smnsy omhsy ohnwy rmhsn"
TENNIS = pd.DataFrame(map(list, DAYS.split()), columns=["sky", "heat", "damp", "wind", "play"])
STRUCTURES = ["auto", "tan", "weighted-naive-bayes", "naive-bayes"]


def test_naive_bayes_gives_the_textbooks_answer():
    days, play = TENNIS.iloc[:, :4], TENNIS.play
    classifier = BayesianNetworkClassifier("naive-bayes", smoothing=0).fit(days, play)
    day = pd.DataFrame([list("schs")], columns=days.columns)
    no, yes = 5 / 14 * 3 / 5 * 1 / 5 * 4 / 5 * 3 / 5, 9 / 14 * 2 / 9 * 3 / 9 * 3 / 9 * 3 / 9
    assert classifier.predict_proba(day)[0, 0] == pytest.approx(no / (no + yes))
    codes = OrdinalEncoder().fit_transform(days)
    np.testing.assert_allclose(
        BayesianNetworkClassifier("naive-bayes").fit(days, play).predict_proba(days),
        CategoricalNB().fit(codes, play).predict_proba(codes),
    )


@pytest.mark.parametrize("smoothing", [1, 0.3])
@pytest.mark.parametrize("weighted", [False, True])
def test_naive_bayes_is_scikit_learns(weighted, smoothing):
    rng = np.random.default_rng(0)
    codes = OrdinalEncoder().fit_transform(rng.integers([1, 2, 7, 19, 40], size=(150, 5)))
    classes, weights = rng.integers(3, size=150), rng.random(150) if weighted else None
    ours = BayesianNetworkClassifier("naive-bayes", smoothing=smoothing)
    np.testing.assert_allclose(
        ours.fit(codes, classes, weights).predict_proba(codes),
        CategoricalNB(alpha=smoothing).fit(codes, classes, weights).predict_proba(codes),
    )


@pytest.mark.parametrize("structure", STRUCTURES)
@pytest.mark.parametrize("unit", [1, 0.5])
def test_a_new_number_counts_as_the_nearest(unit, structure):
    late = np.tile([0, 1, 2, 3, 7, 8], 100)
    classifier = BayesianNetworkClassifier(structure).fit(
        pd.DataFrame({"late": late * unit}), late > 5
    )

    def risks(*values):
        return classifier.predict_proba(pd.DataFrame({"late": values}) * unit)[:, 1]

    np.testing.assert_allclose(risks(9, 1000, -1, 3.4, 6), risks(8, 8, 0, 3, 7))
    assert risks(9, None) == pytest.approx([1, 1 / 3], abs=0.05)


@pytest.mark.parametrize("chosen", [[0], [True, False], "all", ["x0"]])
def test_categorical_features_are_not_binned(chosen):
    rng = np.random.default_rng(0)
    table = np.c_[rng.integers(40, size=800), rng.integers(2, size=800)].astype(float)
    classes = rng.permutation(40)[table[:, 0].astype(int)] < 20
    classifier = BayesianNetworkClassifier(categorical_features=chosen).fit(table, classes)
    assert classifier.score(table, classes) == 1
    unseen, blank = classifier.predict_proba([[40, 1], [np.nan, 1]])
    np.testing.assert_allclose(unseen, blank)


@pytest.mark.parametrize(("marker", "missing"), [(-1, -1), (-1, [-1, 99]), ("?", "?")])
def test_missing_names_the_values_that_are_gaps(marker, missing):
    frame, buys = raw_frame()
    frame = frame[["age", "member"]].assign(rooms=[1, 2, 3, None] * 100)
    expected = BayesianNetworkClassifier().fit(frame, buys).predict_proba(frame)
    marked = frame.astype(object).where(frame.notna(), marker).infer_objects()
    found = BayesianNetworkClassifier(missing=missing).fit(marked, buys).predict_proba(marked)
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize("structure", STRUCTURES)
def test_a_weight_is_so_many_copies_and_a_sparse_matrix_is_its_cells(structure):
    rng = np.random.default_rng(0)
    table, weights = rng.poisson(0.7, (120, 4)), rng.integers(4, size=120)
    classes = table[:, 0] + rng.normal(size=120) > table[:, 1]
    classifier = BayesianNetworkClassifier(structure)
    classifier.fit(table.repeat(weights, axis=0), classes.repeat(weights))
    expected = classifier.predict_proba(table)
    classifier.fit(sparse.csr_matrix(table), classes, sample_weight=weights)
    np.testing.assert_allclose(classifier.predict_proba(sparse.coo_array(table)), expected)


def test_weights_that_sum_to_one_are_shares():
    frame, buys = raw_frame()
    found = BayesianNetworkClassifier().fit(frame, buys, np.full(400, 1 / 400)).predict_proba(frame)
    np.testing.assert_allclose(
        found, BayesianNetworkClassifier().fit(frame, buys).predict_proba(frame)
    )


def test_given_arrows_are_fitted_as_they_are():
    days, arrows = TENNIS.iloc[:, :4], "Sky->play<-wind, play->damp"
    expected = bayes.fit(arrows, TENNIS, smoothing=1).query_batch(
        days[["sky", "wind", "damp"]], "play"
    )
    for classes in (TENNIS.play, TENNIS.play.to_numpy()):
        classifier = clone(BayesianNetworkClassifier(arrows)).fit(days, classes)
        assert classifier.network_.arrows == [("play", "damp"), ("sky", "play"), ("wind", "play")]
        np.testing.assert_allclose(
            classifier.predict_proba(days)[:, 1], expected.probability("play", "y")
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"structure": "naive_bayes"}, "Did you mean 'naive-bayes'"),
        ({"structure": "sky->wind"}, "lacks the class, 'play'"),
        ({"structure": "skye->play"}, "Did you mean 'sky'"),
        ({"structure": "sky--play"}, "sky--play"),
        ({"categorical_features": ["skye"]}, "Did you mean 'sky'"),
        ({"categorical_features": [4]}, "no column 4"),
        ({"categorical_features": [True]}, "needs 4 entries"),
        ({"smoothing": 1}, "only for 'naive-bayes'"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        BayesianNetworkClassifier(**options).fit(TENNIS.iloc[:, :4], TENNIS.play)


def test_a_vast_sparse_matrix_is_refused_before_it_is_made_dense():
    with pytest.raises(ValueError, match="the limit is"):
        BayesianNetworkClassifier().fit(sparse.csr_matrix((100, 10**7)), [0, 1] * 50)


def test_survey_weights_and_copied_rows_do_not_make_it_overfit():
    rng = np.random.default_rng(0)
    table, classes = rng.integers(4, size=(600, 12)), rng.integers(2, size=600)

    def loss(weights):
        classifier = BayesianNetworkClassifier().fit(table[:300], classes[:300], weights)
        return log_loss(classes[300:], classifier.predict_proba(table[300:]))

    assert loss(rng.uniform(500, 3000, 300)) < loss(None) + 0.05
    assert loss(rng.integers(1, 7, 300)) < loss(None) + 0.1


def test_equal_rows_that_are_typical_of_their_class_are_not_taken_for_copies():
    classes = np.arange(1000) < 30
    table = np.tile(classes[:, None], 12)
    assert BayesianNetworkClassifier().fit(table, classes).score(table, classes) == 1


def test_a_column_that_is_not_joined_to_the_class_is_pointed_out():
    classifier = BayesianNetworkClassifier("play->sky, wind").fit(TENNIS.iloc[:, :4], TENNIS.play)
    assert "not joined to the class: 'wind'" in "".join(classifier.notes_)


def test_large_survey_weights_do_not_make_noise_look_certain():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(400, 8)), rng.integers(2, size=400)
    weighted = BayesianNetworkClassifier().fit(X[:200], y[:200], rng.integers(500, 3000, 200))
    assert abs(weighted.predict_proba(X[200:]) - 0.5).mean() < 0.1


def test_a_table_of_large_counts_keeps_its_precision():
    cells = np.indices([2] * 7).reshape(7, -1).T
    chances = 1 / (1 + np.exp(1 - cells @ np.linspace(-1, 1.5, 7)))
    counts = (1000 * np.r_[chances, 1 - chances]).round()
    fitted = BayesianNetworkClassifier().fit(np.r_[cells, cells], np.repeat([1, 0], 128), counts)
    assert abs(fitted.predict_proba(cells)[:, 1] - chances).max() < 0.02
