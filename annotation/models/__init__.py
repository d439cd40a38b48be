from annotation.models.aspects import Aspect, AspectLabel, AspectTraining, LabelFile, Sentence
from annotation.models.corpus import Document, Entity, Item, Side
from annotation.models.imports import Import, Region, SkippedRow
from annotation.models.projects import Invite, Member, Project, Role, SignInLink
from annotation.models.qa import Preparation, Seed, SeedSurvey
from annotation.models.quality import Check, Guideline, Voters
from annotation.models.tallies import Shift, Tally
from annotation.models.tasks import Assignment, Desk, Response, Slot, Stage, Task

__all__ = [
    "Aspect",
    "AspectLabel",
    "AspectTraining",
    "Assignment",
    "Check",
    "Desk",
    "Document",
    "Entity",
    "Guideline",
    "Import",
    "Invite",
    "Item",
    "LabelFile",
    "Member",
    "Preparation",
    "Project",
    "Region",
    "Response",
    "Role",
    "Seed",
    "SeedSurvey",
    "Sentence",
    "Shift",
    "Side",
    "SignInLink",
    "SkippedRow",
    "Slot",
    "Stage",
    "Tally",
    "Task",
    "Voters",
]
