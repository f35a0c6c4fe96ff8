"""A good model for the least energy, and what it cost."""

from leanwatt._core import Choice, Float, Int, Job, Study, Trial, TrialRecord
from leanwatt._core import version as __version__
from leanwatt.active import ActiveLearner, Labelling
from leanwatt.metering import Meter, MeterOptions, flush, meter, runs
from leanwatt.options import SearchOptions, StudyOptions
from leanwatt.tuning import Interrupted, Outcome, Result, TrialResult, TuneOptions, tune

__all__ = [
    "ActiveLearner",
    "Choice",
    "Float",
    "Int",
    "Interrupted",
    "Job",
    "Labelling",
    "Meter",
    "MeterOptions",
    "Outcome",
    "Result",
    "SearchOptions",
    "Study",
    "StudyOptions",
    "Trial",
    "TrialRecord",
    "TrialResult",
    "TuneOptions",
    "__version__",
    "flush",
    "meter",
    "runs",
    "tune",
]
