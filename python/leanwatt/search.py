"""Search spaces and studies."""

from leanwatt._core import Choice, Float, Int, Job, Study, TrialRecord

__all__ = ["Choice", "Float", "Int", "Job", "Study", "TrialRecord"]
