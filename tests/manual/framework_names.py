"""What the examples of docs/frameworks.md leave to their reader, beside names.py."""

import torch
import transformers
from scipy.stats import loguniform  # noqa: F401
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

pipeline = make_pipeline(SVC())


class Classifier(torch.nn.Linear):
    def forward(self, x, labels):
        logits = super().forward(x)
        return {"loss": torch.nn.functional.cross_entropy(logits, labels), "logits": logits}


def accuracy(predicted):
    return {"accuracy": (predicted.predictions.argmax(1) == predicted.label_ids).mean()}


def Trainer(_, callbacks):
    """The real one, with `...` filled in."""
    rows = [{"x": torch.tensor([float(i)]), "labels": i} for i in range(2)]
    settings = transformers.TrainingArguments(num_train_epochs=2, use_cpu=True)
    return transformers.Trainer(
        Classifier(1, 2), settings, None, rows, rows, callbacks=callbacks, compute_metrics=accuracy
    )
