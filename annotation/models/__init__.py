from annotation.models.aspects import Aspect, AspectLabel, AspectTraining, LabelFile, Sentence
from annotation.models.authorship import WriterProfile, WritingFinding, WritingScan
from annotation.models.corpus import Document, Entity, Item, Side
from annotation.models.crowd import Consent, CrowdLink, Visit, Worker
from annotation.models.imports import Import, Region, SkippedRow
from annotation.models.log import LogEntry, LogStep
from annotation.models.pay import Payment, Payout, PayTerms, Rate, Stint
from annotation.models.projects import Invite, Member, Project, Role, SignInLink
from annotation.models.qa import Preparation, Seed, SeedSurvey
from annotation.models.quality import Check, Guideline, Voters
from annotation.models.tallies import Shift, Tally
from annotation.models.tasks import Assignment, Desk, Response, Slot, Stage, Task
from annotation.models.tokens import Token

__all__ = [
    "Aspect",
    "AspectLabel",
    "AspectTraining",
    "Assignment",
    "Check",
    "Consent",
    "CrowdLink",
    "Desk",
    "Document",
    "Entity",
    "Guideline",
    "Import",
    "Invite",
    "Item",
    "LabelFile",
    "LogEntry",
    "LogStep",
    "Member",
    "PayTerms",
    "Payment",
    "Payout",
    "Preparation",
    "Project",
    "Rate",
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
    "Stint",
    "Tally",
    "Task",
    "Token",
    "Visit",
    "Voters",
    "Worker",
    "WriterProfile",
    "WritingFinding",
    "WritingScan",
]
