"""A callback for PyTorch Lightning."""

from typing import Any

from lightning.pytorch import Callback, Trainer

from leanwatt._epochs import EpochReporter

__all__ = ["LeanwattCallback"]


class LeanwattCallback(EpochReporter, Callback):  # type: ignore[misc]
    """Meters each epoch of a Lightning `Trainer`, and reports it to the tuner.

        callback = LeanwattCallback("val_accuracy")
        Trainer(callbacks=[callback]).fit(model, training, validation)

    The metric is a name given to `self.log`. `EpochReporter` has the arguments.
    """

    def on_train_epoch_start(self, trainer: Trainer, pl_module: Any) -> None:
        self._report(trainer)
        if trainer.is_global_zero:
            self._begin_epoch(trainer.current_epoch + 1)

    def on_train_batch_end(self, *_: Any) -> None:
        self._check_stopped()

    def on_train_epoch_end(self, trainer: Trainer, pl_module: Any) -> None:
        if self.until is not None and trainer.current_epoch + 1 >= self.until:
            trainer.should_stop = True

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        self._report(trainer)

    def on_exception(self, *_: Any) -> None:
        self._close_epoch()

    def _report(self, trainer: Trainer) -> None:
        self._end_epoch({name: float(value) for name, value in trainer.callback_metrics.items()})
