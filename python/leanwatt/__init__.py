"""A good model for the least energy, and what it cost."""

from leanwatt import _core
from leanwatt.metering import *  # noqa: F403
from leanwatt.search import *  # noqa: F403
from leanwatt.tuning import *  # noqa: F403

__version__ = _core.version
