"""A training script that knows of no tuner: python -m benchmarks.tune.real.script NAME=VALUE..."""

import json
import sys

from benchmarks.tune.real.models import WordBag

if __name__ == "__main__":
    settings = dict(argument.split("=") for argument in sys.argv[1:])
    params = {name: text if text.isalpha() else json.loads(text) for name, text in settings.items()}
    model = WordBag(params, params["seed"])
    for epoch in range(WordBag.epochs):
        print(f"epoch {epoch}: accuracy {model.epoch():.4f}")
