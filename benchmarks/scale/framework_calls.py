"""Uses of the framework adapters, for probe.py. Each imports its framework as set-up."""

from benchmarks.scale.calls import Steps, tuned


def search(candidates: int) -> Steps:
    from scipy.stats import loguniform
    from sklearn.datasets import load_wine
    from sklearn.naive_bayes import GaussianNB

    from leanwatt.sklearn import LeanSearchCV

    x, y = load_wine(return_X_y=True)
    yield
    LeanSearchCV(GaussianNB(), {"var_smoothing": loguniform(1e-12, 1)}, n_iter=candidates).fit(x, y)


def trainer(epochs: int) -> Steps:
    import torch
    from transformers import Trainer, TrainingArguments

    from leanwatt.transformers import LeanwattCallback

    class Line(torch.nn.Linear):
        def forward(self, x: torch.Tensor) -> dict[str, torch.Tensor]:
            return {"loss": super().forward(x).square().mean()}

    settings = TrainingArguments(
        num_train_epochs=epochs, save_strategy="no", disable_tqdm=True, use_cpu=True
    )
    callback = LeanwattCallback()
    rows = [{"x": torch.ones(1)}]
    training = Trainer(Line(1, 1), settings, train_dataset=rows, callbacks=[callback])
    yield
    training.train()
    assert len(callback.epochs) == epochs


def lightning(epochs: int) -> Steps:
    import torch
    from lightning import LightningModule, Trainer

    from leanwatt.lightning import LeanwattCallback

    class Line(LightningModule):
        def __init__(self) -> None:
            super().__init__()
            self.line = torch.nn.Linear(1, 1)

        def training_step(self, x: torch.Tensor) -> torch.Tensor:
            return self.line(x).square().mean()

        def configure_optimizers(self) -> torch.optim.Optimizer:
            return torch.optim.SGD(self.parameters(), lr=0.01)

    callback = LeanwattCallback()
    training = Trainer(max_epochs=epochs, barebones=True, callbacks=[callback])
    model = Line()
    model.configure_optimizers()  # the first optimiser imports much of PyTorch
    yield
    training.fit(model, torch.utils.data.DataLoader([torch.ones(1)]))
    assert len(callback.epochs) == epochs


def mlflow_log(trials: int) -> Steps:
    import leanwatt.mlflow

    leanwatt.mlflow.log(tuned(3, 1))  # makes the store
    result = tuned(3, trials, algorithm="asha")
    yield
    leanwatt.mlflow.log(result)
