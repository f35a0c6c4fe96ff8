"""What lw.ActiveLearner asks for."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.metrics import f1_score

import leanwatt as lw
from tests.active.texts import HAN, LATIN, answer, topics

STRATEGIES = ["diverse", "breaking-ties", "entropy", "least-confidence", "random"]


@pytest.mark.parametrize(
    ("strategy", "score"),
    [
        ("breaking_ties", lambda p: np.sort(p)[:, -2] - np.sort(p)[:, -1]),
        ("Entropy", lambda p: entropy(p, axis=1)),
        ("least-confidence", lambda p: -p.max(axis=1)),
    ],
)
def test_a_plain_strategy_takes_the_top_of_its_formula(strategy, score):
    texts, labels = topics(400, (1, 1, 1, 1))
    learner = lw.ActiveLearner(texts, strategy=strategy).teach(range(40), labels[:40])
    scores = score(np.array(learner.predict_proba(texts)))
    assert scores[learner.query(20)] == pytest.approx(sorted(scores[40:])[::-1][:20], abs=1e-5)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(3))
def test_each_text_is_given_once_whatever_happens_in_between(strategy, seed):
    distinct, labels = topics(90, seed=seed)
    texts = [*distinct, *(f" {text.upper()}" for text in distinct[:30]), "", None, float("nan")]
    learner = lw.ActiveLearner(texts, strategy=strategy, pool_size=25, seed=seed)
    chance = random.Random(seed)
    left, taught = set(range(90)), {}
    while left:
        count = chance.choice([0, 1, 7, 40])
        ids = learner.query(count)
        assert len(set(ids)) == len(ids) == min(count, len(left))
        assert left >= set(ids)
        left -= set(ids)
        for i in ids:
            action = chance.choice(["teach", "teach", "copy", "skip", "forget", "nothing"])
            if action in ("teach", "copy"):
                taught[i] = labels[i]
                learner.teach([i + 90 if action == "copy" and i < 30 else i], [labels[i]])
            elif action == "skip":
                learner.teach([i], [labels[i]]).skip([i])
            elif action == "forget":
                left.add(i)
                learner.teach([i], [labels[i]]).forget([i])
        assert learner.labels == taught
    assert learner.query(5) == []


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_look_alikes_come_last(strategy):
    distinct, labels = topics(40)
    learner = lw.ActiveLearner([*distinct, *(f'"{t}!"' for t in distinct)], strategy=strategy)
    asked = answer(learner, labels * 2, 8, 10)
    assert sorted(i % 40 for i in asked[:40]) == list(range(40))
    assert sorted(asked) == list(range(80))


def test_a_diverse_batch_is_not_filled_by_one_crowd_of_uncertain_texts():
    texts, labels = topics(300)
    crowd = [f"quite unlike anything seen before, number {i}" for i in range(40)]

    def from_the_crowd(strategy):
        learner = lw.ActiveLearner(texts + crowd, strategy=strategy).teach(range(90), labels[:90])
        return sum(i >= 300 for i in learner.query(20))

    assert from_the_crowd("breaking-ties") >= 15
    assert 1 <= from_the_crowd("diverse") <= 3


def test_a_cold_start_covers_the_classes_sooner_than_chance():
    texts, labels = topics(1000, [1] * 12, clarity=0.7)

    def found(strategy):
        batches = [lw.ActiveLearner(texts, strategy=strategy, seed=s).query(12) for s in range(5)]
        return np.mean([len({labels[i] for i in batch}) for batch in batches])

    assert found("diverse") >= 11 > 9 > found("random")


@pytest.mark.parametrize("shares", [(70, 29, 1), (99, 1)])
def test_a_rare_class_is_found_and_then_sought(shares):
    texts, labels = topics(4000, shares, clarity=0.6)
    for seed in range(3):
        learner = lw.ActiveLearner(texts, sorted(set(labels)), seed=seed)
        asked = answer(learner, labels, 15, 10)
        assert min(Counter(labels[i] for i in asked)[name] for name in set(labels)) >= 8


@pytest.mark.parametrize(
    ("letters", "shares"), [(LATIN, (20, 5, 2, 1)), (HAN, [1] * 30)], ids=["skewed", "many"]
)
def test_chosen_labels_teach_more_than_random_ones(letters, shares):
    texts, labels = topics(3000, shares, letters=letters)
    new, truth = topics(1000, shares, seed=1, letters=letters)

    def f1(strategy):
        learner = lw.ActiveLearner(texts, sorted(set(labels)), strategy=strategy)
        answer(learner, labels, 12, 4 + len(shares))
        return f1_score(truth, learner.predict(new), average="macro")

    assert f1("diverse") > f1("random") + 0.02


def test_on_real_skewed_texts_too(data):
    table = pd.read_csv(data / "text" / "goemotions.csv.gz", nrows=8000, keep_default_na=False)
    pool, test = table[3000:], table[:3000]

    def f1(strategy):
        learner = lw.ActiveLearner(pool.text, strategy=strategy)
        learner.run(lambda ids: pool.label.iloc[ids], labels=500, step=50)
        return f1_score(test.label, learner.predict(test.text), average="macro")

    assert f1("diverse") > f1("random") + 0.02


def test_the_seed_decides():
    texts, labels = topics(500)
    runs = [
        answer(lw.ActiveLearner(texts, seed=s, pool_size=100), labels, 4, 10) for s in (1, 1, 2)
    ]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("arriving", [1, 50])
def test_a_stream_is_sifted_for_its_uncertain_share(arriving):
    texts, labels = topics(1500, (10, 10, 1))
    learner = lw.ActiveLearner([])
    for start in range(0, len(texts), arriving):
        ids = learner.sift(texts[start : start + arriving], share=0.1)
        assert all(start <= i < start + arriving for i in ids)
        learner.teach(ids, [labels[i] for i in ids])
    assert 135 <= len(learner.labels) <= 165
    assert list(learner.labels.values()).count("topic 2") > 2 * 0.1 * labels.count("topic 2")
    assert learner.sift(texts[:1] * 50 if 0 in learner.labels else [""], share=1) == []


def test_a_long_stream_refits_as_its_labels_grow_and_at_once_for_a_new_class():
    sizes = []

    class Model:
        def fit(self, _, labels):
            sizes.append(len(labels))
            self.classes_ = sorted(set(labels))

        def predict_proba(self, texts):
            return [[1 / len(self.classes_)] * len(self.classes_)] * len(texts)

    texts, labels = topics(200, (1, 1))
    learner = lw.ActiveLearner(texts, model=Model())
    learner.teach(range(200), labels)
    for number, label in enumerate([*labels[:6], "new", labels[0]]):
        learner.sift([f"text {number}"])
        learner.teach([200 + number], [label])
    assert sizes == [200, 205, 207]
