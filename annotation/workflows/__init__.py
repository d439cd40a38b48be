"""The workflows that a project can follow."""

from annotation.workflows.base import Workflow
from annotation.workflows.comparative import COMPARATIVE

WORKFLOWS: dict[str, Workflow] = {workflow.key: workflow for workflow in [COMPARATIVE]}
