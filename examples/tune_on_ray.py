"""Tunes a small network on a Ray cluster. Its checkpoints let a trial move between nodes.

ray start --head
python examples/tune_on_ray.py
"""

import argparse
import pickle
from collections.abc import Iterator

import leanwatt as lw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--ray", default="auto", help="the cluster's address")
parser.add_argument("--trials", type=int, default=40)
args = parser.parse_args()


def train(trial: lw.Trial) -> Iterator[float]:
    from sklearn.datasets import load_digits
    from sklearn.neural_network import MLPClassifier

    images, labels = load_digits(return_X_y=True)
    file = trial.checkpoint / "model.pickle"
    model = pickle.loads(file.read_bytes()) if trial.start else MLPClassifier(**trial.params)
    while True:
        model.partial_fit(images[:1200] / 16, labels[:1200], classes=range(10))
        file.write_bytes(pickle.dumps(model))
        yield model.score(images[1200:] / 16, labels[1200:])


space = {
    "learning_rate_init": lw.Float(1e-4, 1e-1, log=True),
    "hidden_layer_sizes": lw.Int(16, 256, log=True),
}
result = lw.tune(train, space, max_epochs=30, trials=args.trials, ray=args.ray)
print(f"accuracy {result.best.value:.3f} with {result.best.params}")
print(f"{result.energy_wh:.3g} Wh ({result.source}) and {result.co2e_g:.3g} g CO2e on all nodes")
