"""The models of the real workloads. Each trains an epoch at a time, and repeats for a seed."""

import math
from typing import Any

import numpy as np

from benchmarks.tune.problem import Param, Params, Space
from benchmarks.tune.real.features import load

VALIDATION, TEST = 1, 2

OPTIMIZER: Space = (
    Param("optimizer", choices=("adam", "sgd", "rmsprop")),
    Param("lr", 1e-4, 1, log=True),
    Param("momentum", 0, 0.98, when=("optimizer", "sgd")),
    Param("decay", 1e-6, 0.1, log=True),
    Param("dropout", 0, 0.7),
)


class Model:
    space: Space
    epochs: int
    features: str
    is_script = False  # every trial is a new process, which cannot pause
    seconds = 0.0  # CPU time spent in another process

    def __init__(self, params: Params, seed: int) -> None:
        self.params, self.seed, self.trained = params, seed, 0

    def train(self, x: Any, y: np.ndarray) -> None:
        raise NotImplementedError

    def predict(self, x: Any) -> np.ndarray:
        raise NotImplementedError

    def accuracy(self, split: int) -> float:
        x, y = load(self.features)[split]
        return float(np.mean(self.predict(x) == y))

    def epoch(self) -> float:
        self.train(*load(self.features)[0])
        self.trained += 1
        return self.accuracy(VALIDATION)

    def close(self) -> None:
        """Frees what the model holds outside this process."""


class Network(Model):
    """PyTorch, with a cosine schedule."""

    def __init__(self, params: Params, seed: int) -> None:
        import torch

        super().__init__(params, seed)
        torch.manual_seed(seed)
        self.net = self.layers(torch.nn, **params)
        kind = {"adam": torch.optim.Adam, "sgd": torch.optim.SGD, "rmsprop": torch.optim.RMSprop}
        extra = {"momentum": params["momentum"]} if params["optimizer"] == "sgd" else {}
        self.optimizer = kind[params["optimizer"]](
            self.net.parameters(), params["lr"], weight_decay=params["decay"], **extra
        )

    def layers(self, nn: Any, **params: Any) -> Any:
        raise NotImplementedError

    def train(self, x: np.ndarray, y: np.ndarray) -> None:
        import torch

        torch.manual_seed(1000 * self.seed + self.trained)
        torch.set_flush_denormal(True)
        share = (1 + math.cos(math.pi * self.trained / self.epochs)) / 2
        self.optimizer.param_groups[0]["lr"] = self.params["lr"] * share
        inputs, labels = torch.from_numpy(x), torch.from_numpy(y)
        self.net.train()
        for batch in torch.randperm(len(y)).split(self.params["batch"]):
            self.optimizer.zero_grad()
            torch.nn.functional.cross_entropy(self.net(inputs[batch]), labels[batch]).backward()
            self.optimizer.step()

    def predict(self, x: np.ndarray) -> np.ndarray:
        import torch

        with torch.no_grad():
            return self.net.eval()(torch.from_numpy(x)).argmax(1).numpy()


class Mlp(Network):
    epochs, features = 16, "cifar_components"
    space = (
        *OPTIMIZER,
        Param("batch", 64, 1024, log=True, integer=True, cheapest=1024),
        Param("width", 16, 256, log=True, integer=True, cheapest=16),
        Param("depth", 1, 3, integer=True, cheapest=1),
        Param("activation", choices=("ReLU", "Tanh", "GELU")),
    )

    def layers(
        self, nn: Any, width: int, depth: int, activation: str, dropout: float, **_: Any
    ) -> Any:
        net = nn.Sequential()
        for inputs in [48] + [width] * (depth - 1):
            net.extend([nn.Linear(inputs, width), getattr(nn, activation)()])
        return net.extend([nn.Dropout(dropout), nn.Linear(width, 10)])


class Cnn(Network):
    epochs, features = 10, "cifar_pixels"
    space = (
        *OPTIMIZER,
        Param("batch", 32, 512, log=True, integer=True, cheapest=512),
        Param("channels", 4, 32, log=True, integer=True, cheapest=4),
        Param("norm", choices=("Identity", "BatchNorm2d")),
    )

    def layers(self, nn: Any, channels: int, norm: str, dropout: float, **_: Any) -> Any:
        net = nn.Sequential()
        for inputs, outputs, stride in ((3, channels, 2), (channels, 2 * channels, 1)):
            net.extend([nn.Conv2d(inputs, outputs, 3, stride, 1), getattr(nn, norm)(outputs)])
            net.append(nn.ReLU())
        return net.extend([nn.Flatten(), nn.Dropout(dropout), nn.Linear(32 * channels, 10)])


class WordBag(Network):
    """The mean of a text's word embeddings, which script.py trains."""

    epochs, features = 12, "news_tokens"
    is_script = True
    space = (
        *(p for p in OPTIMIZER if p.name != "momentum"),
        Param("momentum", 0, 0.98),
        Param("batch", 32, 512, log=True, integer=True, cheapest=512),
        Param("width", 4, 64, log=True, integer=True, cheapest=4),
    )

    def layers(self, nn: Any, width: int, dropout: float, **_: Any) -> Any:
        bag = nn.EmbeddingBag(3001, width, padding_idx=0)
        return nn.Sequential(bag, nn.Dropout(dropout), nn.Linear(width, 4))


class Trees(Model):
    """Gradient-boosted trees, ten an epoch."""

    epochs, features = 10, "cifar_table"
    space = (
        Param("learning_rate", 0.005, 1, log=True),
        Param("max_leaf_nodes", 2, 128, log=True, integer=True, cheapest=2),
        Param("min_samples_leaf", 1, 300, log=True, integer=True),
        Param("l2_regularization", 1e-3, 1000, log=True),
        Param("max_features", 0.1, 1),
        Param("max_bins", 4, 255, log=True, integer=True),
        Param("interaction_cst", choices=("any", "pairwise", "no_interactions")),
    )

    def __init__(self, params: Params, seed: int) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier

        super().__init__(params, seed)
        self.trees = HistGradientBoostingClassifier(warm_start=True, random_state=seed, **params)
        if params["interaction_cst"] == "any":
            self.trees.interaction_cst = None

    def train(self, x: np.ndarray, y: np.ndarray) -> None:
        self.trees.set_params(max_iter=10 * (self.trained + 1)).fit(x, y)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.trees.predict(x)


class LinearText(Model):
    epochs, features = 20, "tweet_ngrams"
    space = (
        Param("ngrams", choices=("words", "pairs", "letters")),
        Param("loss", choices=("hinge", "log_loss", "modified_huber")),
        Param("penalty", choices=("l2", "l1", "elasticnet")),
        Param("l1_ratio", 0, 1, when=("penalty", "elasticnet")),
        Param("alpha", 1e-7, 0.01, log=True),
        Param("learning_rate", choices=("constant", "invscaling")),
        Param("eta0", 1e-3, 10, log=True),
    )

    def __init__(self, params: Params, seed: int) -> None:
        from sklearn.linear_model import SGDClassifier

        super().__init__(params, seed)
        settings = {name: value for name, value in params.items() if name != "ngrams"}
        self.linear = SGDClassifier(random_state=np.random.RandomState(seed), **settings)

    def train(self, x: Any, y: np.ndarray) -> None:
        self.linear.partial_fit(x[self.params["ngrams"]], y, classes=[0, 1, 2])

    def predict(self, x: Any) -> np.ndarray:
        return self.linear.predict(x[self.params["ngrams"]])


WORKLOADS: dict[str, type[Model]] = {
    "mlp": Mlp,
    "trees": Trees,
    "cnn": Cnn,
    "text": LinearText,
    "script": WordBag,
}
