"""lw.ActiveLearner's models, its loop, and what it makes of mistakes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import leanwatt as lw
from tests.active.texts import answer, topics

TEXTS, LABELS = topics(600)
NEW, TRUTH = topics(200, seed=1)


def accuracy(predictions):
    return np.mean(np.array(predictions) == TRUTH)


def oracle(ids):
    return [LABELS[i] for i in ids]


class Counting:
    """A model that remembers how it was used."""

    def __init__(self):
        self.fits, self.asked = 0, []

    def fit(self, texts, labels):
        self.fits += 1
        self.classes_ = sorted(set(labels))

    def predict_proba(self, texts):
        self.asked.append(len(texts))
        return np.full((len(texts), len(self.classes_)), 1 / len(self.classes_))


@pytest.mark.parametrize("head", [None, LogisticRegression, LinearSVC])
def test_any_model_learns_and_its_columns_follow_the_classes(head):
    model = head and make_pipeline(TfidfVectorizer(), head())
    classes = ["topic 2", "never seen", "topic 0"]
    learner = lw.ActiveLearner(TEXTS, classes, model=model)
    answer(learner, LABELS, 8, 15)
    assert learner.classes == [*classes, "topic 1"]
    assert accuracy(learner.fit().predict(NEW)) > 0.9
    chances = np.array(learner.predict_proba(NEW))
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not chances[:, 1].any()
    assert learner.predict([]) == []
    if model:
        assert list(model.predict(NEW)) == learner.predict(NEW)


@pytest.mark.parametrize("head", [None, LogisticRegression])
def test_embeddings_are_used_where_the_words_say_nothing(head):
    def embed(labels):
        noise = np.random.default_rng(len(labels)).normal(5, 0.2, (len(labels), 3))
        return pd.get_dummies(labels).to_numpy() + noise

    texts = [f"item {i}" for i in range(600)]
    learner = lw.ActiveLearner(texts, model=head and head(), embeddings=embed(LABELS))
    answer(learner, LABELS, 3, 10)
    assert accuracy(learner.predict(["item"] * 200, embeddings=embed(TRUTH))) > 0.95
    with pytest.raises(ValueError, match="give embeddings="):
        learner.predict(NEW)


def test_a_model_is_fitted_only_when_needed_and_asked_in_bounded_chunks():
    texts, labels = topics(20_000)
    model = Counting()
    learner = lw.ActiveLearner(texts, model=model, pool_size=15_000)
    for i in range(30):
        learner.teach([i], [labels[i]])
    assert model.fits == 0
    learner.query(5)
    assert sum(model.asked) == 15_000
    assert max(model.asked) <= 4096
    learner.teach([0], labels[:1]).skip([99]).fit().query(5)
    assert model.fits == 1


def test_labels_keep_their_types_and_restore_a_learner():
    numbers = np.array([int(label[-1]) for label in LABELS])
    learner = lw.ActiveLearner(pd.Series(TEXTS, index=range(900, 300, -1)))
    learner.teach(np.arange(60), numbers[:60])
    again = lw.ActiveLearner(TEXTS, learner.classes).teach(learner.labels, learner.labels.values())
    assert again.predict_proba(NEW) == learner.predict_proba(NEW)
    assert set(again.predict(NEW)) == {0, 1, 2}


def test_the_loop_stops_on_labels_and_is_on_the_ledger():
    sizes = []
    learner = lw.ActiveLearner(TEXTS)
    done = learner.run(lambda ids: sizes.append(len(ids)) or oracle(ids), labels=95, step=40)
    assert (done.ended, done.labels, sizes) == ("labels", 95, [40, 40, 15])
    [run] = lw.runs()
    assert run["energy_wh"] == done.energy_wh > 0


def test_the_loop_stops_on_energy_and_when_the_pool_is_spent():
    assert lw.ActiveLearner(TEXTS).run(oracle, budget="1e-9Wh").ended == "budget"
    skipping = lw.ActiveLearner(TEXTS[:50]).run(lambda ids: [None] * len(ids), budget="1kWh")
    assert (skipping.ended, skipping.labels) == ("pool", 0)


@pytest.mark.parametrize("step", [2, 30])
def test_predictions_settle_whatever_the_step_but_not_on_noise_or_with_a_class_missing(step):
    def ended(labels, classes=()):
        learner = lw.ActiveLearner(TEXTS, classes)
        done = learner.run(
            lambda i: [labels[n] for n in i], labels=400, step=step, until_settled=True
        )
        return done.ended, accuracy(learner.predict(NEW)) > 0.93

    assert ended(LABELS) == ("settled", True)
    if step > 2:
        assert ended(LABELS[::-1])[0] == ended(LABELS, ["missing"])[0] == "labels"


def test_ctrl_c_in_the_oracle_loses_neither_labels_nor_texts():
    learner = lw.ActiveLearner(TEXTS[:50])

    def tiring(ids):
        if len(learner.labels) == 20:
            raise KeyboardInterrupt
        return oracle(ids)

    with pytest.raises(KeyboardInterrupt):
        learner.run(tiring, labels=50)
    assert learner.run(oracle, labels=50).labels == 50


def test_threads_share_a_learner():
    learner = lw.ActiveLearner(TEXTS)
    with ThreadPoolExecutor(4) as threads:
        batches = list(threads.map(lambda _: answer(learner, LABELS, 5, 5), range(4)))
    assert len({i for batch in batches for i in batch}) == len(learner.labels) == 100


def test_a_model_that_gives_no_probabilities_is_named_and_costs_no_texts():
    model = Counting()
    model.predict_proba = lambda texts: np.full((len(texts), 3), np.nan)
    learner = lw.ActiveLearner(TEXTS[:30], model=model).teach(range(20), LABELS[:20])
    with pytest.raises(ValueError, match="a probability from 0 to 1"):
        learner.query(5)
    del model.predict_proba
    assert len(learner.query(30)) == 10


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda _: lw.ActiveLearner("one text"), TypeError, "not a str"),
        (lambda _: lw.ActiveLearner(pd.DataFrame({"a": TEXTS})), TypeError, "not a DataFrame"),
        (lambda _: lw.ActiveLearner(["a", 3]), TypeError, "text 1 is of type int"),
        (lambda _: lw.ActiveLearner(TEXTS, "spam,ham"), TypeError, "classes must be a list"),
        (lambda _: lw.ActiveLearner(TEXTS, strategy="x"), ValueError, "Choose from diverse"),
        (lambda _: lw.ActiveLearner(TEXTS, model=object()), TypeError, "needs fit"),
        (lambda _: lw.ActiveLearner(TEXTS, embeddings=np.ones((3, 2))), ValueError, "600 texts"),
        (lambda _: lw.ActiveLearner(["a"], embeddings=[[np.nan]]), ValueError, "not a finite"),
        (lambda learner: learner.query(-1), ValueError, "count is -1"),
        (lambda learner: learner.teach([0, 600], ["a", "b"]), ValueError, "600 is no id"),
        (lambda learner: learner.teach([0, 1], ["a"]), ValueError, "2 ids and 1 labels"),
        (lambda learner: learner.teach([0, 1], ["a", pd.NA]), ValueError, "use skip"),
        (lambda learner: learner.predict(NEW), ValueError, "labels of two classes"),
        (lambda learner: learner.sift(NEW, share=10), ValueError, "share is 10"),
        (lambda learner: learner.run(oracle), ValueError, "say when to stop"),
        (lambda learner: learner.run(lambda _: ["a"], labels=20), ValueError, "gave 1 labels"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, error, message):
    learner = lw.ActiveLearner(TEXTS)
    with pytest.raises(error, match=message):
        mistake(learner)
    assert (learner.labels, learner.classes, len(learner.query(1000))) == ({}, [], 600)


def test_a_long_list_is_predicted_as_its_parts_are():
    def vectors(texts):
        return np.array([[len(text), text.count("e")] for text in texts])

    learner = lw.ActiveLearner(TEXTS, embeddings=vectors(TEXTS)).teach(range(60), LABELS[:60])
    for call in (learner.predict, learner.predict_proba):
        assert (
            call(NEW * 25, embeddings=vectors(NEW * 25)) == call(NEW, embeddings=vectors(NEW)) * 25
        )
        assert call([], embeddings=np.empty((0, 2))) == []
