"""Trains a small neural network on scikit-learn's handwritten digits.

An ordinary training script: all that leanwatt needs is the line that it prints after each epoch.

    leanwatt tune examples/digits.toml
"""

import argparse

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--lr", type=float, default=1e-3)
parser.add_argument("--l2", type=float, default=1e-4)
parser.add_argument("--units", type=int, default=128)
parser.add_argument("--layers", type=int, default=1)
parser.add_argument("--batch-size", type=int, default=64)
parser.add_argument("--optimizer", choices=["adam", "sgd"], default="adam")
parser.add_argument("--epochs", type=int, default=30)
args = parser.parse_args()

digits = load_digits()
images, held_out, labels, truth = train_test_split(
    digits.images / 16, digits.target, test_size=0.4, random_state=0, stratify=digits.target
)
# Each training image also moved by a pixel, in each of eight directions.
framed = np.pad(images, ((0, 0), (1, 1), (1, 1)))
moved = np.concatenate([framed[:, y : y + 8, x : x + 8] for y in range(3) for x in range(3)])

model = MLPClassifier(
    [args.units] * args.layers,
    solver=args.optimizer,
    learning_rate_init=args.lr,
    alpha=args.l2,
    batch_size=args.batch_size,
    random_state=0,
)
for epoch in range(1, args.epochs + 1):
    model.partial_fit(moved.reshape(-1, 64), np.tile(labels, 9), classes=digits.target_names)
    accuracy = model.score(held_out.reshape(-1, 64), truth)
    print(f"leanwatt: epoch={epoch} accuracy={accuracy:.4f}")
