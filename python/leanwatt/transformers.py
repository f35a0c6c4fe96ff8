"""A callback for the Hugging Face Trainer."""

import math
from typing import Any

from transformers import TrainerCallback, TrainerControl, TrainerState

from leanwatt._epochs import EpochReporter

__all__ = ["LeanwattCallback"]


class LeanwattCallback(EpochReporter, TrainerCallback):  # type: ignore[misc]
    """Meters each epoch of a `Trainer`, and reports it to the tuner.

        callback = LeanwattCallback("eval_accuracy")
        Trainer(..., callbacks=[callback]).train()

    With a metric that starts with `eval_`, it has the Trainer evaluate after each epoch.
    `EpochReporter` has the arguments.
    """

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self._metrics: dict[str, float] = {}

    def on_epoch_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._end_epoch(self._metrics)
        self._metrics = {}
        self._evaluated_at = -1
        if state.is_world_process_zero:
            self._begin_epoch(math.floor(state.epoch + 1e-9) + 1)

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self._check_stopped()

    def on_epoch_end(
        self, args: Any, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        if self.metric is not None and not self.metric.startswith("eval_"):
            control.should_log = True
        elif self.metric is not None and self._evaluated_at != state.global_step:
            control.should_evaluate = True
        if self.until is not None and state.epoch + 1e-9 >= self.until:
            control.should_training_stop = control.should_save = True

    def on_log(self, *_: Any, logs: dict[str, Any], **__: Any) -> None:
        if self._epoch is not None:
            numbers = {
                name: value for name, value in logs.items() if isinstance(value, int | float)
            }
            numbers.pop("epoch", None)
            self._metrics |= numbers

    def on_evaluate(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._evaluated_at = state.global_step

    def on_train_end(self, *_: Any, **__: Any) -> None:
        self._end_epoch(self._metrics)
