"""Jobs with priorities, dependencies and retries, run on a simulated clock."""

from .reports import critical_path, timeline, utilisation, waiting_time
from .retry import RetryPolicy
from .scheduler import Scheduler

__all__ = ["RetryPolicy", "Scheduler", "critical_path", "timeline", "utilisation", "waiting_time"]
