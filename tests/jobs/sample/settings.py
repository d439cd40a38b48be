"""The settings of a real worker that knows the sample jobs."""

from sumbench.settings import *  # noqa: F403
from sumbench.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.jobs.sample"]
