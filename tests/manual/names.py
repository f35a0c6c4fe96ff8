"""What the manual's Python examples leave to their reader. It is run before them, as one script."""

import random

import leanwatt as lw

_chance = random.Random(0)
_WORDS = {"spam": ["prize", "winner", "offer", "cash"], "ham": ["lunch", "meeting", "mum", "train"]}
_labels = [_chance.choice(list(_WORDS)) for _ in range(400)]
texts = [f"{' '.join(_chance.sample(_WORDS[c], 2))} no{i}" for i, c in enumerate(_labels)]
new_texts = ["a cash prize", "lunch with mum"]
arriving = [texts[start : start + 20] for start in range(0, len(texts), 20)]
x = new = [[i % 2 + _chance.random(), _chance.random()] for i in range(40)]
y = [i % 2 for i in range(40)]
space = {"lr": lw.Float(1e-4, 1e-1, log=True)}


def ask_someone(ids):
    return [_labels[i] for i in ids]


labels_of = ask_someone


class Model:
    def __init__(self, lr=0.01, **others):
        self.lr, self.error = lr, 1.0

    def fit(self, x, y):
        fit_one_epoch(self)


def fit_one_epoch(model):
    model.error *= 1 - model.lr
    return 1 - model.error


def train(trial):
    model = build(**trial.params)
    while True:
        yield fit_one_epoch(model)


build, model = Model, Model()
