from annotation.models.aspects import Aspect, AspectLabel, AspectTraining, LabelFile, Sentence
from annotation.models.corpus import Document, Entity, Item, Side
from annotation.models.imports import Import, Region, SkippedRow
from annotation.models.projects import Invite, Member, Project, Role, SignInLink
from annotation.models.qa import Preparation, Seed, SeedSurvey
from annotation.models.tasks import Assignment, Desk, Response, Slot, Stage, Task

__all__ = [
    "Aspect",
    "AspectLabel",
    "AspectTraining",
    "Assignment",
    "Desk",
    "Document",
    "Entity",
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
    "Side",
    "SignInLink",
    "SkippedRow",
    "Slot",
    "Stage",
    "Task",
]
