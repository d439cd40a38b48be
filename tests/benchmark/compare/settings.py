"""The settings of a real worker that knows the sample jobs and the fake system."""

from modeling.summarizers import SYSTEMS
from tests.benchmark.compare.fakes import Echo
from tests.jobs.sample.settings import *  # noqa: F403

SYSTEMS[Echo.name] = Echo
