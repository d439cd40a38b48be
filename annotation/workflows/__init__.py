"""The workflows that a project can follow."""

from annotation.workflows.base import Workflow
from annotation.workflows.comparative import COMPARATIVE
from annotation.workflows.qa import QA

WORKFLOWS: dict[str, Workflow] = {workflow.key: workflow for workflow in [COMPARATIVE, QA]}
