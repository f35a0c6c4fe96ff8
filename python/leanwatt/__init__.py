"""A good model for the least energy, and what it cost."""

from leanwatt._core import Choice, Float, Int, Job, Study, Trial, TrialRecord
from leanwatt._core import version as __version__
from leanwatt.metering import Meter, MeterOptions, flush, meter, runs
from leanwatt.tuning import Interrupted, Outcome, Result, TrialResult, tune

__all__ = [
    "Choice",
    "Float",
    "Int",
    "Interrupted",
    "Job",
    "Meter",
    "MeterOptions",
    "Outcome",
    "Result",
    "Study",
    "Trial",
    "TrialRecord",
    "TrialResult",
    "__version__",
    "flush",
    "meter",
    "runs",
    "tune",
]
