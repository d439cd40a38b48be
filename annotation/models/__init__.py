from annotation.models.aspects import *  # noqa: F403
from annotation.models.corpus import Document, Entity, Item, Side
from annotation.models.imports import *  # noqa: F403
from annotation.models.projects import Invite, Member, Project, Role, SignInLink
from annotation.models.tasks import Assignment, Desk, Response, Slot, Stage, Task

__all__ = [
    "Assignment",
    "Document",
    "Entity",
    "Invite",
    "Item",
    "Member",
    "Desk",
    "Project",
    "Response",
    "Role",
    "Side",
    "SignInLink",
    "Slot",
    "Stage",
    "Task",
]
