"""A job queue whose workers hold leases."""

from jobqueue.backlog import Backlog
from jobqueue.broker import Broker
from jobqueue.leases import LeaseLost, Leases

__all__ = ["Backlog", "Broker", "LeaseLost", "Leases"]
